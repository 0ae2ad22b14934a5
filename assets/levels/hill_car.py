"""An example level with joints and continuous actions. Try `outlearn play file/hill-car`."""

import math
from itertools import pairwise

import pymunk

from outlearn.api import SimpleLevel

FINISH = 70  # m


class HillCar(SimpleLevel):
    """Reach the flag without landing on your head. Right drives, left brakes, and up and down lean."""

    actions = {"throttle": ("left", "right"), "lean": ("down", "up")}
    rewards = {"distance": 0.1, "time": -0.1, "finished": 2.0, "flipped": -3.0}
    parameters = {"hills": (1.0, 0.3, 1.6), "power": (26.0, 12.0, 45.0)}
    seconds = 30
    view_width = 26

    def start(self, random):
        self.space.gravity = 0, -10
        self.waves = [(pace, size, random.uniform(0, math.tau)) for pace, size in ((0.21, 1.6), (0.55, 0.65))]
        track = [(x, self.height(x)) for x in range(-14, FINISH + 16, 2)]
        earth = self.space.static_body
        ground = [pymunk.Poly(earth, [a, b, (b[0], -10), (a[0], -10)]) for a, b in pairwise(track)]
        foot = self.height(FINISH)
        pole = pymunk.Segment(earth, (FINISH, foot), (FINISH, foot + 4), 0.05)
        flag = pymunk.Poly(earth, [(FINISH, foot + 4), (FINISH + 1.6, foot + 3.5), (FINISH, foot + 3)])
        pole.sensor = flag.sensor = True

        self.car = pymunk.Body(4, 2.5)
        self.car.position = 0, 1.1
        shell = pymunk.Poly(self.car, [(-1.3, -0.2), (1.4, -0.2), (1.3, 0.1), (0.4, 0.35), (-1.2, 0.35)])
        head = pymunk.Circle(self.car, 0.28, (-0.2, 0.65))
        head.color = 240, 236, 226
        self.space.add(*ground, pole, flag, self.car, shell, head)
        self.wheels = [self.add_wheel(x) for x in (-0.95, 0.95)]
        for shape in self.space.shapes:
            shape.friction = 1.1
            shape.filter = pymunk.ShapeFilter(group=int(shape.body is not earth))  # parts pass each other
        self.on_touch(head, ground, lambda: self.lose("flipped", "You landed on your head."))
        self.last_x = 0

    def height(self, x):
        """The hills rise out of a flat start."""
        swell = sum(size * math.sin(pace * x + phase) for pace, size, phase in self.waves)
        return self.hills * swell * min(max((x - 2) / 12, 0), 1)

    def add_wheel(self, x):
        wheel = pymunk.Body(0.6, 0.1)
        wheel.position = x, 0.45
        tyre = pymunk.Circle(wheel, 0.45)
        tyre.color = 52, 58, 76
        strut = pymunk.GrooveJoint(self.car, wheel, (x, -0.25), (x, -0.85), (0, 0))
        spring = pymunk.DampedSpring(self.car, wheel, (x, 0.1), (0, 0), 0.85, 160, 9)
        self.space.add(wheel, tyre, strut, spring)
        return wheel

    def observe(self):
        car = self.car
        x, y = car.position
        return {
            "speed": car.velocity,
            "pitch": (math.sin(car.angle), math.cos(car.angle)),
            "spin": car.angular_velocity,
            "wheel_spin": [wheel.angular_velocity for wheel in self.wheels],
            "ground": [self.height(x + ahead) - y for ahead in (-1, 1, 3, 5, 8, 11)],
        }

    def tick(self, throttle, lean):
        drive = self.power * throttle
        for wheel in self.wheels:
            wheel.torque = -0.3 * drive - 0.16 * wheel.angular_velocity
        self.car.torque = 0.6 * drive + 22 * lean - 2 * self.car.angular_velocity
        x = self.car.position.x
        self.emit("distance", x - self.last_x)
        self.emit("time", 0.02)
        self.last_x, self.progress = x, x / FINISH
        if x > FINISH:
            self.win("finished", "Over the line!")
        elif x < -12:
            self.lose("flipped", "That was the wrong way.")
