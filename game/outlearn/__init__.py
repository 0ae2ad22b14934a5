"""Play a physics game, race an AI that learned it, and retrain it."""
