"""Offline training with Stable-Baselines3. The game never imports this."""
