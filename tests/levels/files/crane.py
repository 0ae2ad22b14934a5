"""Joints and a continuous action. It was written after the default recipe was fixed."""

import pymunk

from outlearn.api import SimpleLevel


class Crane(SimpleLevel):
    """Bring the load to rest over the mark."""

    actions = {"drive": ("left", "right")}
    rewards = {"closer": 1.0, "delivered": 10.0}
    seconds = 15

    def start(self, random):
        self.space.gravity = 0, -9.8
        fixed = self.space.static_body
        self.trolley, self.load = pymunk.Body(3, float("inf")), pymunk.Body(2, 1)
        x, self.mark = random.uniform(-7, -3), random.uniform(1, 7)
        self.trolley.position, self.load.position = (x, 5), (x, 1)
        zone = pymunk.Segment(fixed, (self.mark - 0.5, 0), (self.mark + 0.5, 0), 0.1)
        zone.sensor = True
        rail = pymunk.GrooveJoint(fixed, self.trolley, (-10, 5), (10, 5), (0, 0))
        shapes = (
            pymunk.Poly.create_box(self.trolley, (1.2, 0.5)),
            pymunk.Poly.create_box(self.load, (0.8, 0.8)),
        )
        self.space.add(self.trolley, self.load, *shapes, zone, rail, pymunk.PinJoint(self.trolley, self.load))
        self.last = self.cost()

    def cost(self):
        swing = self.load.position.x - self.trolley.position.x
        return abs(self.load.position.x - self.mark) + abs(swing) + 0.3 * self.load.velocity.length

    def observe(self):
        trolley, load = self.trolley, self.load
        return {
            "to_mark": self.mark - trolley.position.x,
            "swing": load.position.x - trolley.position.x,
            "trolley_speed": trolley.velocity.x,
            "load_speed": load.velocity,
        }

    def tick(self, drive):
        self.trolley.force = 20 * drive - self.trolley.velocity.x, 0
        cost = self.cost()
        self.emit("closer", self.last - cost)
        self.last = cost
        if cost < 0.4 and abs(self.trolley.velocity.x) < 0.5:
            self.win("delivered")
