"""A person's matches against one opponent, and the keeping of their results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from outlearn.campaign.kept_races import drop_old_races, keep_race
from outlearn.campaign.medals import medal_for, next_rung, worth
from outlearn.campaign.race import Race, Verdict, identity
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Record, Scores
from outlearn.levels import Stage
from outlearn.players.names import NEXT_TO_BEAT, PERSON, YOUR_BEST


def chosen_opponent(stage: Stage, models: Sequence[str], record: Record) -> str:
    """The first of a race's ghosts that can take a seat, or else the next on the ladder."""
    model = next((model for model in models if model != YOUR_BEST), NEXT_TO_BEAT)
    return next_rung(stage, record) if model == NEXT_TO_BEAT else model


class Match(Race):
    """A race with no ghosts. `stage` has the opponent in its other seat, and `model` names that opponent."""

    def __init__(
        self, stage: Stage, model: str, seed: int, parameters: Mapping[str, float] | None = None
    ) -> None:
        self.model, self.opponent = model, stage.seating.opponent
        self.identity = identity(model)
        super().__init__(stage, seed, parameters)

    @property
    def is_between_people(self) -> bool:
        return self.model == PERSON

    @property
    def counts(self) -> bool:
        return super().counts and not self.is_between_people

    def show(self, model: str, record: Record) -> None:
        """There is no room for a ghost."""

    def invite(self, models: Sequence[str]) -> None:
        """So there is nobody to load."""

    def settle(self, verdict: Verdict, scores: Scores, *, is_recorded: bool = False) -> Iterator[None]:
        """One point counts as a finish, so that bronze comes before the first win."""
        verdict.settled = True
        if self.counts:
            key, margin = score_key(self.stage), verdict.outcome.score
            finish = replace(verdict.outcome, success=verdict.outcome.progress > 0)
            verdict.medal = medal_for(finish.success, [self.model] if margin > 0 else [])
            before = worth(scores.record(key))
            round_id = scores.add_round(key, self.seed, finish, margin, verdict.game_speed)
            scores.add_duels(round_id, {self.identity: (margin > 0) - (margin < 0)})
            verdict.is_new_medal = worth(scores.record(key)) > before
        yield
        if self.counts and not is_recorded:
            drop_old_races(self.stage, keep_race(self.stage, verdict.attempt, verdict.game_speed))

    @property
    def tiers(self) -> Sequence[str]:
        return []
