"""No command writes over one of its own inputs, by whatever name or link it is reached."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from stealthlab.engine.errors import InputError

if TYPE_CHECKING:  # the `import` command loads no kernels
    from stealthlab.sandbox.sources import Source

Input = tuple[Path, str]  # a file, and what it is to the command


def protect_inputs(outputs: Iterable[Path], *sources: "Source") -> None:
    _protect(outputs, chain.from_iterable(map(_inputs_of, sources)))


def protect_map(output: Path, files: Sequence[Path]) -> None:
    """`files` are those that were read for a map, the map first."""
    _protect([output], _map_inputs(files))


def _protect(outputs: Iterable[Path], inputs: Iterable[Input]) -> None:
    if not (existing := list(filter(os.path.exists, outputs))):
        return
    for path, role in inputs:
        for output in existing:
            with suppress(OSError, ValueError):  # an input that is missing, or has no possible name
                if output.samefile(path):
                    alias = f"{path}, " * (output != path)
                    raise InputError(f"{output}: is {alias}{role}, which this would replace; write somewhere else")


def _map_inputs(files: Sequence[Path]) -> Iterator[Input]:
    from stealthlab.engine.importers.maps import pictures_named_in

    yield files[0], "the map"
    yield from ((path, "a file that the map uses") for path in (*files[1:], *pictures_named_in(files)))


def _inputs_of(source: "Source") -> Iterator[Input]:
    from stealthlab.planner.results.files import FILES
    from stealthlab.planner.results.folder import manifest_of
    from stealthlab.planner.results.saving import SUMMARY

    yield from _map_inputs(source.files) if source.imported else [(source.files[0], "the level")]
    if background := source.level_file.level.background:
        yield source.folder / background.image, "the level's background"
    if source.results:
        names = [SUMMARY, *FILES]
        with suppress(OSError):
            names += manifest_of(source.results)
        yield from ((source.results / name, "part of the results that are being read") for name in names)
