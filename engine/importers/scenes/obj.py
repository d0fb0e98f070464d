"""Reading Wavefront OBJ. Each object is a node, and each group is a node under its object.

trimesh is not used here. It fills in the notch of a concave face, which walls up a doorway, and it counts a negative
index from the end of the file.
"""

from array import array
from pathlib import Path

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.reading import MOST_OBJECTS, Files, within
from stealthlab.engine.importers.scenes.scene import FARTHEST, Node, Scene, check_count, content_of
from stealthlab.engine.level.file import decoded


def read_obj(path: Path, files: Files) -> Scene:
    content = content_of(path, files)
    with within(path):
        check_count(content.count(b"\nf "), or_more=True)
        if (text := decoded(content)) is None:
            raise InputError("is not a text file, as an OBJ scene is")
    lines = _Lines(path)
    lines.read(text.removeprefix("\ufeff").splitlines())
    with within(path):
        check_count(len(lines.corners) - 2 * len(lines.sides))
    triangles, faces = _triangulated(lines.points(), np.array(lines.corners), np.array(lines.sides))
    owners = np.array(lines.owners)[faces]
    order = np.argsort(owners, kind="stable")
    parts = np.split(triangles[order], np.searchsorted(owners[order], range(1, len(lines.nodes))))
    for node, part in zip(lines.nodes, parts, strict=True):
        node.triangles = part
    return Scene(lines.nodes[0])


class _Lines:
    def __init__(self, path: Path) -> None:
        self.path, self.nodes = path, [Node(0, "")]
        self.coordinates = array("d")
        self.corners = array("q")  # of all faces in turn, from 0
        self.sides, self.owners = array("q"), array("q")  # of each face
        self._object = self._group = self.nodes[0]
        self._groups: dict[str, Node] = {}
        self._highest = 0, 0  # vertex that a face names, and that face's line

    def read(self, lines: list[str]) -> None:
        begun = ""
        for number, line in enumerate(lines, 1):
            if line.endswith("\\"):
                begun += f"{line[:-1]} "
                continue
            keyword, *words = (begun + line).partition("#")[0].split() or [""]
            begun = ""
            if keyword == "v":
                self._add_vertex(words, number)
            elif keyword == "f":
                self._add_face(words, number)
            elif keyword in ("o", "g"):
                self._begin(keyword, " ".join(words))

    def points(self) -> Array:
        (highest, line), count = self._highest, len(self.coordinates) // 3
        if highest > count:
            raise InputError(f"{self.path}:{line}: a face names vertex {highest:,}, and the file has {count:,}")
        if not self.sides:
            raise InputError(f"{self.path}: has no faces")
        return np.array(self.coordinates).reshape(-1, 3)

    def _add_vertex(self, words: list[str], line: int) -> None:
        try:
            x, y, z = map(float, words[:3])
        except ValueError:
            x = y = z = FARTHEST
        if not abs(x) + abs(y) + abs(z) < FARTHEST:
            demand = "a vertex must be three numbers, such as 1.5 0 -2"
            raise InputError(f"{self.path}:{line}: {demand}, not {' '.join(words)[:60]!r}")
        self.coordinates.extend((x, y, z))

    def _add_face(self, words: list[str], line: int) -> None:
        count = len(self.coordinates) // 3
        try:
            corners = [int(word.partition("/")[0]) for word in words]
        except ValueError:
            corners = []
        if len(corners) < 3 or 0 in corners or min(corners) < -count or max(corners) > FARTHEST:
            demand = "a face must name three or more vertices, counted from 1"
            raise InputError(f"{self.path}:{line}: {demand}, not {' '.join(words)[:60]!r}")
        if max(corners) > self._highest[0]:
            self._highest = max(corners), line
        self.corners.extend([corner - 1 if corner > 0 else count + corner for corner in corners])
        self.sides.append(len(corners))
        self.owners.append(self._group.number)

    def _begin(self, keyword: str, name: str) -> None:
        if len(self.nodes) > MOST_OBJECTS:
            raise InputError(f"{self.path}: is over the limit of {MOST_OBJECTS:,} objects and groups")
        if keyword == "o":
            self._object = self._group = self._added(name, self.nodes[0])
            self._groups = {name: self._object}
        else:
            self._group = self._groups[name] = self._groups.get(name) or self._added(name, self._object)

    def _added(self, name: str, parent: Node) -> Node:
        self.nodes.append(node := Node(len(self.nodes), name))
        parent.children.append(node)
        return node


def _triangulated(points: Array, corners: Array, sides: Array) -> tuple[Array, Array]:
    """The triangles, and the face that each is part of."""
    firsts, faces = np.cumsum(sides) - sides, np.repeat(np.arange(len(sides)), sides - 2)
    seconds = np.arange(len(faces)) + 2 * faces + 1
    fans = points[corners[np.column_stack([firsts[faces], seconds, seconds + 1])]]
    normals = np.cross(fans[:, 1] - fans[:, 0], fans[:, 2] - fans[:, 0])
    whole = np.add.reduceat(normals, firsts - 2 * np.arange(len(sides)))
    # A fan strays outside its face just where one of its triangles is turned over.
    concave = np.unique(faces[(normals * whole[faces]).sum(1) < -1e-9 * (whole**2).sum(1)[faces]])
    pieces = [_pieces(points[corners[firsts[face] : firsts[face] + sides[face]]], whole[face]) for face in concave]
    kept = ~np.isin(faces, concave)
    owners = np.repeat(concave, np.array([len(piece) for piece in pieces], int))
    return np.concatenate([fans[kept], *pieces]), np.concatenate([faces[kept], owners])


def _pieces(ring: Array, normal: Array) -> Array:
    """Of a concave face, which is cut up as seen along the axis nearest to its normal."""
    along = int(np.abs(normal).argmax())
    across = [axis for axis in range(3) if axis != along]
    flat = shapely.make_valid(shapely.Polygon(ring[:, across]), method="structure", keep_collapsed=False)
    seen = shapely.get_coordinates(shapely.constrained_delaunay_triangles(flat)).reshape(-1, 4, 2)[:, :3]
    triangles = np.empty((len(seen), 3, 3))
    triangles[..., across] = seen
    triangles[..., along] = ring[0, along] - (seen - ring[0, across]) @ normal[across] / normal[along]
    turned = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) @ normal < 0
    triangles[turned] = triangles[turned, ::-1]
    return triangles
