"""After a match: the score, the ladder, and how the points fell."""

import numpy as np

from outlearn.campaign.match import Match
from outlearn.levels import find_level
from outlearn.sim import TICK_SECONDS
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.scenes.base import color_of
from outlearn.ui.scenes.runner import Participant
from outlearn.ui.screens.race.result import BELOW, TABLE, ResultScreen
from outlearn.ui.screens.race.seats import rung_to_come, seated
from outlearn.ui.screens.race.wording import match_headline
from outlearn.ui.screens.rungs import paint_rungs
from outlearn.ui.screens.watch.screen import WatchScreen


class MatchResultScreen(ResultScreen):
    race: Match
    again_words = "Play again"

    @property
    def headline(self) -> str:
        return match_headline(self.race, self.verdict.outcome)

    def _onward_words(self) -> str:
        rung = rung_to_come(self.window, self.race)
        return f"Play the {rung}" if rung else super()._onward_words()

    def _participants(self) -> list[Participant]:
        return [seated(self.race, self.verdict.attempt)]

    def _watch(self) -> None:
        """How the champion deals with the same opponent."""
        models = None if self.race.is_between_people else ["champion", self.race.model]
        self.window.push(WatchScreen(self.window, self.stage, models, self.race.seed, self.race.parameters))

    def _paint_table(self, painter: Painter) -> None:
        paint_rungs(painter, TABLE.inset(10), self.stage, self.record, self.race.model)

    def _paint_below(self, painter: Painter) -> None:
        """Each point on a line of time, above it for the person and below it for the opponent."""
        main, states = self._participants()[0].figure(), self.verdict.attempt.states
        heading, rest = BELOW.inset(20, 12).split_top(24, 0)
        lanes, tip = rest.split_top(-44, 6)
        painter.text(heading, "How the points fell", theme.CAPTION, theme.MUTED)
        painter.text(heading, f"{(len(states) - 1) * TICK_SECONDS:.0f} s", theme.SMALL, theme.MUTED, "right")
        for seat, field, lane in zip(
            (main, main.other), ("points", "other_points"), lanes.rows(2, 0), strict=True
        ):
            name, track = lane.split_left(110, 12)
            track, y, color = track.inset(12, 0), lane.center[1], color_of(seat)
            painter.text(name, seat.label, theme.STRONG, color)
            painter.line(track.x, y, track.right, y, theme.LINE, 2)
            for tick in np.flatnonzero(np.diff(states[field])) + 1:
                x = track.x + track.width * tick / (len(states) - 1)
                painter.disc(x, y, 11, color)
                painter.label(x, y, str(states[field][tick]), 15, theme.INK)
        painter.paragraph(tip, self.stage.tip or find_level(self.stage.level).tip, theme.SMALL, theme.MUTED)
