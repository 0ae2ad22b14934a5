"""The pupil's own screen, and the puzzles."""
