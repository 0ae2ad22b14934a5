"""An example level that observes a list of things. Try `outlearn play file/match-the-sign`."""

import math
from itertools import pairwise, product

import pymunk
from pymunk import Vec2d

from outlearn.api import SimpleLevel

COLOURS = {"red": (240, 84, 70), "yellow": (250, 220, 80), "blue": (70, 140, 255), "white": (240, 240, 250)}
CORNERS = {"triangle": 3, "square": 4, "circle": 12}
KINDS = list(product(COLOURS, CORNERS))
RING, SIGN = 6.0, Vec2d(-10, 0)


class MatchTheSign(SimpleLevel):
    """Touch the one thing that has the colour and the shape of the sign on the left."""

    actions = {"across": {None: 0, "left": -1, "right": 1}, "along": {None: 0, "down": -1, "up": 1}}
    rewards = {"nearing": 0.2, "time": -0.05, "matched": 1.0, "mistaken": -0.5}
    parameters = {"fewest": (3, 2, 12)}
    seconds = 8
    decision_period = 6
    most_things = len(KINDS)

    def start(self, random):
        self.space.damping = 0.1
        self.ball = pymunk.Body(1, math.inf)
        self.space.add(self.ball, pymunk.Circle(self.ball, 0.35))
        kinds = random.sample(KINDS, random.randint(self.fewest, len(KINDS)))
        slots, turn = random.sample(range(len(KINDS)), len(kinds)), random.uniform(0, math.tau)
        places = [Vec2d(RING, 0).rotated(turn + math.tau * slot / len(KINDS)) for slot in slots]
        self.wanted, self.goal = random.choice(list(zip(kinds, places, strict=True)))
        self.things = [(place, features(kind)) for kind, place in zip(kinds, places, strict=True)]
        for kind, place in zip(kinds, places, strict=True):
            self.on_touch(self.ball, self.add_shape(kind, place, 0.8), lambda kind=kind: self.touch(kind))
        frame = [SIGN + Vec2d(1.5, 1.5).rotated(corner * math.tau / 4) for corner in range(5)]
        self.space.add(*(pymunk.Segment(self.space.static_body, *side, 0.1) for side in pairwise(frame)))
        self.add_shape(self.wanted, SIGN, 1.0)
        self.sign, self.last_gap = features(self.wanted), RING

    def add_shape(self, kind, place, size):
        colour, corners = kind[0], CORNERS[kind[1]]
        outline = [place + Vec2d(0, -size).rotated(math.tau * (i + 0.5) / corners) for i in range(corners)]
        shape = pymunk.Poly(self.space.static_body, outline)
        shape.color = COLOURS[colour]
        self.space.add(shape)
        return shape

    def observe(self):
        x, y = self.ball.position
        return {
            "speed": self.ball.velocity,
            "sign": self.sign,
            "things": [{"way": (place.x - x, place.y - y), "kind": kind} for place, kind in self.things],
        }

    def tick(self, across, along):
        self.ball.force = 14 * across, 14 * along
        gap = self.ball.position.get_distance(self.goal)
        self.emit("nearing", self.last_gap - gap)
        self.emit("time", 0.02)
        self.last_gap, self.progress = gap, 1 - gap / RING
        if gap > 2.3 * RING:
            self.lose("mistaken", "You rolled away.")

    def touch(self, kind):
        if kind == self.wanted:
            self.win("matched", "A match!")
        else:
            self.lose("mistaken", "That was the {} {}.".format(*kind))


def features(kind):
    """A 1 for its colour and a 1 for its shape, among zeros."""
    return [name in kind for name in (*COLOURS, *CORNERS)]
