"""What the readers of glTF and OBJ give: a tree of nodes, with their triangles in the scene's own coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.drawing import Properties
from stealthlab.engine.importers.reading import Files

MOST_TRIANGLES = 2_000_000  # counting each copy of a mesh
MOST_SCENE_BYTES = 512_000_000  # of a scene and its buffers
FARTHEST = 1e9  # units from the origin


def no_triangles() -> Array:
    return np.empty((0, 3, 3))


@dataclass(eq=False)
class Node:
    number: int
    name: str
    matrix: Array | None = None  # (4, 4) from its own coordinates to the scene's, if the format has any
    triangles: Array = field(default_factory=no_triangles)  # (n, 3, 3), anticlockwise as seen from outside
    clear: Array = field(default_factory=no_triangles)  # the same, for those of a transparent material
    extras: Properties = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    is_view: bool = False  # a camera that renders, or a light
    is_animated: bool = False  # a bone, or a mesh that bones move

    @property
    def place(self) -> str:
        return f"node '{self.name}'" if self.name else f"node {self.number}"

    @property
    def has_mesh(self) -> bool:
        return bool(len(self.triangles) or len(self.clear))

    def family(self) -> Iterator["Node"]:
        """Itself and all that lie under it, parents first."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def corners(self) -> Array:
        """(n, 3), of the whole family's triangles."""
        return np.concatenate([part for node in self.family() for part in (node.triangles, node.clear)]).reshape(-1, 3)


@dataclass(frozen=True)
class Scene:
    root: Node
    generator: str = ""  # the program that wrote it


def content_of(path: Path, files: Files) -> bytes:
    if (content := files.read(path, most=MOST_SCENE_BYTES)).startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: is only Git LFS's pointer to a scene; `git lfs pull` fetches the scene")
    return content


def check_count(triangles: int, or_more: bool = False) -> None:
    if triangles > MOST_TRIANGLES:
        advice = "export only the level's blockout or its collision meshes"
        count = f"{'at least ' * or_more}{triangles:,}"
        raise InputError(f"has {count} triangles; the limit is {MOST_TRIANGLES:,}, so {advice}")
