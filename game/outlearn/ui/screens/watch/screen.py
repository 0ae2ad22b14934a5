"""The AI plays. You can slow it, shove it, change its physics, look inside it, or take over."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import attrgetter

from arcade import key

from outlearn.campaign.medals import fresh_seed
from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.runs.models import load_cast, strongest
from outlearn.sim import Array, Attempt, Parameter
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.input.keys import key_name
from outlearn.ui.inspector import Inspector
from outlearn.ui.scenes.runner import Participant, opponent_look
from outlearn.ui.screens.arena import ArenaScreen
from outlearn.ui.screens.level_file import LevelFile
from outlearn.ui.screens.pupil_looks import ghost_colors
from outlearn.ui.screens.tips import Tips
from outlearn.ui.screens.watch.corrections import WatchedModel, offer_to_keep
from outlearn.ui.widgets import Button, Choice, Drawing, Hint, Label, Toggle
from outlearn.ui.widgets.parameter_sliders import setting_slider
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Shortcut
from outlearn.ui.words import physics_words

MAX_MODELS = len(theme.GHOSTS)
LINGER_SECONDS = 2.0
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
PANEL = Rect(900, 0, 380, theme.HEIGHT)
SHOVES = ((1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0))  # in turn


class WatchScreen(ArenaScreen):
    def __init__(
        self,
        window: GameWindow,
        stage: Stage,
        models: Sequence[str] | None = None,
        seed: int | None = None,
        parameters: Mapping[str, float] | None = None,
    ) -> None:
        models = list(models or [strongest(stage)])
        models = models if stage.spec.is_duel else list(dict.fromkeys(models))
        if len(models) > MAX_MODELS:
            raise UserError(f"There is room to watch {MAX_MODELS} models, not {len(models)}. Leave some out.")
        self._named = models
        self.seed = fresh_seed() if seed is None else seed
        self.parameters = dict(parameters or {})
        players = load_cast(models, stage)
        self.models = [
            WatchedModel(model, player, color, player.stage.attempt(self.seed, self.parameters))
            for model, player, color in zip(models, players, ghost_colors(players), strict=False)
        ]
        self.followed = self.models[0]
        super().__init__(window, stage, self.followed.attempt.world)
        self.panel_open = self.inspecting = False
        self.inspector = Inspector(self.scene, self.followed.player)
        self._shoves = 0
        self._file = LevelFile(window, self, stage, self.reopened)
        self.tips = Tips(window, self.notes)
        shove = key_name(window.binding("shove"))
        self.tips.offer("watch", f"Press {shove} to shove it, or steer to take over.")
        self._start()

    # What the keys and the panel do.

    def restart(self) -> None:
        self._after_corrections(partial(self._begin, self.seed))

    def new_round(self) -> None:
        self._after_corrections(partial(self._begin, fresh_seed()))

    def reopened(self, stage: Stage) -> "WatchScreen":
        models = self._file.still_fitting(self._named, stage)
        screen = WatchScreen(self.window, stage, models, self.seed, stage.spec.fitted(self.parameters))
        screen.runner.speed, screen.inspecting = self.runner.speed, self.inspecting
        screen._named = self._named  # a later edit may fit them again
        return screen

    def change_speed(self, way: int) -> None:
        self.runner.change_speed(SPEEDS, way)
        self.lay_out()

    def shove(self) -> None:
        self.replays.skip()
        for watched in self.models:
            watched.attempt.intervene(SHOVES[self._shoves % len(SHOVES)])
        self._shoves += 1

    def set_parameter(self, setting: Parameter, value: float) -> None:
        self.parameters[setting.name] = value
        for watched in self.models:
            watched.attempt.intervene(None, **{setting.name: value})
            watched.successes = watched.rounds = 0

    def reset_physics(self) -> None:
        for setting in self.stage.spec.physics:
            if self.parameters.get(setting.name, setting.default) != setting.default:
                self.set_parameter(setting, setting.default)
        self.lay_out()

    def follow(self, watched: WatchedModel) -> None:
        self.followed = watched
        self.inspector = Inspector(self.scene, watched.player)
        self._show_models()
        self.scene.reset()
        self._list_keys()

    def toggle_inspector(self) -> None:
        self.inspecting = not self.inspecting
        self.lay_out()

    def toggle_panel(self) -> None:
        self.panel_open = not self.panel_open
        self.lay_out()

    def lay_out(self) -> None:
        place = self.ui.controls.index(self.ui.focus) if self.ui.focus else 0
        self.ui.clear()
        self.view = self.inspector.scene_area(self._area) if self.inspecting else self._area
        self.add_hud()
        self.notes.visible = self.view == FULL
        self.standings.visible = not self.inspecting
        self.clock.visible = not (self.panel_open and self.inspecting)
        self.banner.visible = not self.panel_open
        if self.view != FULL and self.clock.visible:
            self.plate.rect = self.plate.rect._replace(width=self.clock.rect.x - self.plate.rect.x - 8)
        if self.panel_open:
            self._add_panel()
            self.ui.focus = self.ui.controls[place]
        self._list_keys()
        self._report()

    def _list_keys(self) -> None:
        """With the scene narrowed, the bar has room for fewer of them."""
        binding, is_roomy = self.window.binding, self.view == FULL
        is_cramped = self.panel_open and self.inspecting
        hints: list[Hint | Shortcut] = [
            (binding("pause"), "Pause", self.runner.toggle_pause),
            (binding("step"), "Step" if is_roomy else "", self.runner.step),
            (binding("slower"), "" if is_cramped else "Slower", partial(self.change_speed, -1)),
            (binding("faster"), "" if is_cramped else "Faster", partial(self.change_speed, 1)),
            (binding("shove"), "" if self.inspecting else "Shove", self.shove),
            (binding("inspector"), "Inspect", self.toggle_inspector),
            *(self.inspector.page_keys if self.inspecting else ()),
            # The pad has no button left for those after this one, but the panel offers them.
            (shortcuts.MORE, "" if self.panel_open else "More", self.toggle_panel),
            (binding("restart"), "Restart" if is_roomy else "", self.restart),
            (binding("new_round"), "", self.new_round),
        ]
        if is_roomy:
            hints.insert(0, (self.steering.hints[0][0], "Take over"))
        self.set_hints(*hints, (key.ESCAPE, "Back"))

    def _add_panel(self) -> None:
        """Every control there is, for arrows, mouse or pad."""
        runner, settings = self.runner, self.stage.spec.physics
        self.add(Drawing(PANEL, lambda painter: painter.box(PANEL, theme.PANEL)))
        inside, count = PANEL.inset(16, 18), 9 + len(settings)
        rows = iter(inside.rows(count, 6, min(inside.height / count - 6, theme.ROW_HEIGHT)))

        self.add(Label(next(rows), "Watch", theme.HEADING))
        set_speed = partial(setattr, runner, "speed")
        self.add(Choice(next(rows), "Speed", SPEEDS, runner.speed, set_speed, "{:g}×".format))
        name = attrgetter("player.name")
        follow = self.add(Choice(next(rows), "Follow", self.models, self.followed, self.follow, name))
        follow.enabled = len(self.models) > 1
        self.add(Toggle(next(rows), "Look inside", self.inspecting, lambda _: self.toggle_inspector()))
        actions = {"Pause": runner.toggle_pause, "Step": runner.step, "Shove": self.shove}
        self.ui.add_buttons(next(rows).columns(3, 2), actions)
        self.ui.add_buttons(next(rows).columns(2, 2), {"Restart": self.restart, "New round": self.new_round})

        self.add(Label(next(rows).moved(0, 6), "Physics", theme.HEADING))
        for setting in settings:
            value = self.parameters.get(setting.name, setting.default)
            self.add(setting_slider(next(rows), setting, value, partial(self.set_parameter, setting)))
        advice = "This stage has no physics to change."
        if settings:
            self.add(Button(next(rows), "Reset the physics", self.reset_physics))
            advice = "Push a slider to find where it breaks."
        self.add(Label(next(rows), advice, theme.SMALL, theme.MUTED))

    # Hooks.

    def on_show(self) -> None:
        super().on_show()
        self.lay_out()

    def on_back(self) -> None:
        if self.panel_open:
            self.toggle_panel()
        else:
            self._after_corrections(self.window.pop)

    def on_click(self, x: float, y: float, button: int) -> None:
        if self._area.contains(x, y) and not self.view.contains(x, y):
            self.inspector.turn_page(1)
        super().on_click(x, y, button)

    def on_interrupt(self) -> None:
        # Watching carries on in the background, unless the person has a hand in this round.
        self.steering.release()
        if any(self.followed.in_control):
            self.runner.paused = True

    def update(self, seconds: float) -> None:
        # A correction that has not been offered for keeping must not be lost to a save.
        is_corrected = self.stage.is_simple and any(any(each.in_control) for each in self.models)
        if (not is_corrected and self._file.reload_if_saved(seconds)) or self.dialog:
            return
        self.tips.update(seconds)
        if self.runner.paused or self.panel_open:
            self.steering.forget_taps()
        self.runner.update(seconds * self.replays.pace)
        linger_seconds = LINGER_SECONDS / math.sqrt(max(self.runner.speed, 1))
        if self.runner.lingered > linger_seconds and not self.runner.paused:
            self.runner.lingered = 0.0
            self.new_round()
        self._report()

    def after_tick(self) -> None:
        self.steering.forget_taps()
        for watched in self.models:
            outcome = watched.attempt.outcome
            if outcome and watched.attempt.ticks == self.runner.ticks:
                watched.count_round(success=outcome.success)
        if self.stage.spec.is_duel and self.runner.speed == 1 and not (self.inspecting or self.runner.paused):
            self.replays.after_tick()

    def draw_under(self, painter: Painter) -> None:
        self._show_models()
        self.runner.draw(painter, self._area, self.inspector.draw if self.inspecting else None)

    # The round.

    @property
    def _area(self) -> Rect:
        """What the scene and the inspector share."""
        return FULL._replace(width=PANEL.x) if self.panel_open else FULL

    @property
    def _taking_over(self) -> bool:
        return self.steering.active and not self.panel_open and not self.followed.attempt.outcome

    def _begin(self, seed: int) -> None:
        self.window.excuse_stall()
        self.seed = seed
        self.steering.forget_taps()
        for watched in self.models:
            watched.attempt, watched.in_control = watched.player.stage.attempt(seed, self.parameters), []
        self._start()

    def _start(self) -> None:
        for watched in self.models:
            watched.attempt.driver = partial(self._decide, watched)
        self._show_models()
        self.runner.restart()

    def _show_models(self) -> None:
        """The followed model is the main figure, in the person's name while they steer it."""
        shown = {
            each: Participant(
                each.attempt,
                each.player.name,
                each.color,
                each.player.pupil,
                opponent_look(each.player.stage),
            )
            for each in self.models
        }
        main = shown.pop(self.followed)
        if self._taking_over:
            main = main._replace(label="you", color=theme.YOU)
        self.runner.participants = [main, *shown.values()]

    def _decide(self, watched: WatchedModel, attempt: Attempt) -> Array:
        action = attempt.decision(watched.player)  # even if overruled, or its memory would have a gap
        steered = watched is self.followed and self._taking_over
        watched.in_control.append(steered)
        return self.steering.action(attempt.world) if steered else action

    def _report(self) -> None:
        spec, attempt = self.stage.spec, self.followed.attempt
        detail = f"Seed {self.seed} · {self.runner.speed:g}× speed"
        physics = physics_words(spec, spec.changed_settings(self.parameters))
        if self.view == FULL:
            self.plate.physics = physics
        elif physics:  # a narrow scene has no room beside it for the list
            detail = physics
        self.plate.detail = f"{detail} · paused" if self.runner.paused else detail
        self.clock.show(spec, attempt.states[min(self.runner.ticks, attempt.ticks)])
        if spec.is_duel:
            self._report_match()
            return
        rows = [watched.standing() for watched in (self.models if self.view == FULL else [self.followed])]
        if rows != self.standings.rows:
            self.standings.rows = rows
        self.banner.show("", attempt.outcome.sentence(spec) if attempt.outcome else "")

    def _report_match(self) -> None:
        main, outcome = self.runner.participants[0].figure(), self.followed.attempt.outcome
        self.show_seats()
        self.standings.visible = self.view == FULL
        self.clock.show_gap("Replay" if self.replays.is_showing else "", theme.TEXT)
        if outcome and outcome.score:
            winner = main if outcome.success else main.other
            self.banner.show(winner.label, "wins the match", winner.color or theme.YOU)
        else:
            self.banner.show("A draw" if outcome else "")

    def _after_corrections(self, carry_on: Callable[[], object]) -> None:
        self.steering.release()
        offer_to_keep(self, [watched for watched in self.models if any(watched.in_control)], carry_on)
