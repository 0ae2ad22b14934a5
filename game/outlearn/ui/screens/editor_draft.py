"""The board being edited: its undo history, its file, and a copy on disk of any unsaved work."""

import re
import uuid
from collections import deque
from pathlib import Path

from outlearn import paths
from outlearn.errors import UserError
from outlearn.levels.labyrinth.board import Board, parse_board, read_board, user_boards_folder, write_board

UNDO_STEPS = 500
BLANK = Board(start=(20, 20), finish=(255, 210))


def edited(board: Board, **fields: object) -> Board:
    """Raises a UserError if the change would break one of the format's limits."""
    return parse_board(dict(board) | fields, "That does not fit")


class Draft:
    def __init__(self) -> None:
        self.board = self._saved = BLANK
        self.path: Path | None = None  # the file in the user's folder that it came from or went to
        self._undo: deque[Board] = deque(maxlen=UNDO_STEPS)
        self._redo: list[Board] = []
        # A name of its own, so that two running copies of the game never overwrite each other's.
        self._backup = paths.home() / "board drafts" / f"{uuid.uuid4().hex}.toml"

    @property
    def unsaved(self) -> bool:
        return self.board != self._saved

    @property
    def target(self) -> Path:
        """Where it would be saved. A new name makes a new file."""
        if self.path and self.board.name == self._saved.name:
            return self.path
        stem = "-".join(re.findall(r"\w+", self.board.name.lower())) or "board"
        return user_boards_folder() / f"{stem}.toml"

    @property
    def would_overwrite(self) -> bool:
        return self.target != self.path and self.target.exists()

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
        left.unlink(missing_ok=True)
        return True

    def open(self, board: Board, path: Path | None = None) -> None:
        """Start afresh. A board from outside the user's folder is saved as a copy."""
        self.path = path if path and path.parent == user_boards_folder() else None
        self._saved = board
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

    def save(self) -> Path:
        path = self.target
        write_board(self.board, path)
        self.path, self._saved = path, self.board
        self.back_up()
        return path

    def forget_file(self) -> None:
        """Its file is gone, so what is on screen is all that is left."""
        self.path, self._saved = None, BLANK
        self.back_up()

    def back_up(self) -> None:
        if self.unsaved:
            write_board(self.board, self._backup)
        elif self._backup.exists():
            self._backup.unlink()

    def _show(self, board: Board) -> None:
        self.board = board
        self.back_up()
