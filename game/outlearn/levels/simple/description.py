"""All that is known of a simple level without its code. Recordings, models and runs hold this."""

from typing import Annotated, Literal, Self

import numpy as np
from gymnasium import spaces
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from outlearn.sim import (
    OUT_OF_TIME,
    TICK_SECONDS,
    TIME_TAKEN,
    Controls,
    Ending,
    Event,
    ObservedList,
    Parameter,
    Reading,
    Score,
    Spec,
)
from outlearn.sim.duel import ENDINGS, first_to, match_length
from outlearn.sim.outcome import WORDS_FIELD
from outlearn.sim.spec import MAX_REWARD_WEIGHT

VERSION = 1
MAX_OBSERVATIONS, MAX_ACTIONS, MAX_NAMED, MAX_BODIES, MAX_SECONDS = 2048, 8, 32, 1024, 600
MAX_ROUND_BYTES = 60_000_000  # so that any round fits in a recording
MAX_NUMBER = 1e5  # a recording holds none that is larger

Direction = Literal["left", "right", "up", "down"]
Name = Annotated[str, Field(min_length=1, max_length=60, pattern=r"^\P{Cc}*$")]
Identifier = Annotated[str, Field(max_length=40, pattern=r"^[^\W\d]\w*$")]
Weight = Annotated[float, Field(ge=-MAX_REWARD_WEIGHT, le=MAX_REWARD_WEIGHT)]
WON, LOST = Ending("won", "The round is won."), Ending("lost", "The round is lost.")


class Description(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    version: int = VERSION
    title: Name
    goal: str = Field(max_length=400)
    rules_version: int  # a checksum of the code
    observations: list[Name] = Field(min_length=1, max_length=MAX_OBSERVATIONS)
    lists: list[tuple[NonNegativeInt, PositiveInt, PositiveInt]] = []  # as in `ObservedList`, in order
    needs_memory: bool = False
    # The direction of each choice or, if they are continuous, of each end of the axis.
    actions: dict[Identifier, Annotated[list[Direction | None], Field(min_length=2, max_length=5)]] = Field(
        min_length=1, max_length=MAX_ACTIONS
    )
    continuous: bool
    rewards: dict[Identifier, Weight] = Field(max_length=MAX_NAMED)
    parameters: dict[Identifier, tuple[float, float, float]] = Field(max_length=MAX_NAMED - 1)
    seconds: float = Field(ge=0.1, le=MAX_SECONDS)
    decision_period: int = Field(ge=1, le=50)
    substeps: int = Field(ge=1, le=50)
    score_unit: str = Field(max_length=16, pattern=r"^\P{Cc}*$")
    lower_score_wins: bool
    most_bodies: int = Field(ge=1, le=MAX_BODIES)
    view_width: Annotated[float, Field(ge=1e-3, le=MAX_NUMBER)] | None
    seats: Literal[1, 2]
    points_to_win: int = Field(ge=1, le=99)

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        spec, end = self.spec(), 0
        for each in spec.lists:
            if each.first < end or (end := each.columns.stop) > len(self.observations):
                raise ValueError("A list lies outside the observation, or over another")
        size = spec.max_ticks * (spec.state_dtype.itemsize + 4 * (len(self.rewards) + MAX_ACTIONS))
        if size > MAX_ROUND_BYTES:
            raise ValueError(
                f"A round could take {size / 1e6:.0f} MB to record, and the limit is "
                f"{MAX_ROUND_BYTES / 1e6:.0f} MB. Lower seconds or most_bodies, or observe less"
            )
        return self

    def spec(self) -> Spec:
        is_duel, actions = self.seats == 2, self._action_space()
        score = first_to(self.points_to_win) if is_duel else self._score()
        settings = [
            Parameter(name, *numbers, "", "One of the level's own parameters.")
            for name, numbers in self.parameters.items()
        ]
        duel_fields = ("points", "i1"), ("other_points", "i1"), ("other_action", "f4", actions.shape)
        used = {direction for directions in self.actions.values() for direction in directions}
        return Spec(
            observations=tuple(map(Reading, self.observations)),
            action_space=actions,
            action_names=self._action_names(),
            decision_period=self.decision_period,
            max_ticks=round(self.seconds / TICK_SECONDS),
            state_fields=(
                ("observation", "f4", (len(self.observations),)),
                ("drawing", "u8"),  # the key of a `Drawing`
                ("poses", "f4", (self.most_bodies, 3)),  # x, y and angle, in that drawing's order
                ("pushes", "f4", (self.seats, 2)),  # each player's acceleration by the level's own forces
                ("seat", "i1"),
                WORDS_FIELD,
                *(duel_fields if is_duel else ()),
            ),
            events=tuple(
                Event(name, weight, "One of the level's own events.") for name, weight in self.rewards.items()
            ),
            endings=ENDINGS if is_duel else self._endings(),
            settings=(*settings, match_length(score)) if is_duel else tuple(settings),
            score=score,
            controls=Controls(vertical=bool(used & {"up", "down"}), second_seat_turned=False),
            lists=tuple(ObservedList(*numbers) for numbers in self.lists),
            needs_memory=self.needs_memory,
            rules_version=self.rules_version,
            seats=self.seats,
            tracks_progress=False,
        )

    def _action_space(self) -> spaces.Discrete | spaces.MultiDiscrete | spaces.Box:
        counts = [len(directions) for directions in self.actions.values()]
        if self.continuous:
            return spaces.Box(-1, 1, (len(counts),), np.float32)
        return spaces.MultiDiscrete(counts) if len(counts) > 1 else spaces.Discrete(counts[0])

    def _action_names(self) -> tuple[str, ...]:
        if self.continuous:
            return tuple(self.actions)
        return tuple(
            f"{name} {direction}" if direction else f"no {name}"
            for name, directions in self.actions.items()
            for direction in directions
        )

    def _score(self) -> Score:
        return Score("score", self.score_unit, not self.lower_score_wins) if self.score_unit else TIME_TAKEN

    def _endings(self) -> tuple[Ending, ...]:
        """Any event may end a round."""
        own = {name: Ending(name, f"{name.replace('_', ' ').capitalize()}.") for name in self.rewards}
        return tuple((own | {each.name: each for each in (WON, LOST, OUT_OF_TIME)}).values())
