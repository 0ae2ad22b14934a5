"""Setting up a training run."""
