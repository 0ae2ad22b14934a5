"""You play: against ghosts or, in a duel, against the other seat."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from arcade import key

from outlearn.campaign.match import Match
from outlearn.campaign.medals import CAMPAIGN_SEED, fresh_seed, next_challenge
from outlearn.campaign.race import DEFAULT_GHOSTS, Race, Verdict
from outlearn.campaign.recorded import is_recording
from outlearn.campaign.score_keys import score_key
from outlearn.errors import UserError
from outlearn.files import delete_file
from outlearn.levels import Stage, find_level
from outlearn.players.names import MAX_GHOSTS, YOUR_BEST, YOUR_PUPIL
from outlearn.recordings.format import save_recording
from outlearn.sim import Outcome
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.input.keys import key_name
from outlearn.ui.input.steering import Steering
from outlearn.ui.scenes.runner import Participant
from outlearn.ui.screens.arena import ArenaScreen
from outlearn.ui.screens.level_file import LevelFile
from outlearn.ui.screens.pupil_looks import ghost_colors
from outlearn.ui.screens.race.match_result import MatchResultScreen
from outlearn.ui.screens.race.result import ResultScreen, WaysOn
from outlearn.ui.screens.race.seats import Seats, rung_to_come, seated
from outlearn.ui.screens.race.wording import match_headline, round_name
from outlearn.ui.screens.settings import SettingsScreen
from outlearn.ui.screens.tips import Tips
from outlearn.ui.widgets import hud
from outlearn.ui.window import GameWindow
from outlearn.ui.window.frame_tasks import FrameTasks
from outlearn.ui.window.page import Answers, Shortcut
from outlearn.ui.words import physics_words, uncapitalized

COUNT_FROM, COUNT_SECONDS = 3, 0.8
GO_SECONDS = 0.6
READY_SECONDS = 0.3  # a key that is still down from the last round starts none for this long
ENDING_SECONDS = 1.4  # the ball sinks, the pole falls
GAP_TICKS = 5  # between updates of the gap


class Phase(Enum):
    COUNTDOWN = auto()
    READY = auto()  # waiting for the first input
    RUNNING = auto()
    ENDED = auto()


class PlayScreen(ArenaScreen):
    """With `ghosts` None, the player's usual ones race. In a duel, the first of them is the opponent.

    `record` keeps each round as a demonstration, and goes straight on to the next. With `until_finish`, it
    leaves after the first finish. With `stump`, the aim is to finish where the champion cannot.
    """

    def __init__(
        self,
        window: GameWindow,
        stage: Stage,
        ghosts: Sequence[str] | None = None,
        seed: int | None = None,
        record: bool = False,
        parameters: Mapping[str, float] | None = None,
        *,
        until_finish: bool = False,
        stump: bool = False,
    ) -> None:
        if seed is None:
            seed = fresh_seed() if record else CAMPAIGN_SEED
        self._usual = [] if record else window.settings.ghosts.get(stage.id, DEFAULT_GHOSTS)
        self.models = list(self._usual if ghosts is None else ghosts)
        self._named = list(self.models)
        self.seats = (
            Seats(window, stage, self.models, is_usual=ghosts is None) if stage.spec.is_duel else None
        )
        self.race = (
            self.seats.match(seed, parameters) if self.seats else Race(stage, seed, parameters, stump=stump)
        )
        super().__init__(window, stage, self.race.attempt.world)
        if self.seats and self.seats.second:
            self.steering = Steering(window, self.race.attempt.world, self._pointing, person=0)
        # One that was asked for by name must load. The pupil comes unasked, so `_begin` may leave it out.
        self.race.invite([ghost for ghost in ghosts or () if ghost != YOUR_PUPIL])
        with window.reporting():
            window.scores.claim(stage)
        self.record, self._until_finish = record, until_finish
        self.saved: list[Path] = []
        self.verdict: Verdict | None = None
        self.add_hud()
        self.plate.physics = physics_words(stage.spec, stage.spec.changed_settings(self.race.parameters))
        self.counter = self.add(hud.SavedCounter(self.saved, row=len(self.plate.physics_rows)))
        self.counter.visible = record
        level = find_level(stage.level)
        self.tips = Tips(window, self.notes)
        self.tips.offer(stage.policy if stage.tip else stage.level, stage.tip or level.tip or level.blurb)
        self._lookahead = FrameTasks()
        self._file = LevelFile(window, self, stage, self.reopened)
        self._begin(Phase.COUNTDOWN)
        self._name_other_physics()

    def restart(self) -> None:
        self.race.restart()
        self._begin(Phase.READY)

    def new_round(self) -> None:
        self.window.excuse_stall()
        if recorded := [ghost.name for ghost in self.race.shown if is_recording(ghost.model)]:
            names = " and ".join(recorded)
            self.window.toast(f"Racing without {names}, recorded on seed {self.race.seed}.")
            self.models = [model for model in self.models if not is_recording(model)] or list(self._usual)
        self._new_race(fresh_seed())

    def rematch(self) -> None:
        """The same round, against the pupil as it is now."""
        others = [model for model in self.models if model != YOUR_PUPIL]
        self.models = [YOUR_PUPIL, *others][:MAX_GHOSTS]
        if self.seats:
            self.seats.choose(YOUR_PUPIL)
        self._new_race(self.race.seed)

    def reopened(self, stage: Stage) -> "PlayScreen":
        models = self._file.still_fitting(self._named, stage)
        parameters = stage.spec.fitted(self.race.parameters)
        screen = PlayScreen(self.window, stage, models, self.race.seed, self.record, parameters)
        screen.saved += self.saved
        screen._named = self._named  # a later edit may fit them again
        screen.restart()  # with no countdown
        return screen

    def drop_last(self) -> None:
        if not self.saved:
            raise UserError("Nothing has been saved here yet. Older recordings are in the library.")
        delete_file(self.saved.pop())
        self.counter.refresh()
        self.window.toast("Dropped the last episode.")

    def pause(self) -> None:
        self._release()
        self.replays.skip()
        if self.phase is not Phase.ENDED:
            self._enter(Phase.READY)
        choices: Answers = {
            "Resume": None,
            "Restart": self.restart,
            "New seed": self.new_round,
            "Settings": lambda: self.window.push(SettingsScreen(self.window)),
            "Leave": self.window.pop,
        }
        rows = self.open_dialog("Paused", 360, 96 + 56 * len(choices)).rows(len(choices))
        self.add_answers(rows, choices)

    def on_show(self) -> None:
        super().on_show()
        binding = self.window.binding
        shortcuts: list[Shortcut] = [
            (binding("restart"), "Restart", self.restart),
            (binding("new_round"), "New seed", self.new_round),
            (binding("pause"), "Pause", self.pause),
        ]
        if self.record:
            shortcuts.append((binding("drop_last"), "Drop last", self.drop_last))
        self.set_hints(
            *(hint for each in self._steerings for hint in each.hints), *shortcuts, (key.ESCAPE, "Leave")
        )
        self._describe()

    def on_back(self) -> None:
        self.pause()

    def on_interrupt(self) -> None:
        self._release()
        if self.phase is Phase.COUNTDOWN:
            self._enter(Phase.READY)
        elif self.phase is Phase.RUNNING:
            self.pause()

    def on_key(self, symbol: int, modifiers: int) -> bool:
        if symbol == key.ENTER:
            if self.phase is Phase.RUNNING:
                self.replays.skip()
            elif self.phase is Phase.ENDED:
                self._move_on()
            else:
                self._go()
        for steering in self._steerings[1:]:
            steering.tap(symbol)
        return super().on_key(symbol, modifiers)

    def press(self, symbol: int, modifiers: int = 0) -> None:
        # The pause menu lets the race's own shortcuts through.
        if self.dialog and symbol not in self.window.MENU_KEYS:
            if symbol == self.window.binding("pause"):
                symbol = key.ESCAPE
            elif symbol in map(self.window.binding, ("restart", "new_round")):
                self.dialog = None
        super().press(symbol, modifiers)

    def update(self, seconds: float) -> None:
        if self._file.reload_if_saved(seconds):
            return
        self._lookahead.work()
        if self.dialog:
            return
        self._seconds += seconds
        if not self.notes.goal:
            self.tips.update(seconds)
        if self.phase is Phase.RUNNING:
            self._run(seconds)
        else:
            self._wait()
            self.scene.update(seconds)
        self._show_score()

    def after_tick(self) -> None:
        attempt = self.race.attempt
        if attempt.outcome:
            self._finish(attempt.outcome)
        elif self.seats and not self.record:
            self.replays.after_tick()
        elif attempt.ticks % GAP_TICKS == 0:
            self._compare()

    def draw_under(self, painter: Painter) -> None:
        with self.race.distrusted():
            super().draw_under(painter)

    @property
    def _steerings(self) -> list[Steering]:
        return [self.steering, self.seats.second] if self.seats and self.seats.second else [self.steering]

    def _release(self) -> None:
        for steering in self._steerings:
            steering.release()

    def _new_race(self, seed: int) -> None:
        parameters, stump = self.race.parameters, self.race.is_stump
        self.race = (
            self.seats.match(seed, parameters)
            if self.seats
            else Race(self.stage, seed, parameters, stump=stump)
        )
        with suppress(UserError):  # `_begin` names the one that fails
            self.race.invite(self.models)
        self._begin(Phase.READY if self.record else Phase.COUNTDOWN)

    def _begin(self, phase: Phase) -> None:
        record = self.window.record(score_key(self.stage))
        self.race.shown = []
        for model in list(self.models):
            try:
                self.race.show(model, record)
            except UserError as error:
                if model != YOUR_BEST:  # that one is another file on each seed, and after each new best
                    self.models.remove(model)
                self.window.toast(f"Racing without {model}. {error}", theme.BAD)
        self._lookahead.clear()
        self._lookahead.add(self.race.simulate())
        self._slowest, self.verdict = 1.0, None
        self.runner.participants = [Participant(self.race.attempt)]
        self.race.attempt.driver = lambda attempt: self.steering.action(attempt.world)
        self.runner.paused = False
        self.runner.restart()
        for steering in self._steerings:
            steering.forget_taps()
        self._enter(phase)
        self._show_score()
        self._describe()

    def _enter(self, phase: Phase) -> None:
        self.phase, self._seconds = phase, 0.0
        self.notes.goal = self.stage.goal if phase is Phase.COUNTDOWN else ""
        self.banner.show("")
        self._compare()
        if phase is Phase.READY:
            words = "Steer to carry on" if self.race.attempt.ticks else "Steer to start"
            self.clock.show_gap(words, theme.ACCENT)

    def _show_score(self) -> None:
        self.clock.show(self.stage.spec, self.race.attempt.states[self.runner.ticks])
        if self.seats:
            self.show_seats()
        if self.seats and self.phase is Phase.RUNNING:
            self.clock.show_gap("Replay · Enter skips" if self.replays.is_showing else "", theme.TEXT)

    def _name_other_physics(self) -> None:
        played = self.stage.spec.changed_physics(self.race.parameters)
        for ghost in self.race.shown:
            if ghost.player and ghost.player.physics and ghost.player.physics != played:
                own = uncapitalized(physics_words(self.stage.spec, ghost.player.physics))
                self.window.toast(f"{ghost.name} was trained with other physics: {own}.")

    def _describe(self) -> None:
        notes = [round_name(self.race)]
        if self.window.settings.game_speed < 1:
            notes.append(f"slowed to {self.window.settings.game_speed:.0%}")
        if self.stage.spec.changed_settings(self.race.parameters):
            notes.append("changed physics, no medals")
        self.plate.detail = " · ".join(notes)

    def _wait(self) -> None:
        if self.phase is Phase.COUNTDOWN:
            self._count_down()
        elif self.phase is Phase.READY:
            is_due = self._seconds > READY_SECONDS
            if any(each.tapped or (each.active and is_due) for each in self._steerings):
                self._go()
        elif self._seconds > ENDING_SECONDS:
            self._move_on()

    def _count_down(self) -> None:
        number = COUNT_FROM - math.floor(self._seconds / COUNT_SECONDS)
        if number <= 0:
            self._go()
        elif str(number) != self.banner.word:
            self.banner.show(str(number))
            SPEAKER.play(sounds.COUNTDOWN)

    def _go(self) -> None:
        was_counting = self.phase is Phase.COUNTDOWN
        self._enter(Phase.RUNNING)
        self.runner.paused = False  # as a mistake in the level leaves it
        if self.race.shown:
            self.tips.offer("ghost", "The ghost plays your very round. It cannot touch you.")
        if was_counting:
            for steering in self._steerings:
                steering.forget_taps()
            self.banner.show("Go", color=theme.GOOD)
            SPEAKER.play(sounds.GO)

    def _move_on(self) -> None:
        """From a round that has ended."""
        if self._until_finish and self.verdict and self.verdict.outcome.success:
            self.window.pop()
        elif self.record:
            self.new_round()
        elif self.verdict:
            ways_on = WaysOn(
                self.restart, self.new_round, self._next_challenge, self.rematch, self._file.reload_if_saved
            )
            screen = MatchResultScreen if self.seats else ResultScreen
            self.window.push(screen(self.window, self.race, self.scene, self.verdict, ways_on))

    def _run(self, seconds: float) -> None:
        game_speed = self.window.settings.game_speed
        self._slowest = min(self._slowest, game_speed)
        if self._seconds > GO_SECONDS:
            self.banner.show("")
        self.runner.speed = self.stage.human_speed * game_speed
        self.runner.update(seconds * self.replays.pace)

    def _compare(self) -> None:
        """Show the ghosts that are still in the race, and how the person stands against them."""
        if isinstance(self.race, Match):
            self.runner.participants = [seated(self.race, self.race.attempt)]
            self.clock.show_gap("")
            return
        for ghost in [ghost for ghost in self.race.shown if ghost.failure]:
            self.window.toast(ghost.failure, theme.BAD)
            self.race.shown.remove(ghost)
        attempt, rows = self.race.attempt, []
        participants = [Participant(attempt)]
        colors = ghost_colors([ghost.player for ghost in self.race.shown])
        for ghost, color in zip(self.race.shown, colors, strict=True):
            participants.append(Participant(ghost.run, ghost.name, color, ghost.pupil))
            rows.append(hud.ghost_standing(attempt.spec.score, attempt.states, ghost, color))
        self.runner.participants = participants
        if rows:
            self.standings.rows = [hud.Standing("you", theme.YOU, attempt.states["progress"][-1]), *rows]
            self.clock.show_gap(rows[0].gap, rows[0].text_color)
        else:
            self.standings.rows = []
            self.clock.show_gap("")

    def _finish(self, outcome: Outcome) -> None:
        self.runner.hold()  # The ghosts stop where they are.
        self._enter(Phase.ENDED)
        sentence = outcome.sentence(self.stage.spec)
        word = "Finished!" if outcome.success else "Out!"
        if isinstance(self.race, Match):
            word, sentence = match_headline(self.race, outcome), ""
        if outcome.success or len(self._steerings) > 1:
            self.banner.show(word, sentence, theme.GOOD)
            SPEAKER.play(sounds.VICTORY)
            self.scene.celebrate()
        else:
            self.banner.show(word, sentence, theme.BAD)
            SPEAKER.play(sounds.LOSS)
            name = key_name(self.window.binding("restart"))
            self.tips.offer("restart", f"{name} restarts at once, at any moment. Settings can slow the game.")
        self.verdict = self.race.verdict(self._slowest)
        settling = self.race.settle(self.verdict, self.window.scores, is_recorded=self.record)
        self.window.tasks.add(settling)
        if self.record:
            self.saved.append(save_recording(self.stage, self.race.attempt, game_speed=self._slowest))
            self.counter.refresh()
        next(settling, None)

    def _next_challenge(self) -> None:
        if isinstance(self.race, Match) and (rung := rung_to_come(self.window, self.race)):
            self.window.replace(PlayScreen(self.window, self.stage, [rung]))
            return
        stage = next_challenge(self.window.records(), after=self.stage)
        self.window.replace(PlayScreen(self.window, stage))
