"""Shares a rectangle between the scene and the inspector's panel."""

from collections.abc import Sequence

from arcade import LBWH
from arcade.types import Rect

from outlearn.players.base import Player
from outlearn.ui import theme
from outlearn.ui.inspector.model_probe import ModelProbe, Run
from outlearn.ui.inspector.panel import HEIGHT, WIDTH, Panel
from outlearn.ui.scenes import Figure, Scene
from outlearn.ui.scenes.base import color_of
from outlearn.ui.scenes.painter import current_painter

PANEL_SHARE = 0.32  # of the width, at most


class Inspector:
    """`player` is whoever plays the main figure, or None for a person."""

    def __init__(self, scene: Scene, player: Player | None) -> None:
        self.scene, self.player = scene, player
        self.model_probe = ModelProbe(scene.stage, player)

    def scene_area(self, rect: Rect) -> Rect:
        panel_width = round(min(PANEL_SHARE * rect.width, rect.height * WIDTH / HEIGHT))
        return LBWH(rect.left, rect.bottom, rect.width - panel_width, rect.height)

    def draw(self, rect: Rect, run: Run, main: Figure, ghosts: Sequence[Figure] = ()) -> None:
        """Instead of `Scene.draw`. `main` is a moment of `run`."""
        tick, player, left = main.index, self.player, self.scene_area(rect)
        senses = self.model_probe.senses(run, tick)
        self.scene.draw(left, main, ghosts, senses)
        area = LBWH(left.right, rect.bottom, rect.width - left.width, rect.height)
        with current_painter().inside(area) as painter:
            painter.fill(theme.PANEL)
            scale = area.width / WIDTH
            painter.look(area.left, area.y + HEIGHT * scale / 2, scale)
            panel = Panel(painter, self.model_probe.world.spec, color_of(main))
            if player:
                panel.title(player.name, player.description)
            else:
                panel.title(main.label or "Recording", "no model: what was sensed, done and earned")
            panel.action(run.actions[tick - 1] if tick else None, senses.outputs)
            panel.value(*self.model_probe.values(run, tick))
            panel.rewards(run.reward_terms[:tick])
            panel.observations(senses.observation)
