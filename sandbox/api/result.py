"""What all results share. Each kind extends the planner's own, so it has that one's fields too."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.api.levels import AnyPath
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.sources import Source


@dataclass(frozen=True, eq=False)
class Result(ABC):
    sources: tuple[Source, ...] = field(kw_only=True, repr=False)  # the levels that it was made from

    @abstractmethod
    def summary(self) -> Summary:
        """What the command prints with `--json`."""

    @abstractmethod
    def save(self, folder: AnyPath) -> None:
        """Write what the command writes with `--out`: all of it, or nothing."""

    @classmethod
    def _of(cls, found: Any, *sources: Source) -> Self:
        return cls(**{each.name: getattr(found, each.name) for each in fields(found)}, sources=sources)

    def _protect_inputs(self, folder: AnyPath, names: Iterable[str]) -> None:
        protect_inputs((Path(folder, name) for name in names), *self.sources)
