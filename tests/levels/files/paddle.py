"""Pixels, and no reward but for winning and losing. It was written after the default recipe was fixed."""

import pymunk

from outlearn.api import SimpleLevel


class Paddle(SimpleLevel):
    """Keep the ball in play for twelve seconds."""

    actions = {"move": {None: 0, "left": -1, "right": 1}}
    seconds = 12

    def start(self, random):
        self.space.gravity = 0, 400
        corners = [(0, 600), (0, 0), (800, 0), (800, 600)]
        walls = [pymunk.Segment(self.space.static_body, corners[n], corners[n + 1], 12) for n in range(3)]
        self.paddle, self.ball = pymunk.Body(body_type=pymunk.Body.KINEMATIC), pymunk.Body(1, 100)
        self.paddle.position, self.ball.position = (400, 580), (random.uniform(200, 600), 120)
        self.ball.velocity = random.uniform(-250, 250), 0
        shapes = [*walls, pymunk.Poly.create_box(self.paddle, (130, 24), 4), pymunk.Circle(self.ball, 14)]
        for shape in shapes:
            shape.elasticity = 1
        self.space.add(self.paddle, self.ball, *shapes)

    def observe(self):
        return [self.paddle.position.x, *self.ball.position, *self.ball.velocity]

    def tick(self, move):
        x = self.paddle.position.x
        self.paddle.velocity = 500 * move * (60 < x + 10 * move < 740), 0
        if self.ball.position.y > 620:
            self.lose()

    def time_up(self):
        self.win()
