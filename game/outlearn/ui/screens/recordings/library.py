"""The recordings: filter them, watch them, check them, drop them, and teach a clone with them."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from arcade import key

from outlearn.errors import UserError
from outlearn.files import delete_file
from outlearn.levels import Stage, find_level, find_stage, full_title, level_names
from outlearn.recordings.format import load_recording
from outlearn.recordings.library import Course, Entry, Skipped, Summary, course_names, list_recordings
from outlearn.recordings.playback import find_obstacle, recorded_stage, verify_recording
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.recordings.preview import Preview, result_color
from outlearn.ui.screens.recordings.replay import ReplayScreen
from outlearn.ui.screens.recordings.shown_recording import physics_of, player_color
from outlearn.ui.widgets import Button, Choice, Column, Drawing, Label, ScrollList
from outlearn.ui.widgets.lists import Cell
from outlearn.ui.window import GameWindow
from outlearn.ui.words import counted, name_words, saved_words, stage_words


class Unusable(NamedTuple):
    path: Path
    why: Skipped


T = TypeVar("T")
Row = Entry | Unusable
ALL_COURSES: Course = "", ""
CHECK_SECONDS = 0.01  # of each frame, while the damaged files are looked for
COLUMNS = (
    Column("Stage", 1.85),
    Column("Player", 0.95),
    Column("Result", 0.8),
    Column("Score", 0.9, "right"),
    Column("Recorded", 1.3, "right"),
)
# Changed physics takes the place of a row's date, which the card gives too.
COLUMNS_WITH_PHYSICS = (*COLUMNS[:-1], Column("When / physics", 1.35, "right"))
RESULTS = {"": "Any result", "success": "Successes", "failure": "Failures", "damaged": "Damaged files"}
NOT_DAMAGED = {
    "newer": "a newer Outlearn can play it",
    "unplayable": "another release of Outlearn can play it",
    "foreign": "it belongs to another program",
    "unreadable": "it cannot be opened just now",
}
STEPS = (
    ("Record", "Play a few rounds of any stage. Each one is saved as it ends.", theme.YOU),
    ("Teach", "In seconds, a network learns to press what you pressed.", theme.VIOLET),
    ("Race", "Race your clone. Then let it practise, and try to keep up.", theme.AI),
)


class LibraryScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(window, "Recordings")
        self._rows: list[Row] = []
        self._names: dict[Course, str] = {}
        self._unchecked: list[Entry] = []  # only their summaries have been read
        left, right = CONTENT.split_left(-370)
        filters, table = left.split_top(theme.ROW_HEIGHT, 8)
        card, buttons = right.split_top(-(3 * theme.ROW_HEIGHT + 16), 8)
        self.table = self.add(ScrollList[Row](table, [], self._cells, COLUMNS, self._chose))
        self.table.on_activate = lambda _: self.replay()
        left, middle, right = filters.columns(3, 8)
        self.course_filter = self._add_filter(
            left, ALL_COURSES, lambda course: self._names.get(course, "All stages")
        )
        self.player_filter = self._add_filter(middle, "", lambda name: name_words(name) or "All players")
        self.result_filter = self._add_filter(right, "", RESULTS.__getitem__)
        self.preview = self.add(Preview(card, window, self._check_now))
        first, second, third = buttons.rows(3)
        self._for_recordings = [
            self.add(Button(first, "Teach a clone", partial(self.teach, "clone"), primary=True)),
            self.add(Button(second, "Clone, then let it practise", partial(self.teach, "demos"))),
        ]
        self.add(Button(third, "Record more", self.record))
        self._listing_widgets = list(self.ui.widgets)
        steps, below = CONTENT.inset(0, 70).split_top(270, 48)
        self.add(Drawing(steps, partial(_paint_steps, steps)))
        start = below._replace(height=60).centered(340, 60)
        self.add(Button(start, "Record a round", self.record, primary=True))

    def replay(self) -> None:
        if self.preview.path:
            self.window.push(ReplayScreen(self.window, self.preview.path))

    def verify(self) -> None:
        """Name the file, for whoever wants to pass it on, and check it."""
        if path := self.preview.path:
            self.window.excuse_stall()
            verdict = verify_recording(path)
            self._check_now(path)
            message = f"Its file is {saved_words(path)}. {verdict.message.replace(str(path), 'It')}"
            inside = self.open_dialog("About this recording", 760, 320)
            words, row = inside.split_top(-theme.ROW_HEIGHT)
            self.top_layer.add(Label(words, message, color=theme.MUTED, wrap=True))
            self.add_answers([row.centered(200, row.height)], {"Close": None})

    def delete(self) -> None:
        if path := self.preview.path:
            answers = {"Cancel": None, "Delete": partial(self._delete, [path])}
            shown = [row.path for row in self.table.items if _result(row) in RESULTS]
            if self._is_filtered() and len(shown) > 1:
                answers[f"Delete all {len(shown):,} shown"] = partial(self._delete, shown)
            warning = f"{self._description(self.table.selected)} will be gone for good."
            if isinstance(row := self.table.selected, Unusable) and row.why.status != "damaged":
                warning += f" It is not damaged: {NOT_DAMAGED[row.why.status]}."
            self.ask("Delete this recording?", warning, answers)

    def teach(self, method: str) -> None:
        """With the chosen recording's physics, or cloning would leave that very recording out."""
        from outlearn.ui.screens.train.screen import TrainScreen

        row, stage = self.table.selected, self._stage()
        trainer = TrainScreen(self.window, stage, method)
        self.window.push(trainer)
        if isinstance(row, Entry) and row.summary.physics:
            trainer.choose(values=stage.spec.changed_physics(row.summary.physics))

    def record(self) -> None:
        # Stages are made only as they are shown, since some take a moment.
        ids = [f"{level}/{name}" for level in level_names() for name in find_level(level).stage_names]
        likely = find_stage(ids[0])
        with suppress(UserError):  # its level's file has not been opened
            likely = self._stage() if self.preview.shown else likely

        def stage(stage_id: str) -> Stage:
            return likely if stage_id == likely.id else find_stage(stage_id)

        def begin() -> None:
            self.window.push(PlayScreen(self.window, stage(choice.value), record=True))

        row, rest = self.open_dialog("Record which stage?", 640, 220).split_top(theme.ROW_HEIGHT)
        choice = Choice(row, "", list(dict.fromkeys([*ids, likely.id])), likely.id)
        choice.describe = lambda name: full_title(stage(name))
        self.top_layer.add(choice)
        places = rest.split_top(-theme.ROW_HEIGHT)[1].columns(2, 8)
        self.add_answers(places, {"Record": begin, "Cancel": None})[0].primary = True

    def on_show(self) -> None:
        self.window.excuse_stall()
        listing = list_recordings()
        self._rows = [*listing.entries, *(Unusable(*each) for each in listing.skipped.items())]
        self._unchecked = listing.entries[::-1]
        summaries = [summary for row in self._rows if (summary := _summary(row))]
        self._names = {
            course: stage_words(name) if name == course[0] else name
            for course, name in course_names(summaries).items()
        }
        with_physics = any(summary.physics or summary.retuned for summary in summaries)
        self.table.columns = COLUMNS_WITH_PHYSICS if with_physics else COLUMNS
        _offer(self.course_filter, sorted(self._names))
        _offer(self.player_filter, sorted({summary.player for summary in summaries}))
        _offer(self.result_filter, list(RESULTS)[1:])
        for widget in self.ui.widgets:
            widget.visible = bool(self._rows) if widget in self._listing_widgets else not self._rows
        if self._rows:
            self.set_hints(
                (key.ENTER, "Choose"),
                (shortcuts.WATCH, "Watch", self.replay),
                (shortcuts.MORE, "More about it", self.verify),
                (shortcuts.DELETE, "Delete", self.delete),
                (key.ESCAPE, "Back"),
            )
        else:
            self.set_hints((key.ENTER, "Record"), (key.ESCAPE, "Back"))
        self._filter()

    def on_click(self, x: float, y: float, button: int) -> None:
        if self.preview.picture.contains(x, y):
            self.replay()

    def update(self, seconds: float) -> None:
        self.preview.update(seconds)
        if self._is_searching() and not self.dialog:
            self._search()

    def _add_filter(self, place: Rect, everything: T, describe: Callable[[T], str]) -> Choice[T]:
        return self.add(Choice(place, "", [everything], everything, lambda _: self._filter(), describe))

    def _is_filtered(self) -> bool:
        filters = self.course_filter, self.player_filter, self.result_filter
        return any(choice.value != choice.options[0] for choice in filters)

    def _passes(self, row: Row) -> bool:
        summary = _summary(row)
        course, player = (summary.course, summary.player) if summary else (None, None)
        return (
            self.course_filter.value in (ALL_COURSES, course)
            and self.player_filter.value in ("", player)
            and self.result_filter.value in ("", _result(row))
        )

    def _filter(self) -> None:
        self.table.items = shown = list(filter(self._passes, self._rows))
        chosen = str(self.preview.path)
        places = (index for index, row in enumerate(shown) if _file(row) == chosen)
        self.table.index = next(places, self.table.index)
        self._chose(self.table.selected)
        self.table.empty = "" if self._is_searching() else "No recording passes the filters."
        self.set_title(self.title, _tally(shown) if self._rows else "Teach the AI by showing it")

    def _is_searching(self) -> bool:
        return self.result_filter.value == "damaged" and bool(self._unchecked)

    def _search(self) -> None:
        """Damage in the middle of a file shows only once all of it is read."""
        self.window.excuse_stall()
        deadline, found = time.perf_counter() + CHECK_SECONDS, False
        while self._unchecked and time.perf_counter() < deadline:
            found |= self._check(self._unchecked.pop())
        if found or not self._unchecked:
            self._filter()
        if self._unchecked:
            self.set_title(self.title, f"Looking for damage: {len(self._unchecked):,} to go")

    def _check_now(self, path: Path) -> None:
        row = self.table.selected
        if isinstance(row, Entry) and row.path == path and self._check(row):
            self._filter()

    def _check(self, entry: Entry) -> bool:
        """Read the whole file, and say whether its row has changed."""
        error = find_obstacle(entry.path)
        if error is None or entry not in self._rows:
            return False
        why = Skipped(error.status, str(error), entry.summary)
        self._rows[self._rows.index(entry)] = Unusable(entry.path, why)
        return True

    def _cells(self, row: Row) -> list[Cell]:
        if isinstance(row, Unusable):
            color = theme.BAD if row.why.status == "damaged" else theme.MUTED
            return [(row.path.name, theme.MUTED), "", (row.why.status, color)]
        summary = row.summary
        who = " + ".join(name_words(name) for name in (summary.player, summary.helped) if name)
        physics = physics_of(summary)
        return [
            self._names[summary.course],
            (who, player_color(summary.player)),
            (summary.result, result_color(summary)),
            (summary.score_text, theme.TEXT if summary.success else theme.FAINT),
            (physics, theme.ACCENT) if physics else (summary.local_time, theme.MUTED),
        ]

    def _description(self, row: Row | None) -> str:
        if isinstance(row, Entry):
            summary = row.summary
            return f"The round of {self._names[summary.course]} from {summary.local_time}"
        return row.path.name if row else ""

    def _chose(self, row: Row | None) -> None:
        self.preview.show(row.path if row else None)
        for button in self._for_recordings:
            button.enabled = isinstance(row, Entry)

    def _delete(self, paths: list[Path]) -> None:
        try:
            for path in paths:
                delete_file(path)
        finally:
            self.on_show()
        self.window.toast(f"Deleted {counted(len(paths), 'recording')}.")

    def _stage(self) -> Stage:
        """The chosen recording's stage, without the layout that its seed gave."""
        assert self.preview.path
        recording = load_recording(self.preview.path)
        stage = recorded_stage(recording, recording.setup.options)
        return stage if stage.is_playable else find_stage(stage.id)  # if its file has been opened


