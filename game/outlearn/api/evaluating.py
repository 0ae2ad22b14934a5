"""Testing a model over many rounds."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from outlearn.api.names import ModelName, StageName, named_stage
from outlearn.errors import UserError
from outlearn.players import Player, shared_parameters
from outlearn.runs.models import against, load_player, strongest
from outlearn.scoring import evaluation
from outlearn.scoring.evaluation import BATCH_ARENAS, Evaluation, play_seeds


@dataclass(frozen=True)
class Report:
    """The fields of `outlearn evaluate --json`. Intervals are at 95%, and scores are over the successes."""

    stage: str
    model: str
    description: str
    seed: int
    parameters: dict[str, float]
    episodes: int
    success_rate: float
    success_interval: tuple[float, float]
    mean_score: float | None
    score_interval: tuple[float, float] | None
    mean_seconds: float | None
    mean_reward: float
    failures: dict[str, int]
    """How many rounds each ending cost."""
    opponent: str | None
    draw_rate: float | None
    """This and `opponent` are None but in a duel."""
    card: dict[str, Any] | None = field(repr=False)
    """What one of Outlearn's own models says of its origin."""
    rounds: Evaluation = field(repr=False)
    """Each round's `outcomes` and `rewards`, in the order of the seeds."""
    players: list[Player] = field(repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        left_out = {"rounds", "players", *(() if self.opponent else ("opponent", "draw_rate"))}
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name not in left_out}


def evaluate(
    stage: StageName,
    model: ModelName | None = None,
    *,
    episodes: int = 100,
    seed: int = 0,
    parameters: Mapping[str, float] | None = None,
    vs: ModelName | None = None,
    progress: Callable[[list[range]], Iterable[range]] = iter,
) -> Report:
    """Play `episodes` rounds, on seeds that count up from `seed` and that no training sees.

    `model` is an opponent's name, a run or its id, or an ONNX file. By default it is the champion or, on a
    level of your own, the agent that you trained last. `parameters` go over the physics that the model was
    trained with. A duel needs `vs`, the model in the other seat.
    `progress` may wrap the list of batches, as tqdm does.
    """
    chosen, seeds, given = named_stage(stage), play_seeds(seed, episodes), dict(parameters or {})
    if chosen.spec.is_duel and vs is None:
        raise UserError(f"{chosen.id} is a duel, and needs a second player. Name one, as in --vs rival.")
    if vs is not None:
        chosen = against(chosen, os.fspath(vs))
    player = load_player(strongest(chosen) if model is None else os.fspath(model), chosen)
    other = chosen.seating.opponent if chosen.spec.is_duel else None
    players = [player, other] if other else [player]
    values = shared_parameters(players, given)
    batches = [seeds[first : first + BATCH_ARENAS] for first in range(0, episodes, BATCH_ARENAS)]
    rounds = sum(
        (evaluation.evaluate(player, batch, values) for batch in progress(batches)), Evaluation((), ())
    )
    return Report(
        stage=chosen.id,
        model=player.name,
        description=player.description,
        seed=seed,
        parameters=values,
        **rounds.summary(),
        opponent=other.name if other else None,
        draw_rate=rounds.draw_rate if other else None,
        card=player.card.model_dump(exclude={"contract", "settings"}) if player.card else None,
        rounds=rounds,
        players=players,
    )
