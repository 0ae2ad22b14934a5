"""Finished runs as frames, and frames as a clip."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle

import numpy as np
from PIL import Image

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.players.base import Player
from outlearn.sim import TICK_SECONDS
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.offscreen import snapshot
from outlearn.ui.inspector import Inspector
from outlearn.ui.scenes import SceneOptions
from outlearn.ui.scenes.base import TAG_HEIGHT, TAG_STYLE, TAG_WIDTH, paint_tag
from outlearn.ui.scenes.runner import Participant, SceneRunner

MAX_CLIP_PIXELS = 180_000_000  # over all frames, which are held until the file is written
TICKS_PER_FRAME = 2
ENDING_TICKS = 75  # shown after the last player stops
PALETTE_FRAMES = 6
COLORS = (theme.YOU, *theme.GHOSTS)
DITHER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.int16) // 2 - 4


class RunFrames:
    """Finished runs, which can be drawn at any tick, in rising order."""

    def __init__(
        self,
        stage: Stage,
        participants: Sequence[Participant],
        size: tuple[int, int],
        *,
        inspected: Player | None = None,
        flat: bool = False,
    ) -> None:
        self.size, self._participants = size, participants
        self._main = participants[0].episode
        self.middle = self._main.ticks // 2
        self.last = max(each.episode.ticks for each in participants) + ENDING_TICKS
        options = partial(SceneOptions, flat_view=flat)
        self._runner = SceneRunner(stage, options, self._note_endings)
        self._inspector = Inspector(self._runner.scene, inspected) if inspected else None
        is_alone = len(participants) == 1 and not stage.spec.is_duel
        self._names = [""] if is_alone else [each.label for each in participants]
        self._label(self._names)
        self.skip_to(0)

    def skip_to(self, tick: int) -> None:
        """Without the effects of the ticks before it."""
        self._tick = tick
        self._runner.jump(tick)

    def tick_at(self, seconds: float) -> int:
        if seconds > self.last * TICK_SECONDS:
            ended = (self.last - ENDING_TICKS) * TICK_SECONDS
            raise UserError(f"The run ends after {ended:.2f} s, so {seconds:g} s is too late. Start earlier.")
        return round(seconds / TICK_SECONDS)

    def frame(self, tick: int) -> Image.Image:
        while self._tick < tick:
            self._tick += 1
            self._runner.update(TICK_SECONDS)
        return snapshot(self.size, self._draw)

    def _draw(self, painter: Painter) -> None:
        rect, tags, legend = painter.rect, self._names, self._names
        if len(tags) > 1 and any(painter.measure(name, TAG_STYLE) > TAG_WIDTH for name in self._names):
            # A tag would cut the name short.
            tags = [str(number) for number in range(1, len(tags) + 1)]
            legend = [f"{tag}: {name}" for tag, name in zip(tags, self._names, strict=True)]
        self._label(tags)
        if self._inspector:
            self._runner.draw(painter, rect, self._inspector.draw)
            rect = self._inspector.scene_area(rect)
        else:
            self._runner.draw(painter, rect)
        if len(legend) > 1:
            _paint_legend(painter, rect.inset(7, 9), legend, self._participants)

    def _label(self, tags: list[str]) -> None:
        self._runner.participants = [
            each._replace(label=tag) for each, tag in zip(self._participants, tags, strict=True)
        ]

    def _note_endings(self) -> None:
        """Not every tick is drawn, so an ending is started here, on its very tick."""
        run, runner = self._main, self._runner
        if runner.ticks == run.ticks and run.states[-1]["success"]:
            runner.scene.celebrate()
        for figure in runner.figures():
            runner.scene.since_end(figure)


def played_rounds(
    players: Sequence[Player], seed: int, parameters: Mapping[str, float] | None
) -> list[Participant]:
    participants = []
    for player, color in zip(players, cycle(COLORS)):
        attempt = player.stage.attempt(seed, parameters)
        attempt.finish(player)
        own = Participant.as_pupil(attempt, player.pupil) if player.pupil else None
        participants.append(own or Participant(attempt, player.name, color))
    return participants


def _paint_legend(
    painter: Painter, rect: Rect, labels: list[str], participants: Sequence[Participant]
) -> None:
    """It names every player in every frame, although a tag can fade."""
    y = rect.y
    for label, participant in zip(labels, participants, strict=True):
        for line in painter.wrap(label, rect.width - 14, TAG_STYLE):
            plate = Rect(rect.x, y, painter.measure(line, TAG_STYLE) + 14, TAG_HEIGHT)
            paint_tag(painter, plate, line, participant.color or theme.YOU)
            y += TAG_HEIGHT + 2


def clip_ticks(run_frames: RunFrames, first: int, seconds: float) -> range:
    last = round(min(first + seconds / TICK_SECONDS, run_frames.last))
    shown = range(first, last + 1, TICKS_PER_FRAME)
    width, height = run_frames.size
    if len(shown) * width * height > MAX_CLIP_PIXELS:
        longest = MAX_CLIP_PIXELS // (width * height) * TICKS_PER_FRAME * TICK_SECONDS
        raise UserError(f"A clip of {width}x{height} can last {longest:.1f} s. Make it shorter or smaller.")
    return shown


def encode_clip(pictures: Iterable[Image.Image]) -> bytes:
    """As a GIF."""
    frames = []
    for picture in pictures:
        width, height = picture.size
        grain = np.tile(DITHER, (height // 4 + 1, width // 4 + 1))[:height, :width, None]
        frames.append(np.clip(np.asarray(picture) + grain, 0, 255).astype(np.uint8))
    # With one palette and one pattern of dither, what stands still is stored once.
    samples = frames[:: math.ceil(len(frames) / PALETTE_FRAMES)]
    palette = Image.fromarray(np.concatenate(samples)).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    images = map(Image.fromarray, frames)
    opening, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    milliseconds = round(1000 * TICKS_PER_FRAME * TICK_SECONDS)
    file = io.BytesIO()
    opening.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
    return file.getvalue()
