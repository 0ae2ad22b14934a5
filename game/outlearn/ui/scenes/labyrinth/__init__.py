"""Labyrinth: the wooden tilt toy, in perspective."""
