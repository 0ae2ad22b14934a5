"""The learning lab: a hub, the grid world and the Markov lab."""
