"""Reading glTF 2.0, as .gltf or .glb.

trimesh decodes the meshes. The nodes are followed here, since it renames those that share a name and drops a camera's,
and since the triangles must be counted before any is read.
"""

import base64
import io
import json
import os
import struct
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import unquote, urlsplit

import numpy as np
from pydantic import Field
from trimesh.exchange.gltf import load_gltf
from trimesh.transformations import quaternion_matrix

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.reading import MOST_OBJECTS, Count, Files, Record, shaped, within
from stealthlab.engine.importers.scenes.scene import (
    FARTHEST,
    MOST_SCENE_BYTES,
    MOST_TRIANGLES,
    Node,
    Scene,
    check_count,
    content_of,
)

TRIANGLES, STRIP, FAN = 4, 5, 6  # a primitive's modes; the others are points and lines
LARGEST = {5120: 127, 5121: 255, 5122: 32767, 5123: 65535}  # by type of component, the value that stands for 1
DEEPEST = 200  # nodes within nodes
MOST_CLEAR_ALPHA = 0.9
MESHOPT = "meshopt compression; export it without: leave out -c and -cc in gltfpack, or `meshopt` in glTF Transform"
INSTANCING = "EXT_mesh_gpu_instancing"
UNREADABLE = {
    "KHR_draco_mesh_compression": "Draco compression; export it without: in Blender, untick Compression, under Data",
    "EXT_meshopt_compression": MESHOPT,
    "KHR_meshopt_compression": MESHOPT,
    INSTANCING: "GPU instances; export it without: in Blender, untick GPU Instances, under Data",
}
Entry = TypeVar("Entry")


def _numbers(count: int) -> Any:
    return Field(default=None, min_length=count, max_length=count)


class _Node(Record):
    name: str = ""
    children: list[Count] = Field(default=[])
    mesh: Count | None = None
    camera: Count | None = None
    skin: Count | None = None
    matrix: list[float] | None = _numbers(16)
    translation: list[float] | None = _numbers(3)
    rotation: list[float] | None = _numbers(4)
    scale: list[float] | None = _numbers(3)
    extras: Any = None
    extensions: dict[str, Any] = Field(default={})

    @property
    def is_view(self) -> bool:
        return self.camera is not None or "KHR_lights_punctual" in self.extensions


class _Primitive(Record):
    attributes: dict[str, Count]
    indices: Count | None = None
    material: Count | None = None
    mode: int = TRIANGLES


class _Mesh(Record):
    name: str = ""
    primitives: list[_Primitive]


class _Accessor(Record):
    bufferView: Count | None = None
    byteOffset: Count = 0
    componentType: int
    count: Annotated[int, Field(ge=0)]
    type: str
    normalized: bool = False
    sparse: Any = None


class _View(Record):
    buffer: Count
    byteOffset: Count = 0
    byteLength: Count
    byteStride: Count | None = None


class _Buffer(Record):
    uri: str | None = None


class _Colours(Record):
    baseColorFactor: list[float] | None = _numbers(4)


class _Transmission(Record):
    transmissionFactor: float = 0


class _MaterialExtensions(Record):
    KHR_materials_transmission: _Transmission | None = None


class _Material(Record):
    alphaMode: str = "OPAQUE"
    pbrMetallicRoughness: _Colours | None = None
    extensions: _MaterialExtensions | None = None

    @property
    def is_clear(self) -> bool:
        colour = self.pbrMetallicRoughness and self.pbrMetallicRoughness.baseColorFactor
        glass = self.extensions and self.extensions.KHR_materials_transmission
        blends = self.alphaMode == "BLEND" and colour and colour[3] <= MOST_CLEAR_ALPHA
        return bool(blends or (glass and glass.transmissionFactor >= 0.5))


class _Roots(Record):
    nodes: list[Count] = Field(default=[])
    extras: Any = None


class _Skin(Record):
    joints: list[Count] = Field(default=[])


class _Asset(Record):
    version: str
    generator: str = ""


class _Head(Record):
    asset: _Asset
    extensionsUsed: list[str] = Field(default=[])
    extensionsRequired: list[str] = Field(default=[])


class _Document(Record):
    scene: Count = 0
    scenes: list[_Roots] = Field(default=[])
    nodes: list[_Node] = Field(default=[], max_length=MOST_OBJECTS)
    meshes: list[_Mesh] = Field(default=[])
    accessors: list[_Accessor] = Field(default=[])
    bufferViews: list[_View] = Field(default=[])
    buffers: list[_Buffer] = Field(default=[])
    materials: list[_Material] = Field(default=[])
    skins: list[_Skin] = Field(default=[])


