"""The pupil tries the person's round again and again, each time with what it has learned by then."""

from collections.abc import Callable

from arcade import key

from outlearn.campaign.medals import fresh_seed
from outlearn.campaign.race import YOU, Race
from outlearn.coaching.milestones import Milestones
from outlearn.coaching.pupil_exam import ExamResult
from outlearn.errors import UserError
from outlearn.levels import full_title, is_known_everywhere
from outlearn.sim import TICK_SECONDS, Attempt, Episode, Outcome
from outlearn.sim.duel import MATCH_LENGTH
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.input import shortcuts
from outlearn.ui.scenes.runner import Participant
from outlearn.ui.screens.arena import ArenaScreen
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.installing import with_training_extra
from outlearn.ui.screens.lesson.cards import ExamCard, PupilCorner
from outlearn.ui.screens.lesson.progress import LessonProgress
from outlearn.ui.screens.pupil_looks import current_pupil
from outlearn.ui.widgets.faces import Mood, mood_after, pupil_color
from outlearn.ui.window import GameWindow
from outlearn.ui.window.frame_tasks import FrameTasks
from outlearn.ui.words import counted

SPEEDS = {0.0: 1.0, 2.0: 2.0, 3.5: 3.0, 6.0: 6.0, 8.0: 12.0}  # from this many seconds into a try
STUCK_SECONDS, LEAST_GAIN = 8.0, 0.01  # of the round's own time, and of its progress
CALL_SECONDS, FAILURE_SECONDS, STUDY_SECONDS = 1.4, 0.9, 2.0
MOST_OTHER_ROUNDS = 3
SHORT_MATCH = {MATCH_LENGTH: 2.0}
YOUR_TICKS_SHOWN = 200  # the end of the person's round, while the trainer starts


def can_teach(race: Race) -> bool:
    """Its medals need the stage's own physics, and a level that the trainer's process can make."""
    return race.counts and is_known_everywhere(race.stage)


def start_lesson(screen: Screen, race: Race, yours: Episode | None, rematch: Callable[[], object]) -> None:
    """`yours` is a round of the person's on the race's seed. `rematch` comes once the lesson has closed."""
    window = screen.window
    with_training_extra(screen, lambda: window.push(LessonScreen(window, race, yours, rematch)))


