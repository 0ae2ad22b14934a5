"""How medals and scores are shown."""

import math

from outlearn.campaign.medals import MEDALS
from outlearn.campaign.scores import Best
from outlearn.sim import Outcome, Score
from outlearn.sim.duel import outcome_figure
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect

LEVEL = "level"  # neither ahead nor behind
STAR = tuple(
    (0.5 + reach * math.sin(step * math.pi / 5), 0.5 - reach * math.cos(step * math.pi / 5))
    for step, reach in enumerate((0.5, 0.22) * 5)
)


def paint_medal(painter: Painter, x: float, y: float, radius: float, medal: str | None) -> None:
    """A medal with a star, or with None the empty place for one."""
    star = Rect.around(x, y, radius * 1.15, radius * 1.15)
    if medal is None:
        painter.disc(x, y, radius, theme.LINE, outline=1.5)
        painter.icon(star, STAR, theme.LINE)
        return
    color = theme.MEDALS[medal]
    shade = theme.mixed(color, theme.INK, 0.42)
    painter.box(Rect(x, y, 0, 0).inset(-radius), theme.mixed(color, theme.WHITE, 0.35), radius, fade_to=shade)
    painter.disc(x, y, radius * 0.8, color)
    painter.icon(star, STAR, shade)


def paint_medal_row(painter: Painter, x: float, y: float, radius: float, worth: int) -> None:
    """All four places, with the first `worth` filled, so that the medal shows by count as well as colour."""
    for index, medal in enumerate(MEDALS):
        paint_medal(painter, x + radius * (1 + 2.35 * index), y, radius, medal if index < worth else None)


def best_text(score: Score, best: Best | None) -> str:
    if best is None:
        return "–"
    return score.format(best.score) + (" (slowed)" if best.slowed else "")


def outcome_text(score: Score, outcome: Outcome | None) -> str:
    if outcome is None:
        return "running…"
    if outcome.success or score.to_win:
        return outcome_figure(score, outcome)
    if not outcome.progress:  # which some levels never tell
        return f"out after {outcome.seconds:.1f} s"
    return f"out at {min(outcome.progress, 0.99):.0%}"


def lead_text(score: Score, lead: float) -> str:
    """Such as "1.46 s behind" or "7 points ahead"."""
    shown = rounded_lead(score, lead)
    if not shown:
        return LEVEL
    amount = score.format(abs(shown))
    if amount == "1 points":
        amount = "1 point"
    return f"{amount} {'ahead' if shown > 0 else 'behind'}"


def lead_color(score: Score, lead: float) -> theme.Color:
    if not rounded_lead(score, lead):
        return theme.MUTED
    return theme.GOOD if lead > 0 else theme.BAD


def rounded_lead(score: Score, lead: float) -> float:
    return round(lead, 2 if score.unit == "s" else 0)
