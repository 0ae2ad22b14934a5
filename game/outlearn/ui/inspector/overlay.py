"""Shares a rectangle between the scene and the inspector's panel."""

import math
from collections.abc import Callable, Container, Sequence
from functools import partial

from arcade import key

from outlearn.players.base import Player
from outlearn.players.memories import NEXT_MEMORY
from outlearn.sim import Episode, Spec
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.inspector import sections
from outlearn.ui.inspector.model_probe import ModelProbe
from outlearn.ui.inspector.readings import lines_of, pages_of
from outlearn.ui.scenes import Figure, Scene, Senses
from outlearn.ui.scenes.base import color_of
from outlearn.ui.widgets import Label, Layer
from outlearn.ui.words import player_words

PANEL_SHARE = 0.47  # of the width, at most
WIDTH, LEAST_HEIGHT = 410, 580  # the panel has a layout of its own, which shrinks to fit a smaller picture
NAME_STYLE = theme.Style(20, str(theme.BOLD_FONT))
FEWEST_LINES = 5  # of the senses, that are worth beginning on the first page
NO_MODEL = "no model: what was sensed, done and earned"


class Inspector:
    """`player` is whoever plays the main figure, or None for a person."""

    def __init__(self, scene: Scene, player: Player | None) -> None:
        self.scene, self.player = scene, player
        self.model_probe = ModelProbe(scene.stage, player)
        self.page, self.pages = 0, 1
        self._about = player_words(player) if player else NO_MODEL
        self._panel: InspectorPanel | None = None
        self._shown: tuple[Senses, int] | None = None

    @property
    def page_keys(self) -> list[tuple[int, str, Callable[[], object]]]:
        """For a screen's `set_hints`."""
        forwards, back = partial(self.turn_page, 1), partial(self.turn_page, -1)
        return [(key.PAGEDOWN, "Next page", forwards), (key.PAGEUP, "", back)]

    def turn_page(self, way: int) -> None:
        self.page = (self.page + way) % self.pages

    def scene_area(self, rect: Rect) -> Rect:
        panel_width = round(min(PANEL_SHARE * rect.width, rect.height * WIDTH / LEAST_HEIGHT, WIDTH))
        return rect._replace(width=rect.width - panel_width)

    def draw(
        self, painter: Painter, rect: Rect, run: Episode, main: Figure, ghosts: Sequence[Figure] = ()
    ) -> None:
        """Instead of `Scene.draw`. `main` is a moment of `run`."""
        left, right = rect.split_left(self.scene_area(rect).width, 0)
        senses = self.model_probe.senses(run, main.index)
        self.scene.draw(painter, left, main, ghosts, senses)
        layout, text_scale = Rect(0, 0, WIDTH, WIDTH * right.height / right.width), painter.text_scale
        if self._panel is None or (self._panel.rect, self._panel.text_scale) != (layout, text_scale):
            spec = self.model_probe.world.spec
            self._panel, self._shown = InspectorPanel(layout, spec, text_scale, senses.outputs), None
        self._fill(self._panel, run, main, senses)
        with painter.inside(right, showing=layout) as clipped:
            clipped.fill(theme.PANEL)
            self._panel.draw(clipped)

    def _fill(self, panel: "InspectorPanel", run: Episode, main: Figure, senses: Senses) -> None:
        player, tick = self.player, main.index
        panel.name.text = player.name if player else main.label or "Recording"
        panel.about.text = self._about
        panel.name.color = panel.action.color = panel.value.color = panel.memory.color = color_of(main)
        panel.action.taken = run.actions[tick - 1] if tick else None
        panel.rewards.terms = run.reward_terms[:tick]
        if self._shown and self._shown[0] is senses and self._shown[1] == self.page:
            return  # the rest changes only with each decision
        self.page, self.pages = panel.show_page(self.page, senses.observation.tolist())
        self._shown = senses, self.page
        if "attention" in senses.outputs:
            panel.observations.attention = senses.outputs["attention"].mean(axis=0).tolist()
        if self.page == 0:
            if (memory := senses.outputs.get(NEXT_MEMORY)) is not None:
                panel.memory.cells = memory[: len(memory) // 4]  # the actor's outputs
            panel.action.q_values = senses.outputs.get("q_values")
            panel.action.chances = senses.outputs.get("probabilities")
            panel.value.ticks, panel.value.values = self.model_probe.values(run, tick)


class InspectorPanel(Layer):
    """The first page has the choice, the value and the rewards. The senses flow on from there."""

    def __init__(self, rect: Rect, spec: Spec, text_scale: float, outputs: Container[str]) -> None:
        super().__init__()
        has_value, self._has_memory = "value" in outputs, NEXT_MEMORY in outputs
        self.rect, self.text_scale, self._spec = rect, text_scale, spec
        line = self._line = sections.LINE_HEIGHT * text_scale
        heading, self._whole = rect.inset(theme.GAP, 8).split_top(32, 0)
        name, pager = heading.split_left(-170, 8)
        about, rest = self._whole.split_top(2.6 * line, 0)
        action, rest = rest.split_top(sections.ActionSection.height(spec, line), 0)
        value, rest = rest.split_top(sections.HEADING_HEIGHT + (sections.VALUE_HEIGHT if has_value else 0), 0)
        memory, rest = rest.split_top(
            sections.HEADING_HEIGHT + sections.MEMORY_HEIGHT if self._has_memory else 0, 0
        )
        reward_lines = len(spec.events)
        if sections.HEADING_HEIGHT + line * reward_lines > rest.height:
            reward_lines = math.ceil(reward_lines / 2)
        rewards, self._beneath = rest.split_top(sections.HEADING_HEIGHT + line * reward_lines, 0)
        self.name = self.add(Label(name, style=NAME_STYLE))
        self.pager = self.add(Label(pager, style=sections.WORDS, color=theme.ACCENT, align="right"))
        self.about = self.add(Label(about, style=theme.SMALL, color=theme.MUTED, wrap=True))
        self.action = self.add(sections.ActionSection(action, spec))
        self.value = self.add(sections.ValueSection(value, spec))
        self.memory = self.add(sections.MemorySection(memory, spec))
        self.rewards = self.add(sections.RewardSection(rewards, spec, reward_lines))
        self.observations = self.add(sections.ObservationSection(self._whole, spec, line))

    def show_page(self, page: int, observation: list[float]) -> tuple[int, int]:
        """Returns the page that is shown, which is the last if there are fewer, and how many there are."""
        lines = lines_of(self._spec, observation)
        first_room = self._lines_in(self._beneath)
        if first_room < min(FEWEST_LINES, len(lines)):
            first_room = 0
        pages = pages_of(lines, first_room, self._lines_in(self._whole))
        page = min(page, len(pages) - 1)
        for widget in self.about, self.action, self.value, self.rewards:
            widget.visible = page == 0
        self.memory.visible = page == 0 and self._has_memory
        self.observations.rect = self._whole if page else self._beneath
        self.observations.visible = bool(pages[page])
        self.observations.lines, self.observations.values = pages[page], observation
        self.pager.text = f"page {page + 1} of {len(pages)}" if len(pages) > 1 else ""
        return page, len(pages)

    def _lines_in(self, room: Rect) -> int:
        return int((room.height - sections.HEADING_HEIGHT) // self._line)
