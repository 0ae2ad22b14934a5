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
    return SHORT_NAMES.get(symbol) or symbol_string(symbol).replace("_", " ").title()


def stored_name(symbol: int) -> str:
    """How the settings file spells a key."""
    return symbol_string(symbol).upper() if symbol in vars(key).values() else str(symbol)


def stored_symbol(name: str) -> int | None:
    if name.isdecimal():
        return ord(name) if len(name) == 1 else int(name)
    symbol = getattr(key, name, None) or getattr(key, f"KEY{name}", None)
    return symbol if isinstance(symbol, int) else None
