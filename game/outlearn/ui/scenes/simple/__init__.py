"""The scene of every level that is written in one file."""
