"""Plain exports: one input, taken to be the observation of the stage's Gymnasium environment."""

from outlearn.errors import UserError
from outlearn.levels import Stage, all_stages, with_sensing
from outlearn.players.foreign.graph import Graph
from outlearn.players.foreign.player import ForeignPlayer

CARTPOLE_V1_STAGE = "cartpole/classic"


def player(graph: Graph, stage: Stage) -> ForeignPlayer:
    if len(graph.inputs) != 1:
        raise graph.refusal(
            f"takes {len(graph.inputs)} inputs ({', '.join(list(graph.inputs)[:5])})",
            "Export it with the observation as its only input, and no recurrent state",
        )
    (tensor,) = graph.inputs
    width = graph.width(tensor)
    fitting = [way for way in _sensings(stage) if width in (None, _width(way))]
    if not fitting:
        others = [other.id for other in all_stages() if width in list(map(_width, _sensings(other)))]
        raise graph.refusal(
            f"takes {width} numbers, but {stage.id} observes {_width(stage)}",
            f"That size fits {', '.join(others)}" if others else "Train it on that stage's environment",
        )
    stage = fitting[0]
    model = ForeignPlayer(graph, stage, lambda world: {tensor: world.observe(world.state)}, _contract(stage))
    if model.samples():
        model.description += (
            "; it samples its actions, so one seed can go differently each time "
            "(for repeatable results, export its likeliest action or its scores)"
        )
        model.plain_description += "; it chooses by chance, so one round can go differently each time"
    return model


def _width(stage: Stage) -> int:
    return len(stage.spec.observations)


def _sensings(stage: Stage) -> list[Stage]:
    try:
        return [stage, with_sensing(stage, "blind")]
    except UserError:  # This stage cannot be played blind.
        return [stage]


def _contract(stage: Stage) -> str:
    if stage.id == CARTPOLE_V1_STAGE:
        return "a plain export for Gymnasium's CartPole-v1"
    contract = f"a plain export for the Gymnasium environment of {stage.id}"
    if stage.sensing == "blind":
        return f"{contract}, with blind sensing"
    if stage.level == "cartpole" and _width(stage) == 4:  # The size alone cannot tell the two apart.
        return f"{contract} (one made for CartPole-v1 belongs on {CARTPOLE_V1_STAGE})"
    return contract
