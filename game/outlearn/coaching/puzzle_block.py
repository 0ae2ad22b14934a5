"""The `puzzle:` block of a trainer config, as it is written. docs/puzzles.md describes it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from outlearn.errors import UserError
from outlearn.runs.config.fields import Count, Label, Section, Share, Whole
from outlearn.runs.config.sections import Opponents

FORMAT_VERSION = 1
MOST_CONTROLS, MOST_VALUES, MOST_HINTS = 3, 40, 5
MOST_ROUNDS = 1000

Words = Annotated[str, Field(max_length=400, pattern=r"^[^\x00-\x09\x0b-\x1f\x7f-\x9f]*$")]


class WrittenControl(Section):
    values: Annotated[list[float], Field(min_length=2, max_length=MOST_VALUES)]
    labels: list[Label] = Field(default_factory=list)  # shown in place of the values
    title: Label = ""
    help: Words = ""

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        if self.values != sorted(set(self.values)):
            raise UserError("The values must rise, with none given twice. Sort them")
        if self.labels and len(self.labels) != len(self.values):
            raise UserError(
                f"There are {len(self.labels)} labels for {len(self.values)} values. Give one each"
            )
        return self


class Budget(Section):
    steps: Count
    demonstrations: Whole = 0


class PassMark(Section):
    success_rate: Annotated[Share, Field(gt=0)] = 0.9
    mean_score: float | None = None  # of the successes: at least this, or at most where lower is better
    rounds: Annotated[Count, Field(le=MOST_ROUNDS)] = 40
    round_seconds: Annotated[float, Field(ge=0.1, le=1e6)] | None = None
    physics: dict[Label, tuple[float, float]] = Field(default_factory=dict)  # spread evenly over the rounds
    opponents: Opponents = Field(default_factory=list)

    @field_validator("physics", mode="before")
    @classmethod
    def _one_value_as_range(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value if isinstance(value, list) else [value, value] for name, value in given.items()}


class Stars(Section):
    """Passing earns one."""

    measure: Literal["steps", "demonstrations", "score", "success_rate"]
    two: float
    three: float


class PuzzleBlock(Section):
    version: Count = FORMAT_VERSION
    title: Label = ""
    story: Words = ""
    lesson: Words = ""  # shown once it is solved
    stage: Label
    board: str | None = None  # a file beside the puzzle's, or such a file's text
    controls: Annotated[dict[Label, WrittenControl], Field(min_length=1, max_length=MOST_CONTROLS)]
    budget: Budget
    pass_mark: PassMark = PassMark()
    stars: Stars | None = None
    hints: Annotated[list[Words], Field(max_length=MOST_HINTS)] = Field(default_factory=list)
    solution: dict[Label, float] | None = None

    @field_validator("controls", mode="before")
    @classmethod
    def _bare_lists_as_values(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: {"values": each} if isinstance(each, list) else each for name, each in given.items()}
