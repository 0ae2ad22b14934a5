"""Telling the person where a file for sharing has gone."""

import webbrowser
from pathlib import Path

from outlearn.ui.screens.base import Screen
from outlearn.ui.words import saved_words


def announce_saved(screen: Screen, title: str, path: Path, advice: str) -> None:
    def copy_place() -> None:
        screen.window.set_clipboard_text(str(path))
        screen.window.toast("Its place is on the clipboard. Paste it wherever a file is asked for.")

    def show_folder() -> None:
        if not webbrowser.open(path.parent.as_uri()):
            copy_place()

    answers = {"Done": None, "Show the folder": show_folder, "Copy its place": copy_place}
    screen.ask(title, f"It is {saved_words(path)}. {advice}", answers)
