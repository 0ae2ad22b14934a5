"""Scores over many seeds, without a window."""
