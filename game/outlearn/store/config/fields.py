"""What all sections of a config share: strict keys, numbers as people write them, and one-line errors."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from outlearn.errors import UserError, first_problem, unknown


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


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    IGNORED: ClassVar[tuple[str, ...]] = ()  # ML-Agents keys that have no bearing on what is learned here
    REFUSED: ClassVar[Mapping[str, str]] = {}  # ones that have, and that we lack, with the remedy
    ONLY_FALSE: ClassVar[tuple[str, ...]] = ()  # switches of that kind, which generated files spell out

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        if not isinstance(given, dict):
            raise UserError("Expected `key: value` lines, indented below it")
        ignored = (*cls.IGNORED, *cls.ONLY_FALSE)
        for key, value in given.items():
            if key in cls.ONLY_FALSE and str(value).lower() not in ("false", "no", "off"):
                raise UserError(f"{key} changes what is learned, and Outlearn lacks it. Set it to false")
            if key in cls.REFUSED:
                raise UserError(f"{key} changes what is learned, and Outlearn lacks it. {cls.REFUSED[key]}")
            if key not in cls.model_fields and key not in ignored:
                near_ignored = get_close_matches(key, ignored, n=1, cutoff=0.8)
                raise unknown("key", key, [*cls.model_fields, *near_ignored])
        choices = (key for key, field in cls.model_fields.items() if get_origin(field.annotation) is Literal)
        return given | {key: given[key].lower() for key in choices if isinstance(given.get(key), str)}


AnySection = TypeVar("AnySection", bound=BaseModel)


def validated(section: type[AnySection], given: Any, where: str = "") -> AnySection:
    try:
        return section.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
        message = (f"{where}." if problem["loc"] else f"{where}: ") * bool(where) + first_problem(error)
        if problem["type"] not in ("value_error", "missing") and isinstance(
            problem["input"], str | int | float
        ):
            message += f" (found {problem['input']!r:.40})"
        raise UserError(message.removesuffix(".") + ".") from error
