"""The levels that are written in one file: the examples, and the person's own. Listing them runs none."""

from dataclasses import dataclass
from functools import partial
from itertools import repeat
from pathlib import Path

from arcade import key

from outlearn.files import unused_path
from outlearn.levels import Stage
from outlearn.levels.opening import open_stage
from outlearn.levels.simple import example_stage
from outlearn.levels.simple.new_files import write_new_level
from outlearn.levels.simple.source import example_files, level_files, levels_folder, stated_goal
from outlearn.levels.stage_files import CODE_SUFFIX
from outlearn.ui import theme
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.menu.backdrop import Backdrop
from outlearn.ui.screens.menu.stages import open_briefing
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.widgets import Column, Label, Panel, ScrollList, Widget
from outlearn.ui.window import GameWindow

LEFT, RIGHT = CONTENT.split_left(440)
LIST, BUTTONS = LEFT.split_top(-theme.ROW_HEIGHT, 12)
PREVIEW, WORDS = RIGHT.split_top(-126, 12)
LOOK_SECONDS = 1.0  # between two looks at the folder
NOT_RUN = "It is a program, and runs only when you open it. While you play, each save starts it afresh."


@dataclass(frozen=True)
class Entry:
    path: Path
    example: str | None = None  # its name, if it is one

    def stage(self) -> Stage:
        return example_stage(self.example) if self.example else open_stage(self.path)


class OwnLevelsScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(
            window, "Your levels", "Each is one Python file. Write one, and teach an agent to play it."
        )
        columns = Column(share=2), Column(share=1, align="right")
        self.table = self.add(
            ScrollList(LIST, _entries(), _cells, columns, self._show, self._open, row_height=46)
        )
        self.ui.add_buttons(BUTTONS.columns(2, 4), {"New level": self.new, "Copy example": self.copy})
        self._copy_button = self.ui.controls[-1]
        goal, place = self.add(Panel(WORDS)).rect.inset(18, 12).split_top(56, 4)
        self.goal = self.add(Label(goal, wrap=True))
        self.place = self.add(Label(place, "", theme.SMALL, theme.MUTED, wrap=True))
        self._preview: list[Widget] = []
        self._look_in = LOOK_SECONDS
        self._show(self.table.items[0])
        self.set_hints(((key.UP, key.DOWN), "Move"), (key.ENTER, "Open"), (key.ESCAPE, "Back"))

    def new(self) -> None:
        self._begin_with("my_level", None)

    def copy(self) -> None:
        if (entry := self.table.selected) and entry.example:
            self._begin_with(f"my_{entry.path.stem}", entry.example)

    def update(self, seconds: float) -> None:
        self._look_in -= seconds
        if self._look_in <= 0:
            self._look_in = LOOK_SECONDS
            if (entries := _entries()) != self.table.items:
                self.table.items = entries
                self._show(self.table.selected or entries[0])
        if isinstance(backdrop := self._preview[0], Backdrop):
            backdrop.update(seconds)

    def _begin_with(self, stem: str, example: str | None) -> None:
        path = write_new_level(unused_path(levels_folder(), stem, CODE_SUFFIX), example)
        self.table.items = _entries()
        self.table.select(self.table.items.index(Entry(path)))
        self._show(Entry(path))  # `select` does not, where the new file has taken the chosen row's place
        self.ui.focus = self.table
        message = f"It is in {path}. Open that in any editor. While you play, each save starts it afresh."
        play = partial(_play, self.window, path)
        self.ask(
            "Your new level", message, {"Play it": play, "Copy its path": partial(self._copy_path, path)}
        )

    def _copy_path(self, path: Path) -> None:
        self.window.set_clipboard_text(str(path))
        self.window.toast("The path is on the clipboard.")

    def _show(self, entry: Entry) -> None:
        self.ui.remove(*self._preview)
        if entry.example:
            self._preview = [Backdrop(self.window, PREVIEW, repeat(entry.stage()))]
        else:
            words = Label(PREVIEW.centered(520, 110), NOT_RUN, color=theme.MUTED, align="center", wrap=True)
            self._preview = [Panel(PREVIEW), words]
        for widget in self._preview:
            self.add(widget)
        self.goal.text = stated_goal(entry.path)
        self.place.text = f"Put files of your own in {levels_folder()}" if entry.example else str(entry.path)
        self._copy_button.enabled = entry.example is not None

    def _open(self, entry: Entry) -> None:
        self.window.excuse_stall()
        open_briefing(self.window, entry.stage())


def _entries() -> list[Entry]:
    examples = [Entry(path, name) for name, path in example_files().items()]
    return [*map(Entry, level_files(levels_folder())), *examples]


def _cells(entry: Entry) -> list[str | tuple[str, theme.Color]]:
    if entry.example:
        return [entry.example.replace("-", " ").capitalize(), ("example", theme.MUTED)]
    return [entry.path.name, ("yours", theme.YOU)]


def _play(window: GameWindow, path: Path) -> None:
    window.push(PlayScreen(window, open_stage(path)))
