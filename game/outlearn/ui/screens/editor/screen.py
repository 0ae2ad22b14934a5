"""The board editor: draw a labyrinth, then play it, hand it to the champion, or train on it."""

import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from arcade import MOUSE_BUTTON_RIGHT, key

from outlearn.campaign.sharing import CHALLENGE_SUFFIX
from outlearn.coaching.puzzles import YAML_SUFFIXES
from outlearn.errors import UserError
from outlearn.files import delete_file, read_text
from outlearn.levels import Stage, find_stage
from outlearn.levels.labyrinth import BOARD_NAMES, CUSTOM, shipped_board
from outlearn.levels.labyrinth.blockage import NoWayError
from outlearn.levels.labyrinth.board import (
    MAX_FILE_BYTES,
    STANDARD_SIZE,
    Board,
    board_from_text,
    read_board,
    user_board_files,
)
from outlearn.levels.labyrinth.generator import random_course
from outlearn.levels.labyrinth.route import course_of
from outlearn.ui import theme
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.editor.canvas import Canvas, Plan
from outlearn.ui.screens.editor.draft import BLANK, REPLACED_FOLDER, Draft, Loss, edited
from outlearn.ui.screens.editor.tools import ERASE, TOOLS, Tool, resized
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.train.screen import TrainScreen
from outlearn.ui.screens.watch.screen import WatchScreen
from outlearn.ui.widgets import Choice, Column, Label, Panel, ScrollList, TextField
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Answers
from outlearn.ui.words import saved_words

SIZES = ((184.0, 154.0), STANDARD_SIZE, (368.0, 308.0), (460.0, 385.0))  # all of one shape
SIZE_TEXT = "{0[0]:g} × {0[1]:g}"
SNAPS = (1.0, 5.0, 10.0)  # mm
ROUTING_SHARE = 0.25  # the most of the time that finding routes may take during a drag
TOOLS_WIDTH, SIDE_WIDTH = 170, 326
WATCH_CHAMPION = partial(WatchScreen, models=["champion"])
LOSS_QUESTIONS = {
    Loss.OTHER_BOARD: ("Replace that board?", "You already have a board in {}."),
    Loss.OUTSIDE_CHANGES: ("Replace the changed file?", "{} has been changed outside this editor."),
    Loss.COMMENTS: ("Save without the comments?", "{} has comments, which the editor cannot write back."),
}


class EditorScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(window, "Board editor")
        self.draft = Draft()
        self._routed: Board | None = None
        self._routing_rest = 0.0
        left, rest = CONTENT.split_left(TOOLS_WIDTH)
        middle, side = rest.split_left(-SIDE_WIDTH)
        self.plan = self.add(Plan(middle, self.draft.board))
        self._add_tools(left)
        self.canvas = self.add(Canvas(self.plan, self.draft, self._show_draft))
        self._add_side(side)
        self.ui.focus = self.canvas
        self.set_hints(
            (key.ENTER, "Draw"),
            (shortcuts.TOOL, "Next tool", self._pick_next),
            (shortcuts.UNDO, "Undo", partial(self._change, self.draft.undo)),
            (shortcuts.REDO, "Redo", partial(self._change, self.draft.redo)),
            (shortcuts.SAVE, "Save", self._save),
            (shortcuts.DELETE, "Erase", partial(self.canvas.use_once, ERASE)),
            (shortcuts.PLAY, "Play it", partial(self._try, PlayScreen)),
            (shortcuts.WATCH, "", partial(self._try, WATCH_CHAMPION)),
            (shortcuts.TRAIN, "", partial(self._try, TrainScreen)),
            (key.ESCAPE, "Back"),
        )
        self._pick(TOOLS[0])
        with window.reporting():
            if self.draft.recover():
                window.toast("Here is the board that you left unsaved.")
        self._show_name(self.draft.board)
        self.canvas.cancel()

    def _add_tools(self, area: Rect) -> None:
        buttons, words = area.split_top(len(TOOLS) * (theme.ROW_HEIGHT + 8), 4)
        picks = {tool.name: partial(self._pick, tool) for tool in TOOLS}
        self._tool_buttons = self.ui.add_buttons(buttons.rows(len(TOOLS), height=theme.ROW_HEIGHT), picks)
        self._tool_help = self.add(Label(words.inset(6, 0), "", theme.SMALL, theme.MUTED, wrap=True))

    def _add_side(self, area: Rect) -> None:
        settings, rest = area.split_top(4 * theme.ROW_HEIGHT + 24)
        status, actions = rest.split_top(-(4 * 40 + 18), 12)
        name, size, snap, files = settings.rows(4)
        self.name_field = self.add(TextField(name, "", on_change=self._rename, placeholder="Name your board"))
        self._size = self.add(Choice(size, "Size", SIZES, STANDARD_SIZE, self._resize, SIZE_TEXT.format))
        self.add(Choice(snap, "Snap to", SNAPS, self.canvas.snap, self._set_snap, "{:g} mm".format))
        new = partial(self._settle, partial(self._open, BLANK))
        self.ui.add_buttons(files.columns(3, 4), {"New": new, "Open": self._choose_board, "Save": self._save})
        heading, words = self.add(Panel(status)).inner.split_top(30, 6)
        self.verdict = self.add(Label(heading, "", theme.HEADING))
        self.details = self.add(Label(words, "", theme.BODY, theme.MUTED, wrap=True))
        tries = {
            "Play it": partial(self._try, PlayScreen),
            "Stump the champion": partial(self._try, partial(PlayScreen, ghosts=["champion"], stump=True)),
            "Watch the champion try": partial(self._try, WATCH_CHAMPION),
            "Train on it": partial(self._try, TrainScreen),
        }
        self._try_buttons = self.ui.add_buttons(actions.rows(len(tries), 6), tries)

    def update(self, seconds: float) -> None:
        self.draft.renew_backup()
        self._routing_rest -= seconds
        if self._routing_rest <= 0:
            self._find_route()

    def on_key(self, symbol: int, modifiers: int) -> bool:
        if shortcut := shortcuts.editing_chord(symbol, modifiers):
            symbol = self.window.shortcut(shortcut)
        return super().on_key(symbol, modifiers)

    def on_hover(self, x: float, y: float) -> None:
        if self.canvas.rect.contains(x, y):
            self.canvas.on_drag(x, y)

    def on_click(self, x: float, y: float, button: int) -> None:
        if button == MOUSE_BUTTON_RIGHT and self.canvas.rect.contains(x, y):
            self.canvas.on_drag(x, y)
            self.canvas.use_once(ERASE)

    def on_release(self, x: float, y: float) -> None:
        self.canvas.on_release()

    def on_interrupt(self) -> None:
        self.canvas.cancel()

    def on_file(self, path: Path) -> bool:
        if path.suffix.lower() in (*YAML_SUFFIXES, CHALLENGE_SUFFIX):
            return False
        self._open_file(path)
        return True

    def on_back(self) -> None:
        self._settle(self.window.pop)

    def on_close(self) -> None:
        self.draft.back_up()  # another copy of the game may have taken over the last one

    def _show_draft(self) -> None:
        draft = self.draft
        self._size.value = draft.board.size
        saved = f"Saved as {draft.path.name}" if draft.path else ""
        state = "Not saved yet" if draft.unsaved else saved
        if state != self.subtitle:
            self.set_title(self.title, state)
        if not self.canvas.stroke:
            self._find_route()

    def _show_name(self, board: Board) -> None:
        self.name_field.value = "" if board.name == BLANK.name else board.name

    def _find_route(self) -> None:
        board = self.plan.board
        if board is self._routed:
            return
        began, self._routed = time.perf_counter(), board
        try:
            self.plan.course = course = course_of(board)
        except NoWayError as error:
            self.plan.course, self.plan.marks = None, error.places
            self.verdict.text, self.verdict.color, self.details.text = "No way through", theme.BAD, str(error)
        else:
            self.plan.marks = ()
            self.verdict.text, self.verdict.color = f"Route of {course.length / 1000:.2f} m", theme.GOOD
            self.details.text = f"Walls: {len(board.walls) + len(board.arcs)}\nHoles: {len(board.holes)}"
        for button in self._try_buttons:
            button.enabled = self.plan.course is not None
        self._routing_rest = (time.perf_counter() - began) / ROUTING_SHARE

    def _pick(self, tool: Tool) -> None:
        self.canvas.tool, self._tool_help.text = tool, tool.help
        self.canvas.cancel()
        for button in self._tool_buttons:
            button.primary = button.text == tool.name

    def _pick_next(self) -> None:
        self._pick(TOOLS[(TOOLS.index(self.canvas.tool) + 1) % len(TOOLS)])

    def _change(self, change: Callable[[], object]) -> None:
        try:
            change()
        finally:
            self.canvas.cancel()

    def _rename(self, name: str) -> None:
        self._change(partial(self.draft.rename, name))

    def _resize(self, size: tuple[float, float]) -> None:
        self._change(lambda: self.draft.commit(resized(self.draft.board, size)))

    def _set_snap(self, step: float) -> None:
        self.canvas.snap = step

    def _try(self, screen: Callable[[GameWindow, Stage], Screen]) -> None:
        self.window.push(screen(self.window, find_stage(f"labyrinth/{CUSTOM}", board=self.draft.board)))

    # Files.

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        def write(path: Path | None = None) -> None:
            self.window.toast(f"Saved as {saved_words(self.draft.save(path))}.", theme.GOOD)
            self.canvas.cancel()
            then()

        if loss := self.draft.loss:
            title, cause = LOSS_QUESTIONS[loss]
            spare = self.draft.spare_target
            message = (
                f"{cause.format(self.draft.target.name)} Keep both saves this board as {spare.name}. "
                f'Replace moves the old file to "{REPLACED_FOLDER}" in the data folder.'
            )
            self.ask(title, message, {"Cancel": None, "Keep both": partial(write, spare), "Replace": write})
        else:
            write()

    def _settle(self, then: Callable[[], object]) -> None:
        """Do something that would lose unsaved work, once the user has said what becomes of it."""

        def discard() -> None:
            self._open(BLANK)
            then()

        if self.draft.unsaved:
            answers: Answers = {"Save": partial(self._save, then), "Discard": discard, "Cancel": None}
            message = f"{self.draft.board.name} has changes that are not saved."
            self.ask("Save your changes?", message, answers)
        else:
            then()

    def _open(self, board: Board, path: Path | None = None, text: str = "") -> None:
        self._show_name(board)
        self._change(partial(self.draft.open, board, path, text))

    def _open_file(self, path: Path) -> None:
        def load() -> None:
            text = read_text(path, MAX_FILE_BYTES)
            self._open(board_from_text(text, path), path, text)

        read_board(path)  # so that a bad file is refused before anything is discarded for it
        self._settle(load)

    def _choose_board(self) -> None:
        def cells(item: Path | Board) -> tuple[str, tuple[str, theme.Color]]:
            if isinstance(item, Path):
                return item.stem, ("Yours", theme.YOU)
            return item.name, ("Start from a copy", theme.MUTED)

        def choose(item: Path | Board) -> None:
            self.dialog = None
            if isinstance(item, Path):
                self._open_file(item)
            else:
                self._settle(partial(self._open, edited(item, hint="")))

        table, buttons = self.open_dialog("Open a board", 620, 560).split_top(-theme.ROW_HEIGHT)
        examples = [*map(shipped_board, BOARD_NAMES), random_course(random.randrange(10_000)).board]
        items: list[Path | Board] = [*user_board_files(), *examples]
        columns = Column(), Column(align="right")
        boards = self.top_layer.add(ScrollList(table, items, cells, columns, on_activate=choose))
        actions: dict[str, Callable[[], object]] = {
            "Open": lambda: choose(items[boards.index]),
            "Delete": lambda: self._delete(items[boards.index]),
            "Cancel": partial(self.press, key.ESCAPE),
        }
        self.top_layer.add_buttons(buttons.columns(3, 8), actions)

    def _delete(self, item: Path | Board) -> None:
        if isinstance(item, Board):
            raise UserError(f"{item.name} comes with the game. Only your own boards can be deleted.")

        def delete() -> None:
            delete_file(item)
            if item == self.draft.path:
                self._change(self.draft.forget_file)

        self.confirm("Delete this board?", f"{item.stem} will be gone for good.", "Delete", delete)
