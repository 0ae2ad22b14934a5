"""Draws any simple level from its shapes, joints and poses."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from outlearn.levels import Stage
from outlearn.levels.simple import DESCRIPTION
from outlearn.levels.simple.drawing import Drawing, find_drawing
from outlearn.sim import Array
from outlearn.sim.outcome import words_in
from outlearn.ui import theme
from outlearn.ui.audio import sounds
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.baking import paint_backdrop
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes.base import CONFETTI, GHOST_OPACITY, Scene, SceneOptions, color_of, thinned
from outlearn.ui.scenes.figure import Figure
from outlearn.ui.scenes.simple import shapes
from outlearn.ui.scenes.simple.camera import Framing, View
from outlearn.ui.scenes.simple.parts import Parts, Poses, parts_of, xy
from outlearn.ui.widgets.hud import LEAST_HUD_HEIGHT, paint_plate, playfield

SKY_TOP, SKY_BOTTOM = (12, 16, 36), (34, 44, 84)
GRID_PIXELS = 70  # at least, between two dots
TRAIL_TICKS = 30
LABEL_TICKS = 100  # in a match, after which a label would only hide the play
NOTABLE_SHARE = 0.1  # of the largest weight, for an event to have a sound
EXHAUST = (255, 220, 130), (255, 140, 70), theme.TEXT
NOTHING = Drawing(0, (), (), ())


class SimpleScene(Scene):
    def __init__(self, stage: Stage, options: SceneOptions) -> None:
        super().__init__(stage, options)
        self._view_width = stage.options[DESCRIPTION]["view_width"]
        self._framed: tuple[int, Framing] | None = None  # with its round's seed
        self._visited = np.zeros((0, 2))
        self._player_at = 0.0, 0.0  # in the layout, as last drawn
        self._strongest_push = 0.0
        self._collected = 0

    def reset(self) -> None:
        super().reset()
        self._framed, self._collected = None, 0

    def paint(self, painter: Painter, main: Figure, ghosts: Sequence[Figure]) -> None:
        paint_backdrop(painter, "simple", _paint_sky)
        parts, poses, field = _parts(main.record), _poses(main), playfield(painter.rect)
        framing = self._framing(main)
        self._note_visits(poses.of(np.array(parts.movers, int), np.zeros((1, 1))).ravel())
        view = framing.whole(field, self._visited)
        if (player := _player_place(parts, poses, _seat(main))) is not None:
            view = framing.follow(field, view, player, is_small=self.options.small)
        _aim(painter, field, view)
        _paint_grid(painter)
        shapes.paint_solids(painter, parts, poses)
        shapes.paint_sensors(painter, parts, poses, 0.5 + 0.5 * math.sin(3 * self.sway))
        for ghost in ghosts:
            shapes.paint_ghost(painter, _parts(ghost.record), _poses(ghost), color_of(ghost), GHOST_OPACITY)
            self._tag(painter, ghost, _seat(ghost), framing)
        seated = [(main, _seat(main)), *([(main.other, 1 - _seat(main))] if self.stage.spec.is_duel else [])]
        for figure, seat in seated if not self.options.small else ():
            _paint_trail(painter, figure, parts, seat)
        self.particles.draw(painter)
        shapes.paint_movers(painter, parts, poses, {seat: color_of(figure) for figure, seat in seated})
        for figure, seat in seated:
            if len(seated) == 1 or main.record["tick"] < LABEL_TICKS or main.ended:
                self._tag(painter, figure, seat, framing)
        if player is not None:
            self._player_at = painter.place(player.real, player.imag)
        if painter.rect.height >= LEAST_HUD_HEIGHT and (self.stage.spec.is_duel or not main.ended):
            _paint_message(painter, field, words_in(main.record))

    def paint_trace(self, painter: Painter, figures: Sequence[Figure]) -> None:
        main = figures[0]
        parts, poses = _parts(main.record), _poses(main)
        seated = [(figure, _seat(figure)) for figure in reversed(figures)]
        seated[:0] = [(main.other, 1 - _seat(main))] if self.stage.spec.is_duel else []
        paths = [_path(thinned(figure.past), _parts(figure.record), seat) for figure, seat in seated]
        _aim(painter, painter.rect, self._framing(main).whole(painter.rect, np.concatenate(paths)))
        shapes.paint_solids(painter, parts, poses)
        shapes.paint_sensors(painter, parts, poses, 0.5)
        for (figure, _), path in zip(seated, paths, strict=True):
            painter.path(path, color_of(figure), 2.5 * painter.hairline)
            painter.discs(path[-1:], 5 * painter.hairline, color_of(figure))

    def react(self, events: Mapping[str, float], record: np.void) -> None:
        parts, poses = _parts(record), Poses(record["poses"])
        if not self._framed or (own := _player_place(parts, poses, int(record["seat"]))) is None:
            return
        unit, place = self._framed[1].unit, (own.real, own.imag)
        for seat, (x, y) in enumerate(record["pushes"].tolist()):
            self._show_push(_player_place(parts, poses, seat), complex(x, y), unit)
        weights = {event.name: event.weight for event in self.stage.spec.events}
        least = NOTABLE_SHARE * max(map(abs, weights.values()), default=0)
        # Whatever comes in whole amounts is a happening. The rest is shaping.
        notable = [
            weights[name] for name, amount in events.items() if amount == 1 and abs(weights[name]) > least
        ]
        if notable and not record["success"]:
            is_good = sum(notable) > 0
            self.play(sounds.note(self._collected % 12) if is_good else sounds.THUD, 0.6)
            self._collected += is_good
            colors = CONFETTI if is_good else (theme.BAD, *EXHAUST)
            self.burst(place, colors, count=30, speed=7 * unit, size=0.14 * unit, life=0.6)

    def pointer_direction(self, rect: Rect, x: float, y: float, record: np.void) -> Array:
        """From the player towards the pointer."""
        around_player = Rect.around(*self._player_at, rect.width / 2, rect.height / 2)
        return super().pointer_direction(around_player, x, y, record)

    def _show_push(self, place: complex | None, push: complex, unit: float) -> None:
        """Exhaust, away from the force that the level puts on a player."""
        self._strongest_push = max(self._strongest_push, abs(push))
        if place is not None and abs(push) > 0.3 * self._strongest_push:
            back = place - 0.45 * unit * push / abs(push)
            heading = math.atan2(-push.imag, -push.real)
            style = {"speed": 6 * unit, "size": 0.2 * unit, "life": 0.3, "heading": heading, "spread": 0.6}
            self.burst((back.real, back.imag), EXHAUST, count=3, **style)

    def _framing(self, figure: Figure) -> Framing:
        """Made when a round is first drawn, from its earliest state that the figure has."""
        seed = int(figure.record["seed"])
        if not self._framed or self._framed[0] != seed:
            first = figure.states[0]
            self._framed = seed, Framing(_parts(first), Poses(first["poses"]), self._view_width)
            self._visited = _path(figure.past, _parts(first), _seat(figure))
        return self._framed[1]

    def _note_visits(self, places: Array) -> None:
        points = np.concatenate((self._visited, xy(places)))
        self._visited = np.array((points.min(axis=0), points.max(axis=0))) if len(points) else points

    def _tag(self, painter: Painter, figure: Figure, seat: int, framing: Framing) -> None:
        if (place := _player_place(_parts(figure.record), _poses(figure), seat)) is not None:
            self.tag(painter, place.real, place.imag + framing.headroom + 0.15 * framing.unit, figure)


def _parts(record: np.void) -> Parts:
    return parts_of(find_drawing(record["drawing"]) or NOTHING)


def _seat(figure: Figure) -> int:
    return int(figure.record["seat"])


def _poses(figure: Figure) -> Poses:
    """Bodies may change places in the list when the drawing changes, so nothing is blended across that."""
    is_same = figure.states["drawing"][max(figure.index - 1, 0)] == figure.record["drawing"]
    return Poses(figure.blend("poses") if is_same else figure.record["poses"])


def _player_place(parts: Parts, poses: Poses, seat: int) -> complex | None:
    return complex(poses.places[seat]) if 0 <= seat < len(parts.players) else None


def _path(states: Array, parts: Parts, seat: int) -> Array:
    """A drawing lists the players' bodies first."""
    return states["poses"][:, seat, :2] if 0 <= seat < len(parts.players) else np.zeros((0, 2))


