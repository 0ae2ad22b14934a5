"""The picture on a stage's card."""

from functools import lru_cache

from PIL import Image

from outlearn.levels import Stage
from outlearn.levels.stage_files import holds_file
from outlearn.paths import ASSETS
from outlearn.ui.graphics.offscreen import snapshot
from outlearn.ui.scenes import Figure, make_scene

CARD_SIZE = 480, 270


@lru_cache(maxsize=64)
def card_picture(stage: Stage) -> Image.Image:
    """Shipped stages have one from `outlearn render`, which is quicker. Any other is drawn at its start."""
    path = ASSETS / "cards" / f"{stage.level}-{stage.name}.jpg"
    if not holds_file(stage) and path.exists():
        with Image.open(path) as picture:
            return picture.convert("RGB")
    attempt = stage.attempt(0)  # kept, for a simple level's drawing lasts only as long as its world
    scene, start = make_scene(stage), Figure(attempt.states)
    return snapshot(CARD_SIZE, lambda painter: scene.draw(painter, painter.rect, start))
