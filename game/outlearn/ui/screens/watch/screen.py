"""The AI plays. You can slow it, shove it, change its physics, look inside it, or take over."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from arcade import key

from outlearn.campaign.medals import fresh_seed
from outlearn.campaign.recorded import changed_settings
from outlearn.errors import UserError
from outlearn.levels import Stage, full_title
from outlearn.players import strongest
from outlearn.runs.models import load_players
from outlearn.sim import Parameter, parameters_text
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.input.keys import key_name
from outlearn.ui.inspector import Inspector
from outlearn.ui.scenes import Figure
from outlearn.ui.screens.arena import ArenaScreen
from outlearn.ui.screens.tips import Tips
from outlearn.ui.screens.watch.corrections import Runner, offer_to_keep
from outlearn.ui.screens.watch.panel import PANEL, SPEEDS, build_panel
from outlearn.ui.widgets import Hint
from outlearn.ui.widgets.hud import Banner, Clock, Notes, Plate, Standing, Standings
from outlearn.ui.widgets.medals import outcome_text
from outlearn.ui.window import GameWindow

MAX_MODELS = len(theme.GHOSTS)
LINGER_SECONDS = 2.0
HURRIED_SPEED = 4
STRAGGLER_TICKS = 400  # how long the others may play on after the followed model has ended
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
        models = list(dict.fromkeys(models or [strongest(stage)]))
        if len(models) > MAX_MODELS:
            raise UserError(f"There is room to watch {MAX_MODELS} models, not {len(models)}. Leave some out.")
        self.seed = fresh_seed() if seed is None else seed
        self.parameters = dict(parameters or {})
        players = load_players(models, stage)
        self.runners = [
            Runner(model, player, color, player.stage.attempt(self.seed, self.parameters))
            for model, player, color in zip(models, players, theme.GHOSTS, strict=False)
        ]
        self.followed = self.runners[0]
        super().__init__(window, stage, self.followed.attempt.world)
        self.speed = 1.0
        self.paused = self.panel_open = self.inspecting = False
        self.inspector = Inspector(self.scene, self.followed.player)
        self._shoves = self._ticks = 0
        self._lingered = 0.0
        self._notes = Notes(self.hint_bar)
        self.tips = Tips(window, self._notes)
        self.tips.offer(
            "watch", f"Press {key_name(window.binding('shove'))} to shove it, or steer to take over."
        )
        self.lay_out()

    # What the keys and the panel do.

    def restart(self) -> None:
        self._after_corrections(partial(self._begin, self.seed))

    def new_round(self) -> None:
        self._after_corrections(partial(self._begin, fresh_seed()))

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        self.paused, self.ticker.between = True, 0.999
        self._tick()

    def change_speed(self, way: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + way, 0), len(SPEEDS) - 1)]
        self.lay_out()

    def shove(self) -> None:
        for runner in self.runners:
            runner.attempt.intervene(SHOVES[self._shoves % len(SHOVES)])
        self._shoves += 1

    def set_parameter(self, setting: Parameter, value: float) -> None:
        self.parameters[setting.name] = value
        for runner in self.runners:
            runner.attempt.intervene(None, **{setting.name: value})
            runner.successes = runner.rounds = 0

    def reset_physics(self) -> None:
        for setting in self.stage.spec.settings:
            if (
                self.parameters.get(setting.name, setting.default) != setting.default
                and not setting.training_only
            ):
                self.set_parameter(setting, setting.default)
        self.lay_out()

    def follow(self, runner: Runner) -> None:
        self.followed = runner
        self.inspector = Inspector(self.scene, runner.player)
        self.scene.reset()

    def toggle_inspector(self) -> None:
        self.inspecting = not self.inspecting
        self.lay_out()

    def toggle_panel(self) -> None:
        self.panel_open = not self.panel_open
        self.lay_out()

    def lay_out(self) -> None:
        place = self.ui.controls.index(self.ui.focus) if self.ui.focus else 0
        self.ui.clear()
        self.view = self._area
        if self.inspecting:
            self.view = self.inspector.scene_area(self._area)
        self.plate = self.add(Plate(full_title(self.stage)))
        self.clock, self.standings = self.add(Clock(self.view)), self.add(Standings(self.view))
        self.banner = self.add(Banner(self.view))
        self.add(self._notes).visible = self.view == FULL
        self.standings.visible = not self.inspecting
        self.clock.visible = not (self.panel_open and self.inspecting)
        if self.view != FULL:
            self.plate.rect = self.plate.rect._replace(width=310)
        binding = self.window.binding
        hints: list[Hint] = [
            (binding("pause"), "Pause"),
            (binding("step"), "Step"),
            (binding("slower"), "Slower"),
            (binding("faster"), "Faster"),
            (binding("shove"), "Shove"),
            (binding("inspector"), "Inspect"),
        ]
        if self.panel_open:
            build_panel(self)
            self.ui.focus = self.ui.controls[place]
            self.set_hints(*hints, (key.ESCAPE, "Close"))
        elif self.inspecting:
            self.set_hints(*hints, (key.ENTER, "More"), (key.ESCAPE, "Back"))
        else:
            take_over: Hint = self.steering.hints[0][0], "Take over"
            restart: Hint = binding("restart"), "Restart"
            self.set_hints(take_over, *hints, restart, (key.ENTER, "Physics and more"), (key.ESCAPE, "Back"))
        self._report()

    # Hooks.

    def on_key(self, symbol: int, modifiers: int) -> bool:
        if symbol == key.ENTER and not self.panel_open:
            self.toggle_panel()
            return True
        shortcuts: dict[str, Callable[[], object]] = {
            "restart": self.restart,
            "new_round": self.new_round,
            "pause": self.toggle_pause,
            "step": self.step,
            "slower": partial(self.change_speed, -1),
            "faster": partial(self.change_speed, 1),
            "shove": self.shove,
            "inspector": self.toggle_inspector,
        }
        return self.shortcut(symbol, shortcuts)

    def on_back(self) -> None:
        if self.panel_open:
            self.toggle_panel()
        else:
            self._after_corrections(self.window.pop)

    def on_interrupt(self) -> None:
        # Watching carries on in the background, unless the person has a hand in this round.
        self.steering.release()
        self.paused |= any(self.followed.in_control)

    def update(self, seconds: float) -> None:
        if self.dialog:
            return
        self.tips.update(seconds)
        if self.paused or self.panel_open:
            self.steering.forget_taps()
        if not self.paused:
            self.paused = True  # and it stays so if a model fails
            for _ in range(self.ticker.due(seconds * self.speed)):
                self._tick()
            self.paused = False
            self.scene.update(seconds * min(self.speed, 1))
            if self._is_over:
                self._lingered += seconds * max(self.speed, 1) ** 0.5
            if self._lingered > LINGER_SECONDS:
                self._lingered = 0.0
                self.new_round()
        self._report()

    def draw_under(self, painter: Painter) -> None:
        self.scene.options.hurried = self.speed >= HURRIED_SPEED
        figures = {runner: self._figure(runner) for runner in self.runners}
        main = figures.pop(self.followed)
        if self.inspecting:
            self.inspector.draw(painter, self._area, self.followed.attempt, main, list(figures.values()))
        else:
            self.scene.draw(painter, self.view, main, list(figures.values()))

    # The round.

    @property
    def _area(self) -> Rect:
        """What the scene and the inspector share."""
        return FULL._replace(width=PANEL.x) if self.panel_open else FULL

    @property
    def _taking_over(self) -> bool:
        return self.steering.active and not self.panel_open and not self.followed.attempt.outcome

    @property
    def _is_over(self) -> bool:
        attempt = self.followed.attempt
        all_ended = all(runner.attempt.outcome for runner in self.runners)
        return all_ended or (attempt.outcome is not None and self._ticks > attempt.ticks + STRAGGLER_TICKS)

    def _figure(self, runner: Runner) -> Figure:
        steered = runner is self.followed and self._taking_over
        label, color = ("you", theme.YOU) if steered else (runner.player.name, runner.color)
        return Figure.of(runner.attempt, self.ticker.between, label, color)

    def _begin(self, seed: int) -> None:
        self.window.excuse_stall()
        self.seed, self._ticks, self._lingered = seed, 0, 0.0
        self.steering.forget_taps()
        for runner in self.runners:
            runner.attempt, runner.in_control = runner.player.stage.attempt(seed, self.parameters), []
        self.scene.reset()

    def _tick(self) -> None:
        self._ticks += 1
        for runner in self.runners:
            attempt = runner.attempt
            if attempt.outcome:
                continue
            steered = runner is self.followed and self._taking_over
            if steered:
                events = attempt.tick(self.steering.action(attempt.world))
            else:
                events = attempt.follow(runner.player)
            runner.in_control.append(steered)
            if runner is self.followed:
                self.scene.react(events, attempt.states[-1])
            # A round counts for the model only if it played all of it, under the physics on show.
            if attempt.outcome and not (
                any(runner.in_control) or any(each.parameters for each in attempt.interventions)
            ):
                runner.rounds += 1
                runner.successes += attempt.outcome.success
        self.steering.forget_taps()

    def _report(self) -> None:
        spec, attempt = self.stage.spec, self.followed.attempt
        detail = f"Seed {self.seed} · {self.speed:g}× speed"
        self.plate.detail = f"{detail} · paused" if self.paused else detail
        self.plate.physics = parameters_text(changed_settings(self.stage, self.parameters))
        self.clock.text = spec.score.format(attempt.states["score"][-1])
        rows = []
        for runner in self.runners:
            outcome, progress = runner.attempt.outcome, round(runner.attempt.states["progress"][-1], 2)
            tally = f"{runner.successes} of {runner.rounds}" if runner.rounds else ""
            text = outcome_text(spec.score, outcome) if outcome else tally
            color = theme.MUTED if outcome is None else theme.GOOD if outcome.success else theme.BAD
            rows.append(Standing(runner.player.name, runner.color, progress, text, color))
        if rows != self.standings.rows:
            self.standings.rows = rows
        self.banner.show("", attempt.outcome.sentence(spec) if attempt.outcome else "")

    def _after_corrections(self, carry_on: Callable[[], object]) -> None:
        self.steering.release()
        offer_to_keep(self, [runner for runner in self.runners if any(runner.in_control)], carry_on)
