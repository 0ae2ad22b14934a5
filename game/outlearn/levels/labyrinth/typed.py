"""A board file's text as a person left it: its comments, and characters that only look like TOML's."""

import re
import unicodedata

# A string that is never closed ends with its line, which keeps the search linear.
_PIECE = re.compile(
    r"""(?P<comment>\#[^\n]*+)
    | (?P<string>"{3}(?:[^"\\]|\\.|"(?!""))*+(?:"{3,5})? | '{3}(?:[^']|'(?!''))*+(?:'{3,5})?
        | "(?:[^"\\\n]|\\[^\n])*+" | '[^'\n]*+')
    | (?P<unclosed>["'][^\n]*+)
    | (?P<fence>^```\w*+(?=\s*?$))
    | (?P<foreign>[^\x00-\x7f])""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def comments(text: str) -> list[str]:
    return [piece[0].strip() for piece in _PIECE.finditer(text) if piece["comment"]]


def tidied(text: str) -> str:
    """Between values, a no-break space is a space. Invisible marks and Markdown's code fences are nothing."""

    def plain(piece: re.Match[str]) -> str:
        if piece["fence"]:
            return ""
        category = unicodedata.category(piece[0]) if piece["foreign"] else ""
        return {"Zs": " ", "Cf": ""}.get(category, piece[0])

    return _PIECE.sub(plain, text)


def look_alike(text: str) -> str | None:
    """Names the first character that stands where TOML wants a plain one, and what to type there."""
    for piece in _PIECE.finditer(text):
        if piece["comment"] or piece["string"]:
            continue
        # In a string that is never closed, only what was meant to close it is at fault.
        suspects = filter(_is_quote, reversed(piece[0])) if piece["unclosed"] else iter(piece[0])
        character = next(suspects, " ")
        if wanted := _plain_form(character):
            line = text.count("\n", 0, piece.start()) + 1
            name = unicodedata.name(character).lower()
            return f"line {line} has {character} (U+{ord(character):04X}, {name}). Type {wanted} instead."
    return None


def _is_quote(character: str) -> bool:
    name = unicodedata.name(character, "")
    return not character.isascii() and ("QUOTATION MARK" in name or "PRIME" in name)


def _plain_form(character: str) -> str | None:
    if character.isascii():
        return None
    if _is_quote(character):
        return 'a straight quote (")'
    if unicodedata.category(character) == "Pd" or character == "\N{MINUS SIGN}":
        return "a plain minus (-)"
    plain = unicodedata.normalize("NFKC", character)
    return f"a plain {plain}" if plain.isascii() else None
