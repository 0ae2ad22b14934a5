"""Over two hundred observations. It was written after the default recipe was fixed."""

import math
from itertools import pairwise

import numpy as np
import pymunk

from outlearn.api import SimpleLevel

LENGTH, AHEAD = 3000, np.arange(100) * 6


class Cave(SimpleLevel):
    """Fly through the cave. Up climbs."""

    actions = {"climb": {None: 0, "up": 1}}
    rewards = {"flown": 0.01, "won": 10, "lost": -10}
    seconds = 15

    def start(self, random):
        self.space.gravity = 0, -500
        self.xs = np.arange(-100, LENGTH + 800, 100)
        waves = [(pace, random.uniform(0, math.tau)) for pace in (0.002, 0.005)]
        self.middle = sum(110 * np.sin(pace * self.xs + phase) for pace, phase in waves)
        rock = [
            pymunk.Segment(self.space.static_body, a, b, 8)
            for side in (-90, 90)
            for a, b in pairwise(zip(self.xs.tolist(), (self.middle + side).tolist(), strict=True))
        ]
        self.bat = pymunk.Body(1, 1)
        self.bat.position, self.bat.velocity = (0, self.middle[1]), (260, 0)
        self.space.add(*rock, self.bat, pymunk.Circle(self.bat, 16))
        self.on_touch(self.bat, rock, self.lose)

    def observe(self):
        x, y = self.bat.position
        middle = np.interp(x + AHEAD, self.xs, self.middle) - y
        return {"climb": self.bat.velocity.y, "roof": middle + 90, "floor": middle - 90}

    def tick(self, climb):
        self.bat.force = 0, 1100 * climb
        self.emit("flown", 5.2)
        if self.bat.position.x > LENGTH:
            self.win()
