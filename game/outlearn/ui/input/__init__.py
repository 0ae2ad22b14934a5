"""Keys, pads and steering."""
