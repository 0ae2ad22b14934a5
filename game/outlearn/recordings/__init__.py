"""Recorded episodes: their format, the library of them, playing them back and learning from them."""
