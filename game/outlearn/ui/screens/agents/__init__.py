"""The person's own trained agents."""
