"""A stage's medals: what each asks for in this round, and which the person and the pupil hold."""

from collections.abc import Mapping

from outlearn.campaign.medals import MEDALS, TIER_FOR, medal_held, medals_offered
from outlearn.campaign.scores import Best, Record, Tally
from outlearn.levels import Stage
from outlearn.players.pupil import Pupil
from outlearn.sim import Outcome
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import Widget
from outlearn.ui.widgets.faces import paint_face, pupil_color
from outlearn.ui.widgets.medals import best_text, paint_medal


class Ladder(Widget):
    def __init__(self, rect: Rect, stage: Stage, pupil: Pupil) -> None:
        super().__init__(rect)
        self._stage, self._pupil = stage, pupil
        self.record, self.pupil_medals = Record(), 0
        self.best: Best | None = None
        self.outcomes: Mapping[str, Outcome] = {}  # of the tiers that have played the round by now

    def target(self, medal: str) -> str:
        score = self._stage.spec.score
        if medal not in TIER_FOR:
            return f"your best: {best_text(score, self.best)}" if self.best else "any score"
        outcome = self.outcomes.get(TIER_FOR[medal])
        if outcome is None:
            return "…"
        if not outcome.success:
            return "any finish"
        return f"{'over' if score.higher_is_better else 'under'} {score.format(outcome.score)}"

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.PANEL, theme.RADIUS)
        names, table = self.rect.inset(14, 10).split_left(96, 0)
        yours, its = names.split_top(50, 4)[1].rows(2, 4)
        painter.text(yours.moved(6, 0), "You", theme.STRONG, theme.YOU)
        paint_face(painter, its.x + 18, its.center[1] + 2, 12, self._pupil)
        painter.text(its.split_left(36, 2)[1], self._pupil.name, theme.STRONG, pupil_color(self._pupil))
        held = medal_held(self.record)
        for index, (medal, column) in enumerate(
            zip(medals_offered(self._stage), table.columns(len(MEDALS), 4), strict=False)
        ):
            words, rest = column.split_top(50, 4)
            task, target = words.rows(2, 0)
            tier = TIER_FOR.get(medal)
            painter.text(task, f"Beat {tier}" if tier else "Finish", theme.STRONG, align="center")
            painter.text(target, self.target(medal), theme.FIGURE, theme.MEDALS[medal], "center")
            for row, count in zip(
                rest.rows(2, 4), (held.worth if held else 0, self.pupil_medals), strict=True
            ):
                paint_medal(painter, *row.center, 16, medal if index < count else None)
            tally = self.record.against.get(tier or "", Tally())
            note = f"won {tally.wins}" if tally.wins else ""
            if held and held.slowed and held.name == medal:
                note = "slowed"
            painter.text(
                rest.rows(2, 4)[0].split_left(column.width / 2 + 20, 0)[1], note, theme.SMALL, theme.FAINT
            )
