"""The art direction: a night race. Ink-blue ground, cream lettering, slanted headings.

Amber is always the person and cyan is always the AI, in scenes and charts alike.
"""

from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import TypeAlias

Color: TypeAlias = tuple[int, ...]  # red, green, blue and optionally alpha, from 0 to 255

WIDTH, HEIGHT = 1280, 720  # every screen is laid out in these units, from the top left
MARGIN = 48
GAP = 16
RADIUS = 10
ROW_HEIGHT = 44
SLANT = 0.14  # of buttons and badges, to match the headings

INK: Color = (11, 15, 30)
BACKGROUND: Color = (16, 22, 42)
PANEL: Color = (26, 34, 62)
RAISED: Color = (39, 50, 86)
LINE: Color = (62, 76, 120)
GLASS: Color = (11, 15, 30, 215)  # a panel over a scene
TEXT: Color = (247, 242, 230)
MUTED: Color = (158, 170, 204)
FAINT: Color = (110, 123, 162)
WHITE: Color = (255, 255, 255)

YOU: Color = (255, 184, 48)
AI: Color = (64, 214, 240)
ACCENT = YOU
GOOD: Color = (98, 226, 150)
BAD: Color = (255, 104, 112)
VIOLET: Color = (180, 146, 255)
PINK: Color = (255, 132, 200)
GHOSTS = (AI, VIOLET, PINK, GOOD)
MEDALS: dict[str, Color] = {
    "bronze": (214, 138, 84),
    "silver": (198, 208, 224),
    "gold": (255, 208, 64),
    "platinum": (168, 244, 255),
}

# The fonts that come with Arcade, found without importing it.
_FONTS = Path(str(distribution("arcade").locate_file("arcade/resources/system/fonts/ttf/Liberation")))
REGULAR_FONT = _FONTS / "Liberation_Sans_Regular.ttf"
BOLD_FONT = _FONTS / "Liberation_Sans_Bold.ttf"
DISPLAY_FONT = _FONTS / "Liberation_Sans_BoldItalic.ttf"  # always drawn narrow and heavy
TEXT_SCALES = {"small": 0.9, "normal": 1.0, "large": 1.2}


@dataclass(frozen=True)
class Style:
    size: float
    font: str = str(REGULAR_FONT)
    capitals: bool = False
    tracking: float = 0.0  # extra room after each letter, as a share of the size


HERO = Style(98, str(DISPLAY_FONT), capitals=True)
TITLE = Style(46, str(DISPLAY_FONT), capitals=True, tracking=0.01)
HEADING = Style(27, str(DISPLAY_FONT), capitals=True, tracking=0.02)
NUMBER = Style(40, str(DISPLAY_FONT))
STRONG = Style(17, str(BOLD_FONT))
BODY = Style(17)
FIGURE = Style(16, str(BOLD_FONT))
SMALL = Style(14)
CAPTION = Style(12, str(BOLD_FONT), capitals=True, tracking=0.09)


def faded(color: Color, opacity: float) -> Color:
    red, green, blue, alpha = (*color, 255)[:4]
    return red, green, blue, round(alpha * min(max(opacity, 0.0), 1.0))


def mixed(start: Color, end: Color, share: float) -> Color:
    return tuple([round(start[part] + (end[part] - start[part]) * share) for part in (0, 1, 2)])
