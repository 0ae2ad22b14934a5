"""The game round the simulation: ghosts, gaps, medals and the campaign. Nothing here draws."""
