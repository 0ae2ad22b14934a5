"""The person's own trained agents."""

from outlearn.ui.screens.agents.screen import AgentsScreen

__all__ = ["AgentsScreen"]
