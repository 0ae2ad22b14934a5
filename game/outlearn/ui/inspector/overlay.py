"""Shares a rectangle between the scene and the inspector's panel."""

from collections.abc import Sequence

from outlearn.players.base import Player
from outlearn.sim import Episode, Spec
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.inspector import sections
from outlearn.ui.inspector.model_probe import ModelProbe
from outlearn.ui.scenes import Figure, Scene, Senses
from outlearn.ui.scenes.base import color_of
from outlearn.ui.widgets import Label, Layer

PANEL_SHARE = 0.32  # of the width, at most
WIDTH, LEAST_HEIGHT = 400, 620  # the panel has a layout of its own, which is scaled to fit
NAME_STYLE = theme.Style(19, str(theme.BOLD_FONT))


class Inspector:
    """`player` is whoever plays the main figure, or None for a person."""

    def __init__(self, scene: Scene, player: Player | None) -> None:
        self.scene, self.player = scene, player
        self.model_probe = ModelProbe(scene.stage, player)
        self._panel: InspectorPanel | None = None
        self._shown: Senses | None = None

    def scene_area(self, rect: Rect) -> Rect:
        panel_width = round(min(PANEL_SHARE * rect.width, rect.height * WIDTH / LEAST_HEIGHT))
        return rect._replace(width=rect.width - panel_width)

    def draw(
        self, painter: Painter, rect: Rect, run: Episode, main: Figure, ghosts: Sequence[Figure] = ()
    ) -> None:
        """Instead of `Scene.draw`. `main` is a moment of `run`."""
        left, right = rect.split_left(self.scene_area(rect).width, 0)
        senses = self.model_probe.senses(run, main.index)
        self.scene.draw(painter, left, main, ghosts, senses)
        layout = Rect(0, 0, WIDTH, WIDTH * right.height / right.width)
        if self._panel is None or self._panel.rect != layout:
            self._panel = InspectorPanel(layout, self.model_probe.world.spec, "value" in senses.outputs)
            self._shown = None
        self._fill(self._panel, run, main, senses)
        with painter.inside(right, showing=layout) as clipped:
            clipped.text_scale = 1.0  # its rows are sized to the room, and have none to spare
            clipped.fill(theme.PANEL)
            self._panel.draw(clipped)

    def _fill(self, panel: "InspectorPanel", run: Episode, main: Figure, senses: Senses) -> None:
        player, tick = self.player, main.index
        panel.name.text = player.name if player else main.label or "Recording"
        panel.about.text = player.description if player else "no model: what was sensed, done and earned"
        panel.name.color = panel.action.color = panel.value.color = color_of(main)
        panel.action.taken = run.actions[tick - 1] if tick else None
        panel.rewards.terms = run.reward_terms[:tick]
        if senses is not self._shown:  # these change only with each decision
            self._shown = senses
            panel.action.chances = senses.outputs.get("probabilities")
            panel.value.ticks, panel.value.values = self.model_probe.values(run, tick)
            panel.observations.observation = senses.observation


class InspectorPanel(Layer):
    def __init__(self, rect: Rect, spec: Spec, has_value: bool) -> None:
        super().__init__()
        self.rect = rect
        name, rest = rect.inset(theme.GAP, 8).split_top(28, 0)
        about, rest = rest.split_top(16, 0)
        action, rest = rest.split_top(sections.ActionSection.height(spec), 0)
        value, rest = rest.split_top(sections.HEADING_HEIGHT + (sections.VALUE_HEIGHT if has_value else 0), 0)
        rewards, rest = rest.split_top(sections.RewardSection.height(spec), 0)
        self.name = self.add(Label(name, style=NAME_STYLE))
        self.about = self.add(Label(about, style=sections.WORDS, color=theme.MUTED))
        self.action = self.add(sections.ActionSection(action, spec))
        self.value = self.add(sections.ValueSection(value, spec))
        self.rewards = self.add(sections.RewardSection(rewards, spec))
        self.observations = self.add(sections.ObservationSection(rest, spec))
