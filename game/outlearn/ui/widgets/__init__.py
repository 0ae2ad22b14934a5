"""The widget kit. Arrows and Enter, a mouse or a pad work every control."""

from outlearn.ui.widgets.base import Drawing, Label, Panel, ProgressBar, Widget
from outlearn.ui.widgets.chart import LineChart, Series
from outlearn.ui.widgets.controls import Button, Choice, Slider, TextField, Toggle
from outlearn.ui.widgets.hints import Hint, KeyHints
from outlearn.ui.widgets.layer import Layer
from outlearn.ui.widgets.lists import Column, ScrollList

__all__ = [
    "Button",
    "Choice",
    "Column",
    "Drawing",
    "Hint",
    "KeyHints",
    "Label",
    "Layer",
    "LineChart",
    "Panel",
    "ProgressBar",
    "ScrollList",
    "Series",
    "Slider",
    "TextField",
    "Toggle",
    "Widget",
]