def _aim(painter: Painter, field: Rect, view: View) -> None:
    middle_x, middle_y = field.center
    painter.set_camera(middle_x - view.x * view.scale, middle_y + view.y * view.scale, view.scale)


def _paint_sky(painter: Painter) -> None:
    painter.box(painter.rect.inset(-2), SKY_TOP, fade_to=SKY_BOTTOM)


def _paint_grid(painter: Painter) -> None:
    """Dots that stay with the world, so that motion shows where the camera follows."""
    low, high = shapes.visible(painter)
    gap = 2 ** math.ceil(math.log2(GRID_PIXELS * painter.scale * painter.hairline))
    across, up = (np.arange(math.ceil(a / gap), b / gap) * gap for a, b in zip(low, high, strict=True))
    painter.discs(np.stack(np.meshgrid(across, up), axis=-1), 1.4 * painter.hairline, theme.LINE, opacity=0.8)


def _paint_trail(painter: Painter, figure: Figure, parts: Parts, seat: int) -> None:
    recent = figure.past[-TRAIL_TICKS:-1]
    path = _path(recent, parts, seat)
    steps = np.hypot(*np.diff(path, axis=0).T)
    strength = np.linspace(0, 1, len(steps)) * (steps < 40 * painter.hairline)  # a jump leaves no trail
    painter.path(path, color_of(figure), 4 * painter.hairline, opacity=0.3 * strength)


def _paint_message(painter: Painter, field: Rect, words: str) -> None:
    if words:
        painter.reset_camera()
        plate = Rect.around(field.center[0], field.y + 64, painter.measure(words, theme.STRONG) + 44, 36)
        paint_plate(painter, plate)
        painter.text(plate, words, theme.STRONG, align="center")
