"""An example level that hides what it has shown. Try `outlearn play file/hidden-door`."""

import math

import pymunk
from pymunk import Vec2d

from outlearn.api import SimpleLevel

DOORS = Vec2d(0, 5), Vec2d(5, 0), Vec2d(0, -5), Vec2d(-5, 0)
LIT_SECONDS, HELD_SECONDS = 0.5, 1.5
LIT, DARK = (255, 214, 80), (96, 110, 170)


class HiddenDoor(SimpleLevel):
    """One of four doors lights up, and goes dark again. When you are let go, leave by that one."""

    actions = {"across": {None: 0, "left": -1, "right": 1}, "along": {None: 0, "down": -1, "up": 1}}
    rewards = {"nearing": 0.1, "time": -0.1, "escaped": 1.0, "wrong_door": -0.5}
    seconds = 8
    decision_period = 5
    needs_memory = True

    def start(self, random):
        self.space.damping = 0.2
        self.way_out = random.randrange(len(DOORS))
        self.ball = pymunk.Body(1, math.inf)
        self.ball.position = Vec2d(random.uniform(0, 1.5), 0).rotated(random.uniform(0, math.tau))
        self.space.add(self.ball, pymunk.Circle(self.ball, 0.45))
        self.doors = [self.add_side(index, middle) for index, middle in enumerate(DOORS)]
        self.doors[self.way_out].color = LIT
        self.last_gap = self.gap()

    def add_side(self, index, middle):
        """A wall with a door in it."""
        ground, sideways = self.space.static_body, middle.perpendicular()
        walls = [
            pymunk.Segment(ground, middle + way * 0.3, middle + way, 0.2) for way in (sideways, -sideways)
        ]
        door = pymunk.Segment(ground, middle - sideways * 0.22, middle + sideways * 0.22, 0.25)
        door.sensor, door.color = True, DARK
        self.space.add(door, *walls)
        self.on_touch(self.ball, door, lambda: self.leave(index))
        return door

    def observe(self):
        return {
            "place": self.ball.position,
            "speed": self.ball.velocity,
            "held": self.elapsed < HELD_SECONDS,
            "lit": [door.color == LIT for door in self.doors],
        }

    def tick(self, across, along):
        if self.elapsed >= LIT_SECONDS:
            self.doors[self.way_out].color = DARK
        if self.elapsed < HELD_SECONDS:  # or it could keep the answer in where it stands
            self.message = "Remember the lit door."
            return
        self.message = "Go!"
        self.ball.force = 12 * across, 12 * along
        gap = self.gap()
        self.emit("nearing", self.last_gap - gap)
        self.emit("time", 0.02)
        self.last_gap, self.progress = gap, 1 - gap / 6

    def leave(self, index):
        if index == self.way_out:
            self.win("escaped", "That was the one!")
        else:
            self.lose("wrong_door", "It was the wrong door.")

    def gap(self):
        return self.ball.position.get_distance(DOORS[self.way_out])
