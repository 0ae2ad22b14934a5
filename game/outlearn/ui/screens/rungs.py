"""A duel's ladder: each opponent, its medal, and how the person has fared against it."""

from outlearn.campaign.medals import MEDAL_FOR
from outlearn.campaign.scores import Record, Tally
from outlearn.levels import Stage
from outlearn.players import opponents
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets.medals import paint_medal

TALLEST_ROW = 44


def paint_rungs(painter: Painter, rect: Rect, stage: Stage, record: Record, chosen: str) -> None:
    """The strongest is at the top."""
    names = list(opponents(stage))[::-1]
    for name, row in zip(
        names, rect.rows(len(names), 0, min(rect.height / max(len(names), 1), TALLEST_ROW)), strict=True
    ):
        tally, (x, y) = record.against.get(name, Tally()), (row.x + 20, row.center[1])
        if name == chosen:
            painter.box(row, theme.RAISED, 7)
        if name in MEDAL_FOR:
            paint_medal(painter, x, y, 11, MEDAL_FOR[name] if tally.beaten else None)
        else:
            painter.disc(
                x, y, 6, theme.GOOD if tally.beaten else theme.LINE, outline=0 if tally.beaten else 1.5
            )
        title, rest = row.inset(10, 0).split_left(28, 0)[1].split_left(100, 4)
        painter.text(title, name, theme.STRONG, theme.AI if name == chosen else theme.TEXT)
        played = tally.wins + tally.draws + tally.losses
        used = painter.text(
            rest, f"won {tally.wins} of {played}" if played else "", theme.SMALL, theme.TEXT, "right"
        )
        painter.text(rest.split_left(-used - 1, 8)[0], stage.styles.get(name, ""), theme.SMALL, theme.MUTED)
