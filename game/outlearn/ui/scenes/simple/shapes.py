"""How a simple level's shapes and joints look."""

from collections.abc import Mapping

import numpy as np

from outlearn.sim import Array
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.scenes.simple.parts import NO_SEAT, Layer, Parts, Poses, xy
from outlearn.ui.theme import Color

GROUND, LOOSE, SENSOR, METAL = (48, 62, 108), (196, 204, 230), theme.GOOD, (170, 182, 214)
RIM_PIXELS, THINNEST_PIXELS = 2.0, 1.2
WIDEST_GLOW_PIXELS = 200
SPRING_COILS = 7


def visible(painter: Painter) -> tuple[Array, Array]:
    """The lower left and upper right of what the camera shows."""
    camera, rect = painter.camera, painter.rect
    corners = np.array([(rect.x, rect.bottom), (rect.right, rect.y)]) * painter.scale
    low, high = (corners - (camera.x, camera.y)) / (camera.scale, camera.y_scale)
    return low, high


def paint_solids(painter: Painter, parts: Parts, poses: Poses) -> None:
    colors = _colors(parts.solid, GROUND)
    _paint_filled(painter, parts.solid, poses, colors, _towards(colors, (170, 200, 255), 0.5))


def paint_sensors(painter: Painter, parts: Parts, poses: Poses, pulse: float) -> None:
    """They glow, and what lies behind a wide one shows through it."""
    layer = parts.sensors
    if layer.shapes:
        colors, edges = _colors(layer, SENSOR), xy(layer.edges(poses))
        width = 2 * layer.radii[layer.edge_shapes] + 12 * painter.hairline
        tint = colors[layer.edge_shapes]
        # A wide disc's glow would cover many pixels, and most of them twice.
        width *= width < WIDEST_GLOW_PIXELS * painter.hairline
        painter.lines(
            edges[:, 0], edges[:, 1], tint, width, blur=14 * painter.hairline, opacity=0.12 + 0.12 * pulse
        )
        _paint_see_through(painter, layer, poses, colors, np.ones(len(colors)))


def paint_ghost(painter: Painter, parts: Parts, poses: Poses, color: Color, opacity: float) -> None:
    layer = parts.moving
    strength = opacity * np.where(layer.seats == NO_SEAT, 0.35, 1)
    _paint_see_through(painter, layer, poses, np.tile(color, (len(strength), 1)), strength)


def paint_movers(painter: Painter, parts: Parts, poses: Poses, seat_colors: Mapping[int, Color]) -> None:
    layer, colors = parts.moving, _colors(parts.moving, LOOSE)
    for seat, color in seat_colors.items():
        colors[(layer.seats == seat) & ~layer.is_colored] = color
    rims = _towards(colors, theme.WHITE, 0.6)
    for seat, color in seat_colors.items():  # so that a player with colours of its own is still told apart
        rims[(layer.seats == seat) & layer.is_colored] = color
    if parts.joints:
        _paint_links(painter, parts, poses)
    _paint_filled(painter, layer, poses, colors, rims)
    _paint_wheels(painter, layer, poses, colors, rims)
    if parts.joints:
        _paint_pins(painter, parts, poses)


def _paint_filled(painter: Painter, layer: Layer, poses: Poses, colors: Array, rims: Array) -> None:
    """All rims lie beneath all fills, so shapes that touch have one outline."""
    if not layer.shapes:
        return
    pixel = painter.hairline
    edges, pieces, seams = xy(layer.edges(poses)), xy(layer.pieces(poses)), xy(layer.seams(poses))
    reach = np.maximum(2 * layer.radii, THINNEST_PIXELS * pixel)
    shown = _in_view(painter, edges, reach[layer.edge_shapes])
    edges, owners = edges[shown], layer.edge_shapes[shown]
    painter.lines(edges[:, 0], edges[:, 1], rims[owners], reach[owners] + 2 * RIM_PIXELS * pixel)
    shown = _in_view(painter, pieces, pixel)
    painter.trapezoids(pieces[shown], colors[layer.piece_shapes[shown]])
    if len(seams):
        painter.lines(seams[:, 0], seams[:, 1], colors[layer.seam_shapes], 2 * pixel)
    painter.lines(edges[:, 0], edges[:, 1], colors[owners], reach[owners] + layer.is_polygon[owners] * pixel)


