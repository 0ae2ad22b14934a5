"""Sliders for environment parameters."""

from collections.abc import Callable

from outlearn.sim.spec import Parameter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import Slider
from outlearn.ui.widgets.chart import round_ticks
from outlearn.ui.words import amount_words, capitalized

SETTING_STEPS = 40


def parameter_label(parameter: Parameter) -> str:
    return capitalized(parameter.title)


def parameter_sentence(parameter: Parameter) -> str:
    return capitalized(parameter.help).removesuffix(".") + "."


def setting_slider(
    rect: Rect, parameter: Parameter, value: float, on_change: Callable[[float], object]
) -> Slider:
    first, second, *_ = round_ticks(parameter.low, parameter.high, SETTING_STEPS)

    def describe(amount: float) -> str:
        return amount_words(parameter, amount) if len(parameter.unit) <= 1 else f"{amount:g}"

    label = parameter_label(parameter)
    return Slider(rect, label, parameter.low, parameter.high, value, on_change, second - first, describe)
