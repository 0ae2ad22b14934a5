"""Offline training with Stable-Baselines3. Of the game, only api/ and cli/ import this."""
