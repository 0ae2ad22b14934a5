"""A result's standings and splits."""

from collections.abc import Mapping

from outlearn.campaign.compare import Split, costliest
from outlearn.campaign.medals import MEDAL_FOR
from outlearn.campaign.race import YOU, Ghost, Verdict
from outlearn.campaign.scores import Tally
from outlearn.sim import Score
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.screens.race.wording import ghost_title
from outlearn.ui.widgets.faces import paint_face
from outlearn.ui.widgets.medals import LEVEL, lead_color, outcome_text, paint_medal

TALLEST_ROW = 40


def paint_standings(
    painter: Painter,
    rect: Rect,
    verdict: Verdict,
    colors: Mapping[Ghost, theme.Color],
    tallies: Mapping[str, Tally],
) -> None:
    score = verdict.attempt.spec.score

    def rank(entry: Ghost | None) -> tuple[bool, float]:
        outcome = entry.outcome if entry else verdict.outcome
        assert outcome
        return outcome.rank(score)

    entries: list[Ghost | None] = [None, *verdict.rivals]  # None is the person
    if verdict.settled:
        entries.sort(key=rank, reverse=True)
    rows = rect.rows(len(entries), 0, min(rect.height / len(entries), TALLEST_ROW))
    for ghost, row in zip(entries, rows, strict=True):
        if ghost is None:
            painter.box(row, theme.RAISED, 7)
            _paint_line(painter, row, YOU, "", outcome_text(score, verdict.outcome), theme.YOU)
            continue
        x, y, radius = row.x + 20, row.center[1], min(row.height / 2 - 3, 10)
        if ghost.pupil:
            paint_face(painter, x, y + 2, radius, ghost.pupil)
        elif medal := MEDAL_FOR.get(ghost.model):
            won = verdict.outcome.success and verdict.results.get(ghost) == 1
            paint_medal(painter, x, y, radius, medal if won else None)
        tally = tallies.get(ghost.identity) if ghost in verdict.shown else None
        rounds = tally.wins + tally.draws + tally.losses if tally else 0
        history = f"beaten {tally.wins} of {rounds}" if tally and rounds > 1 else ""
        result = outcome_text(score, ghost.outcome)
        _paint_line(painter, row, ghost.name, history, result, colors.get(ghost, theme.MUTED))


def _paint_line(
    painter: Painter, row: Rect, name: str, history: str, result: str, color: theme.Color
) -> None:
    """The name takes all the room that the result leaves, and the history only what is left after it."""
    room = row.inset(10, 0).split_left(28, 0)[1]
    room = room.split_left(-painter.text(room, result, theme.STRONG, color, "right") - 1, 10)[0]
    room = room.split_left(painter.text(room, name, theme.STRONG, color), 12)[1]
    if painter.measure(history, theme.SMALL) <= room.width:
        painter.text(room, history, theme.SMALL, theme.FAINT)


def paint_splits(
    painter: Painter, rect: Rect, score: Score, splits: list[Split], rival: Ghost, color: theme.Color
) -> None:
    table, footer = rect.split_top(-26, 8)
    names, marks = table.split_left(min(max(painter.measure(rival.name, theme.STRONG) + 2, 96), 190), 8)
    labels = ("Split", YOU, rival.name, "This part")
    colors = theme.MUTED, theme.YOU, color, theme.MUTED
    styles = theme.CAPTION, theme.STRONG, theme.STRONG, theme.CAPTION
    for row, label, style, ink in zip(names.rows(4, 0), labels, styles, colors, strict=True):
        painter.text(row, label, style, ink)
    worst = costliest(splits)
    for index, column in enumerate(marks.columns(len(splits), 4)):
        if index == worst:
            painter.box(column, theme.faded(theme.BAD, 0.14), 8)
        _paint_split(painter, column, score, splits[index])
    painter.text(footer, where_lost(score, splits, rival))


def _paint_split(painter: Painter, column: Rect, score: Score, split: Split) -> None:
    name, mine, theirs, change = column.rows(4, 0)
    painter.text(name, split.name, theme.SMALL, theme.MUTED, "center")
    for row, value in ((mine, split.mine), (theirs, split.theirs)):
        painter.text(row, "–" if value is None else _figure(score, value), theme.FIGURE, align="center")
    if split.gained is not None:
        color, amount = lead_color(score, split.gained), _figure(score, abs(split.gained))
        words = f"{amount} {'gained' if split.gained > 0 else 'lost'}" if float(amount) else LEVEL
        painter.text(change, words, theme.SMALL, color, "center")


def _figure(score: Score, value: float) -> str:
    return score.format(value).removesuffix(score.unit).strip()


def where_lost(score: Score, splits: list[Split], rival: Ghost) -> str:
    worst = costliest(splits)
    if worst is None:
        return f"You lost nothing to {ghost_title(rival)} in any split."
    start = splits[worst - 1].name if worst else "the start"
    lost = score.format(-(splits[worst].gained or 0))
    return f"You lost most, {lost}, between {start} and {splits[worst].name}."
