"""The lake, the bridge and the weather. Units are those in which the rail reaches 9 either way."""

from dataclasses import dataclass

import numpy as np

from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import shade
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.graphics.surface import REPLACE
from outlearn.ui.theme import Color, faded, mixed

RAIL = 9.0
RAIL_HEIGHT = -1.5  # the pivot is at 0
BUFFER_X = RAIL + 1.0  # where the cart's side is when its centre reaches the end
SHORE = -2.35
SPAN = 2.5  # between trestles
TIMBER, DARK_TIMBER, STEEL = (156, 104, 66), (92, 58, 44), (206, 214, 226)
BUFFER_RED = (226, 76, 70)
RAINDROPS = 110


@dataclass(frozen=True)
class Weather:
    zenith: Color
    horizon: Color
    rock: Color
    sunlight: Color
    cloud: Color
    sun: tuple[float, float, float]  # x, y, radius
    stars: float = 0.0
    rain: bool = False


def _colors(codes: str) -> tuple[Color, Color, Color, Color, Color]:
    zenith, horizon, rock, sunlight, cloud = (tuple(bytes.fromhex(code)) for code in codes.split())
    return zenith, horizon, rock, sunlight, cloud


WEATHER = {
    "balance": Weather(*_colors("1a4e96 96cee2 144258 fff8de cee4f4"), sun=(6.2, 4.6, 0.7)),
    "tutorial": Weather(*_colors("2c3e82 fabe8c 302e58 ffecbe deb2b0"), sun=(-3.6, 1.6, 1.0)),
    "targets": Weather(*_colors("0e5c80 b0e2c8 0e4842 fffad6 d0ece6"), sun=(-6.4, 4.4, 0.7)),
    "storm": Weather(*_colors("141a2a 687a8e 0e1824 b0c0d2 3e485c"), sun=(0, 40, 0), rain=True),
    "swingup": Weather(*_colors("2e2062 fa8468 2c1842 ffdc9c b06280"), sun=(3.8, 1.0, 1.3), stars=0.3),
    "classic": Weather(*_colors("080c28 3e5896 081028 e2eaff 2e3e70"), sun=(5.8, 4.4, 0.55), stars=1.0),
}

_CLOUDS = ((-8.0, 6.1, 1.0, 0.10), (1.5, 6.8, 0.7, 0.06), (9.5, 4.9, 0.8, 0.14))  # x, y, size, speed
_RAIN = np.random.default_rng(0).random((RAINDROPS, 3))


def paint_land(painter: Painter, weather: Weather) -> None:
    names = "zenith", "horizon", "rock", "sunlight"
    colors = {name: np.divide(getattr(weather, name), 255) for name in names}
    sky = {"sun": weather.sun, "stars": weather.stars}
    shade(painter, "landscape", REPLACE, shore=SHORE, pixel=painter.hairline, **sky, **colors)
    random = np.random.default_rng(1)
    for x in random.uniform(-20, 20, 150):
        height = random.uniform(0.3, 0.55) + 0.005 * min(x * x, 130)
        _paint_pine(painter, x, SHORE, height, mixed(weather.rock, weather.horizon, random.uniform(0, 0.12)))


def _paint_pine(painter: Painter, x: float, y: float, height: float, color: Color) -> None:
    for middle, size in ((0.3, 0.6), (0.55, 0.48), (0.8, 0.36)):
        tall = size * height
        painter.box(Rect.around(x, y + middle * height, tall, 0.85 * tall), color, angle=np.pi / 2, taper=1)


def paint_bridge(painter: Painter, weather: Weather) -> None:
    timber, dark = mixed(TIMBER, weather.rock, 0.2), mixed(DARK_TIMBER, weather.rock, 0.4)
    deck, water = RAIL_HEIGHT - 0.3, RAIL_HEIGHT - 2.25
    for x in np.arange(-16, 17) * SPAN:
        reflection = Rect.around(x, water - 0.5, 0.26, 1.0)
        painter.box(reflection, faded(dark, 0.55), fade_to=faded(dark, 0), blur=0.08)
        painter.disc(x, water, 0.5, faded(weather.horizon, 0.35), outline=0.14, blur=0.12, squash=0.16)
        for side in (-1, 1):
            painter.line(x, deck - 1.15, x + side * SPAN * 0.42, deck, dark, 0.12)
        post = Rect.around(x, (deck + water) / 2, 0.26, deck - water)
        painter.box(post, mixed(timber, dark, 0.45), fade_to=dark)
        painter.disc(x, deck - 1.1, 0.045, faded(STEEL, 0.5))
    painter.box(Rect.around(0, deck - 0.06, 80, 0.26), timber, fade_to=dark)
    sleepers = np.arange(-80, 81) * 0.5
    painter.boxes(np.stack([sleepers, np.full_like(sleepers, deck + 0.14)], 1), 0.28, 0.14, dark, radius=0.02)
    painter.box(Rect.around(0, RAIL_HEIGHT - 0.05, 2 * BUFFER_X + 1, 0.1), STEEL, fade_to=(110, 120, 140))
    painter.box(Rect.around(0, deck - 0.07, 0.22, 0.36), (250, 244, 226), angle=np.pi / 2, taper=1)
    for side in (-1, 1):
        x = side * (BUFFER_X + 0.3)
        painter.line(x, RAIL_HEIGHT + 0.9, x + side * 0.6, RAIL_HEIGHT, dark, 0.14)
        buffer = Rect.around(x, RAIL_HEIGHT + 0.6, 0.28, 1.3)
        painter.box(buffer, (246, 240, 228), radius=0.05, fade_to=(190, 184, 184))
        for height in (0.2, 0.65, 1.1):
            painter.box(Rect.around(x, RAIL_HEIGHT + height, 0.28, 0.22), BUFFER_RED)
        painter.box(Rect.around(x - side * 0.21, RAIL_HEIGHT + 0.85, 0.18, 0.5), (40, 42, 54), radius=0.08)


def paint_sky(
    painter: Painter, weather: Weather, seconds: float, reach: float, rain: float, wind: float
) -> None:
    """What drifts: clouds, and a `rain` share of the raindrops. The view extends `reach` either way."""
    lap = reach + 2
    for start, y, size, speed in _CLOUDS:
        x = (start + speed * seconds + lap) % (2 * lap) - lap
        painter.disc(x - 0.4 * size, y + 0.3 * size, 0.5 * size, weather.cloud)
        painter.disc(x + 0.35 * size, y + 0.2 * size, 0.38 * size, weather.cloud)
        painter.box(Rect.around(x, y, 2.8 * size, 0.5 * size), weather.cloud, radius=size)
    if rain:
        across, down, pace = _RAIN[: int(RAINDROPS * rain)].T
        y = 8 - (down + seconds * (0.9 + 0.5 * pace)) % 1 * 13
        tops = np.stack([(2 * across - 1) * reach, y], 1)
        bottoms = tops + np.array([0.08 + 0.35 * wind, -0.45])
        painter.lines(tops, bottoms, weather.sunlight, 0.025, opacity=0.25 + 0.3 * pace)
