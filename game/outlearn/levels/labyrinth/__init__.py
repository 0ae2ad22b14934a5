"""The wooden tilt toy."""
