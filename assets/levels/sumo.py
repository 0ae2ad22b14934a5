"""An example level with two seats. Try `outlearn play file/sumo`, and add `--vs person` for two people."""

import math

import pymunk
from pymunk import Vec2d

from outlearn.api import SimpleLevel

RING, SMALLEST_RING, SHRINKING = 6.0, 0.5, 0.45  # m, m and m/s


class Sumo(SimpleLevel):
    """Shove the other off the ring, which shrinks. The first to three wins."""

    seats = 2
    actions = {"across": {None: 0, "left": -1, "right": 1}, "along": {None: 0, "down": -1, "up": 1}}
    rewards = {"won": 1.0, "lost": -1.0, "holding_the_middle": 0.1}
    parameters = {"strength": (9.0, 4.0, 20.0), "bounce": (1.1, 0.3, 1.4)}
    seconds = 90
    decision_period = 6

    def start(self, random):
        self.space.damping = 0.4
        self.radius, self.ring = RING, None
        self.draw_ring()
        spot = Vec2d(3, 0).rotated(random.uniform(-0.6, 0.6))
        self.player = [self.add_wrestler(-spot), self.add_wrestler(spot)]
        self.last_leads = [0, 0]

    def add_wrestler(self, place):
        body = pymunk.Body(1, math.inf)
        body.position = place
        belly = pymunk.Circle(body, 0.8)
        belly.elasticity = self.bounce
        self.space.add(body, belly)
        return body

    def draw_ring(self):
        """A sensor is drawn, but nothing bumps into it."""
        if self.ring:
            self.space.remove(self.ring)
        self.ring = pymunk.Circle(self.space.static_body, self.radius)
        self.ring.sensor, self.ring.color = True, (180, 146, 255)
        self.space.add(self.ring)

    def observe(self, seat):
        """From this seat's side, so that one agent can play in either."""
        me, other = self.player[seat], self.player[1 - seat]
        return {
            "place": me.position,
            "speed": me.velocity,
            "to_other": other.position - me.position,
            "other_speed": other.velocity,
            "room": self.radius - me.position.length,
            "other_room": self.radius - other.position.length,
        }

    def tick(self, seat, across, along):
        """Called for each seat in turn. `emit`, `win` and `lose` are about that seat."""
        me, other = self.player[seat], self.player[1 - seat]
        me.force = self.strength * Vec2d(across, along).normalized()
        lead = other.position.length - me.position.length
        self.emit("holding_the_middle", lead - self.last_leads[seat])
        self.last_leads[seat] = lead
        if me.position.length > self.radius:
            self.lose(sentence="Out of the ring!")
        radius = max(round(RING - SHRINKING * max(self.elapsed - 2, 0), 1), SMALLEST_RING)
        if seat == 1 and radius != self.radius:
            self.radius = radius
            self.draw_ring()
