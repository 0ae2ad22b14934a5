"""The editor of labyrinth boards."""
