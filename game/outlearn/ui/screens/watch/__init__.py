"""Watching models play."""
