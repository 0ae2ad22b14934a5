"""Pictures and clips of a stage, and Gymnasium's render modes. Importing this needs no display."""

import io
import os
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from outlearn.errors import UserError, cause_of
from outlearn.files import write_atomically
from outlearn.levels import Stage
from outlearn.players.base import Player
from outlearn.sim import TICK_SECONDS, Array, State

if TYPE_CHECKING:
    from arcade import Window

Size = tuple[int, int]

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".gif": "GIF"}
PICTURE_SIZE, CLIP_SIZE = (1280, 720), (640, 360)
MIN_SIDE, MAX_SIDE = 64, 4096
CLIP_SECONDS = 6.0
CAMERA_MEMORY = 48  # records, for trails

_drawing_process: int | None = None  # the id of the process that started OpenGL


def render(
    players: Sequence[Player],
    out: Path,
    *,
    seed: int,
    parameters: Mapping[str, float] | None = None,
    size: Size | None = None,
    start: float | None = None,
    seconds: float | None = None,
    inspect: bool = False,
    flat: bool = False,
) -> None:
    """The first player is the main figure, and the others are ghosts. All play with `parameters`.

    A picture shows the moment `start`, by default the middle of the run. A clip runs from it for `seconds`.
    """
    kind = FORMATS.get(out.suffix.lower())
    if kind is None:
        raise UserError(f"Cannot tell what to make of {out.name}. End the name with .png, .jpg or .gif.")
    size = _checked_size(size or (CLIP_SIZE if kind == "GIF" else PICTURE_SIZE))
    seconds = CLIP_SECONDS if seconds is None else seconds
    if not (0 <= (start or 0) < np.inf and 0 < seconds < np.inf):
        raise UserError("The start must be 0 seconds or more, and the length more than 0. Choose others.")
    window = _open_window()
    from outlearn.ui.export.clips import RunFrames, clip_ticks, encode_clip, played_rounds
    from outlearn.ui.graphics import offscreen

    with offscreen.using(window):
        rounds, inspected = played_rounds(players, seed, parameters), players[0] if inspect else None
        run_frames = RunFrames(players[0].stage, rounds, size, inspected=inspected, flat=flat)
        content = io.BytesIO()
        if kind == "GIF":
            ticks = clip_ticks(run_frames, run_frames.tick_at(start or 0), seconds)
            content.write(encode_clip(map(run_frames.frame, ticks)))
        else:
            tick = run_frames.middle if start is None else run_frames.tick_at(start)
            run_frames.frame(tick).save(content, kind, quality=88)
    write_atomically(out, content.getvalue())


class Trail:
    """The latest records of one arena's episode."""

    def __init__(self) -> None:
        self._recent: deque[np.void] = deque(maxlen=CAMERA_MEMORY)

    def up_to(self, record: np.void) -> State:
        recent = self._recent
        if recent and (record["tick"] < recent[-1]["tick"] or record["seed"] != recent[-1]["seed"]):
            recent.clear()
        if not recent or record["tick"] > recent[-1]["tick"]:
            recent.append(record.copy())
        return np.array(recent, record.dtype)


class Camera:
    """Pictures of one arena, from its state records as they come. A visible one shows them in a window."""

    def __init__(self, stage: Stage, size: Size = CLIP_SIZE, visible: bool = False) -> None:
        self._size, self._visible = _checked_size(size), visible
        self._window = _open_window(size if visible else None)
        self._trail = Trail()
        from outlearn.ui.scenes import SceneOptions, make_scene

        self._scene = make_scene(stage, SceneOptions())

    def frame(self, record: np.void) -> Array:
        """[height, width, 3] bytes."""
        return self.picture(self._trail.up_to(record))

    def picture(self, states: State) -> Array:
        """The frame of the last of these records."""
        from outlearn.ui.graphics import Painter, offscreen, painting
        from outlearn.ui.scenes import Figure

        scene, window = self._scene, self._window
        scene.clock = int(states[-1]["tick"]) * TICK_SECONDS
        figure = Figure(states)

        def paint(painter: Painter) -> None:
            scene.draw(painter, painter.rect, figure)

        with offscreen.using(window):
            picture = offscreen.snapshot(self._size, paint)
            if self._visible:
                window.dispatch_events()
                width, height = window.get_framebuffer_size()
                with painting(offscreen.layout_for((width, height)), (0, 0, width, height)) as painter:
                    paint(painter)
                window.flip()
        return np.array(picture)

    def close(self) -> None:
        from outlearn.ui.graphics import offscreen

        if self._visible:
            with offscreen.using(self._window):
                self._window.close()
            self._window, self._visible = offscreen.hidden_window(), False


def _checked_size(size: Size) -> Size:
    if not all(MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise UserError(
            f"Cannot draw at {size[0]}x{size[1]}. Make each side {MIN_SIDE} to {MAX_SIDE} pixels."
        )
    return size


def _open_window(visible_size: Size | None = None) -> "Window":
    global _drawing_process
    if _drawing_process not in (None, os.getpid()):
        raise UserError(
            "This process was forked from one that had drawn, and OpenGL does not survive that. "
            'Use the render mode rgb_array, or start workers with the context "spawn".'
        )
    if sys.platform == "linux" and not os.environ.get("DISPLAY") and "arcade" not in sys.modules:
        if visible_size:
            raise UserError("There is no display to show a window on. Use the render mode rgb_array.")
        os.environ["ARCADE_HEADLESS"] = "1"
    _drawing_process = os.getpid()
    try:
        # Without an OpenGL library, even the import fails, in a way that varies by system.
        from outlearn.ui.graphics import offscreen

        if visible_size:
            return offscreen.open_plain_window(visible_size, visible=True)
        return offscreen.hidden_window()
    except Exception as error:
        cause = cause_of(error)
        raise UserError(
            f"Cannot start OpenGL 3.3 ({cause}). Use a desktop; or, on Linux, unset DISPLAY and install EGL "
            "(Debian: libegl1 libgl1-mesa-dri)."
        ) from error
