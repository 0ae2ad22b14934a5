"""Pixels for units with y down, joints, and rewards in the hundreds."""

import pymunk

from outlearn.api import SimpleLevel


class PixelPole(SimpleLevel):
    """Keep the pole up for ten seconds."""

    actions = {"push": {None: 0, "left": -1, "right": 1}}
    rewards = {"upright": 10, "fell": -500}
    parameters = {"length": (160, 60, 300)}
    seconds = 10
    decision_period = 2

    def start(self, random):
        self.space.gravity = 0, 900
        self.cart, self.pole = pymunk.Body(10, float("inf")), pymunk.Body()
        self.cart.position = self.pole.position = random.uniform(350, 450), 400
        rod = pymunk.Segment(self.pole, (0, 0), (0, -self.length), 5)
        box = pymunk.Poly.create_box(self.cart, (80, 36), 4)
        rod.mass, rod.color = 1, (255, 120, 160)
        rod.filter = box.filter = pymunk.ShapeFilter(group=1)
        rail = pymunk.GrooveJoint(self.space.static_body, self.cart, (0, 400), (800, 400), (0, 0))
        hinge = pymunk.PivotJoint(self.cart, self.pole, self.cart.position)
        self.space.add(self.cart, box, self.pole, rod, rail, hinge)
        self.pole.angular_velocity = random.uniform(-0.6, 0.6)

    def observe(self):
        cart, pole = self.cart, self.pole
        return {
            "x": cart.position.x,
            "vx": cart.velocity.x,
            "angle": pole.angle,
            "spin": pole.angular_velocity,
        }

    def tick(self, push):
        self.cart.force = 12000 * push, 0
        self.emit("upright")
        if abs(self.pole.angle) > 0.6 or abs(self.cart.position.x - 400) > 380:
            self.lose("fell", "It fell.")

    def time_up(self):
        self.win()