def read_gltf(path: Path, files: Files) -> Scene:
    content = content_of(path, files)
    with within(path):
        text, binary = _chunks(content) if content.startswith(b"glTF") else (content, None)
        data = _parsed(text)
        head = shaped(_Head, data)
        if not head.asset.version.startswith("2"):
            raise InputError(f"is glTF {head.asset.version}, and only glTF 2.0 is read")
        # Compression that is not required has a plain copy beside it, but instances would be lost.
        for name in (*head.extensionsRequired, *{INSTANCING}.intersection(head.extensionsUsed)):
            if name in UNREADABLE:
                raise InputError(f"cannot be read, since it uses {UNREADABLE[name]}")
        document = shaped(_Document, data)
        root, owners = _tree(document)
        counts = {mesh: _count(document, mesh) for mesh in set(owners.values())}
        check_count(sum(counts[mesh] for mesh in owners.values()))
        meshes = _decoded(document, sorted(counts), _Buffers(document, path, files, binary))
        for node, mesh in owners.items():
            node.triangles, node.clear = (_placed(part, node) for part in meshes[mesh])
    return Scene(root, head.asset.generator)


def _chunks(content: bytes) -> tuple[bytes, bytes | None]:
    """The JSON and the buffer of a .glb."""
    version, length = struct.unpack_from("<2I", content.ljust(12, b"\xff"), 4)
    if len(content) >= 12 and version != 2:
        raise InputError(f"is glTF {version}, and only glTF 2.0 is read")
    if len(content) < length:
        raise InputError("ends too soon, as if cut short")
    chunks: dict[bytes, bytes] = {}
    at = 12
    while at + 8 <= length and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", content, at)
        chunks.setdefault(kind, content[at + 8 : at + 8 + size])
        at += 8 + (size or length)
    return chunks.get(b"JSON", b""), chunks.get(b"BIN\0")


def _parsed(text: bytes) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"is not glTF: at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError("is not glTF: it is neither a .glb nor JSON") from None


def _entry(entries: list[Entry], index: int, noun: str) -> Entry:
    if index >= len(entries):
        raise InputError(f"refers to {noun} {index}, which is not in the file")
    return entries[index]


def _properties(extras: Any) -> dict[str, Any]:
    """Tables within tables, such as a component's fields, are opened up. The outermost key wins."""
    found: dict[str, Any] = {}
    tables = [extras] if isinstance(extras, dict) else []
    for table in tables:
        for key, value in table.items():
            if isinstance(value, dict):
                tables.append(value)
            elif value is not None:
                found.setdefault(key, value)
    return found


def _tree(document: _Document) -> tuple[Node, dict[Node, int]]:
    """The root, and the mesh of each node that has one."""
    if not document.scenes:
        raise InputError("has no scene in it")
    roots = _entry(document.scenes, document.scene, "scene")
    root, owners, seen = Node(-1, "", np.eye(4), extras=_properties(roots.extras)), {}, set()
    bones = {joint for skin in document.skins for joint in skin.joints}
    waiting = [(root, number, 1) for number in reversed(roots.nodes)]
    while waiting:
        parent, number, depth = waiting.pop()
        record = _entry(document.nodes, number, "node")
        node = Node(number, record.name, extras=_properties(record.extras), is_view=record.is_view)
        if number in seen:
            raise InputError(f"{node.place}: has two parents, or lies under itself")
        if depth > DEEPEST:
            raise InputError(f"{node.place}: lies more than {DEEPEST} nodes deep")
        seen.add(number)
        with np.errstate(all="ignore"):
            node.matrix = np.asarray(parent.matrix) @ _matrix(record)
        if not (np.abs(node.matrix) < FARTHEST).all():
            raise InputError(f"{node.place}: its place or its scale is over {FARTHEST:g}")
        node.is_animated = number in bones or record.skin is not None
        if record.mesh is not None and record.skin is None:
            owners[node] = record.mesh
        parent.children.append(node)
        waiting += [(node, child, depth + 1) for child in reversed(record.children)]
    return root, owners


def _matrix(record: _Node) -> Array:
    if record.matrix:
        return np.reshape(record.matrix, (4, 4)).T
    matrix = quaternion_matrix(np.roll(record.rotation or [0, 0, 0, 1], 1))
    matrix[:3, :3] *= record.scale or 1
    matrix[:3, 3] = record.translation or 0
    return np.asarray(matrix)


def _surfaces(document: _Document, mesh: int) -> list[_Primitive]:
    primitives = _entry(document.meshes, mesh, "mesh").primitives
    return [each for each in primitives if each.mode in (TRIANGLES, STRIP, FAN) and "POSITION" in each.attributes]


