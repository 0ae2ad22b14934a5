"""The recordings: filter them, watch them, check them, drop them, and teach a clone with them."""

from functools import partial
from pathlib import Path

from arcade import key

from outlearn.levels import LEVEL_NAMES, Stage, find_level, find_stage, full_title
from outlearn.players.replay import recorded_stage, verify_recording
from outlearn.store.recordings import load_recording
from outlearn.store.recordings_library import Entry, delete_recording, list_recordings
from outlearn.ui import theme
from outlearn.ui.app import screen
from outlearn.ui.layout import CONTENT, Rect
from outlearn.ui.paint import Painter
from outlearn.ui.reel import player_color, shown_name
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.library_preview import Preview, result_color
from outlearn.ui.widgets import Button, Choice, Column, Drawing, ScrollList
from outlearn.ui.widgets.lists import Cell
from outlearn.ui.window import GameWindow

Row = Entry | Path  # a bare path is a damaged file
COLUMNS = (
    Column("Stage", 1.35),
    Column("Player", 1.2),
    Column("Result", 0.9),
    Column("Score", 0.85, "right"),
    Column("Recorded", 1.3, "right"),
)
RESULTS = {"": "Any result", "success": "Successes", "failure": "Failures", "damaged": "Damaged files"}
STEPS = (
    ("Record", "Play a few rounds of any stage. Each one is saved as it ends.", theme.YOU),
    ("Teach", "In seconds, a network learns to press what you pressed.", theme.VIOLET),
    ("Race", "Race your clone. Then let it practise, and try to keep up.", theme.AI),
)


class LibraryScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(window, "Recordings")
        self._rows: list[Row] = []
        left, right = CONTENT.split_left(-420)
        filters, table = left.split_top(theme.ROW_HEIGHT, 8)
        card, buttons = right.split_top(-(3 * theme.ROW_HEIGHT + 16), 8)
        self.table = self.add(
            ScrollList[Row](
                table,
                [],
                _cells,
                COLUMNS,
                self._chose,
                lambda _: self.replay(),
                "No recording passes the filters.",
            )
        )
        describers = (
            lambda stage: stage or "All stages",
            lambda player: shown_name(player) or "All players",
            RESULTS.__getitem__,
        )
        self.filters = [
            self.add(Choice(place, "", [""], "", lambda _: self._filter(), describe))
            for place, describe in zip(filters.columns(3, 8), describers, strict=True)
        ]
        self.preview = self.add(Preview(card, window))
        first, second, third = buttons.rows(3)
        self._for_recordings = [
            self.add(Button(first, "Teach a clone", partial(self.teach, "clone"), primary=True)),
            self.add(Button(second, "Clone, then improve with PPO", partial(self.teach, "demos"))),
        ]
        self.add(Button(third, "Record more", self.record))
        self._listing_widgets = list(self.ui.widgets)
        steps, below = CONTENT.inset(0, 70).split_top(270, 48)
        self.add(Drawing(steps, partial(_paint_steps, steps)))
        self.add(
            Button(below._replace(height=60).centered(340, 60), "Record a round", self.record, primary=True)
        )

    def replay(self) -> None:
        if self.preview.path:
            self.window.push(screen("replay", "ReplayScreen", self.preview.path)(self.window))

    def verify(self) -> None:
        if path := self.preview.path:
            self.window.excuse_stall()
            verdict = verify_recording(path)
            color = {"ok": theme.GOOD, "drifted": theme.YOU, "damaged": theme.BAD}[verdict.status]
            self.window.toast(verdict.message.replace(str(path), path.name), color)

    def delete(self) -> None:
        if path := self.preview.path:
            answers = [("Cancel", None), ("Delete", partial(self._delete, [path]))]
            if any(choice.value for choice in self.filters) and len(self.table.items) > 1:
                shown = [_path(row) for row in self.table.items]
                answers.append((f"Delete all {len(shown):,} shown", partial(self._delete, shown)))
            self.ask("Delete this recording?", f"{path.name} will be gone for good.", answers)

    def teach(self, method: str) -> None:
        self.window.push(screen("train", "TrainScreen", self._stage(), method)(self.window))

    def record(self) -> None:
        # Stages are made only as they are shown, since some take a moment.
        ids = [f"{level}/{name}" for level in LEVEL_NAMES for name in find_level(level).stage_names]
        likely = self._stage() if self.preview.reel else find_stage(ids[0])

        def stage(stage_id: str) -> Stage:
            return likely if stage_id == likely.id else find_stage(stage_id)

        def begin() -> None:
            self.window.push(screen("play", "PlayScreen", stage(choice.value), record=True)(self.window))

        row, rest = self.open_dialog("Record which stage?", 640, 220).split_top(theme.ROW_HEIGHT)
        assert self.dialog
        options = list(dict.fromkeys([*ids, likely.id]))
        choice = self.dialog.add(
            Choice(row, "", options, likely.id, describe=lambda name: full_title(stage(name)))
        )
        places = rest.split_top(-theme.ROW_HEIGHT)[1].columns(2, 8)
        self.dialog.add(Button(places[0], "Record", self.closing_dialog(begin), primary=True))
        self.dialog.add(Button(places[1], "Cancel", self.closing_dialog(None)))

    def on_show(self) -> None:
        self.window.excuse_stall()
        listing = list_recordings()
        self._rows = [*listing.entries, *listing.damaged]
        summaries = [entry.summary for entry in listing.entries]
        options = (
            sorted({summary.stage for summary in summaries}),
            sorted({summary.player for summary in summaries}),
            ["success", "failure", *["damaged"] * bool(listing.damaged)],
        )
        for choice, values in zip(self.filters, options, strict=True):
            choice.options = ["", *values]
            choice.value = choice.value if choice.value in values else ""
        for widget in self.ui.widgets:
            widget.visible = (widget in self._listing_widgets) == bool(self._rows)
        hints = (key.ENTER, "Replay"), (key.V, "Verify"), (key.DELETE, "Delete")
        self.set_hints(*(hints if self._rows else [(key.ENTER, "Record")]), (key.ESCAPE, "Back"))
        self._filter()

    def on_key(self, symbol: int, modifiers: int) -> bool:
        actions = {key.V: self.verify, key.DELETE: self.delete, key.BACKSPACE: self.delete}
        if symbol in actions:
            actions[symbol]()
        return symbol in actions

    def on_click(self, x: float, y: float, button: int) -> None:
        if self.preview.picture.contains(x, y):
            self.replay()

    def update(self, seconds: float) -> None:
        self.preview.update(seconds)

    def draw_over(self) -> None:
        self.preview.draw_scene()

    def _filter(self) -> None:
        wanted = [choice.value for choice in self.filters]
        self.table.items = shown = [
            row
            for row in self._rows
            if all(want in ("", has) for want, has in zip(wanted, _traits(row), strict=True))
        ]
        chosen = str(self.preview.path)
        places = (index for index, row in enumerate(shown) if isinstance(row, Entry) and row.file == chosen)
        self.table.index = next(places, self.table.index)
        self._chose(self.table.selected)
        self.set_title(self.title, _tally(shown) if self._rows else "Teach the AI by showing it")

    def _chose(self, row: Row | None) -> None:
        self.preview.show(row and _path(row))
        for button in self._for_recordings:
            button.enabled = isinstance(row, Entry)

    def _delete(self, paths: list[Path]) -> None:
        try:
            for path in paths:
                delete_recording(path)
        finally:
            self.on_show()

    def _stage(self) -> Stage:
        """The chosen recording's stage, without the layout that its seed gave."""
        assert self.preview.path
        recording = load_recording(self.preview.path)
        return recorded_stage(recording, recording.setup.options)


