"""The round to play for the models and recordings that a person has named. It needs no window."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from outlearn.campaign.race import USUAL_GHOSTS
from outlearn.campaign.recorded import RecordedRound, is_recording
from outlearn.errors import UserError
from outlearn.levels import Stage, find_level
from outlearn.players import Player, shared_parameters
from outlearn.players.names import MAX_GHOSTS, PERSON
from outlearn.runs.models import load_cast, load_player, load_players


@dataclass(frozen=True)
class RacePlan:
    stage: Stage
    seed: int | None  # None leaves it to the screen
    parameters: dict[str, float]
    players: list[Player]  # the models among the opponents


def plan_race(
    stage: Stage,
    ghosts: Sequence[str],
    seed: int | None = None,
    parameters: Mapping[str, float] | None = None,
) -> RacePlan:
    """A recording brings its seed, board and physics. With none, models bring theirs beneath `parameters`."""
    if stage.spec.is_duel:
        return _plan_match(stage, ghosts, seed, parameters)
    if PERSON in ghosts:
        raise UserError(f"{stage.id} has one seat. Two people can play hockey/table or sorter/duel.")
    ghosts = list(dict.fromkeys(ghosts))
    if len(ghosts) > MAX_GHOSTS:
        raise UserError(f"A race has room for {MAX_GHOSTS} ghosts, not {len(ghosts)}. Leave some out.")
    rounds = [RecordedRound(Path(ghost)) for ghost in ghosts if is_recording(ghost)]
    models = [ghost for ghost in ghosts if ghost not in USUAL_GHOSTS and not is_recording(ghost)]
    if not rounds:
        return plan_watch(stage, models, seed, parameters)

    first = rounds[0]
    for other in rounds[1:]:
        if other.seed != first.seed:
            raise UserError(
                f"{first.path} was played on seed {first.seed}, and {other.path} on seed {other.seed}. "
                "Race them one at a time."
            )
    if _leads_to(stage, first):
        stage = first.stage
    seed = first.seed if seed is None else seed
    parameters = first.parameters | dict(parameters or {})
    for recorded in rounds:
        recorded.check(stage, seed, parameters)
    return RacePlan(stage, seed, parameters, load_players(models, stage))


def plan_watch(
    stage: Stage,
    models: Sequence[str],
    seed: int | None = None,
    parameters: Mapping[str, float] | None = None,
) -> RacePlan:
    """The models bring their physics, beneath `parameters`."""
    for model in filter(is_recording, models):
        raise UserError(f"{model} is a recording, not a model. Watch it with `outlearn replay`.")
    players = load_cast(models, stage)
    seated = [*players, players[0].stage.seating.opponent] if stage.spec.is_duel else players
    return RacePlan(stage, seed, shared_parameters(seated, dict(parameters or {})), players)


def _plan_match(
    stage: Stage, models: Sequence[str], seed: int | None, parameters: Mapping[str, float] | None
) -> RacePlan:
    named = [model for model in models if model not in USUAL_GHOSTS]
    if len(named) > 1:
        raise UserError(f"{stage.id} has one other seat, and {len(named)} opponents were given. Keep one.")
    for model in filter(is_recording, named):
        raise UserError(f"{model} is a recording, which cannot hit back. Clone it with `outlearn train`.")
    players = [load_player(model, stage) for model in named if model != PERSON]
    return RacePlan(stage, seed, shared_parameters(players, dict(parameters or {})), players)


def _leads_to(stage: Stage, recorded: RecordedRound) -> bool:
    """Whether asking for `stage` may mean the recorded one. One's own board goes by its level's name."""
    if stage.fingerprint or stage.is_simple or stage.level != recorded.stage.level:
        return False
    is_default = stage.name == find_level(stage.level).stage_names[0]
    return stage.id == recorded.summary.stage or (is_default and bool(recorded.stage.fingerprint))
