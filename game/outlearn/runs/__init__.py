"""Training runs as the game sees them: configs, folders, and the trainer as a process. No torch here."""
