"""What a new run takes from the model that it starts from. None of this needs torch."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from outlearn.errors import UserError
from outlearn.levels import Stage, with_sensing
from outlearn.players import opponents, shipped_fingerprints
from outlearn.players.card import Network
from outlearn.players.names import YOUR_PUPIL, is_reserved
from outlearn.players.origin import Lineage
from outlearn.runs.config import TrainingConfig, constant_lessons, load_config
from outlearn.runs.config.combinations import aid_mistakes
from outlearn.runs.config.sections import OFF_POLICY
from outlearn.runs.folders import Run, is_run
from outlearn.runs.models import load_trained
from outlearn.sim import parameters_text

if TYPE_CHECKING:
    from outlearn.players.policy import PolicyPlayer


def new_config(stage: Stage, source: str | None = None, **overrides: Any) -> TrainingConfig:
    """For a run that is not being resumed. `overrides` are those of `load_config`."""
    start = overrides.get("init_path")
    if start and is_run(start) and not source:
        return continuing_config(stage, Run(start), **overrides)
    if start and not (source or overrides.get("method") or overrides.get("demos")):
        card = load_parent(start, stage).card
        overrides["method"] = card.method if card.method in OFF_POLICY else None
    return inheriting(load_config(stage, source, **overrides))


def continuing_config(stage: Stage, run: Run, **overrides: Any) -> TrainingConfig:
    """For a new run that starts from the best model of `run`, with its settings unless it was a clone."""
    earlier = run.config()
    overrides["init_path"] = run.id
    if earlier.outlearn.method in ("ppo", *OFF_POLICY) and not earlier.uses_demonstrations:
        config = replace(load_config(stage, run.config_path, **overrides), recipe=run.info().recipe)
        config = config.with_outlearn(max_seconds=overrides.get("max_seconds"))
    else:
        config = load_config(stage, **overrides)
    return inheriting(config, earlier.network)


def inheriting(config: TrainingConfig, network: Network | None = None) -> TrainingConfig:
    """With the sensing, physics and network of the model that it starts from, if it names one.

    `network` is for a model whose card is too old to hold one.
    """
    if not config.behavior.init_path:
        return config
    parent = load_parent(config.behavior.init_path, config.stage)
    config = _with_physics_of(parent, _with_sensing_of(parent, config))
    network = parent.card.network or network
    return _with_network(config, network, parent.name) if network else config


def load_parent(model: str, stage: Stage) -> "PolicyPlayer":
    from outlearn.players.policy import PolicyPlayer  # onnxruntime is slow to import

    if is_reserved(model) and model not in (*opponents(stage), YOUR_PUPIL) and not is_run(model):
        raise UserError(
            f"{model} is no trained model of {stage.id}, so a run cannot start from it. "
            f"Choose from: {', '.join(opponents(stage))}, a run id or FILE.onnx."
        )
    parent = load_trained(model, stage)
    if not isinstance(parent, PolicyPlayer):
        raise UserError(f"{model} was not trained by Outlearn. Start from a run or an opponent instead.")
    return parent


def starting_lineage(config: TrainingConfig) -> Lineage:
    if not config.behavior.init_path:
        return Lineage()
    parent = load_parent(config.behavior.init_path, config.stage)
    shipped_as = shipped_fingerprints(config.stage).get(parent.fingerprint())
    return parent.card.lineage.of_child(parent.name, parent.card.steps, shipped_as)


def _with_sensing_of(parent: "PolicyPlayer", config: TrainingConfig) -> TrainingConfig:
    sensing = parent.stage.sensing
    if sensing == config.stage.sensing:
        return config
    config = replace(config, stage=with_sensing(config.stage, sensing)).with_outlearn(sensing=sensing)
    return config.with_note(f"Using the sensing of {parent.name}.")


def _with_physics_of(parent: "PolicyPlayer", config: TrainingConfig) -> TrainingConfig:
    given = config.environment_parameters
    physics = {name: value for name, value in parent.physics.items() if name not in given}
    if not physics:
        return config
    lessons = {name: constant_lessons(name, value) for name, value in physics.items()}
    config = replace(config, environment_parameters=given | lessons)
    return config.with_note(f"Using the physics of {parent.name}: {parameters_text(physics)}.")


def _with_network(config: TrainingConfig, network: Network, owner: str) -> TrainingConfig:
    theirs, ours = network.trainer_type, config.behavior.trainer_type
    if theirs != ours:
        raise UserError(
            f"{owner} has a network for {theirs}, which {config.outlearn.method} cannot train. "
            f"Use --method {theirs}, or leave out --init."
        )
    if network == config.network:
        return config
    note = f"Using the network of {owner} ({network}), not this config's ({config.network})."
    config = config.with_network(network).with_note(note)
    for mistake in aid_mistakes(config.behavior, config.outlearn):
        raise UserError(f"{owner} has a memory. {mistake}")
    return config
