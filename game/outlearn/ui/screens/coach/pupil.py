"""The pupil: its name and looks, its medals on every stage, and the ways to coach it."""

import math
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from arcade import key

from outlearn.campaign.match import Match
from outlearn.campaign.medals import CAMPAIGN_SEED, medals_offered
from outlearn.campaign.race import Race
from outlearn.campaign.scores import Record
from outlearn.coaching.pupil_exam import (
    ExamResult,
    enter_agent,
    exam_words,
    medal_name,
    next_opponent,
    next_pupil_task,
)
from outlearn.errors import UserError
from outlearn.levels import SHIPPED_LEVELS, Stage, all_stages, full_title
from outlearn.players.names import NEXT_TO_BEAT, YOUR_BEST, YOUR_PUPIL
from outlearn.players.pupil import (
    COLOR_NAMES,
    FACE_NAMES,
    MAX_NAME_LENGTH,
    PupilRecord,
    change_pupil,
    pupil_record,
)
from outlearn.runs.folders import Run, runs_for
from outlearn.runs.models import against, load_player
from outlearn.scoring.tester import Tester
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER, sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.input import shortcuts
from outlearn.ui.scenes.cards import card_picture
from outlearn.ui.scenes.runner import Participant
from outlearn.ui.screens import starting
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.lesson.screen import start_lesson
from outlearn.ui.screens.pupil_looks import current_pupil
from outlearn.ui.screens.round_view import RoundView
from outlearn.ui.screens.train.screen import TrainScreen
from outlearn.ui.widgets import Choice, Column, Drawing, Label, Panel, ScrollList, TextField
from outlearn.ui.widgets.faces import Mood, paint_face
from outlearn.ui.widgets.lists import Cell
from outlearn.ui.widgets.medals import paint_medal_row
from outlearn.ui.window import GameWindow
from outlearn.ui.words import capitalized, method_words, stage_words

LEFT, RIGHT = CONTENT.split_left(600, 12)
PROFILE, LIST = LEFT.split_top(168, 12)
VIEW, _REST = RIGHT.split_top(290, 12)
REPORT, BUTTONS = _REST.split_top(-104, 12)
COLUMNS = Column("Stage", 3), Column("Score", 1.2, "right"), Column("Medal", 1.2, "right")
SETTLE_SECONDS = 0.15  # before its agent plays, so that scrolling past a stage loads nothing


def teach(screen: Screen, stage: Stage) -> None:
    """A lesson that follows no race. The person's best on the campaign's seed is its ghost."""
    window, race = screen.window, Race(stage, CAMPAIGN_SEED)
    if stage.spec.is_duel:
        race = Match(_with_next_opponent(stage), next_opponent(stage), CAMPAIGN_SEED)
    race.show(YOUR_BEST, Record())
    yours = race.shown[0].run if race.shown else None
    start_lesson(screen, race, yours, partial(starting.race, window, stage, [YOUR_PUPIL]))


def _with_next_opponent(stage: Stage) -> Stage:
    return against(stage, next_opponent(stage)) if stage.spec.is_duel else stage


class PupilScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(window)
        self.pupil = pupil = current_pupil(window)
        self.records: dict[str, PupilRecord | None] = {}
        self.view: RoundView | None = None
        self._view_in = math.inf
        self._exam: Future[ExamResult] | None = None
        stages = [stage for stage in all_stages() if stage.level in SHIPPED_LEVELS]
        self.list = self.add(ScrollList(LIST, stages, self._cells, COLUMNS, row_height=33))
        self.list.on_select, self.list.on_activate = lambda _: self._show_stage(), lambda _: self._race()
        self.portrait = self.add(Panel(PROFILE, paint_with=self._paint_portrait))
        name, face, color = PROFILE.inset(12).split_left(170)[1].rows(3, 6)
        self.name = self.add(TextField(name, "Name", pupil.name, self._rename, max_length=MAX_NAME_LENGTH))
        self.name.on_submit = lambda _: self._settle_name()
        self.add(Choice(face, "Face", FACE_NAMES, pupil.face, partial(self._change, "face"), capitalized))
        self.add(
            Choice(color, "Colour", COLOR_NAMES, pupil.color, partial(self._change, "color"), capitalized)
        )
        self.picture = self.add(Drawing(VIEW, self._paint_picture))
        self.report = self.add(Panel(REPORT, paint_with=self._paint_report))
        upper, lower = BUTTONS.split_top(52, 8)
        actions = {
            "Race here": self._race,
            "Give a lesson": self._teach,
            "Watch it": self._watch,
            "Train an agent": self._train,
            "Enter an agent": self._choose_agent,
        }
        self.ui.add_buttons(upper.columns(2, 4) + lower.columns(3, 4), actions)
        self.set_hints(
            (shortcuts.PLAY, "Race", self._race),
            (shortcuts.LEARN, "Lesson", self._teach),
            (shortcuts.WATCH, "Watch", self._watch),
            (shortcuts.TRAIN, "Train", self._train),
            (shortcuts.RENAME, "Rename", partial(setattr, self.ui, "focus", self.name)),
            (key.ESCAPE, "Back"),
        )

    @property
    def stage(self) -> Stage:
        return self.list.items[self.list.index]

    def on_show(self) -> None:
        for stage in self.list.items:
            self.records[stage.id] = None
            with self.window.reporting():
                self.records[stage.id] = pupil_record(stage)
        self.list.refresh()
        self._show_title()
        self._show_stage()

    def update(self, seconds: float) -> None:
        self._view_in -= seconds
        if self._view_in <= 0:
            self._view_in = math.inf
            self._show_playing()
        if self.view and not self.dialog:
            self.view.update(seconds)
        if not self.name.focused and self.name.value != self.pupil.name:
            self._settle_name()
        if self._exam and self._exam.done():
            exam, self._exam = self._exam, None
            self.on_show()
            self._announce(exam.result())

    def _show_title(self) -> None:
        won = sum(record.medals for record in self.records.values() if record)
        offered = sum(len(medals_offered(stage)) for stage in self.list.items)
        self.set_title(self.pupil.name, f"Your pupil has won {won} of {offered} medals.")

    def _show_stage(self) -> None:
        if self.view:
            self.ui.remove(self.view)
        self.view, self._view_in, self.picture.visible = None, SETTLE_SECONDS, True
        self.picture.refresh()
        self.report.refresh()

    def _show_playing(self) -> None:
        if self.records[self.stage.id]:
            player, pupil = load_player(YOUR_PUPIL, _with_next_opponent(self.stage)), self.pupil

            def begin() -> list[Participant]:
                return [Participant.as_pupil(player.stage.attempt(CAMPAIGN_SEED).driven_by(player), pupil)]

            self.view = self.add(RoundView(self.window, VIEW, self.stage, begin))
            self.picture.visible = False

    def _change(self, field: str, value: str) -> None:
        self.pupil = change_pupil(lambda pupil: pupil.model_copy(update={field: value}))
        self.portrait.refresh()
        self._show_title()
        self._show_stage()

    def _rename(self, name: str) -> None:
        """Each name that can stand is kept as it is typed. `_settle_name` explains one that cannot."""
        with suppress(UserError):
            self._change("name", self.pupil.renamed(name).name)

    def _settle_name(self) -> None:
        typed, self.name.value = self.name.value, self.pupil.name
        if self.name.focused:
            self.ui.focus = self.list
        self._change("name", self.pupil.renamed(typed).name)

    def _race(self) -> None:
        ghosts = [YOUR_PUPIL] if self.records[self.stage.id] else []
        starting.race(self.window, self.stage, [*ghosts, NEXT_TO_BEAT])

    def _teach(self) -> None:
        teach(self, self.stage)

    def _watch(self) -> None:
        other = [next_opponent(self.stage)] if self.stage.spec.is_duel else []
        starting.watch(self.window, self.stage, [YOUR_PUPIL, *other])

    def _train(self) -> None:
        self.window.push(TrainScreen(self.window, self.stage))

    def _choose_agent(self) -> None:
        def enter(run: Run) -> None:
            self.dialog, tester = None, Tester(self.stage)
            self._exam = tester.submit(enter_agent, self.stage, run.as_model, tester)
            self.report.refresh()

        def cells(run: Run) -> list[Cell]:
            info = run.info()
            return [run.id, (f"{stage_words(info.stage)}, by {method_words(info.method)}", theme.MUTED)]

        runs = runs_for(self.stage)
        if not runs:
            raise UserError("You have trained no agent that can play this stage. Train one first.")
        note, room = self.open_dialog("Enter an agent", 820, 480).split_top(26, 8)
        words = f"It sits the exam, and {self.pupil.name} keeps it if it is the best so far."
        self.top_layer.add(Label(note, words, color=theme.MUTED))
        self.top_layer.add(ScrollList(room, runs, cells, (Column("", 2), Column("", 3)), on_activate=enter))

    def _announce(self, result: ExamResult) -> None:
        name = self.pupil.name
        if result.is_new_medal:
            SPEAKER.play(sounds.MEDAL)
            self.window.toast(f"{name} wins {result.medal} with that agent.", theme.GOOD)
        else:
            self.window.toast(
                f"{name} keeps that agent." if result.is_kept else f"{name} has a better agent."
            )

    def _cells(self, stage: Stage) -> list[Cell]:
        record = self.records.get(stage.id)
        if record is None:
            return [(full_title(stage), theme.MUTED), "", ("untaught", theme.FAINT)]
        medal = medal_name(record.medals)
        score = "–" if record.mean_score is None else stage.spec.score.format(record.mean_score)
        return [
            full_title(stage),
            score,
            (medal, theme.MEDALS[medal]) if medal else ("none yet", theme.MUTED),
        ]

    def _paint_portrait(self, painter: Painter) -> None:
        paint_face(painter, PROFILE.x + 100, PROFILE.center[1] + 10, 52, self.pupil, Mood.CALM)

    def _paint_picture(self, painter: Painter) -> None:
        painter.picture(VIEW, card_picture(self.stage), 7, theme.FAINT)

    def _paint_report(self, painter: Painter) -> None:
        stage, record = self.stage, self.records.get(self.stage.id)
        medals = record.medals if record else 0
        heading, rest = REPORT.inset(theme.GAP, 12).split_top(32, 4)
        facts, task = rest.split_top(-22, 2)
        painter.text(heading.split_left(-130)[0], stage.title, theme.HEADING)
        paint_medal_row(painter, heading.right - 118, heading.center[1], 13, medals)
        words = f"{self.pupil.name} has not learned this stage. Race here, and then let it learn from you."
        if self._exam:
            words = "An agent is sitting the exam…"
        elif record:
            words = exam_words(stage, record)
        painter.paragraph(facts, words)
        painter.text(task, f"{next_pupil_task(stage, medals)}.", theme.SMALL, theme.MUTED)
