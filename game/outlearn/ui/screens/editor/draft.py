"""The board being edited: its undo history, its file, and a copy on disk of any unsaved work."""

import itertools
import re
import unicodedata
import uuid
from collections import deque
from enum import Enum, auto
from pathlib import Path

from outlearn import paths
from outlearn.errors import UserError
from outlearn.files import delete_file, read_bytes, read_text, write_atomically
from outlearn.levels.labyrinth.board import (
    HEADER,
    MAX_FILE_BYTES,
    Board,
    parse_board,
    read_board,
    user_boards_folder,
    write_board,
)
from outlearn.levels.labyrinth.typed import comments

UNDO_STEPS = 500
BLANK = Board(start=(20, 20), finish=(255, 210))
REPLACED_FOLDER = "replaced boards"
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]")


class Loss(Enum):
    """What saving would overwrite."""

    OTHER_BOARD = auto()
    OUTSIDE_CHANGES = auto()
    COMMENTS = auto()


def edited(board: Board, **fields: object) -> Board:
    """Raises a UserError if the change would break one of the format's limits."""
    return parse_board(dict(board) | fields, "That does not fit")


class Draft:
    def __init__(self) -> None:
        self.board = self._saved = BLANK
        self.path: Path | None = None  # the file in the user's folder that it came from or went to
        self._file_text = ""  # what that file held then
        self._undo: deque[Board] = deque(maxlen=UNDO_STEPS)
        self._redo: list[Board] = []
        # A name of its own, so that two running copies of the game never overwrite each other's.
        self._backup = paths.home() / "board drafts" / f"{uuid.uuid4().hex}.toml"
        self._backed_up = False

    @property
    def unsaved(self) -> bool:
        return self.board != self._saved

    @property
    def target(self) -> Path:
        """Where it would be saved. A new name makes a new file."""
        if self.path and self.board.name == self._saved.name:
            return self.path
        stem = "-".join(re.findall(r"\w+", _folded(self.board.name))) or "board"
        if _WINDOWS_DEVICE.fullmatch(stem):
            stem += "-board"
        return _file_called(user_boards_folder(), stem)

    @property
    def spare_target(self) -> Path:
        """Where it can be saved without replacing anything."""
        return _unused(self.target)

    @property
    def loss(self) -> Loss | None:
        target = self.target
        if not target.exists():
            return None
        if target != self.path or self.board.name != self._saved.name:
            return Loss.OTHER_BOARD
        try:
            text = read_text(target, MAX_FILE_BYTES)
        except UserError:
            return Loss.OUTSIDE_CHANGES
        if text != self._file_text:
            return Loss.OUTSIDE_CHANGES
        return Loss.COMMENTS if self.unsaved and set(comments(text)) - {HEADER} else None

    def recover(self) -> bool:
        """Take over the newest work that a closed or killed editor left unsaved, if there is any."""
        left = max(self._backup.parent.glob("*.toml"), key=lambda path: path.stat().st_mtime, default=None)
        if left is None:
            return False
        try:
            board = read_board(left)
        except UserError as error:
            aside = left.replace(left.with_suffix(".damaged"))
            raise UserError(f"An unsaved board could not be read. It is kept as {aside}.") from error
        self._show(board)
        delete_file(left)
        return True

    def open(self, board: Board, path: Path | None = None, text: str = "") -> None:
        """Start afresh. `path` held `text`. A board from outside the user's folder is saved as a copy."""
        folder = user_boards_folder()
        self.path = folder / path.name if path and path.parent.resolve() == folder.resolve() else None
        self._saved, self._file_text = board, text
        self._undo.clear()
        self._redo.clear()
        self._show(board)

    def commit(self, board: Board) -> None:
        if board != self.board:
            self._undo.append(self.board)
            self._redo.clear()
            self._show(board)

    def rename(self, name: str) -> None:
        """Typing is no step of the history."""
        self._show(edited(self.board, name=name.strip() or BLANK.name))

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self.board)
            self._show(self._undo.pop().model_copy(update={"name": self.board.name}))

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self.board)
            self._show(self._redo.pop().model_copy(update={"name": self.board.name}))

    def save(self, path: Path | None = None) -> Path:
        """To `target`, or to a `spare_target`. A copy is kept of anything that this would lose."""
        path = path or self.target
        is_as_opened = path == self.path and path.exists() and not self.unsaved and not self.loss
        if not is_as_opened:
            if path.exists() and (path != self.target or self.loss):
                copy = _unused(paths.home() / REPLACED_FOLDER / path.name)
                write_atomically(copy, read_bytes(path, MAX_FILE_BYTES))
            write_board(self.board, path)
            self.path, self._saved, self._file_text = path, self.board, self.board.as_toml()
        self.back_up()
        return path

    def forget_file(self) -> None:
        """Its file is gone, so what is on screen is all that is left."""
        self.path, self._saved = None, BLANK
        self.back_up()

    def back_up(self) -> None:
        self._backed_up = False
        if self.unsaved:
            write_board(self.board, self._backup)
            self._backed_up = True
        elif self._backup.exists():
            delete_file(self._backup)

    def renew_backup(self) -> None:
        """An editor in another window takes over any backup that it finds, and may then discard it."""
        if self._backed_up and not self._backup.exists():
            self.back_up()

    def _show(self, board: Board) -> None:
        self.board = board
        self.back_up()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _file_called(folder: Path, stem: str) -> Path:
    """Names that Windows or macOS would take for one file are one file everywhere."""
    path = folder / f"{stem}.toml"
    alike = [other for other in sorted(folder.glob("*")) if _folded(other.name) == _folded(path.name)]
    return path if path in alike or not alike else alike[0]


def _unused(path: Path) -> Path:
    stems = itertools.chain([path.stem], (f"{path.stem}-{number}" for number in itertools.count(2)))
    files = (_file_called(path.parent, stem) for stem in stems)
    return next(file for file in files if not file.exists())
