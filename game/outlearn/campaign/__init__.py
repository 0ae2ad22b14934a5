"""The game round the simulation: races, ghosts, medals and the kept scores. Nothing here draws."""
