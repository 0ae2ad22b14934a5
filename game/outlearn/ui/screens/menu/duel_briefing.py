"""A duel before you play it: its ladder, and who sits in each seat."""

from functools import partial
from itertools import repeat

from arcade import key

from outlearn.campaign.match import chosen_opponent
from outlearn.campaign.medals import next_medal_task
from outlearn.campaign.score_keys import score_key
from outlearn.coaching.pupil_exam import next_pupil_task
from outlearn.levels import Stage, find_level, is_known_everywhere
from outlearn.players import baseline_names, opponents
from outlearn.players.names import PERSON, YOUR_PUPIL
from outlearn.players.pupil import pupil_model
from outlearn.runs.folders import runs_for
from outlearn.runs.models import strongest
from outlearn.sim.duel import REACTION_SECONDS
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.input import shortcuts
from outlearn.ui.input.keys import key_name
from outlearn.ui.input.steering import OWN_KEYS
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.level_file import LevelFile
from outlearn.ui.screens.menu.backdrop import Backdrop
from outlearn.ui.screens.menu.briefing import Mode, open_lesson, open_training
from outlearn.ui.screens.pupil_looks import PupilButton, current_pupil, medals_of_pupil
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.rungs import paint_rungs
from outlearn.ui.screens.watch.screen import WatchScreen
from outlearn.ui.widgets import Button, Choice, Label, Panel
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Shortcut
from outlearn.ui.words import name_words

LEFT, RIGHT = CONTENT.split_left(-440)
PREVIEW, LADDER = LEFT.split_top(-190, 12)
ME = "me"


class DuelBriefingScreen(Screen):
    """With a model in the first seat too, the match is watched."""

    def __init__(self, window: GameWindow, stage: Stage, mode: Mode = "play") -> None:
        super().__init__(window, stage.title, find_level(stage.level).title)
        self._file = LevelFile(window, self, stage, lambda edited: type(self)(window, edited, mode))
        self.stage, self.mode, self.pupil = stage, mode, current_pupil(window)
        self._run_ids: dict[str, str] = {}  # by the model's name
        self._rung = ""  # the next to beat, when the screen was last on top
        self.backdrop = self.add(Backdrop(window, PREVIEW, repeat(stage)))
        self.ladder = self.add(Panel(LADDER, paint_with=self._paint_ladder))
        goal, rest = self.add(Panel(RIGHT, "Goal")).inner.split_top(76, 4)
        self.add(Label(goal, stage.goal, wrap=True))
        start, rest = rest.split_top(60, 14)
        self.start_button = self.add(Button(start, "", self._start, primary=True))
        seats, rest = rest.split_top(2 * theme.ROW_HEIGHT + 8, 8)
        first_row, second_row = seats.rows(2)
        first = strongest(stage) if mode == "watch" else ME
        self.first = self.add(
            Choice(first_row, "Who plays", [first], first, self._show_seats, self._describe)
        )
        self.second = self.add(
            Choice(second_row, "Against", [PERSON], PERSON, self._show_seats, self._describe)
        )
        rest, others = rest.split_top(-theme.ROW_HEIGHT, 10)
        note, coaching = rest.split_top(-76, 4)
        self.note = self.add(Label(note.inset(4, 0), "", theme.SMALL, theme.MUTED, wrap=True))
        lesson = partial(open_lesson, self, stage)
        self.teach = self.add(PupilButton(coaching, f"Give {self.pupil.name} a lesson", lesson, self.pupil))
        self.teach.enabled = is_known_everywhere(stage)  # the trainer is another process
        actions = {"Record": partial(self._play, record=True)}
        hints: list[Shortcut] = []
        if self.teach.enabled:
            actions["Train"] = partial(open_training, self, stage, mode)
            hints.append((shortcuts.LEARN, "Lesson", lesson))
        self.ui.add_buttons(others.columns(len(actions), 2), actions)
        arrows = key.UP, key.DOWN, key.LEFT, key.RIGHT
        self.set_hints((arrows, "Move and change"), (key.ENTER, "Choose"), *hints, (key.ESCAPE, "Back"))

    def on_show(self) -> None:
        stage, pupil = self.stage, []
        with self.window.reporting():
            pupil = [YOUR_PUPIL] if pupil_model(stage) else []
        self._record = self.window.record(score_key(stage))
        self._run_ids = {run.as_model: run.id for run in runs_for(stage)}
        self.first.options = [ME, *pupil, *self._run_ids, *opponents(stage), *baseline_names(self.stage)]
        self.second.options = [PERSON, *opponents(stage), *pupil, *self._run_ids, *baseline_names(self.stage)]
        if self.first.value not in self.first.options:
            self.first.value = ME
        rung = chosen_opponent(stage, [], self._record)
        if rung != self._rung or self.second.value not in self.second.options:
            self.second.value = self._rung = rung
        self.teach.detail = f"{next_pupil_task(stage, medals_of_pupil(self.window, stage))}."
        self._show_seats()

    def update(self, seconds: float) -> None:
        if self._file.reload_if_saved(seconds):
            return
        self.backdrop.update(seconds)

    def _describe(self, model: str) -> str:
        special = {ME: "you", PERSON: "a friend", YOUR_PUPIL: self.pupil.name}
        return (
            f"{self._run_ids[model]} (yours)"
            if model in self._run_ids
            else special.get(model) or name_words(model)
        )

    def _show_seats(self, _: str = "") -> None:
        self.start_button.text = "Record" if self.mode == "record" else "Play"
        words = f"The AI has your speed and strength, and sees {1000 * REACTION_SECONDS:.0f} ms late."
        if self.stage.is_simple:
            words = "The AI has your speed and strength."
        if self.first.value != ME:
            self.start_button.text, words = "Watch", "Steer at any moment to take over."
            if self.second.value == PERSON:
                self.start_button.text, words = "Play", "You play against it."
        elif self.second.value == PERSON:
            keys = " ".join(key_name(self.window.binding(name)) for name in OWN_KEYS[0])
            words = f"Player 1 has {keys} or the first pad. Player 2 has the arrows or the second pad."
        else:
            words = f"{next_medal_task(self.stage, self._record)}. {words}"
        self.note.text = words
        self.ladder.refresh()

    def _paint_ladder(self, painter: Painter) -> None:
        paint_rungs(painter, LADDER.inset(10), self.stage, self._record, self.second.value)

    def _start(self) -> None:
        if self.first.value == ME or self.second.value == PERSON:
            self._play(record=self.mode == "record")
        else:
            self.window.push(WatchScreen(self.window, self.stage, [self.first.value, self.second.value]))

    def _play(self, *, record: bool) -> None:
        first, second = self.first.value, self.second.value
        opponent = first if second == PERSON and first != ME else second
        self.window.push(PlayScreen(self.window, self.stage, [opponent], record=record))
