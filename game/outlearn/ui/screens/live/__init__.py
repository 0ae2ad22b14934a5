"""Watching a run as it trains."""
