"""Whatever chooses actions, and how a MODEL name becomes one."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from outlearn.errors import UserError, unknown
from outlearn.levels import Stage
from outlearn.paths import MODELS
from outlearn.players.base import Player
from outlearn.players.baselines import KeyboardScript, RandomPlayer, ScriptedPlayer
from outlearn.players.names import KEYBOARD_SCRIPT, RANDOM, SCRIPTED, TIERS, is_reserved
from outlearn.sim import parameters_text

if TYPE_CHECKING:
    from outlearn.players.origin import Origin

__all__ = [
    "BASELINES",
    "TIERS",
    "Player",
    "load_file",
    "load_model",
    "load_player",
    "load_players",
    "load_trained",
    "model_path",
    "opponents",
    "shared_physics",
    "shipped_fingerprints",
]

BASELINES = {SCRIPTED: ScriptedPlayer, RANDOM: RandomPlayer}


def opponents(stage: Stage) -> dict[str, Path]:
    """The shipped models that play this stage."""
    files = {name: MODELS / stage.policy / f"{name}.onnx" for name in (*TIERS, *stage.extra_opponents)}
    return {name: path for name, path in files.items() if path.is_file()}


def load_player(model: str, stage: Stage) -> Player:
    """`model` is an opponent's name, a run id or the path of an ONNX file."""
    if model in BASELINES:
        return BASELINES[model](stage)
    if model == KEYBOARD_SCRIPT:
        return KeyboardScript(stage, delay_seconds=0.2, lapse_rate=0.1)
    return load_trained(model, stage, other_choices=BASELINES)


def load_players(models: Sequence[str], stage: Stage) -> list[Player]:
    """With names that tell them apart: files of one name get as many of their folders as that takes."""
    players = [load_player(model, stage) for model in models]
    first_names = [player.name for player in players]
    for player, model, name in zip(players, models, first_names, strict=True):
        namesakes = {other for other, theirs in zip(models, first_names, strict=True) if theirs == name}
        if len(namesakes) > 1 and model != name:
            player.name = _shortest_distinct_path(model, namesakes - {model})
    return players


def shared_physics(players: Iterable[Player], settled: Iterable[str] = ()) -> dict[str, float]:
    """The physics that these players bring with them, but for the parameters that are `settled` already."""
    left_out = set(settled)
    brought = {
        player.name: {name: value for name, value in player.physics.items() if name not in left_out}
        for player in players
    }
    changed = [(name, physics) for name, physics in brought.items() if physics]
    if not changed:
        return {}
    first_name, first = changed[0]
    for name, physics in changed[1:]:
        if physics != first:
            raise UserError(
                f"{first_name} was trained with {parameters_text(first)}, and {name} with "
                f"{parameters_text(physics)}. Choose the physics for both with --set."
            )
    return first


def load_trained(model: str, stage: Stage, other_choices: Iterable[str] = ()) -> Player:
    """A shipped opponent, a run's best model or a file. `other_choices` are offered for an unknown name."""
    path = model_path(model, stage, other_choices)
    name = model
    if path == Path(model):
        name = path.name if is_reserved(path.stem) else path.stem
    return load_file(name, stage, path)


def load_file(name: str, stage: Stage, path: Path) -> Player:
    from outlearn.runs.folders import Run

    run = Run.holding(path)
    return load_model(name, stage, path, run.known_origin() if run else None)


def shipped_fingerprints(stage: Stage) -> dict[str, str]:
    """Each shipped opponent's name by its fingerprint, which a renamed copy keeps."""
    from outlearn.players.policy import PolicyPlayer

    players = [load_model(name, stage, path) for name, path in opponents(stage).items()]
    return {player.fingerprint(): player.name for player in players if isinstance(player, PolicyPlayer)}


def model_path(model: str, stage: Stage, other_choices: Iterable[str] = ()) -> Path:
    shipped = opponents(stage)
    if model in shipped:
        return shipped[model]

    from outlearn.runs.folders import find_run, is_run, runs_for

    if is_run(model):
        return find_run(model).best_model
    path = Path(model)
    if path.suffix or len(path.parts) > 1:
        return path
    runs = [run.id for run in runs_for(stage)]
    raise unknown(f"model for {stage.id}", model, [*shipped, *other_choices, *runs[:10], "FILE.onnx"])


def load_model(name: str, stage: Stage, model: Path | bytes, origin: "Origin | None" = None) -> Player:
    """`origin` is what the model's run knows of it, for a card that is too old to say."""
    # onnxruntime is slow to import, and the baselines need none of it.
    from outlearn.players.card import CARD_KEY
    from outlearn.players.onnx_file import open_session
    from outlearn.players.policy import PolicyPlayer

    session = open_session(model)
    if CARD_KEY in session.get_modelmeta().custom_metadata_map:
        return PolicyPlayer(name, stage, session, origin)

    from outlearn.players.foreign import adapt

    return adapt(name, stage, session)


def _shortest_distinct_path(model: str, others: Iterable[str]) -> str:
    parts = Path(model).absolute().parts
    other_parts = [Path(other).absolute().parts for other in others]
    for depth in range(1, len(parts)):
        if all(theirs[-depth:] != parts[-depth:] for theirs in other_parts):
            return "/".join(parts[-depth:])
    return model
