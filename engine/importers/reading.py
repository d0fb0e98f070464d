"""Reading a map's files, within limits, and keeping the list of them."""

import json
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree import ElementTree

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from stealthlab.engine.errors import InputError

MOST_BYTES = 64_000_000  # of a map and the files that it names, together
MOST_MAP_CELLS = 16_000_000  # in all layers together
MOST_OBJECTS = 100_000
MOST_PIXELS = 1e9  # from the origin
MOST_LISTED = 20  # names or mistakes in one message

Pixels = Annotated[float, Field(ge=-MOST_PIXELS, le=MOST_PIXELS)]
Length = Annotated[float, Field(ge=0, le=MOST_PIXELS)]
Side = Annotated[int, Field(gt=0, le=MOST_PIXELS)]
Count = Annotated[int, Field(ge=0, le=MOST_PIXELS)]


class Record(BaseModel):
    """The part of another tool's record that matters here. Other keys are passed over."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)


Shaped = TypeVar("Shaped", bound=Record)


class Files:
    def __init__(self) -> None:
        self.paths: list[Path] = []
        self._bytes = 0

    def read(self, path: Path, may_be_empty: bool = False, most: int = MOST_BYTES) -> bytes:
        try:
            if not stat.S_ISREG((status := path.stat()).st_mode):
                raise InputError(f"{path}: is not a file")
            if self._bytes + status.st_size > most:
                raise InputError(f"{path}: is over the limit of {most // 10**6} MB for a map and its files")
            content = path.read_bytes()
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
        if not (content or may_be_empty):
            raise InputError(f"{path}: is empty")
        self._bytes += len(content)
        self.paths.append(path)
        return content

    def json(self, path: Path) -> Any:
        try:
            return json.loads(self.read(path))
        except json.JSONDecodeError as error:
            cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
            cause = "it ends too soon, as if cut short" if cut else f"{error.msg}, at column {error.colno}"
            raise InputError(f"{path}:{error.lineno}: not valid JSON: {cause}") from None
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: not valid JSON: byte {error.start:,} is not UTF-8 text") from None
        except (ValueError, RecursionError):
            raise InputError(f"{path}: not valid JSON: it is nested too deeply, or a number is too long") from None

    def xml(self, path: Path) -> ElementTree.Element:
        try:
            return ElementTree.fromstring(self.read(path))
        except ElementTree.ParseError as error:
            reason = str(error).rpartition(":")[0]
            cut = reason in ("no element found", "unclosed token")
            cause = "it ends too soon, as if cut short" if cut else f"{reason}, at column {error.position[1] + 1}"
            raise InputError(f"{path}:{error.position[0]}: not valid XML: {cause}") from None
        except (ValueError, LookupError) as error:  # an encoding that the parser lacks
            raise InputError(f"{path}: not valid XML: {error}") from None


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put a file or a place before each line of any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError("\n".join(f"{place}: {line}" for line in str(error).split("\n"))) from None


def shaped(record: type[Shaped], data: Any) -> Shaped:
    try:
        return record.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
    if first["type"] == "recursion_loop":
        raise InputError("its groups are nested too deeply")
    demand = "must be an object" if first["type"] == "model_type" else first["msg"].replace("Input should", "must")
    cause = "is missing" if first["type"] == "missing" else f"{demand.split(', unable')[0]}, not {first['input']!r:.40}"
    raise InputError(": ".join(filter(None, (_place_in(data, first["loc"]), cause))))


def _place_in(data: Any, path: tuple[int | str, ...]) -> str:
    """Entries of lists go by the names that the editor shows, where they have them."""
    parts: list[str] = []
    for key in path:
        try:
            data = data[key]
        except (LookupError, TypeError):  # it is what is missing
            data = None
        entry = data if isinstance(data, dict) else {}
        name = entry.get("name") or entry.get("__identifier") or entry.get("identifier")
        if isinstance(key, str):
            parts.append(key)
        elif name or "id" in entry:
            noun = parts[-1].removesuffix("Instances").replace("ties", "ty").removesuffix("s")
            number = f" {entry['id']}" if "id" in entry and noun != "layer" else ""
            parts[-1] = noun + number + (f" '{name}'" if name else "")
        else:
            parts[-1] += f"[{key}]"
    return ", ".join(parts)


def listed(names: list[str], between: str = ", ") -> str:
    more = [f"and {len(names) - MOST_LISTED:,} more"] * (len(names) > MOST_LISTED)
    return between.join(names[:MOST_LISTED] + more)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
