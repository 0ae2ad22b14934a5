"""An example level with choices for actions, rays and a parameter. Try `outlearn play file/moon-lander`."""

import math
from itertools import pairwise

import pymunk

from outlearn.api import SimpleLevel

PAD_WIDTH, SAFE_SPEED, SAFE_TILT = 4.0, 2.2, 0.35


class MoonLander(SimpleLevel):
    """Set down gently on the lit pad between the peaks. Up burns, and left and right turn."""

    actions = {"burn": {None: 0, "up": 1}, "turn": {None: 0, "left": 1, "right": -1}}
    rewards = {"homing": 0.2, "time": -0.1, "landed": 4.0, "wrecked": -2.0}
    parameters = {"gravity": (2.4, 1.0, 4.5), "wind": (0.0, -1.5, 1.5)}
    seconds = 25
    view_width = 38

    def start(self, random):
        self.space.gravity = self.wind, -self.gravity
        flat = random.randint(4, 7)
        heights = [random.uniform(0.5, 4.5) for _ in range(13)]
        heights[flat] = heights[flat + 1] = random.uniform(0.5, 2)
        ridge = [(PAD_WIDTH * (index - 6), height) for index, height in enumerate(heights)]
        ground = self.space.static_body
        rocks = [pymunk.Poly(ground, [a, b, (b[0], -9), (a[0], -9)]) for a, b in pairwise(ridge)]
        lights = pymunk.Segment(ground, ridge[flat], ridge[flat + 1], 0.08)
        lights.sensor = True
        self.pad = pymunk.Vec2d(ridge[flat][0] + PAD_WIDTH / 2, heights[flat] + 0.8)

        self.ship = pymunk.Body(1, 1)
        self.ship.position = random.uniform(-9, 9), 13
        self.ship.velocity = random.uniform(-1, 1), 0
        cabin = [(-0.6, -0.3), (0.6, -0.3), (0.6, 0.3), (0.3, 0.75), (-0.3, 0.75), (-0.6, 0.3)]
        legs = [pymunk.Segment(self.ship, (0.45 * side, -0.3), (0.8 * side, -0.75), 0.05) for side in (-1, 1)]
        window = pymunk.Circle(self.ship, 0.2, (0, 0.25))
        window.color = 30, 50, 90
        self.space.add(*rocks, lights, self.ship, pymunk.Poly(self.ship, cabin), *legs, window)
        self.on_touch(self.ship, rocks, self.touch_down)
        self.last_gap = self.gap()

    def observe(self):
        ship = self.ship
        return {
            "to_pad": self.pad - ship.position,
            "speed": ship.velocity,
            "tilt": ship.angle,
            "spin": ship.angular_velocity,
            "ground": self.rays(ship, 3, length=6, spread=1.6, heading=-math.pi / 2),
        }

    def tick(self, burn, turn):
        ship = self.ship
        ship.apply_force_at_local_point((0, 6.5 * burn))
        ship.torque = 5 * turn - 4 * ship.angular_velocity
        gap = self.gap()
        self.emit("homing", self.last_gap - gap)
        self.emit("time", 0.02)
        self.last_gap, self.progress = gap, 1 - gap / 20
        if abs(ship.position.x) > 16 or ship.position.y > 17:
            self.lose("wrecked", "Lost in space.")

    def touch_down(self):
        ship = self.ship
        if abs(ship.position.x - self.pad.x) > PAD_WIDTH / 2:
            self.lose("wrecked", "You hit the rocks.")
        elif ship.velocity.length > SAFE_SPEED:
            self.lose("wrecked", f"Too fast: {ship.velocity.length:.1f} m/s, and {SAFE_SPEED} is safe.")
        elif abs(ship.angle) > SAFE_TILT:
            self.lose("wrecked", "You came down on one leg.")
        else:
            self.win("landed", "Touchdown!")

    def gap(self):
        """How far it is from resting upright on the pad."""
        ship = self.ship
        return ship.position.get_distance(self.pad) + 0.7 * ship.velocity.length + 2 * abs(ship.angle)
