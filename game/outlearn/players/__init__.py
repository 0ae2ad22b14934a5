"""Whatever chooses actions: baselines, shipped opponents, and models of our own or of others."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.paths import MODELS
from outlearn.players.base import Player
from outlearn.players.baselines import RandomPlayer, ScriptedPlayer, has_script
from outlearn.players.names import RANDOM, SCRIPTED, TIERS
from outlearn.sim import parameters_text

if TYPE_CHECKING:
    from outlearn.players.origin import Origin

__all__ = [
    "BASELINES",
    "TIERS",
    "Player",
    "baseline_names",
    "load_model",
    "opponent_names",
    "opponents",
    "shared_parameters",
    "shipped_fingerprints",
    "shipped_tiers",
    "yardsticks",
]

BASELINES: dict[str, Callable[[Stage], Player]] = {SCRIPTED: ScriptedPlayer, RANDOM: RandomPlayer}


def opponent_names(stage: Stage) -> list[str]:
    """Of the models that it ships, or would if they were trained."""
    return list(stage.styles or (*TIERS, *stage.extra_opponents))


def opponents(stage: Stage) -> dict[str, Path]:
    """The shipped models that play this stage. A duel's are its ladder, from the weakest up."""
    files = {name: MODELS / stage.policy / f"{name}.onnx" for name in opponent_names(stage)}
    return {name: path for name, path in files.items() if path.is_file()}


def shipped_tiers(stage: Stage) -> list[str]:
    """Weakest first."""
    shipped = opponents(stage)
    return [tier for tier in TIERS if tier in shipped]


def yardsticks(stage: Stage) -> list[str]:
    """Whom an agent is measured against in a duel: the shipped tiers, or else the better baseline."""
    return shipped_tiers(stage) or baseline_names(stage)[:1]


def baseline_names(stage: Stage) -> list[str]:
    """The better first."""
    return list(BASELINES) if has_script(stage) else [RANDOM]


def shared_parameters(players: Iterable[Player], chosen: dict[str, float]) -> dict[str, float]:
    """Those `chosen`, over the physics that these players bring with them."""
    brought = {
        player.name: {name: value for name, value in player.physics.items() if name not in chosen}
        for player in players
    }
    changed = [(name, physics) for name, physics in brought.items() if physics]
    if not changed:
        return dict(chosen)
    first_name, first = changed[0]
    for name, physics in changed[1:]:
        if physics != first:
            raise UserError(
                f"{first_name} was trained with {parameters_text(first)}, and {name} with "
                f"{parameters_text(physics)}. Choose the physics for both with --set."
            )
    return first | chosen


def shipped_fingerprints(stage: Stage) -> dict[str, str]:
    """Each shipped opponent's name by its fingerprint, which a renamed copy keeps."""
    from outlearn.players.policy import PolicyPlayer

    players = [load_model(name, stage, path) for name, path in opponents(stage).items()]
    return {player.fingerprint(): player.name for player in players if isinstance(player, PolicyPlayer)}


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
