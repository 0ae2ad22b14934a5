"""Cart-pole: a cart with a face, on a trestle bridge over a mountain lake."""