def _count(document: _Document, mesh: int) -> int:
    total = 0
    for primitive in _surfaces(document, mesh):
        index = primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
        corners = _entry(document.accessors, index, "accessor").count
        total += corners // 3 if primitive.mode == TRIANGLES else max(corners - 2, 0)
    return total


class _Buffers(dict[str, bytes]):
    """By number, each read when it is first wanted. They are all that trimesh is given to open."""

    def __init__(self, document: _Document, path: Path, files: Files, binary: bytes | None) -> None:
        self.records, self.folder, self.files, self.binary = document.buffers, path.parent, files, binary

    def __missing__(self, number: str) -> bytes:
        with within(f"buffer {number}"):
            self[number] = self._read(_entry(self.records, int(number), "buffer").uri)
        return self[number]

    def _read(self, uri: str | None) -> bytes:
        if uri is None:
            if self.binary is None:
                raise InputError("has no data, and names no file")
            return self.binary
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        path = self.folder / unquote(uri).replace("\\", "/")
        if urlsplit(uri).scheme or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.folder)):
            raise InputError(f"{uri[:100]!r} is outside the scene's folder, so it is not read; export a single .glb")
        return self.files.read(path, most=MOST_SCENE_BYTES)


def _decoded(document: _Document, wanted: list[int], buffers: _Buffers) -> dict[int, tuple[Array, Array]]:
    """Each mesh's opaque triangles, and its clear ones."""
    meshes = {}
    for mesh in wanted:
        parts: tuple[list[Array], list[Array]] = [np.empty((0, 3, 3))], [np.empty((0, 3, 3))]
        name = document.meshes[mesh].name
        with within(f"mesh '{name}'" if name else f"mesh {mesh}"):
            for primitive in _surfaces(document, mesh):
                number = primitive.material
                is_clear = number is not None and _entry(document.materials, number, "material").is_clear
                try:
                    parts[is_clear].append(_triangles(document, primitive, buffers))
                except (AssertionError, LookupError, TypeError, ValueError) as error:
                    if isinstance(error, InputError):
                        raise
                    raise InputError("its data is damaged or cut short; export it again") from None
        meshes[mesh] = np.concatenate(parts[0]), np.concatenate(parts[1])
    return meshes


def _triangles(document: _Document, primitive: _Primitive, buffers: _Buffers) -> Array:
    """trimesh is given one primitive, with only its positions and indices."""
    numbers = [number for number in (primitive.attributes["POSITION"], primitive.indices) if number is not None]
    accessors, views = [_entry(document.accessors, number, "accessor") for number in numbers], []
    for accessor in accessors:
        if accessor.sparse or accessor.bufferView is None:
            raise InputError("its corners are sparse or compressed, which is not read; export it with neither")
        if accessor.count > 3 * MOST_TRIANGLES:
            raise InputError(f"has {accessor.count:,} corners; the limit is {3 * MOST_TRIANGLES:,}")
        views.append(_entry(document.bufferViews, accessor.bufferView, "buffer view"))
    if primitive.mode == FAN:
        raise InputError("is made of triangle fans, which are not read; export it as triangles")
    alone = {"attributes": {"POSITION": 0}, "mode": primitive.mode} | ({"indices": 1} if len(numbers) > 1 else {})
    part = {
        "buffers": [{"uri": str(index)} for index in range(len(views))],
        "bufferViews": [
            view.model_dump(exclude_none=True) | {"buffer": index, "byteOffset": 0} for index, view in enumerate(views)
        ],
        "accessors": [
            each.model_dump(exclude_none=True) | {"bufferView": index} for index, each in enumerate(accessors)
        ],
        "meshes": [{"primitives": [alone]}],
    }
    data: Any = {
        str(index): memoryview(buffers[str(view.buffer)])[view.byteOffset :] for index, view in enumerate(views)
    }
    (mesh,) = load_gltf(io.BytesIO(json.dumps(part).encode()), data, skip_materials=True)["geometry"].values()
    with np.errstate(invalid="ignore"):
        triangles = np.asarray(mesh["vertices"][mesh["faces"]], float).reshape(len(mesh["faces"]), 3, 3)
    return np.maximum(triangles / LARGEST[accessors[0].componentType], -1) if accessors[0].normalized else triangles


def _placed(triangles: Array, node: Node) -> Array:
    if not len(triangles):
        return triangles
    matrix = np.asarray(node.matrix)
    with np.errstate(all="ignore"):
        placed = triangles @ matrix[:3, :3].T + matrix[:3, 3]
    if not (np.abs(placed) < FARTHEST).all():
        raise InputError(f"{node.place}: has a corner that is not a number, or is over {FARTHEST:g}")
    return np.asarray(placed[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else placed)  # a mirror turns it inside out
