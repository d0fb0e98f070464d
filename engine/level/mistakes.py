"""Mistakes in a level file: their wording, and the lines they stand on."""

import contextlib
import difflib
import json
import re
import typing
import uuid
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic_core import ErrorDetails

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.fields import Table
from stealthlab.engine.level.model import Level

KeyPath = tuple[str | int, ...]

LONGEST_QUOTE = 40  # characters of the offending value
KINDS = {
    "float_type": "a number",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "finite_number": "a finite number",
    "string_pattern_mismatch": "one line of printable text",
}
BOUNDS = {
    "greater_than": "more than",
    "greater_than_equal": "at least",
    "less_than_equal": "at most",
}


class Mistake(NamedTuple):
    path: KeyPath
    cause: str
    at: tuple[float, float] | None = None  # m: where to mark it, if not on the thing that `path` names

    @property
    def key(self) -> str:
        return "".join(f"[{part}]" if isinstance(part, int) else f".{_as_key(part)}" for part in self.path).lstrip(".")


def _as_key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name) else _quote(name)


class LevelError(InputError):
    """A mistake that only shows once work on the level has begun. Whoever has the file can add the line."""

    def __init__(self, mistake: Mistake) -> None:
        super().__init__(f"{mistake.key}: {mistake.cause}")
        self.mistake = mistake
        self._arguments: tuple[object, ...] = (mistake,)

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can come back from a worker."""
        return type(self), self._arguments


def from_validation(errors: Sequence[ErrorDetails]) -> list[Mistake]:
    """pydantic's errors in a designer's words. A key that is missing only because it is misspelt counts once."""
    # pydantic also calls a list too short when it is only that its entries are wrong.
    errors = [e for e in errors if not (e["type"] == "too_short" and e["input"])]
    meant = {(*e["loc"][:-1], _likely_key(e["loc"])) for e in errors if e["type"] == "extra_forbidden"}
    return [Mistake(e["loc"], _cause(e)) for e in errors if not (e["type"] == "missing" and e["loc"] in meant)]


def _cause(error: ErrorDetails) -> str:
    kind, value, path, context = error["type"], error["input"], error["loc"], error.get("ctx", {})
    if kind == "extra_forbidden":
        likely = _likely_key(path)
        keys = ", ".join(_keys_beside(path))
        return f"unknown key; did you mean '{likely}'?" if likely else f"unknown key; the keys here are {keys}"
    if kind == "missing":
        return "is missing"
    if kind == "choice":
        return error["msg"]
    if kind == "too_short":
        return "must not be empty"
    if kind == "too_long":
        return f"has {len(value):,} entries; the limit is {context['max_length']:,}"
    if kind in ("model_type", "dict_type"):
        demand = "must be a table" + (f", written [{path[0]}]" if len(path) == 1 else "")
    elif kind == "tuple_type":
        demand = "must be a list" + (f" of tables, each written [[{path[0]}]]" if len(path) == 1 else "")
    elif kind in KINDS:
        demand = f"must be {KINDS[kind]}"
    elif kind in BOUNDS:
        demand = f"must be {BOUNDS[kind]} {next(iter(context.values())):,.10g}"
    else:
        demand = re.sub("^(Input|String) should", "must", error["msg"])
    return f"{demand}, not {_quote(value)}"


def _quote(value: Any) -> str:
    if isinstance(value, dict):
        return "a table"
    try:
        text = repr(value) if isinstance(value, float) else json.dumps(value, default=str, ensure_ascii=False)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        return "a value too long to show"
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."


def _keys_beside(path: KeyPath) -> list[str]:
    table: type[Table] = Level
    for part in path[:-1] if path[0] != "types" else ("enemies", *path[2:-1]):
        if isinstance(part, str):
            declared: Any = table.model_fields[part].annotation
            while inner := typing.get_args(declared):  # a list of tables, or one that may be left out
                declared = inner[0]
            table = declared
    return list(table.model_fields)


def _likely_key(path: KeyPath) -> str | None:
    return next(iter(difflib.get_close_matches(str(path[-1]).lower(), _keys_beside(path), 1)), None)


def describe(mistakes: Sequence[Mistake], text: str, source: str) -> list[str]:
    """One `file:line: key: cause` for each mistake, in the order of the file."""
    if not mistakes:
        return []
    lines = _lines_of([mistake.path for mistake in mistakes], text)
    placed = sorted(zip(lines, mistakes, strict=True), key=lambda pair: pair[0])
    return [f"{source}:{line}: {mistake.key}: {mistake.cause}" for line, mistake in placed]


def _lines_of(paths: Sequence[KeyPath], text: str) -> list[int]:
    """Put a marker at each path in a round-trip document, write it out, and see where the markers land."""
    import tomlrt  # only a file with mistakes pays for this

    prefix = f"m{uuid.uuid4().hex}_"
    try:
        document = tomlrt.loads(text)
        markers = [_mark(document, path, prefix, number) for number, path in enumerate(paths)]
        marked = tomlrt.dumps(document)
    except (tomlrt.TOMLError, RecursionError):  # nested deeper than it reads; the keys must do
        return [1] * len(paths)
    if len(paths) > 1 and marked.count("\n") != text.count("\n"):  # a marker replaced a value of several lines
        return _lines_of(paths[: len(paths) // 2], text) + _lines_of(paths[len(paths) // 2 :], text)
    found: dict[str | None, int] = {
        marker: number
        for number, line in enumerate(marked.split("\n"), 1)
        for marker in re.findall(rf"{prefix}\d+_", line)
    }
    return [found.get(marker, 1) for marker in markers]


def _mark(document: Any, path: KeyPath, prefix: str, number: int) -> str | None:
    """Mark the first line of what lies at a path, in a header's comment or in place of a single value."""
    import tomlrt

    parent: Any = None
    key, node, marker = None, document, f"{prefix}{number}_"
    with contextlib.suppress(KeyError, IndexError, TypeError):  # a missing key is placed at its table
        for part in path:
            parent, key, node = node, part, node[part]
    if parent is None:
        return None
    while isinstance(node, tomlrt.Table | list):
        if isinstance(node, tomlrt.Table) and not node.is_inline:
            if not (node.header_comment or "").startswith(prefix):
                with contextlib.suppress(tomlrt.TOMLError):  # a table that dotted keys imply has no header
                    node.header_comment = marker
            if node.header_comment:
                return node.header_comment
        if not node:
            break
        first: Any = next(iter(node)) if isinstance(node, dict) else 0
        parent, key, node = node, first, node[first]
    if not (isinstance(node, str) and node.startswith(prefix)):
        parent[key] = marker
    return parent[key]