def _file(row: Row) -> str:
    return row.file if isinstance(row, Entry) else str(row.path)


def _summary(row: Row) -> Summary | None:
    return row.summary if isinstance(row, Entry) else row.why.summary


def _result(row: Row) -> str:
    if isinstance(row, Unusable):
        return row.why.status
    return "success" if row.summary.success else "failure"


def _offer(choice: Choice[T], values: list[T]) -> None:
    """The first option, which lets everything pass, stays."""
    choice.options = [choice.options[0], *values]
    if choice.value not in values:
        choice.value = choice.options[0]


def _tally(rows: list[Row]) -> str:
    summaries = [row.summary for row in rows if isinstance(row, Entry)]
    seconds = sum(summary.seconds for summary in summaries)
    unusable = Counter(row.why.status for row in rows if isinstance(row, Unusable))
    parts = [
        counted(len(summaries), "round"),
        f"{sum(summary.success for summary in summaries):,} successful",
        f"{seconds:.0f} s of play" if seconds < 120 else f"{seconds / 60:,.0f} minutes of play",
        *(f"{count:,} {status}" for status, count in unusable.items()),
    ]
    return " · ".join(parts)


def _paint_steps(rect: Rect, painter: Painter) -> None:
    for index, place in enumerate(rect.columns(len(STEPS), 24)):
        title, words, color = STEPS[index]
        painter.box(place, theme.PANEL, theme.RADIUS)
        numeral, rest = place.inset(30, 22).split_top(100, 0)
        heading, body = rest.split_top(50, 8)
        painter.text(numeral, str(index + 1), theme.HERO, color)
        painter.text(heading, title, theme.TITLE)
        painter.paragraph(body, words, color=theme.MUTED)
