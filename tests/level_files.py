"""Small levels in files, and the mistakes that people make in them."""

import os
from pathlib import Path

FILES = Path(__file__).parent / "levels" / "files"
SLIDER = '''\
import pymunk

from outlearn.api import SimpleLevel


class Slider(SimpleLevel):
    """Slide to the right-hand wall.

    This paragraph is not the goal.
    """

    actions = {"push": {None: 0, "left": -1, "right": 1}}
    rewards = {"closer": 1.0, "arrived": 2.0, "lost": -1.0}
    parameters = {"power": (8.0, 1.0, 20.0), "walls": (1, 1, 3)}
    seconds = 3

    def start(self, random):
        self.puck = pymunk.Body(1, 1)
        self.puck.position = random.uniform(-0.5, 0.5), 0
        self.disc = pymunk.Circle(self.puck, 0.25)
        fixed = self.space.static_body
        ends = [pymunk.Segment(fixed, (2 + n, -1), (2 + n, 1), 0.1) for n in range(self.walls)]
        self.space.add(self.puck, self.disc, *ends)
        self.on_touch(self.puck, ends, self.arrive)

    def observe(self):
        return {"x": self.puck.position.x, "speed": self.puck.velocity.x}

    def tick(self, push):
        self.puck.force = self.power * push, 0
        self.emit("closer", 0.02 * self.puck.velocity.x)
        if self.puck.position.x < -2:
            self.lose(sentence=f"Off the edge at {self.elapsed:.1f} s.")

    def arrive(self):
        self.win("arrived", "There!")
'''
OBSERVED = '{"x": self.puck.position.x, "speed": self.puck.velocity.x}'


def write_level(folder, *edits, name="slider.py", text=SLIDER):
    """Each edit is an old and a new text. A file that is written again always looks newer."""
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    path = folder / name
    before = path.stat().st_mtime if path.exists() else 0
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    os.utime(path, (before + 1, before + 1))
    return path


def line_of(path, words):
    return next(
        number for number, line in enumerate(path.read_text("utf-8").splitlines(), 1) if words in line
    )


def leaving_a_mark(mark):
    """An edit after which running the file makes the file `mark`."""
    return "import pymunk\n", f"import pymunk\nopen({str(mark)!r}, 'w').close()\n"
