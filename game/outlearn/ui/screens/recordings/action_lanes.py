"""The strip under a replay: every action of the episode, and a playhead to drag through them."""

from collections.abc import Callable

import numpy as np

from outlearn.recordings.demonstrations import action_labels
from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.screens.recordings.shown_recording import ShownRecording, player_color
from outlearn.ui.widgets import Widget

BAR_PITCH, BAR_WIDTH = 3, 2
LETTER_WIDTH = 7
MOST_MARKS = 200


class ActionLanes(Widget):
    """A lane for each choice or axis, with a bar wherever it was used. It is painted once."""

    def __init__(self, rect: Rect, shown: ShownRecording) -> None:
        super().__init__(rect)
        self._shown = shown
        spec = shown.playback.spec
        self._names = list(spec.action_names)
        self._amounts = action_labels(spec, shown.playback.all_actions)
        self._signed = not spec.branches
        if len(spec.branches) > 1 and set(spec.branches) == {3}:
            # Each branch is rest, one way and the other, which makes one lane.
            self._names = [", ".join(pair) for pair in zip(self._names[1::3], self._names[2::3], strict=True)]
            self._amounts, self._signed = self._amounts[:, 1::3] - self._amounts[:, 2::3], True
        self._legend, self.track = rect.split_left(LETTER_WIDTH * max(map(len, self._names)), 12)

    def paint(self, painter: Painter) -> None:
        playback, summary, track = self._shown.playback, self._shown.summary, self.track
        painter.box(track.inset(-4, -3), theme.PANEL, 6)
        bars = int(track.width // BAR_PITCH)
        x = track.x + (np.arange(bars) + 0.5) * track.width / bars
        amounts = _binned(self._amounts, bars)
        theirs = _binned(playback.recording.in_control[:, None], bars) > 0.5
        colors = np.where(theirs, (*player_color(summary.player), 255), (*theme.AI, 255))
        lanes = track.rows(amounts.shape[1], 0)
        for lane, amount in zip(lanes, (amounts / (np.abs(amounts).max() or 1)).T, strict=True):
            middle, reach, used = lane.center[1], max(lane.height / 2 - 2, 0), amount != 0
            painter.box(Rect(lane.x, middle - 0.5, lane.width, 1), theme.RAISED)
            foot = np.full(bars, middle) if self._signed else middle + amount * reach
            starts, ends = (np.column_stack((x, y))[used] for y in (foot, middle - amount * reach))
            painter.lines(starts, ends, colors[used], BAR_WIDTH)
        for name, lane in zip(self._names, lanes, strict=True):
            place = self._legend._replace(y=lane.y, height=lane.height)
            painter.text(place, name.replace("_", " "), theme.SMALL, theme.MUTED, "right")
        for intervention in playback.recording.setup.interventions[:MOST_MARKS]:
            share = min(max(intervention.tick, 0), playback.length) / playback.length
            painter.disc(track.x + share * track.width, track.y - 3, 3.5, theme.PINK)


class Playhead(Widget):
    """Dims what is still to come. A click or a drag asks for another moment, as a share of the whole."""

    focusable = True

    def __init__(self, track: Rect, on_seek: Callable[[float], object]) -> None:
        super().__init__(track.inset(-8))
        self._track, self._on_seek = track, on_seek
        self.share = 0.0

    def paint(self, painter: Painter) -> None:
        strip, x = self._track.inset(-4, -3), self._track.x + self.share * self._track.width
        painter.box(strip._replace(x=x, width=strip.right - x), theme.faded(theme.INK, 0.6))
        painter.box(Rect(x - 1.5, strip.y - 4, 3, strip.height + 8), theme.TEXT, 1.5)
        painter.disc(x, strip.y - 4, 6, theme.TEXT)

    def on_click(self, x: float, y: float) -> None:
        self.on_drag(x, y)

    def on_drag(self, x: float, y: float) -> None:
        self._on_seek(min(max((x - self._track.x) / self._track.width, 0), 1))


def _binned(values: Array, bins: int) -> Array:
    """The mean of the rows in each of `bins` equal stretches. Few rows are repeated to fill them."""
    starts = np.arange(bins) * len(values) // bins
    counts = np.maximum(np.diff(starts, append=len(values)), 1)
    return np.add.reduceat(values.astype(float), starts) / counts[:, None]
