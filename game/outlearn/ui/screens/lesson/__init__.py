"""The pupil learning, full screen."""
