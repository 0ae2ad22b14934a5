"""The main menu, and the choice of a stage."""
