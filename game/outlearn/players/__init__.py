"""Whatever chooses actions, and how a MODEL name becomes one."""

from pathlib import Path

from outlearn.errors import unknown
from outlearn.levels import Stage
from outlearn.paths import MODELS
from outlearn.players.base import Player
from outlearn.players.baselines import KeyboardScript, RandomPlayer, ScriptedPlayer

__all__ = ["BASELINES", "TIERS", "Player", "load_model", "load_player", "model_path", "opponents"]

TIERS = ("rookie", "rival", "champion")  # weakest first
BASELINES = {"scripted": ScriptedPlayer, "random": RandomPlayer}
NOISY_TEACHER = "keyboard-script"


def opponents(stage: Stage) -> dict[str, Path]:
    """The shipped models that play this stage."""
    files = {name: MODELS / stage.policy / f"{name}.onnx" for name in (*TIERS, *stage.extra_opponents)}
    return {name: path for name, path in files.items() if path.is_file()}


def load_player(model: str, stage: Stage) -> Player:
    """`model` is an opponent's name, a run id or the path of an ONNX file."""
    if model in BASELINES:
        return BASELINES[model](stage)
    if model == NOISY_TEACHER:
        return KeyboardScript(stage, delay_seconds=0.2, lapse_rate=0.1)
    path = model_path(model, stage)
    return load_model(path.stem if path == Path(model) else model, stage, path)


def model_path(model: str, stage: Stage) -> Path:
    shipped = opponents(stage)
    if model in shipped:
        return shipped[model]

    from outlearn.store.runs import find_run, is_run, runs_for

    if is_run(model):
        return find_run(model).best_model
    path = Path(model)
    if path.suffix or len(path.parts) > 1:
        return path
    runs = [run.id for run in runs_for(stage)]
    raise unknown(f"model for {stage.id}", model, [*shipped, *BASELINES, *runs[:10], "FILE.onnx"])


def load_model(name: str, stage: Stage, model: Path | bytes) -> Player:
    # onnxruntime is slow to import, and the baselines need none of it.
    from outlearn.players.card import CARD_KEY
    from outlearn.players.onnx_file import open_session
    from outlearn.players.policy import PolicyPlayer

    session = open_session(model)
    if CARD_KEY in session.get_modelmeta().custom_metadata_map:
        return PolicyPlayer(name, stage, session)

    from outlearn.players.foreign import adapt

    return adapt(name, stage, session)
