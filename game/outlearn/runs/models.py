"""How a MODEL name becomes a player: a baseline, a shipped opponent, a run or a file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from outlearn.errors import UserError, unknown
from outlearn.levels import Stage, full_title
from outlearn.players import BASELINES, TIERS, Player, baseline_names, load_model, opponents
from outlearn.players.baselines import KeyboardScript
from outlearn.players.names import KEYBOARD_SCRIPT, PERSON, STYLED, YOUR_PUPIL, is_reserved
from outlearn.players.pool import Pool
from outlearn.players.pupil import load_pupil, pupil_model
from outlearn.runs.folders import Run, is_run, runs_for

USUAL_OPPONENT = "rival"


def load_player(model: str, stage: Stage) -> Player:
    """`model` is an opponent's name, a run id or the path of an ONNX file."""
    if model in BASELINES:
        return BASELINES[model](stage)
    if model == KEYBOARD_SCRIPT:
        return KeyboardScript(stage, delay_seconds=0.2, lapse_rate=0.1)
    return load_trained(model, stage, other_choices=baseline_names(stage))


def against(stage: Stage, *models: str) -> Stage:
    """A duel with these models in its other seat. With none, any stage as it is."""
    if PERSON in models:
        raise UserError(f"Only `outlearn play {stage.id} --vs person` seats a second person. Name a model.")
    if models and not stage.spec.is_duel:
        raise UserError(f"{stage.id} has one seat, so there is nobody to play against. Leave out --vs.")
    players = [load_player(model, stage) for model in models]
    return stage.against(players[0] if len(players) == 1 else Pool(players)) if players else stage


def load_cast(models: Sequence[str], stage: Stage) -> list[Player]:
    """Those who are shown playing. In a duel it is the first, against the second or the usual opponent."""
    if not stage.spec.is_duel:
        return load_players(models, stage)
    if len(models) > stage.spec.seats:
        raise UserError(f"{stage.id} has two seats, and {len(models)} models were given. Leave some out.")
    first, *second = models or [strongest(stage)]
    return [load_player(first, against(stage, *second or [usual_opponent(stage)]))]


def usual_opponent(stage: Stage) -> str:
    """In a duel for which none is named."""
    return USUAL_OPPONENT if USUAL_OPPONENT in opponents(stage) else strongest(stage)


def strongest(stage: Stage) -> str:
    """Who plays where nobody is named. A person's own level has the agent that they trained last."""
    shipped = opponents(stage)
    if tier := next((tier for tier in reversed(TIERS) if tier in shipped), None):
        return tier
    own = runs_for(stage) if stage.is_simple else []
    return own[0].as_model if own else baseline_names(stage)[0]


def load_players(models: Sequence[str], stage: Stage) -> list[Player]:
    """With names that tell them apart: files of one name get as many of their folders as that takes."""
    players = [load_player(model, stage) for model in models]
    first_names = [player.name for player in players]
    for player, model, name in zip(players, models, first_names, strict=True):
        namesakes = {other for other, theirs in zip(models, first_names, strict=True) if theirs == name}
        if len(namesakes) > 1 and model != name:
            player.name = _shortest_distinct_path(model, namesakes - {model})
    return players


def load_trained(model: str, stage: Stage, other_choices: Iterable[str] = ()) -> Player:
    """A shipped opponent, a run's best model or a file. `other_choices` are offered for an unknown name."""
    path = model_path(model, stage, other_choices)
    player = load_file(_file_label(path) if path == Path(model) else model, stage, path)
    if model == YOUR_PUPIL:
        player.pupil = load_pupil()
        player.name, player.physics = player.pupil.name, {}  # it competes under the stage's own
    return player


def load_file(name: str, stage: Stage, path: Path) -> Player:
    run = Run.holding(path)
    return load_model(name, stage, path, run.known_origin() if run else None)


def model_path(model: str, stage: Stage, other_choices: Iterable[str] = ()) -> Path:
    shipped = opponents(stage)
    if model in shipped:
        return shipped[model]
    if model == YOUR_PUPIL:
        if path := pupil_model(stage):
            return path
        raise UserError(f"Your pupil has no agent for {full_title(stage)} yet. Race there, and let it learn.")
    if is_run(model):
        return Run(model).best_model
    path = Path(model)
    if path.suffix or len(path.parts) > 1:
        return path
    runs = [run.id for run in runs_for(stage)]
    raise unknown(f"model for {stage.id}", model, [*shipped, *other_choices, *runs[:10], "FILE.onnx"])


def lasting_name(model: str, stage: Stage) -> str:
    """What names the same model from any working folder."""
    is_named = is_reserved(model) or model in opponents(stage) or is_run(model)
    return model if is_named else str(model_path(model, stage, baseline_names(stage)).absolute())


def _file_label(path: Path) -> str:
    if run := Run.holding(path):  # every run has a best.onnx
        return f"{run.id}/{path.stem}"
    return path.name if is_reserved(path.stem) or path.stem in STYLED else path.stem


def _shortest_distinct_path(model: str, others: Iterable[str]) -> str:
    parts = Path(model).absolute().parts
    other_parts = [Path(other).absolute().parts for other in others]
    for depth in range(1, len(parts)):
        if all(theirs[-depth:] != parts[-depth:] for theirs in other_parts):
            return "/".join(parts[-depth:])
    return model
