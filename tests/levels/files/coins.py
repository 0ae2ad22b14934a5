"""A list of things, a score and sparse rewards. It was written after the default recipe was fixed."""

from functools import partial

import pymunk

from outlearn.api import SimpleLevel


class Coins(SimpleLevel):
    """Collect at least six coins, and as many more as you can."""

    actions = {"across": {None: 0, "left": -1, "right": 1}, "along": {None: 0, "down": -1, "up": 1}}
    rewards = {"coin": 100}
    seconds = 10
    score_unit = "coins"
    most_things = 4

    def start(self, random):
        self.space.damping = 0.1
        fixed, corners = self.space.static_body, [(0, 0), (900, 0), (900, 600), (0, 600)]
        self.ball = pymunk.Body(1, 1)
        self.ball.position = 450, 300
        walls = [pymunk.Segment(fixed, corners[n - 1], corners[n], 8) for n in range(4)]
        self.space.add(self.ball, pymunk.Circle(self.ball, 22), *walls)
        self.coins = [
            pymunk.Circle(fixed, 12, (random.uniform(40, 860), random.uniform(40, 560))) for _ in range(12)
        ]
        for coin in self.coins:
            coin.sensor, coin.color = True, (255, 220, 80)
            self.space.add(coin)
            self.on_touch(self.ball, coin, partial(self.take, coin))

    def take(self, coin):
        self.coins.remove(coin)
        self.space.remove(coin)
        self.score += 1
        self.emit("coin")

    def observe(self):
        ways = sorted((coin.offset - self.ball.position for coin in self.coins), key=abs)
        return {"speed": self.ball.velocity, "coins": [{"at": way} for way in ways]}

    def tick(self, across, along):
        self.ball.force = 800 * across, 800 * along

    def time_up(self):
        if self.score >= 6:
            self.win()
