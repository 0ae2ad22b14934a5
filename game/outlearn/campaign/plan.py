"""The round to play for the models and recordings that a person has named. It needs no window."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from outlearn.campaign.race import USUAL_GHOSTS
from outlearn.campaign.recorded import RecordedRound, is_recording
from outlearn.errors import UserError
from outlearn.levels import Stage, find_level
from outlearn.players import Player, shared_parameters
from outlearn.players.names import MAX_GHOSTS
from outlearn.runs.models import load_players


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
    players = load_players(models, stage)
    return RacePlan(stage, seed, shared_parameters(players, dict(parameters or {})), players)


def _leads_to(stage: Stage, recorded: RecordedRound) -> bool:
    """Whether asking for `stage` may mean the recorded one. One's own board goes by its level's name."""
    if stage.fingerprint or stage.level != recorded.stage.level:
        return False
    is_default = stage.name == find_level(stage.level).stage_names[0]
    return stage.id == recorded.summary.stage or (is_default and bool(recorded.stage.fingerprint))