def _paint_see_through(painter: Painter, layer: Layer, poses: Poses, colors: Array, strength: Array) -> None:
    edges, owners, pixel = xy(layer.edges(poses)), layer.edge_shapes, painter.hairline
    pieces = layer.piece_shapes
    if len(pieces):
        painter.trapezoids(xy(layer.pieces(poses)), colors[pieces], opacity=0.25 * strength[pieces])
    width = np.where(layer.is_polygon, RIM_PIXELS * pixel, np.maximum(2 * layer.radii, RIM_PIXELS * pixel))
    solidity = strength * np.where(layer.is_round, np.clip(14 * pixel / width, 0.25, 1), 1)
    painter.lines(edges[:, 0], edges[:, 1], colors[owners], width[owners], opacity=solidity[owners])
    for edge in np.flatnonzero(layer.is_round[owners]).tolist():
        shape = owners[edge]
        color = theme.faded(tuple(colors[shape].astype(int).tolist()), strength[shape])
        painter.disc(
            edges[edge, 0, 0], edges[edge, 0, 1], layer.radii[shape], color, outline=RIM_PIXELS * pixel
        )


def _paint_wheels(painter: Painter, layer: Layer, poses: Poses, colors: Array, rims: Array) -> None:
    """A circle stands out from what it overlaps, and a mark shows how it turns."""
    is_round = layer.is_round[layer.edge_shapes]
    centres, owners = layer.edges(poses)[is_round, 0], layer.edge_shapes[is_round]
    radii, shade = layer.radii[owners], _towards(colors[owners], theme.INK, 0.3)
    marks = centres + 0.62 * radii * poses.turns[np.minimum(layer.bodies[owners], len(poses.turns) - 1)]
    painter.discs(xy(centres), radii + painter.hairline, rims[owners])
    painter.discs(xy(centres), np.maximum(radii - painter.hairline, 0), colors[owners])
    painter.discs(xy(centres), 0.38 * radii, shade)
    painter.discs(xy(marks), 0.14 * radii, rims[owners])


def _paint_links(painter: Painter, parts: Parts, poses: Poses) -> None:
    pixel = painter.hairline
    for joint, (start, end) in zip(parts.joints, parts.joint_ends(poses), strict=True):
        if joint.kind == "spring":
            along = np.linspace(0, 1, 2 * SPRING_COILS + 2)
            zigzag = np.pad(np.resize([1j, -1j], 2 * SPRING_COILS), 1)
            aside = zigzag * 5 * pixel * np.exp(1j * np.angle(end - start))
            painter.path(xy(start + along * (end - start) + aside), METAL, 2 * pixel)
        elif joint.kind != "pivot":
            color, width = (METAL, 3) if joint.kind == "rod" else (theme.LINE, 5)
            painter.path(xy(np.array((start, end))), color, width * pixel)


def _paint_pins(painter: Painter, parts: Parts, poses: Poses) -> None:
    pins = xy(parts.joint_ends(poses)[[joint.kind != "groove" for joint in parts.joints]])
    painter.discs(pins, 4 * painter.hairline, theme.INK)
    painter.discs(pins, 2.4 * painter.hairline, METAL)


def _in_view(painter: Painter, corners: Array, reach: Array | float) -> Array:
    low, high = visible(painter)
    margin = np.reshape(reach, (-1, 1)) + 4 * painter.hairline
    return ((corners.max(axis=1) + margin > low) & (corners.min(axis=1) - margin < high)).all(axis=1)


def _colors(layer: Layer, usual: Color) -> Array:
    return np.where(layer.is_colored[:, None], layer.colors, usual)


def _towards(colors: Array, tint: Color, share: float) -> Array:
    return colors + (np.array(tint) - colors) * share
