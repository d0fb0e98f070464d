"""Small 3D scenes, written as glTF and OBJ for the tests. Places are (x, y, z), with y up."""

import base64
import json
import math
import struct

import numpy as np
import shapely

from stealthlab.engine.geometry.shapes import merged

CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
CUBE = CORNERS[SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]
GLASS = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.3]}}


def box(x, z, width, depth, top, bottom=0):
    return CUBE * (width, top - bottom, depth) + (x, bottom, z)


def ramp(x, z, width, depth, top):
    """It rises along x."""
    triangles = CUBE.copy()
    triangles[..., 1] *= triangles[..., 0]
    return triangles * (width, top, depth) + (x, 0, z)


def stairs(x, z, depth, count, rise=0.2, tread=0.3):
    return np.concatenate([box(x + step * tread, z, tread, depth, (step + 1) * rise) for step in range(count)])


def node(name, at=None, *children, turn=0, mesh=None, extras=None, **more):
    """`turn` is in degrees about y, so 90 takes its +z to +x. `mesh` is (n, 3, 3)."""
    half = math.radians(turn) / 2
    record = {"name": name, "translation": at, "mesh": mesh, "extras": extras, "children": children or None}
    record |= {"rotation": [0, math.sin(half), 0, math.cos(half)]} | more
    return {key: value for key, value in record.items() if value is not None}


def solid(*triangles, name="Block", **more):
    return node(name, mesh=np.concatenate(triangles), **more)


def hall(*nodes, goal=(9, 0, 2)):
    """A slab of 10 × 4 m, with a start at its left end and a goal at its right."""
    return [solid(box(0, 0, 10, 4, 0, -0.2), name="Slab"), node("Start", (1, 0, 2)), node("Goal", goal), *nodes]


def document(nodes, generator=""):
    """The JSON, and its buffer."""
    data = {"asset": {"version": "2.0", "generator": generator}, "materials": [GLASS]}
    data |= {key: [] for key in ("nodes", "meshes", "accessors", "bufferViews")}
    buffer = bytearray()

    def add(record):
        record = dict(record)
        if "children" in record:
            record["children"] = [add(child) for child in record["children"]]
        if "mesh" in record:
            content, number = record["mesh"].astype("<f4").tobytes(), len(data["meshes"])
            data["bufferViews"].append({"buffer": 0, "byteOffset": len(buffer), "byteLength": len(content)})
            accessor = {"bufferView": number, "componentType": 5126, "count": len(content) // 12, "type": "VEC3"}
            data["accessors"].append(accessor)
            material = {"material": 0} if record.pop("clear", False) else {}
            data["meshes"].append({"primitives": [{"attributes": {"POSITION": number}} | material]})
            buffer.extend(content)
            record["mesh"] = number
        data["nodes"].append(record)
        return len(data["nodes"]) - 1

    data["scenes"] = [{"nodes": [add(each) for each in nodes]}]
    return data | {"buffers": [{"byteLength": len(buffer)}]}, bytes(buffer)


def glb(folder, nodes, generator=""):
    data, buffer = document(nodes, generator)
    text = json.dumps(data).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
    (path := folder / "scene.glb").write_bytes(struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks)) + chunks)
    return path


def gltf(folder, nodes, uri=None, change=lambda data: None):
    """With no `uri`, the buffer is in the file. With one, it is for the test to write."""
    data, buffer = document(nodes)
    data["buffers"][0]["uri"] = uri or f"data:application/octet-stream;base64,{base64.b64encode(buffer).decode()}"
    change(data)
    (path := folder / "scene.gltf").write_text(json.dumps(data, indent=1))
    return path


def obj(folder, **objects):
    lines, count = [], 0
    for name, triangles in objects.items():
        lines += [f"o {name}", *("v {:.5f} {:.5f} {:.5f}".format(*at) for at in triangles.reshape(-1, 3).tolist())]
        lines += [f"f {first} {first + 1} {first + 2}" for first in range(count + 1, count + 3 * len(triangles), 3)]
        count += 3 * len(triangles)
    (path := folder / "scene.obj").write_text("\n".join(lines) + "\n")
    return path


def on_level(imported, *places):
    return imported.coordinates.to_level(np.array(places, float))


def kind_at(imported, place):
    """What the level has at a place of the scene."""
    point = shapely.Point(on_level(imported, place)[0])
    walls = (wall for wall in imported.level.walls if merged([wall]).intersects(point))
    return next(("low" if wall.low else "see-through" if wall.see_through else "wall" for wall in walls), "floor")


def standing_room(level):
    return shapely.box(0, 0, *level.size).difference(merged(level.walls)).buffer(-level.player.radius)


def can_walk(imported, place=None, shut=None):
    """From the start to a place of the scene, or to the goal, and never into the area `shut`."""
    level = imported.level
    rooms = shapely.get_parts(standing_room(level).difference(shut or shapely.Polygon()))

    def rooms_at(at):
        return set(np.flatnonzero(shapely.dwithin(rooms, shapely.Point(at), 0.01)).tolist())

    reached, links = rooms_at(level.player.start), [rooms_at(p.ends[0]) | rooms_at(p.ends[1]) for p in level.passages]
    for _ in links:
        reached = reached.union(*(link for link in links if link & reached))
    return bool(reached & rooms_at(level.goal.at if place is None else on_level(imported, place)[0]))
