"""Makes the download: the game, the trainer and their Python, for the system that this runs on."""
