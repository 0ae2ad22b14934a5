"""The side panel of watch mode: every control there is, for arrows, mouse or pad."""

from functools import partial
from typing import TYPE_CHECKING

from outlearn.ui import theme
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import Button, Choice, Drawing, Label, Toggle
from outlearn.ui.widgets.parameter_sliders import setting_slider

if TYPE_CHECKING:
    from outlearn.ui.screens.watch.screen import WatchScreen

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
PANEL = Rect(900, 0, 380, theme.HEIGHT)


def build_panel(watch: "WatchScreen") -> None:
    settings = [setting for setting in watch.stage.spec.settings if not setting.training_only]
    watch.add(Drawing(PANEL, lambda painter: painter.box(PANEL, theme.PANEL)))
    inside = PANEL.inset(16, 18)
    count = 9 + len(settings)
    rows = iter(inside.rows(count, 6, min(inside.height / count - 6, theme.ROW_HEIGHT)))

    watch.add(Label(next(rows), "Watch", theme.HEADING))
    runners, followed = watch.runners, watch.followed
    watch.add(
        Choice(next(rows), "Speed", SPEEDS, watch.speed, partial(setattr, watch, "speed"), "{:g}×".format)
    )
    follow = watch.add(Choice(next(rows), "Follow", runners, followed, watch.follow, lambda r: r.player.name))
    follow.enabled = len(runners) > 1
    watch.add(Toggle(next(rows), "Look inside", watch.inspecting, lambda _: watch.toggle_inspector()))
    for actions in (
        {"Pause": watch.toggle_pause, "Step": watch.step, "Shove": watch.shove},
        {"Restart": watch.restart, "New seed": watch.new_round},
    ):
        for place, (text, action) in zip(next(rows).columns(len(actions), 2), actions.items(), strict=True):
            watch.add(Button(place, text, action))

    watch.add(Label(next(rows).moved(0, 6), "Physics", theme.HEADING))
    for setting in settings:
        value = watch.parameters.get(setting.name, setting.default)
        watch.add(setting_slider(next(rows), setting, value, partial(watch.set_parameter, setting)))
    if settings:
        watch.add(Button(next(rows), "Reset the physics", watch.reset_physics))
    advice = "Push a slider to find where it breaks." if settings else "This stage has no physics to change."
    watch.add(Label(next(rows), advice, theme.SMALL, theme.MUTED))
