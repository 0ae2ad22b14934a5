"""Hundreds of observations, most of them noise, and a reward only at the end."""

import pymunk

from outlearn.api import SimpleLevel


class SparseRoom(SimpleLevel):
    """Find the light."""

    actions = {"move": {None: (0, 0), "left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}}
    seconds = 8
    decision_period = 6

    def start(self, random):
        self.space.damping = 0.05
        corners = [(0, 0), (600, 0), (600, 400), (0, 400)]
        walls = [pymunk.Segment(self.space.static_body, corners[n - 1], corners[n], 10) for n in range(4)]
        self.light = pymunk.Circle(
            self.space.static_body, 30, (random.uniform(50, 550), random.uniform(50, 350))
        )
        self.light.sensor = True
        self.ball = pymunk.Body(1, 1)
        self.ball.position = random.uniform(50, 550), random.uniform(50, 350)
        self.space.add(*walls, self.light, self.ball, pymunk.Circle(self.ball, 15))
        self.on_touch(self.ball, self.light, self.win)
        self.noise = [random.uniform(0, 500) for _ in range(200)]

    def observe(self):
        return {
            "to_light": self.light.offset - self.ball.position,
            "speed": self.ball.velocity,
            "noise": self.noise,
        }

    def tick(self, move):
        self.ball.force = 900 * move[0], 900 * move[1]
