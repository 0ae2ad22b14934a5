"""You against the AI: the verdict, where it was lost, and the ways on."""

from collections.abc import Callable
from typing import NamedTuple

from arcade import key

from outlearn.campaign.compare import Split, splits
from outlearn.campaign.medals import daily_streak, next_medal_task
from outlearn.campaign.race import STUMP_TRIES, YOU, Race, Verdict
from outlearn.campaign.score_keys import score_key
from outlearn.levels import find_level, full_title
from outlearn.players.pupil import Pupil
from outlearn.runs import training_extra
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.input.keys import key_name
from outlearn.ui.scenes import Scene
from outlearn.ui.scenes.runner import Participant
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.lesson.screen import can_teach, start_lesson
from outlearn.ui.screens.pupil_looks import PupilButton, current_pupil, ghost_colors
from outlearn.ui.screens.race.share import offer_sharing
from outlearn.ui.screens.race.tables import paint_splits, paint_standings
from outlearn.ui.screens.race.wording import headline, round_name
from outlearn.ui.screens.round_view import RoundView
from outlearn.ui.screens.watch.screen import WatchScreen
from outlearn.ui.widgets import Panel
from outlearn.ui.widgets.medals import best_text, outcome_text, paint_medal
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Shortcut
from outlearn.ui.words import counted

LEFT, RIGHT = CONTENT.split_left(500)
SUMMARY, _REST = LEFT.split_top(140, 12)
TABLE, BUTTONS = _REST.split_top(-168, 12)
TRACE, BELOW = RIGHT.split_top(-168, 12)
EXTRA_TASK_SECONDS = 0.002  # nothing is being played, so the ghosts may hurry
LAST_TICKS = 150  # of the round, which are shown again
COACHING_TIP = "pupil"


class WaysOn(NamedTuple):
    """What the race beneath can do once its result has closed."""

    restart: Callable[[], object]
    new_round: Callable[[], object]
    next_challenge: Callable[[], object]
    rematch: Callable[[], object]
    reload_if_saved: Callable[[float], bool]


