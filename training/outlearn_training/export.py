"""An Agent as one self-contained ONNX file, and back."""

import copy
import io
import re
import warnings

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime import InferenceSession
from pydantic import ValidationError

from outlearn.errors import DivergedError, UserError
from outlearn.levels import Stage
from outlearn.players import BASELINES, baseline_names
from outlearn.players.baselines import RandomPlayer
from outlearn.players.card import CARD_KEY, ModelCard, Network
from outlearn.players.memories import MEMORY, NEXT_MEMORY
from outlearn.players.onnx_file import open_session
from outlearn.runs.models import model_path
from outlearn.runs.starting import load_parent
from outlearn.sim import Array
from outlearn.sim.seeds import SELECTION_SEEDS
from outlearn_training.networks import Agent
from outlearn_training.networks.attention import SignedAttention
from outlearn_training.networks.scaling import Normaliser

OPSET = 18
PROBE_ARENAS, PROBE_DECISIONS = 8, 40
TOLERANCE = 2e-3


class Exporter:
    """Traces the graph once. Each export then only replaces its weights."""

    def __init__(self, agent: Agent, stage: Stage) -> None:
        self._agent = agent
        self._rounds = _real_rounds(stage, whole=bool(agent.memory_size))
        self._model = _trace(agent, self._rounds[0])

    def export(self, card: ModelCard) -> bytes:
        """The agent as it is now, checked against the trainer's own network on real observations."""
        weights = self._agent.state_dict()
        if not all(tensor.isfinite().all() for tensor in weights.values()):
            raise DivergedError("Training diverged: the weights are no longer numbers. Lower learning_rate.")
        for stored in self._model.graph.initializer:
            stored.CopyFrom(numpy_helper.from_array(weights[stored.name].numpy(), stored.name))
        content = with_card(self._model, card)
        if differing := _first_difference(self._agent, self._rounds, open_session(content)):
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
    is_paired = items is not None and queries != tuple(SignedAttention(items, paired=False).queries.shape)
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
    for normaliser in (each for each in agent.modules() if isinstance(each, Normaliser)):
        normaliser.count.fill_(max(parent.card.steps + parent.card.lineage.inherited_steps, 1))
    if _first_difference(agent, _real_rounds(stage, whole=False), open_session(model_path(model, stage))):
        raise _altered(model)


def _altered(model: str) -> UserError:
    return UserError(
        f"The graph of {model} has been changed since Outlearn exported it, so a run cannot start from it. "
        "Use the original file."
    )


def real_observations(stage: Stage) -> Array:
    return np.concatenate(_real_rounds(stage, whole=False))


def _real_rounds(stage: Stage, *, whole: bool) -> Array:
    """[decision, arena, column]: what any scripted player sees, with some random moves among its own."""
    world = stage.world(PROBE_ARENAS)
    world.skip_pictures()
    world.reset(SELECTION_SEEDS[:PROBE_ARENAS])
    scripted, random = BASELINES[baseline_names(stage)[0]](stage), RandomPlayer(stage)
    seen: list[Array] = []
    while len(seen) < PROBE_DECISIONS or (whole and not world.ended.all()):
        player = scripted if len(seen) % 4 else random
        seen.append(world.observe(world.state))
        world.step(player.act(world))
    return np.stack(seen)


def _first_difference(agent: Agent, rounds: Array, session: InferenceSession) -> str | None:
    """The file plays with its own memory, and the trainer is given that, so that rounding never adds up."""
    names = [output.name for output in session.get_outputs()]
    inputs = {"obs": np.concatenate(rounds)}
    if agent.memory_size and NEXT_MEMORY in names:
        memories = [np.zeros((rounds.shape[1], 2 * agent.memory_size), np.float32)]
        for observations in rounds[:-1]:
            memories += session.run([NEXT_MEMORY], {"obs": observations, MEMORY: memories[-1]})
        inputs[MEMORY] = np.concatenate(memories)
    elif agent.memory_size or NEXT_MEMORY in names:
        return MEMORY
    results = dict(zip(names, session.run(names, inputs), strict=True))
    with torch.no_grad():
        answers = agent(*map(torch.from_numpy, inputs.values()))
    expected = {name: tensor.numpy() for name, tensor in answers.items()}
    if expected.keys() != results.keys():
        return "set of outputs"
    if agent.spec.branches:
        # Where two choices are tied, the last bit may pick either.
        starts = np.cumsum((0, *agent.spec.branches[:-1]))
        chances = expected["probabilities" if "probabilities" in expected else "q_values"]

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
    inputs = {"obs": torch.from_numpy(observations[:2])}
    if agent.memory_size:
        inputs[MEMORY] = torch.zeros(2, 2 * agent.memory_size)
    names = list(stand_in(*inputs.values()))
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter takes seconds where this one takes a tenth of one.
        warnings.simplefilter("ignore", DeprecationWarning)
        # An LSTM checks its sizes in Python, and cannot know that its state is one of our inputs.
        warnings.filterwarnings("ignore", category=torch.jit.TracerWarning, module="torch.nn.modules.rnn")
        warnings.filterwarnings("ignore", "Exporting a model to ONNX with a batch_size other than 1")
        torch.onnx.export(
            stand_in,
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=OPSET,
            do_constant_folding=False,
            input_names=list(inputs),
            output_names=names,
            dynamic_axes={name: {0: "batch"} for name in (*inputs, *names)},
        )
    return onnx.load_from_string(file.getvalue())
