"""A level to start from. While `outlearn play` shows it, each save of this file starts it afresh."""

import pymunk

from outlearn.api import SimpleLevel


class MyLevel(SimpleLevel):
    """Roll the ball to the light, and keep off the red rock."""

    # What each arrow key gives to tick(). An agent has the same choices.
    actions = {"across": {None: 0, "left": -1, "right": 1}, "along": {None: 0, "down": -1, "up": 1}}
    # The reward is each event's weight times the amount that is emitted.
    rewards = {"closer": 0.1, "arrived": 1.0, "crashed": -1.0}
    # The default, least and most. It becomes self.power, and a slider.
    parameters = {"power": (12.0, 4.0, 30.0)}
    seconds = 10

    def start(self, random):
        """Lay out a round in the empty self.space. Leave things to chance only through `random`."""
        self.space.damping = 0.3
        fixed = self.space.static_body
        corners = [(-8, -4.5), (8, -4.5), (8, 4.5), (-8, 4.5)]
        walls = [pymunk.Segment(fixed, corners[index - 1], corners[index], 0.2) for index in range(4)]
        self.light = pymunk.Circle(fixed, 0.6, (6, random.uniform(-3, 3)))
        self.light.sensor = True
        self.rock = pymunk.Circle(fixed, 1.2, (0, random.uniform(-2, 2)))
        self.rock.color = 220, 80, 90
        self.ball = pymunk.Body(1, 1)
        self.ball.position = -6, random.uniform(-3, 3)
        self.space.add(*walls, self.light, self.rock, self.ball, pymunk.Circle(self.ball, 0.5))
        self.on_touch(self.ball, self.light, lambda: self.win("arrived", "You made it!"))
        self.on_touch(self.ball, self.rock, lambda: self.lose("crashed", "You hit the rock."))
        self.last_distance = self.ball.position.get_distance(self.light.offset)

    def observe(self):
        """All that an agent senses. Numbers of any size will do."""
        place = self.ball.position
        return {
            "to_light": self.light.offset - place,
            "to_rock": self.rock.offset - place,
            "speed": self.ball.velocity,
        }

    def tick(self, across, along):
        """Apply the actions and the rules. The physics then moves on by 0.02 s."""
        self.ball.force = self.power * across, self.power * along
        distance = self.ball.position.get_distance(self.light.offset)
        self.emit("closer", self.last_distance - distance)
        self.last_distance = distance
        self.progress = 1 - distance / 14  # for the standings of a race
