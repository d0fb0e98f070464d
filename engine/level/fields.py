"""The kinds of value that a level file holds, with their bounds."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    Strict,
    ValidationError,
    WrapValidator,
)
from pydantic_core import PydanticCustomError, PydanticKnownError

from stealthlab.engine.level import limits

Number = Annotated[float, Strict(), Field(allow_inf_nan=False)]
Amount = Annotated[Number, Field(ge=0, le=limits.MOST_VALUE)]
Positive = Annotated[Number, Field(gt=0, le=limits.MOST_VALUE)]
Pace = Annotated[Number, Field(ge=limits.LEAST_SPEED, le=limits.MOST_VALUE)]
AmountOrInfinite = Annotated[float, Strict(), Field(ge=0)]
PositiveOrInfinite = Annotated[float, Strict(), Field(gt=0)]
Angle = Annotated[Number, Field(ge=-limits.MOST_VALUE, le=limits.MOST_VALUE)]
Coordinate = Annotated[Number, Field(ge=-limits.MOST_COORDINATE, le=limits.MOST_COORDINATE)]
Reach = Annotated[Number, Field(ge=0, le=limits.MOST_COORDINATE)]
Extent = Annotated[Number, Field(gt=0, le=limits.MOST_COORDINATE)]
Side = Annotated[Number, Field(ge=0.1, le=limits.MOST_SIZE)]
Flag = Annotated[bool, Strict()]
FileName = Annotated[str, Strict(), Field(min_length=1, max_length=4096, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
Name = Annotated[str, Strict(), Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]


def written_as(*parts: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) != len(parts):
            raise PydanticCustomError("layout", "must be [{parts}]", {"parts": ", ".join(parts)})
        return value

    return BeforeValidator(check)


Point = Annotated[tuple[Coordinate, Coordinate], written_as("x", "y")]
Size = Annotated[tuple[Side, Side], written_as("width", "height")]
Rect = Annotated[tuple[Coordinate, Coordinate, Extent, Extent], written_as("x", "y", "width", "height")]
Ring = Annotated[tuple[Point, ...], Field(max_length=limits.MOST_CORNERS)]


def _is_condition(value: Any) -> Any:
    def is_list(each: Any) -> bool:
        return isinstance(each, list | tuple)

    terms = (
        [term for entry in value for term in (entry if is_list(entry) and entry else [entry])]
        if is_list(value)
        else [0]
    )
    if not all(isinstance(term, str) and term for term in terms):
        raise PydanticCustomError("layout", 'must be a list of names, such as ["key", "not alert", ["card", "pick"]]')
    if len(terms) > limits.MOST_TERMS:
        raise PydanticCustomError("choice", f"has {len(terms):,} names; the limit is {limits.MOST_TERMS:,}")
    return value


def _is_count(value: float) -> float:
    if not (value == math.inf or (value.is_integer() and value <= limits.MOST_VALUE)):
        raise PydanticCustomError("layout", f"must be a whole number up to {limits.MOST_VALUE:,}, or inf")
    return value


Condition = Annotated[tuple[str | tuple[str, ...], ...], BeforeValidator(_is_condition)]
CountOrInfinite = Annotated[float, Strict(), Field(ge=0), AfterValidator(_is_count)]
Count = Annotated[int, Strict(), Field(ge=0, le=limits.MOST_VALUE)]


def about(description: str, unit: str = "", **bounds: Any) -> Any:
    return Field(description=description, json_schema_extra={"unit": unit}, **bounds)


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def _require_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise PydanticCustomError("choice", "needs exactly one of the keys {keys}", {"keys": ", ".join(keys)})


def in_order(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise PydanticCustomError("layout", "must have the smaller number first")
    return span


def one_for_each(parts: tuple[str, ...], value: Any, check: Callable[[Any], Any]) -> Any:
    if isinstance(value, list | tuple):
        if len(value) != len(parts):
            raise PydanticCustomError("layout", "must be one number, or [{parts}]", {"parts": ", ".join(parts)})
        return check(value)
    try:
        return check((value,) * len(parts))
    except ValidationError as error:  # the file has one mistake, and no list for an index to point into
        first: Any = error.errors()[0]
        raise PydanticKnownError(first["type"], first.get("ctx")) from None


Share = Annotated[Number, Field(ge=0, le=1)]
Seconds = Annotated[Number, Field(ge=0, le=limits.MOST_DIRECTOR_VALUE)]
Distance = Annotated[Number, Field(ge=0, le=limits.MOST_DIRECTOR_VALUE)]
Span = Annotated[tuple[Distance, Distance], written_as("least", "most"), AfterValidator(in_order)]
by_difficulty = WrapValidator(partial(one_for_each, ("easy", "normal", "advanced", "expert")))
NearAndFar = Annotated[tuple[Amount, Amount], WrapValidator(partial(one_for_each, ("near", "far")))]
