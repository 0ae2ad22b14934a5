"""The fixed shortcuts. Each key means one thing on every screen, as do those in `settings.DEFAULT_KEYS`.

List one in a screen's `set_hints`. To name its key in a sentence, ask `window.shortcut`, since it makes way
for a key that the person has rebound.
"""

from collections.abc import Collection
from enum import IntEnum, unique

from arcade import key

from outlearn.ui.input.keys import stored_symbol
from outlearn.ui.input.steering import STEERING_KEYS
from outlearn.ui.settings import DEFAULT_KEYS


@unique
class Fixed(IntEnum):
    TRAIN = key.T
    LEARN = key.L  # the pupil learns from the person
    PLAY = key.G  # the person has a go
    WATCH = key.V
    HINT = key.H  # or reveal what is hidden
    MORE = key.M  # more controls, or more detail
    SAVE = key.K
    SHARE = key.F
    COMPARE = key.C
    DELETE = key.DELETE
    RENAME = key.F2
    UNDO = key.U
    REDO = key.Y
    SKIP = key.J  # jump ahead
    STEP_BACK = key.COMMA
    TOOL = key.B  # the next brush or tool
    SCALE = key.O  # rows of chances, to a sum of one


TRAIN = Fixed.TRAIN
LEARN = Fixed.LEARN
PLAY = Fixed.PLAY
WATCH = Fixed.WATCH
HINT = Fixed.HINT
MORE = Fixed.MORE
SAVE = Fixed.SAVE
SHARE = Fixed.SHARE
COMPARE = Fixed.COMPARE
DELETE = Fixed.DELETE
RENAME = Fixed.RENAME
UNDO = Fixed.UNDO
REDO = Fixed.REDO
SKIP = Fixed.SKIP
STEP_BACK = Fixed.STEP_BACK
TOOL = Fixed.TOOL
SCALE = Fixed.SCALE

# For a shortcut whose key is taken: first any that a rebound action has left, then the function keys.
_SPARE_KEYS = [
    *(stored_symbol(name) or 0 for action, name in DEFAULT_KEYS.items() if action not in STEERING_KEYS),
    *(symbol for symbol in range(key.F3, key.F20 + 1) if symbol != key.F11),
]


def editing_chord(symbol: int, modifiers: int) -> Fixed | None:
    """What Ctrl+S, Ctrl+Z and Ctrl+Shift+Z stand for in an editor. On a Mac they take Cmd."""
    if not modifiers & key.MOD_ACCEL:
        return None
    if symbol == key.Z:
        return REDO if modifiers & key.MOD_SHIFT else UNDO
    return SAVE if symbol == key.S else None


def stand_ins(bound: Collection[int]) -> dict[Fixed, int]:
    """Another key for each shortcut whose own is among `bound`, the keys of the rebindable actions."""
    displaced = [shortcut for shortcut in Fixed if shortcut in bound]
    free = [symbol for symbol in _SPARE_KEYS if symbol not in bound]
    return dict(zip(displaced, free, strict=False))
