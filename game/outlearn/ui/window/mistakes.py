"""The dialog for a mistake in a person's own level."""

from outlearn.errors import LevelError
from outlearn.ui import theme
from outlearn.ui.widgets import Label
from outlearn.ui.window.page import Page

ADVICE = "Nothing is lost. Mend the file and save it: a level that is being played starts afresh by itself."


def show_mistake(page: Page, error: LevelError) -> None:
    place, rest = page.open_dialog("A mistake in the level", 860, 380).split_top(30, 4)
    code, rest = rest.split_top(30, 10)
    problem, rest = rest.split_top(104, 6)
    advice, row = rest.split_top(-theme.ROW_HEIGHT, 6)
    add = page.top_layer.add
    add(Label(place, error.place, theme.STRONG, theme.ACCENT))
    add(Label(code.inset(18, 0), error.code, theme.BODY, theme.AI))
    add(Label(problem, error.problem, wrap=True))
    add(Label(advice, ADVICE, theme.SMALL, theme.MUTED))
    page.add_answers([row.split_left(-200)[1]], {"OK": None})
