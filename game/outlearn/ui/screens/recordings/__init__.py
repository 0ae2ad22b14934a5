"""The library of recordings, and their replay."""
