"""Playing a stage, and the result."""