class ResultScreen(Screen):
    again_words = "Race again"

    def __init__(
        self, window: GameWindow, race: Race, scene: Scene, verdict: Verdict, ways_on: WaysOn
    ) -> None:
        super().__init__(window)
        self.race, self.verdict, self.stage = race, verdict, race.stage
        self._scene, self._ways_on = scene, ways_on
        self.score = self.stage.spec.score
        self.pupil: Pupil = current_pupil(window)
        self.splits: list[Split] = []
        self._was_settled = False
        self.add(Panel(SUMMARY, paint_with=self._paint_summary))
        self.add(Panel(TABLE, paint_with=self._paint_table))
        self.add(Panel(BELOW, paint_with=self._paint_below))
        self._add_ways_on()
        self._refresh()
        self.replay: RoundView | None = None
        if not verdict.outcome.success:  # seeing it go wrong says more than a map of a few seconds
            self.toggle_replay()

    def toggle_replay(self) -> None:
        """The end of the round again and again, in place of the map of all of it."""
        first_tick = max(self.verdict.attempt.ticks - LAST_TICKS, 0)
        self.replay = (
            None if self.replay else RoundView(self.window, TRACE, self.stage, self._participants, first_tick)
        )

    def _add_ways_on(self) -> None:
        window, ways_on = self.window, self._ways_on
        restart, new_round = self._then(ways_on.restart), self._then(ways_on.new_round)
        coaching, rest = BUTTONS.split_top(68, 8)
        upper, lower = rest.split_top(46, 6)
        words, onward = self._onward_words(), self._then(ways_on.next_challenge)
        if self.race.is_stump:
            words, onward = "Change the board", self.on_back
        actions = {
            self.again_words: restart,
            words: onward,
            "New seed": new_round,
            "Watch": self._watch,
            "Share": self._share,
            "Leave": self.on_back,
        }
        self.ui.add_buttons(upper.columns(2, 4) + lower.columns(4, 2), actions)
        hints: list[Shortcut] = [
            (window.binding("restart"), self.again_words, restart),
            (window.binding("new_round"), "New seed", new_round),
            (shortcuts.WATCH, "Watch", self._watch),
            (shortcuts.SHARE, "Share", self._share),
            (shortcuts.MORE, "Map or replay", self.toggle_replay),
        ]
        words = f"Teach {self.pupil.name}"
        self.teach = self.add(PupilButton(coaching, words, self._teach, self.pupil))
        self.teach.enabled = can_teach(self.race)
        self.teach.detail = "It learns only from rounds that count for a medal."
        if self.teach.enabled:
            self.teach.detail = "Your pupil learns from your rounds, then races you."
            hints.insert(0, (shortcuts.LEARN, words, self._teach))
            can_train = training_extra.is_installed() or training_extra.install_command()
            if can_train and COACHING_TIP not in window.settings.hints_seen:
                self.ui.focus = self.teach
        usable = [hint for hint in hints if hint[0] not in window.MENU_KEYS]
        self.set_hints((key.ENTER, "Choose"), *usable, (key.ESCAPE, "Leave"))

    def _onward_words(self) -> str:
        return "Next challenge"

    def update(self, seconds: float) -> None:
        if self._ways_on.reload_if_saved(seconds):
            return
        self.window.tasks.work(EXTRA_TASK_SECONDS)
        if self.verdict.settled and not self._was_settled:
            self._refresh()
        if self.replay and not self.dialog:
            self.replay.update(seconds)

    def draw_under(self, painter: Painter) -> None:
        with self.race.distrusted():
            if self.replay:
                self.replay.draw(painter)
                return
            painter.box(TRACE, theme.PANEL, theme.RADIUS)
            figures = [each.figure() for each in self._participants()]
            self._scene.draw_trace(painter, TRACE.inset(8), figures)

    def on_back(self) -> None:
        self._then(self.window.pop)()

    @property
    def headline(self) -> str:
        return headline(self.race, self.verdict)

    def _participants(self) -> list[Participant]:
        ghosts = [
            Participant(ghost.run, ghost.name, color, ghost.pupil) for ghost, color in self.colors.items()
        ]
        return [Participant(self.verdict.attempt, YOU, theme.YOU), *ghosts]

    def _then(self, action: Callable[[], object]) -> Callable[[], object]:
        def close_and_act() -> None:
            self.window.pop()
            action()

        return close_and_act

    def _teach(self) -> None:
        if COACHING_TIP not in self.window.settings.hints_seen:
            self.window.settings.hints_seen.append(COACHING_TIP)
        start_lesson(self, self.race, self.verdict.attempt, self._then(self._ways_on.rematch))

    def _watch(self) -> None:
        models = [ghost.model for ghost in self.colors if ghost.player] or None
        self.window.push(WatchScreen(self.window, self.stage, models, self.race.seed, self.race.parameters))

    def _share(self) -> None:
        offer_sharing(self, self.stage, self.verdict, self._participants())

    def _refresh(self) -> None:
        verdict, race = self.verdict, self.race
        self._was_settled = verdict.settled
        self.rival = verdict.chief_rival
        ghosts = list(dict.fromkeys([*verdict.shown, *filter(None, [self.rival])]))
        self.colors = dict(zip(ghosts, ghost_colors([ghost.player for ghost in ghosts]), strict=True))
        self.record = self.window.record(score_key(self.stage))
        course = self.window.record(score_key(self.stage), race.seed)
        self.best = course.best if race.counts else None
        self.set_title(self.headline, f"{full_title(self.stage)} · {round_name(race)}")
        is_changed = self.stage.spec.changed_settings(race.parameters)
        self.advice = "Changed physics earns no medal." if is_changed else "Medals are won against the AI."
        with self.window.reporting():
            self.advice = self._advice() if race.counts else self.advice
        if verdict.settled and self.rival and verdict.outcome.success:
            self.splits = splits(self.score, verdict.attempt.states, self.rival.states)
        if verdict.is_new_medal or verdict.has_stumped:
            SPEAKER.play(sounds.MEDAL)
        for widget in self.ui.widgets:
            widget.refresh()

    def _advice(self) -> str:
        verdict, scores = self.verdict, self.window.scores
        if verdict.has_stumped:
            boards = counted(len(scores.feats("stump")), "board")
            return f"It failed all {STUMP_TRIES} tries. You have stumped it on {boards}."
        if self.race.is_stump:
            return (
                "Make it harder for the champion."
                if verdict.outcome.success
                else "Finish it yourself to win."
            )
        if self.race.daily:
            streak = daily_streak(scores.feats("daily"))
            if self.best:
                return f"Daily streak: {counted(streak, 'day')}. Come back tomorrow."
            return f"Finish today to {'keep your streak going' if streak else 'start a streak'}."
        return f"Next: {next_medal_task(self.stage, self.record).lower()}."

    def _paint_summary(self, painter: Painter) -> None:
        verdict, outcome = self.verdict, self.verdict.outcome
        badge, words = SUMMARY.inset(16).split_left(110, 16)
        paint_medal(painter, badge.center[0], badge.y + 43, 43, verdict.medal)
        name = f"New {verdict.medal}" if verdict.is_new_medal else verdict.medal or "No medal"
        tint = theme.MEDALS.get(verdict.medal or "", theme.FAINT)
        painter.text(badge.split_top(-14)[1].inset(-12, 0), name, theme.CAPTION, tint, "center")
        figure, rest = words.split_top(42, 4)
        color = theme.YOU if outcome.success else theme.BAD
        used = painter.text(figure, outcome_text(self.score, outcome), theme.NUMBER, color)
        marks = ["new best"] if verdict.is_new_best else []
        if verdict.game_speed < 1:
            marks.append("slowed")
        painter.text(figure.split_left(used, 12)[1].moved(0, 6), " · ".join(marks), theme.CAPTION, theme.GOOD)
        cause, advice = rest.split_top(-18, 2)
        painter.paragraph(cause, outcome.sentence(self.stage.spec))
        painter.text(advice, self.advice, theme.SMALL, theme.MUTED)

    def _paint_table(self, painter: Painter) -> None:
        heading, body = TABLE.inset(10).split_top(24, 2)
        painter.text(heading.inset(10, 0), "Standings", theme.CAPTION, theme.MUTED)
        if self.best:
            best = f"Your best on this round: {best_text(self.score, self.best)}"
            painter.text(heading.inset(10, 0).split_left(110)[1], best, theme.SMALL, theme.MUTED, "right")
        tallies = self.record.against if self.race.counts else {}
        paint_standings(painter, body, self.verdict, self.colors, tallies)

    def _paint_below(self, painter: Painter) -> None:
        inside = BELOW.inset(20, 12)
        if not self.verdict.outcome.success:
            self._paint_tip(painter, inside)
        elif self.splits and self.rival:
            paint_splits(painter, inside, self.score, self.splits, self.rival, self.colors[self.rival])
        else:
            words = "The ghosts are still running…" if self.rival else "Race a ghost to see your splits."
            painter.text(BELOW, words, color=theme.MUTED, align="center")

    def _paint_tip(self, painter: Painter, room: Rect) -> None:
        level, outcome = find_level(self.stage.level), self.verdict.outcome
        heading, rest = room.inset(0, 4).split_top(34, 6)
        tip, keys = rest.split_top(-22, 4)
        painter.text(heading, f"Your round ended after {outcome.seconds:.1f} s", theme.HEADING)
        painter.paragraph(tip, self.stage.tip or level.tip or self.stage.goal)
        restart = key_name(self.window.binding("restart"))
        painter.text(
            keys, f"{restart} tries again at once. Settings can slow the game.", theme.SMALL, theme.MUTED
        )
