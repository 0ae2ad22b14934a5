"""An Agent as one self-contained ONNX file, and back."""

import copy
import io
import re
import warnings

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from pydantic import ValidationError

from outlearn.errors import DivergedError, UserError
from outlearn.levels import Stage
from outlearn.players import BASELINES, baseline_names
from outlearn.players.baselines import RandomPlayer
from outlearn.players.card import CARD_KEY, ModelCard, Network
from outlearn.players.onnx_file import open_session
from outlearn.runs.models import model_path
from outlearn.runs.starting import load_parent
from outlearn.sim import Array
from outlearn.sim.seeds import SELECTION_SEEDS
from outlearn_training.networks import Agent, SetAttention

OPSET = 18
PROBE_ARENAS, PROBE_DECISIONS = 8, 40
TOLERANCE = 2e-3


class Exporter:
    """Traces the graph once. Each export then only replaces its weights."""

    def __init__(self, agent: Agent, stage: Stage) -> None:
        self._agent = agent
        self._observations = real_observations(stage)
        self._model = _trace(agent, self._observations)

    def export(self, card: ModelCard) -> bytes:
        """The agent as it is now, checked against the trainer's own network on real observations."""
        weights = self._agent.state_dict()
        if not all(tensor.isfinite().all() for tensor in weights.values()):
            raise DivergedError("Training diverged: the weights are no longer numbers. Lower learning_rate.")
        for stored in self._model.graph.initializer:
            stored.CopyFrom(numpy_helper.from_array(weights[stored.name].numpy(), stored.name))
        content = with_card(self._model, card)
        session = open_session(content)
        names = [output.name for output in session.get_outputs()]
        results = dict(zip(names, session.run(names, {"obs": self._observations}), strict=True))
        if differing := _first_difference(self._agent, self._observations, results):
            raise RuntimeError(f"The exported model's {differing} differs from the trainer's.")
        return content


def with_card(model: onnx.ModelProto | bytes, card: ModelCard) -> bytes:
    """The same model with other metadata, such as the score that it has just been measured at."""
    proto = onnx.load_from_string(model) if isinstance(model, bytes) else model
    onnx.helper.set_model_props(proto, {CARD_KEY: card.model_dump_json()})
    return proto.SerializeToString()


def stored_network(model: str, stage: Stage) -> Network:
    """Read from the graph itself, since a version 1 card does not describe it."""
    graph = onnx.load(model_path(model, stage)).graph
    shapes = {tensor.name: tuple(tensor.dims) for tensor in graph.initializer}
    operations = {node.op_type for node in graph.node if node.name.startswith("/actor_layers/")}
    widths = [shape[0] for name, shape in shapes.items() if re.fullmatch(r"actor_layers\.\d+\.bias", name)]
    queries = shapes.get("encoder.attention.queries")
    items = stage.spec.item_set
    is_paired = items is not None and queries != tuple(SetAttention(items, paired=False).queries.shape)
    try:
        return Network(
            trainer_type="ppo" if stage.spec.branches or "log_std" in shapes else "sac",
            layers=widths[:-1],
            activation="relu" if "Relu" in operations else "tanh" if "Tanh" in operations else "silu",
            normalize="encoder.normaliser.mean" in shapes,
            attention_signs="paired" if is_paired else "all",
            scaled_value="value_scale.size" in shapes,
        )
    except ValidationError as error:
        raise _altered(model) from error


def load_weights(agent: Agent, stage: Stage, model: str) -> None:
    """Start `agent`, which has been built with the model's network, from that model."""
    parent = load_parent(model, stage)
    initializers = onnx.load(model_path(model, stage)).graph.initializer
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in initializers}
    own = agent.state_dict()
    if not all(name in own and own[name].shape == values.shape for name, values in stored.items()):
        raise _altered(model)
    agent.load_state_dict(stored, strict=False)
    if agent.encoder.normaliser:
        agent.encoder.normaliser.count.fill_(max(parent.card.steps + parent.card.lineage.inherited_steps, 1))
    observations = real_observations(stage)
    if _first_difference(agent, observations, parent.inspect(observations)):
        raise _altered(model)


def _altered(model: str) -> UserError:
    return UserError(
        f"The graph of {model} has been changed since Outlearn exported it, so a run cannot start from it. "
        "Use the original file."
    )


def real_observations(stage: Stage) -> Array:
    """What a few rounds show to any scripted player, with some random moves among its own."""
    world = stage.world(PROBE_ARENAS)
    world.skip_pictures()
    world.reset(SELECTION_SEEDS[:PROBE_ARENAS])
    scripted, random = BASELINES[baseline_names(stage)[0]](stage), RandomPlayer(stage)
    seen = []
    for decision in range(PROBE_DECISIONS):
        seen.append(world.observe(world.state))
        player = random if decision % 4 == 0 else scripted
        world.step(player.act(world))
    return np.concatenate(seen)


def _first_difference(agent: Agent, observations: Array, results: dict[str, Array]) -> str | None:
    with torch.no_grad():
        expected = {name: tensor.numpy() for name, tensor in agent(torch.from_numpy(observations)).items()}
    if expected.keys() != results.keys():
        return "set of outputs"
    if agent.spec.branches:
        # Where two choices are tied, the last bit may pick either.
        starts = np.cumsum((0, *agent.spec.branches[:-1]))
        chances = expected["probabilities"]

        def chance_of(actions: Array) -> Array:
            return np.take_along_axis(chances, actions.reshape(len(chances), -1) + starts, axis=1)

        expected["action"] = chance_of(expected["action"])
        results = results | {"action": chance_of(results["action"])}
    for name, values in expected.items():
        if not np.allclose(results[name], values, rtol=0, atol=TOLERANCE * max(np.abs(values).max(), 1)):
            return name
    return None


def _trace(agent: Agent, observations: Array) -> onnx.ModelProto:
    # The exporter merges equal weights, such as biases that are still zero, so trace a copy with none.
    stand_in, generator = copy.deepcopy(agent, {id(agent.spec): agent.spec}), torch.Generator()
    for tensor in stand_in.state_dict().values():
        tensor.uniform_(generator=generator)
    example = torch.from_numpy(observations[:2])
    names = list(stand_in(example))
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter takes seconds where this one takes a tenth of one.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            stand_in,
            (example,),
            file,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=OPSET,
            do_constant_folding=False,
            input_names=["obs"],
            output_names=names,
            dynamic_axes={name: {0: "batch"} for name in ("obs", *names)},
        )
    return onnx.load_from_string(file.getvalue())
