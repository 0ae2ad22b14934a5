"""A file dropped on the window: a model or a recording to race or watch, a stage, or a puzzle."""

from pathlib import Path

from outlearn.campaign.recorded import RecordedRound
from outlearn.campaign.sharing import CHALLENGE_SUFFIX
from outlearn.coaching.puzzles import YAML_SUFFIXES
from outlearn.errors import UserError
from outlearn.levels import Stage, all_stages, full_title
from outlearn.levels.opening import open_stage
from outlearn.levels.simple import stages_at_hand
from outlearn.levels.stage_files import is_level_file, levels_by_suffix, stage_from_file
from outlearn.players import Player
from outlearn.recordings.library import SUFFIX
from outlearn.runs.models import load_player
from outlearn.ui import theme
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.coach.puzzle import open_puzzle
from outlearn.ui.screens.menu.stages import open_briefing
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.recordings.replay import ReplayScreen
from outlearn.ui.screens.starting import race, watch
from outlearn.ui.widgets import Choice, Label
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Answers
from outlearn.ui.words import against_it, physics_words, player_words, uncapitalized


def open_file(window: GameWindow, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in (SUFFIX, CHALLENGE_SUFFIX):
        _offer_recording(window, path.absolute())
    elif suffix in YAML_SUFFIXES:
        assert isinstance(window.top, Screen)
        window.top.on_interrupt()
        open_puzzle(window.top, str(path.absolute()))
    elif is_level_file(path):
        window.top.on_interrupt()
        warning = (
            f"{path.name} is a program, and can do all that you can. Run it only if you trust its author."
        )
        window.top.confirm(
            "Run this level?", warning, "Run it", lambda: open_briefing(window, open_stage(path))
        )
    elif level := levels_by_suffix().get(suffix):
        window.push(PlayScreen(window, stage_from_file(level.name, path)))
    else:
        _offer_model(window, path.absolute())


def _offer_recording(window: GameWindow, path: Path) -> None:
    recorded, ghosts = RecordedRound(path), [str(path)]
    summary = recorded.summary
    where = full_title(recorded.stage)
    result = summary.score_text if summary.success else f"out after {summary.seconds:.1f} s"
    about = f"{recorded.name} played {where} on seed {recorded.seed}: {result}."
    if recorded.is_challenge:
        about = f"You are challenged on {where}. The result to beat: {result}."
    if summary.game_speed < 1:
        about += f" The game was slowed to {summary.game_speed:.0%}."
    if recorded.parameters:
        about += (
            f" It was played with {uncapitalized(physics_words(recorded.stage.spec, recorded.parameters))}."
        )
    answers: Answers = {"Replay it": lambda: window.push(ReplayScreen(window, path)), "Cancel": None}
    if recorded.obstacle:
        about += f" It {recorded.obstacle}, so it cannot be raced."
    else:
        answers = {"Race it": lambda: race(window, recorded.stage, ghosts), **answers}
    window.top.on_interrupt()
    window.top.ask("A challenge" if recorded.is_challenge else "A recording", about, answers)


def _fitting_stages(path: Path, likely: Stage | None) -> dict[Stage, Player]:
    """The stages that the model can play, the likeliest first."""
    known = *all_stages(), *stages_at_hand()
    stages = [stage for stage in known if likely is None or stage.id != likely.id]
    fits, refusals = {}, []
    for stage in [likely, *stages] if likely else stages:
        try:
            fits[stage] = load_player(str(path), stage)
        except UserError as error:
            refusals.append(error)
    if not fits:
        raise refusals[0]
    return fits


def _offer_model(window: GameWindow, path: Path) -> None:
    top = window.top
    shown = getattr(top, "stage", None)
    likely = shown if isinstance(shown, Stage) else None
    fits = _fitting_stages(path, likely)
    first = next(iter(fits))
    if first is not likely and (card := getattr(fits[first], "card", None)):
        first = next((stage for stage in fits if stage.id == card.stage), first)

    top.on_interrupt()
    row, rest = top.open_dialog("Your model", 640, 310).split_top(theme.ROW_HEIGHT)
    words, buttons = rest.split_top(-theme.ROW_HEIGHT)
    about = top.top_layer.add(Label(words, "", color=theme.MUTED, wrap=True))

    def describe(stage: Stage) -> None:
        player = fits[stage]
        about.text = f"{player.name}: {player_words(player)}."
        if player.physics:
            about.text += " The round will have that physics."

    describe(first)
    choice = top.top_layer.add(Choice(row, "Stage", list(fits), first, describe, full_title))
    answers: Answers = {
        against_it(first): lambda: race(window, choice.value, [str(path)]),
        "Watch it": lambda: watch(window, choice.value, [str(path)]),
        "Cancel": None,
    }
    top.top_layer.focus = top.add_answers(buttons.columns(3, 8), answers)[0]
