"""A tournament's final, in letters large enough for a projector."""

from arcade import key

from outlearn.coaching.final import Final
from outlearn.coaching.marking import star_tasks
from outlearn.levels import full_title
from outlearn.sim import TICK_SECONDS, Attempt
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.scenes.runner import Participant
from outlearn.ui.screens.arena import ArenaScreen
from outlearn.ui.widgets import Drawing
from outlearn.ui.widgets.faces import paint_stars
from outlearn.ui.widgets.marks import paint_bar
from outlearn.ui.widgets.medals import outcome_text
from outlearn.ui.window import GameWindow
from outlearn.ui.words import counted

VIEW, BOARD = FULL.split_left(-400, 0)
COLORS = (theme.YOU, *theme.GHOSTS, theme.TEXT)
SPEEDS = (0.5, 1.0, 2.0, 4.0)
COUNT_SECONDS = 3
BOARD_TICKS = 5  # between two paintings of the board
LONGEST_SECONDS = 60.0  # for stragglers, once another has finished


class FinalScreen(ArenaScreen):
    def __init__(self, window: GameWindow, final: Final) -> None:
        self.final, self.number = final, 0
        self.attempts: list[Attempt] = final.attempts(0)
        super().__init__(window, final.stage, self.attempts[0].world)
        self.view = VIEW
        self.add_hud()
        self.plate.heading = "The final"
        self.names = [player.name for _, player in final.finalists]
        self.board = self.add(Drawing(BOARD, self._paint_board))
        binding, runner = window.binding, self.runner
        self.set_hints(
            (binding("new_round"), "Next round", lambda: self._begin(self.number + 1)),
            (binding("restart"), "Again", lambda: self._begin(self.number)),
            (binding("pause"), "Pause", runner.toggle_pause),
            (binding("slower"), "Slower", lambda: runner.change_speed(SPEEDS, -1)),
            (binding("faster"), "Faster", lambda: runner.change_speed(SPEEDS, 1)),
            (key.ESCAPE, "Leave"),
        )
        self._begin(0)

    def update(self, seconds: float) -> None:
        if self._count_left > 0:
            self._count_left -= seconds
            word = str(int(self._count_left) + 1) if self._count_left > 0 else ""
            if word != self.banner.word:
                self.banner.show(word)
                SPEAKER.play(sounds.COUNTDOWN if word else sounds.GO)
        else:
            self.runner.update(seconds)
        longest = max(self.attempts, key=lambda attempt: attempt.ticks)
        shown = longest if self.stage.spec.score.unit == "s" else self.attempts[0]
        self.clock.show(self.stage.spec, shown.states[-1])

    def after_tick(self) -> None:
        puzzle, seconds = self.final.puzzle, self.runner.ticks * TICK_SECONDS
        limit = puzzle.block.pass_mark.round_seconds if puzzle else None
        finishes = [each.outcome.seconds for each in self.attempts if each.outcome and each.outcome.success]
        if (limit and seconds >= limit) or (finishes and seconds > min(finishes) + LONGEST_SECONDS):
            for attempt in self.attempts:
                attempt.world.stop()
        if all(attempt.outcome for attempt in self.attempts):
            self._name_winners()
        elif self.runner.ticks % BOARD_TICKS == 0:
            self.board.refresh()

    def _begin(self, number: int) -> None:
        self.number, self._count_left = number, float(COUNT_SECONDS)
        self.attempts = self.final.attempts(number)
        self.runner.participants = list(map(Participant, self.attempts, self.names, COLORS))
        self.runner.paused = False
        self.runner.restart()
        self.plate.detail = f"Round {number + 1}"
        self.banner.show("")
        self.board.refresh()

    def _name_winners(self) -> None:
        ranks = [attempt.outcome.rank(self.stage.spec.score) for attempt in self.attempts if attempt.outcome]
        winners = [index for index, rank in enumerate(ranks) if rank == max(ranks)]
        if len(winners) > 1:
            self.banner.show("A draw", " and ".join(self.names[index] for index in winners))
        else:
            self.banner.show(self.names[winners[0]], "wins this round", COLORS[winners[0]])
        SPEAKER.play(sounds.VICTORY)
        self.scene.celebrate()
        self.board.refresh()

    def _paint_board(self, painter: Painter) -> None:
        final = self.final
        painter.box(BOARD, theme.BACKGROUND)
        heading, rest = BOARD.inset(20, 16).split_top(34, 0)
        detail, rest = rest.split_top(24, 10)
        painter.text(heading, final.puzzle.title if final.puzzle else full_title(final.stage), theme.HEADING)
        field = f"The best of {final.entrants:,}, over {counted(len(final.seeds), 'round')}"
        painter.text(detail, field, theme.BODY, theme.MUTED)
        for index, row in enumerate(rest.rows(len(self.names), 8, 96)):
            self._paint_finalist(painter, row, index)

    def _paint_finalist(self, painter: Painter, row: Rect, index: int) -> None:
        entry, attempt, color = self.final.finalists[index][0], self.attempts[index], COLORS[index]
        painter.box(row, theme.PANEL, theme.RADIUS)
        place, words = row.inset(14, 8).split_left(44, 8)
        painter.text(place, str(entry.rank), theme.NUMBER, color, "center")
        name, rest = words.split_top(36, 0)
        facts, bar = rest.split_top(-8, 4)
        painter.text(name, self.names[index], theme.Style(28, str(theme.BOLD_FONT)), color)
        if attempt.outcome:
            painter.text(
                facts, outcome_text(self.stage.spec.score, attempt.outcome), theme.STRONG, align="right"
            )
        if entry.mark and self.final.puzzle:
            paint_stars(
                painter, facts.x, facts.center[1], 22, entry.mark.stars, len(star_tasks(self.final.puzzle))
            )
            if entry.mark.flags:
                painter.text(facts.split_left(80)[1], "flagged", theme.SMALL, theme.BAD)
        elif entry.duels_won is not None:
            painter.text(facts, f"won {entry.duels_won:.0%} of duels", theme.BODY, theme.MUTED)
        paint_bar(painter, bar, attempt.states["progress"][-1], color, theme.LINE)
