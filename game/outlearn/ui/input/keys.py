"""The names of keys and of the pad's buttons."""

from arcade import key
from pyglet.window.key import symbol_string

PAD_NAMES = {key.ENTER: "A", key.ESCAPE: "B"}
# Each screen's hint bar hands these out to its shortcuts, in order.
SPARE_PAD_BUTTONS = {
    "x": "X",
    "y": "Y",
    "leftshoulder": "LB",
    "rightshoulder": "RB",
    "back": "Back",
    "leftstick": "LS",
    "rightstick": "RS",
}
SHORT_NAMES = {
    key.ESCAPE: "Esc",
    key.ENTER: "Enter",
    key.DELETE: "Del",
    key.PAGEUP: "PgUp",
    key.PAGEDOWN: "PgDn",
}


def key_name(symbol: int) -> str:
    """What a keycap says."""
    if key.SPACE < symbol <= 0xFF:
        return chr(symbol).upper()
    name = stored_name(symbol)
    # A key that pyglet has no name for is known by its scan code.
    spelt = f"Key {symbol >> 32 or symbol}" if name.isdecimal() else name.replace("_", " ").title()
    return SHORT_NAMES.get(symbol, spelt)


def stored_name(symbol: int) -> str:
    """How the settings file spells a key."""
    name = symbol_string(symbol).removeprefix("_")
    return name if stored_symbol(name) == symbol else str(symbol)


def stored_symbol(name: str) -> int | None:
    if name.isdecimal():
        return ord(name) if len(name) == 1 else int(name)
    symbol = getattr(key, name, None)
    return symbol if isinstance(symbol, int) else None
