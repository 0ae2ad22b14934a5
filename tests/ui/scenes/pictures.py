"""Runs to draw, and ways to look at the result."""

import numpy as np

from outlearn.runs.models import load_player
from outlearn.ui.graphics.offscreen import snapshot

SIZE = (480, 270)


def played(stage, ticks, model="scripted", scene=None, seed=3, parameters=None):
    attempt, player = stage.attempt(seed, parameters), load_player(model, stage)
    while attempt.ticks < ticks and not attempt.outcome:
        events = attempt.follow(player)
        if scene:
            scene.react(events, attempt.states[-1])
    return attempt


def painted(paint, size=SIZE):
    """[row, column, color], with row 0 at the top."""
    return np.array(snapshot(size, paint), int)


def picture(scene, main, ghosts=(), size=SIZE):
    return painted(lambda painter: scene.draw(painter, painter.rect, main, ghosts), size)


def near(pixels, color, tolerance=60):
    return np.abs(pixels - np.array(color[:3])).max(axis=-1) <= tolerance


def changed(before, after):
    return np.abs(before - after).max(axis=-1) > 12


def edited(states, **fields):
    """The last record, with some fields changed."""
    record = states[-1:].copy()
    for name, value in fields.items():
        record[name] = value
    return record
