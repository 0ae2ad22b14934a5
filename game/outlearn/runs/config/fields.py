"""What all sections of a config share: strict keys, numbers as people write them, and their mistakes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from outlearn.errors import UserError, unknown

MOST_MISTAKES_SHOWN = 20


def _exponent_as_number(value: Any) -> Any:
    if isinstance(value, str) and "e" in value.lower():
        with suppress(ValueError):
            return float(value)
    return value


Whole = Annotated[int, BeforeValidator(_exponent_as_number), Field(ge=0, le=2**53)]
Count = Annotated[Whole, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=1e9)]
Positive = Annotated[float, Field(gt=0, le=1e9)]
Label = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]


class ConfigError(UserError):
    """Every mistake that was found, numbered if there are several."""

    def __init__(self, mistakes: Iterable[str]) -> None:
        self.mistakes = list(dict.fromkeys(mistakes))
        if len(self.mistakes) == 1:
            super().__init__(self.mistakes[0])
            return
        shown = [f"({number}) {text}" for number, text in enumerate(self.mistakes[:MOST_MISTAKES_SHOWN], 1)]
        hidden = len(self.mistakes) - len(shown)
        rest = f" There are {hidden:,} more." if hidden else ""
        super().__init__(f"The config has {len(self.mistakes):,} mistakes. {' '.join(shown)}{rest}")


class Mistakes:
    """Lets checking go on past a mistake, so that one run names them all."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, mistake: object) -> None:
        self.found += mistake.mistakes if isinstance(mistake, ConfigError) else [str(mistake)]

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.add(error)

    def raise_any(self) -> None:
        if self.found:
            raise ConfigError(self.found)


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")

    IGNORED: ClassVar[tuple[str, ...]] = ()  # ML-Agents keys that have no bearing on what is learned here
    ONLY_FALSE: ClassVar[tuple[str, ...]] = ()  # switches that have, and that we lack

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        if not isinstance(given, dict):
            raise UserError("Expected `key: value` lines, indented below it")
        checked: dict[str, Any] = {}
        for key, value in given.items():
            if field := cls.model_fields.get(key):
                is_choice = get_origin(field.annotation) is Literal and isinstance(value, str)
                checked[key] = value.lower() if is_choice else value
            elif objection := cls._objection(key, value):
                # Pydantic refuses the key beside every other mistake, and hands this back as its input.
                checked[key] = objection
        return checked

    @classmethod
    def _objection(cls, key: str, value: object) -> UserError | None:
        if key in cls.IGNORED:
            return None
        if key in cls.ONLY_FALSE:
            is_false = str(value).lower() in ("false", "no", "off")
            lacking = UserError(f"{key} changes what is learned, and Outlearn lacks it. Set it to false")
            return None if is_false else lacking
        near_ignored = get_close_matches(key, (*cls.IGNORED, *cls.ONLY_FALSE), n=1, cutoff=0.8)
        return unknown("key", key, [*cls.model_fields, *near_ignored])


AnySection = TypeVar("AnySection", bound=BaseModel)


def validated(section: type[AnySection], given: Any, where: str = "") -> AnySection:
    try:
        return section.model_validate(given)
    except ValidationError as error:
        raise ConfigError(_sentence(problem, where) for problem in error.errors()) from error


def _sentence(problem: ErrorDetails, where: str) -> str:
    path, given = problem["loc"], problem["input"]
    what = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        path, what = path[:-1], str(given)
    elif problem["type"] not in ("value_error", "missing") and isinstance(given, str | int | float):
        what += f" (found {given!r:.40})"
    place = ".".join(str(part) for part in (where, *path) if part != "")
    sentence = what.removesuffix(".") + "."
    return f"{place}: {sentence}" if place else sentence
