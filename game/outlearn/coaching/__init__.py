"""The pupil and the puzzles: what an agent of the player's is taught, and how it is marked."""
