"""Where a model came from. A run's record and each of its models' cards hold this."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Steps = Annotated[int, Field(ge=0, le=2**63)]


class Lineage(BaseModel):
    """What a model was given, besides its own steps of practice."""

    model_config = ConfigDict(frozen=True)

    started_from: str | None = None  # the name of its parent
    inherited_steps: Steps = 0  # of all its ancestors together
    shipped_ancestor: str | None = None  # the shipped opponent that it descends from
    demonstrations: dict[str, Steps] = {}  # the episodes that it learned from, by their player
    inherited_demonstrations: dict[str, Steps] = {}  # and those that its ancestors learned from
    complete: bool = True  # false if it, or an ancestor, was made before lineage was recorded

    @property
    def all_demonstrations(self) -> Counter[str]:
        return Counter(self.demonstrations) + Counter(self.inherited_demonstrations)

    def of_child(self, name: str, steps: int, shipped_as: str | None = None) -> "Lineage":
        """For a new model that starts from this one, which is called `name` and has `steps` of its own."""
        return Lineage(
            started_from=name,
            inherited_steps=self.inherited_steps + steps,
            shipped_ancestor=shipped_as or self.shipped_ancestor,
            inherited_demonstrations=self.all_demonstrations,
            complete=self.complete or shipped_as is not None,
        )

    def with_demonstrations(self, counts: Mapping[str, int]) -> "Lineage":
        """A resumed run studies the library again, so an episode must not be counted twice."""
        most = Counter(self.demonstrations) | Counter(counts)
        return self.model_copy(update={"demonstrations": dict(most)})

    @property
    def text(self) -> str:
        return "; ".join(self.phrases()) or "from scratch"

    def phrases(self) -> list[str]:
        """Nothing for a model that is known to have started from scratch, with no demonstrations."""
        phrases = []
        if self.started_from:
            phrases.append(self.inheritance())
        if counts := self.all_demonstrations:
            players = ", ".join(f"{count:,} by {player}" for player, count in counts.most_common())
            phrases.append(f"learned from demonstrations ({players})")
        if not self.complete:
            phrases.append("lineage partly recorded" if phrases else "lineage not recorded")
        return phrases

    def inheritance(self, steps_words: Callable[[int], str] = "{:,} steps".format) -> str:
        parent = self.started_from
        if self.shipped_ancestor == parent:
            parent = f"the shipped {parent}"
        elif self.shipped_ancestor:
            parent = f"{parent}, which comes from the shipped {self.shipped_ancestor}"
        steps = f", inheriting {steps_words(self.inherited_steps)}" if self.inherited_steps else ""
        return f"started from {parent}{steps}"


class Origin(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    physics: dict[str, float] = {}  # the settings that were not its stage's own
    physics_ranges: dict[str, tuple[float, float]] = {}  # of those that were drawn anew for each episode
    reward_weights: dict[str, float] = {}  # by event
    lineage: Lineage = Lineage(complete=False)

    def origin_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Origin.model_fields}

    @property
    def physics_text(self) -> str:
        """Such as `pole_length=1 to 8, mass_ratio=0.5`. Empty for the stage's own physics."""
        values = {name: f"{value:g}" for name, value in self.physics.items()}
        values |= {name: f"{low:g} to {high:g}" for name, (low, high) in self.physics_ranges.items()}
        return ", ".join(f"{name}={value}" for name, value in values.items())