def _path(row: Row) -> Path:
    return row.path if isinstance(row, Entry) else row


def _traits(row: Row) -> tuple[str, str, str]:
    if isinstance(row, Entry):
        return row.summary.stage, row.summary.player, "success" if row.summary.success else "failure"
    return "", "", "damaged"


def _cells(row: Row) -> list[Cell]:
    if not isinstance(row, Entry):
        return [(row.name, theme.MUTED), "", ("damaged", theme.BAD)]
    summary = row.summary
    return [
        summary.stage,
        (summary.who.replace(summary.player, shown_name(summary.player), 1), player_color(summary.player)),
        (summary.result, result_color(summary)),
        (summary.score_text, theme.TEXT if summary.success else theme.FAINT),
        (summary.local_time, theme.MUTED),
    ]


def _tally(rows: list[Row]) -> str:
    summaries = [row.summary for row in rows if isinstance(row, Entry)]
    seconds = sum(summary.seconds for summary in summaries)
    parts = [
        f"{len(summaries):,} episode{'s' * (len(summaries) != 1)}",
        f"{sum(summary.success for summary in summaries):,} successful",
        f"{seconds:.0f} s of play" if seconds < 120 else f"{seconds / 60:,.0f} minutes of play",
        *[f"{len(rows) - len(summaries):,} damaged"] * (len(rows) > len(summaries)),
    ]
    return " · ".join(parts)


def _paint_steps(rect: Rect, painter: Painter) -> None:
    for number, (place, (title, words, color)) in enumerate(zip(rect.columns(3, 24), STEPS, strict=True), 1):
        painter.box(place, theme.PANEL)
        numeral, rest = place.inset(30, 22).split_top(100, 0)
        heading, body = rest.split_top(50, 8)
        painter.text(numeral, str(number), theme.HERO, color)
        painter.text(heading, title, theme.TITLE)
        painter.paragraph(body, words, color=theme.MUTED)
