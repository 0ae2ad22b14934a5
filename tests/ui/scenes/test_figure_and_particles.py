import math

import numpy as np
import pytest

from outlearn.ui.scenes import Figure
from outlearn.ui.scenes.particles import MAX_PARTICLES, Particles

WHITE = (255, 255, 255)


def test_a_figure_blends_between_ticks_and_turns_the_short_way():
    states = np.array([(0.0, 3.0), (10.0, -3.0)], [("x", "f8"), ("angle", "f8")])
    assert [Figure(states, time).blend("x") for time in (-5, 0, 0.25, 1, 9, math.inf)] == [
        0,
        0,
        2.5,
        10,
        10,
        10,
    ]
    assert abs(Figure(states, 0.5).blend_angle("angle")) == pytest.approx(math.pi)


def test_particles_are_bounded_and_die_away():
    particles = Particles()
    for count in (100, 350, -1, 10**12):
        particles.burst((0, 0), [WHITE], count=count, speed=1, size=1, life=1)
    assert len(particles) == MAX_PARTICLES
    particles.update(1.0)
    assert len(particles) == 0
