"""A puzzle's attempts on show: a typical round, the curves, the findings and the list."""

from collections.abc import Sequence

from outlearn.coaching.attempts import PuzzleAttempt
from outlearn.coaching.puzzles import Puzzle
from outlearn.players import load_model
from outlearn.players.pupil import Pupil
from outlearn.sim.spec import REWARD_PREFIX
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.runner import Participant
from outlearn.ui.screens.round_view import RoundView
from outlearn.ui.widgets import Column, Series, Widget
from outlearn.ui.widgets.faces import paint_stars, pupil_color
from outlearn.ui.widgets.lists import Cell
from outlearn.ui.window import GameWindow
from outlearn.ui.words import counted

LONGEST_REPLAY_SECONDS = 40.0
MOST_CURVES = 6


class TypicalRound(RoundView):
    """One of the exam's rounds, with the reward that the agent was trained to seek as it adds up."""

    def __init__(
        self, window: GameWindow, rect: Rect, puzzle: Puzzle, attempt: PuzzleAttempt, pupil: Pupil
    ) -> None:
        player = load_model("attempt", puzzle.stage, attempt.model)
        index = min(attempt.typical_round, len(puzzle.exam_seeds) - 1)
        weights = player.card.reward_weights if player.card else {}
        parameters = {REWARD_PREFIX + event: weight for event, weight in weights.items()}
        parameters |= {name: float(values[index]) for name, values in puzzle.exam_physics().items()}

        def begin() -> list[Participant]:
            episode = player.stage.attempt(puzzle.exam_seeds[index], parameters).driven_by(player)
            return [Participant(episode, "", pupil_color(pupil), pupil)]

        self._limit = puzzle.block.pass_mark.round_seconds
        super().__init__(window, rect, puzzle.stage, begin, time_limit=self._limit or LONGEST_REPLAY_SECONDS)
        self._caption = f"Attempt {attempt.number}, a typical round"

    def draw(self, painter: Painter) -> None:
        super().draw(painter)
        reward = f"Reward {self.episode.reward_terms.sum():+.1f}".replace("-", "−")
        paint_label(painter, self.rect, self._caption)
        paint_label(painter, self.rect, reward, at_right=True)


def paint_label(painter: Painter, view: Rect, words: str, *, at_right: bool = False) -> None:
    width = painter.measure(words, theme.SMALL) + 20
    plate = Rect(view.right - 8 - width if at_right else view.x + 8, view.y + 8, width, 24)
    painter.box(plate, theme.GLASS, theme.RADIUS)
    painter.text(plate, words, theme.SMALL, theme.TEXT, "center")


class Findings(Widget):
    """What the agent did. Stars and the puzzle's lesson lead it once it has passed."""

    def __init__(self, rect: Rect, offered: int) -> None:
        super().__init__(rect)
        self._offered = offered
        self.heading, self.color, self.stars, self.text = "", theme.TEXT, 0, ""

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.PANEL, theme.RADIUS)
        heading, words = self.rect.inset(theme.GAP, 10).split_top(30, 4)
        used = painter.text(heading, self.heading, theme.HEADING, self.color)
        if self.stars:
            paint_stars(painter, heading.x + used + 14, heading.center[1], 26, self.stars, self._offered)
        painter.paragraph(words, self.text)


def columns(puzzle: Puzzle) -> list[Column]:
    share = 3.9 / len(puzzle.controls)
    controls = [Column(control.title, share, "right") for control in puzzle.controls.values()]
    return [
        Column("Try", 0.45),
        *controls,
        Column("Won" if puzzle.stage.spec.is_duel else "Finished", 0.95, "right"),
        Column("Result", 1.75, "right"),
    ]


def cells(puzzle: Puzzle, attempt: PuzzleAttempt) -> list[Cell]:
    values: list[Cell] = []
    for name, control in puzzle.controls.items():
        value = attempt.values.get(name, control.start)
        values.append((control.text(value), theme.MUTED if value == control.start else theme.TEXT))
    result = counted(attempt.stars, "star") if attempt.solved else "failed"
    stars = puzzle.block.stars
    if attempt.solved and stars and stars.measure == "steps":
        result = f"{round(attempt.steps / 1000)}k steps, {result}"
    elif attempt.mean_score is not None:
        result = f"{puzzle.stage.spec.score.format(attempt.mean_score)}, {result}"
    color = theme.GOOD if attempt.solved else theme.BAD
    return [str(attempt.number), *values, f"{attempt.successes} of {attempt.rounds}", (result, color)]


def curves(
    attempts: Sequence[PuzzleAttempt], chosen: PuzzleAttempt | None, color: theme.Color
) -> list[Series]:
    """The newest few, with the chosen one on top."""

    def series(attempt: PuzzleAttempt, color: theme.Color, width: float) -> Series:
        return Series("", [steps for steps, _ in attempt.curve], [y for _, y in attempt.curve], color, width)

    others = [series(each, theme.FAINT, 1.4) for each in attempts[:MOST_CURVES] if each is not chosen]
    return [*others, series(chosen, color, 3)] if chosen else others