class LessonScreen(ArenaScreen):
    def __init__(
        self, window: GameWindow, race: Race, yours: Episode | None, rematch: Callable[[], object]
    ) -> None:
        window.finish_tasks()  # which keep the round that has just ended
        waiting = race.stage.attempt(race.seed)
        super().__init__(window, race.stage, waiting.world)
        self._race, self._yours, self._rematch = race, yours, rematch
        self.pupil = current_pupil(window)
        self.add_hud()
        self.corner = self.add(PupilCorner(self.pupil))
        self.plate.heading = f"{self.pupil.name} is learning"
        self.runner.participants = [Participant.as_pupil(waiting, self.pupil)]
        self.runner.hold()
        self._tiers = [race.ghost(tier) for tier in race.tiers]
        self._lookahead = FrameTasks()
        self._lookahead.add(race.simulate())
        self.attempt: Attempt | None = None
        self.card: ExamCard | None = None
        self.tries = self._other_rounds = 0
        self._calls: list[str] = []
        self._seconds, self._pause_seconds = 0.0, STUDY_SECONDS
        self._is_skipping = False
        self.progress = LessonProgress(race.stage)
        is_new = not self.progress.config.behavior.init_path
        self.milestones = Milestones(self.stage.spec.score, yours.outcome if yours else None, is_new)
        self._show_study()
        self.set_hints((shortcuts.SKIP, "Skip to the end", self.skip), (key.ESCAPE, "Leave"))

    def skip(self) -> None:
        self._is_skipping = True

    def on_back(self) -> None:
        if self.progress.is_trained or self.progress.failure:
            self.window.pop()
        else:
            message = f"{self.pupil.name} will not keep this lesson. It takes only a few seconds more."
            self.ask("Leave the lesson?", message, {"Stay": None, "Leave": self.window.pop})

    def on_close(self) -> None:
        self.progress.close()

    def update(self, seconds: float) -> None:
        self.progress.update(seconds)
        try:
            result = self.progress.result
            if self.progress.failure:
                raise UserError(self.progress.failure)
        except UserError as error:
            self.window.pop()
            self.window.toast(f"The lesson failed. {error}", theme.BAD)
            return
        self._lookahead.work()
        self._show_practice()
        if self.dialog:
            return
        self._seconds += seconds
        self._play(seconds)
        if self.card:
            return
        if self._is_skipping and result:
            self._conclude(result)
        elif not self._is_trying and self._seconds > self._pause_seconds:
            self._move_on(result)

    def after_tick(self) -> None:
        attempt = self.attempt
        if attempt and not attempt.outcome:
            progress, recent = attempt.states["progress"], round(STUCK_SECONDS / TICK_SECONDS)
            spec = self.stage.spec
            may_be_stuck = (
                attempt.ticks > recent and progress[-1] < 1 and spec.tracks_progress and not spec.is_duel
            )
            if may_be_stuck and progress[-recent:].max() < progress[:-recent].max() + LEAST_GAIN:
                attempt.world.stop()
        elif attempt and attempt.outcome:
            self.runner.hold()
            self._judge(attempt.outcome)

    @property
    def _is_trying(self) -> bool:
        return self.attempt is not None and self.attempt.outcome is None

    def _play(self, seconds: float) -> None:
        if self._is_trying:
            self.runner.speed = max(speed for start, speed in SPEEDS.items() if start <= self._seconds)
        if self.runner.paused:
            self.scene.update(seconds)
        self.runner.update(seconds)
        main = self.runner.participants[0].episode
        self.clock.show(self.stage.spec, main.states[min(self.runner.ticks, main.ticks)])
        self.clock.show_gap(
            f"{self.runner.speed:g}× speed" if self._is_trying and self.runner.speed > 1 else ""
        )

    def _show_study(self) -> None:
        copies = self.progress.config.uses_demonstrations
        self.plate.detail = "It studies your rounds" if copies else "It practises by itself"
        if self._yours:
            self.runner.participants = [Participant(self._yours, YOU)]
            self.runner.jump(max(self._yours.ticks - YOUR_TICKS_SHOWN, 0))
            self.runner.paused = False
        words = "is watching you" if copies and self._yours else "is warming up"
        self.banner.show("", f"{self.pupil.name} {words}…")

    def _show_practice(self) -> None:
        progress = self.progress
        share = 1.0 if progress.is_trained else progress.steps / progress.config.behavior.max_steps
        self.corner.share = round(share, 2)
        self.corner.words = "Practice is over" if progress.is_trained else "Practising…"

    def _move_on(self, result: ExamResult | None) -> None:
        if self._calls:
            self._call_out(self._calls.pop(0))
        elif found := self.progress.next_model(is_hurried=self.milestones.has_finished):
            self._player, self._steps = found
            self._begin_try(self._race.seed)
        elif result and self._deserves_another_round(result):
            self._other_rounds += 1
            self._begin_try(fresh_seed())
        elif result:
            self._conclude(result)
        elif self.attempt:
            doing = "is sitting its exam" if self.progress.is_trained else "is practising"
            self.banner.show("", f"{self.pupil.name} {doing}…")

    def _deserves_another_round(self, result: ExamResult) -> bool:
        """It finishes most rounds, and has been unlucky in this one."""
        is_unseen = result.record.medals > 0 and not (self.milestones.has_finished or self.stage.spec.is_duel)
        return is_unseen and self._other_rounds < MOST_OTHER_ROUNDS

    def _begin_try(self, seed: int) -> None:
        is_duel, steps = self.stage.spec.is_duel, self._steps
        attempt = self._player.stage.attempt(seed, SHORT_MATCH if is_duel else None).driven_by(self._player)
        self.attempt, self._seconds = attempt, 0.0
        self.tries += 1
        when = f"after {counted(round(steps, -3), 'step')} of practice" if steps else "before this lesson"
        self.plate.detail = f"Try {self.tries}, {'on another seed' if self._other_rounds else when}"
        is_alone = self._other_rounds or is_duel
        ghosts = [Participant(self._yours, YOU, theme.YOU)] if self._yours and not is_alone else []
        self.runner.participants = [Participant.as_pupil(attempt, self.pupil), *ghosts]
        self.runner.paused = False
        self.runner.restart()
        self.banner.show("")
        self.corner.mood = Mood.CALM

    def _judge(self, outcome: Outcome) -> None:
        tiers = {ghost.model: ghost.outcome for ghost in self._tiers if ghost.outcome}
        milestones = self.milestones
        self._calls = (
            milestones.elsewhere(outcome) if self._other_rounds else milestones.after(outcome, tiers)
        )
        self.corner.mood = mood_after(outcome.success)
        self._seconds, self._pause_seconds = 0.0, FAILURE_SECONDS
        if self._calls:
            self._call_out(self._calls.pop(0))
        else:
            is_stuck = not outcome.success and self.attempt and self.attempt.world.truncated[0]
            self.banner.show("", "It got stuck." if is_stuck else outcome.sentence(self.stage.spec))

    def _call_out(self, words: str) -> None:
        self.banner.show(words, color=pupil_color(self.pupil))
        self._seconds, self._pause_seconds = 0.0, CALL_SECONDS
        SPEAKER.play(sounds.MEDAL)
        if words in self.milestones.reached:
            self.scene.celebrate()

    def _conclude(self, result: ExamResult) -> None:
        self.attempt = None
        self.runner.hold()
        self.banner.show("")
        self.plate.heading, self.plate.detail = f"{self.pupil.name}'s exam", full_title(self.stage)
        self.corner.visible = False
        self.card = self.add(ExamCard(self.pupil, self.stage, result))
        actions = {"Rematch": self._race_it, "Another lesson": self._again, "Back": self.window.pop}
        self.ui.add_buttons(self.card.button_row.columns(len(actions), 4), actions)
        self.set_hints(
            (shortcuts.PLAY, "Rematch", self._race_it),
            (shortcuts.LEARN, "Another lesson", self._again),
            (key.ESCAPE, "Back"),
        )
        if result.is_new_medal:
            SPEAKER.play(sounds.VICTORY)
            self.scene.celebrate()

    def _race_it(self) -> None:
        self.window.pop()
        self._rematch()

    def _again(self) -> None:
        self.window.replace(LessonScreen(self.window, self._race, self._yours, self._rematch))
