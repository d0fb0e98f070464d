"""The files of a scene: their forms, their faults, their limits, and what they may lead to."""

import socket

import pytest

from stealthlab.engine.importers.scenes.scene import MOST_TRIANGLES
from tests.maps import imported, refusal, write
from tests.meshes import box, can_walk, document, glb, gltf, hall, kind_at, solid

NODES = hall(solid(box(4, 0, 1, 2, 3)))
BUFFER = document(NODES)[1]
ENDS = {"start": "1,3", "goal": "9,3"}
SLAB = "v 0 0 0\nv 0 0 4\nv 10 0 4\nv 10 0 0\n"


def test_every_form_of_gltf_gives_the_same_level(tmp_path):
    level = imported(glb(tmp_path, NODES)).level
    assert imported(gltf(tmp_path, NODES)).level == level
    (tmp_path / "data").mkdir()
    (buffer := tmp_path / "data/my scene.bin").write_bytes(BUFFER)
    apart = imported(gltf(tmp_path, NODES, "data/my%20scene.bin"))
    assert apart.level == level and buffer in apart.files


@pytest.mark.parametrize("uri", ["../out.bin", "%2e%2e/out.bin", "..\\out.bin", "{}", "file://{}", "link.bin"])
def test_nothing_outside_its_folder_is_read(tmp_path, uri):
    (outside := tmp_path / "out.bin").write_bytes(BUFFER)
    (folder := tmp_path / "scenes").mkdir()
    (folder / "link.bin").symlink_to(outside)
    assert "is outside the scene's folder" in refusal(gltf(folder, NODES, uri.format(outside)))


def test_nothing_is_fetched_and_no_texture_or_material_is_opened(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        assert "is outside the scene's folder" in refusal(gltf(tmp_path, NODES, address))
        textured = gltf(tmp_path, NODES, change=lambda data: data.update(images=[{"uri": address}]))
        assert imported(textured).files == (textured,)
        path = write(tmp_path, "a.obj", f"mtllib {address}\nusemtl stone\n{SLAB}f 1 2 3 4\n")
        assert imported(path, **ENDS).files == (path,)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def changed(*path):
    def change(data):
        for key in path[:-2]:
            data = data[key]
        data[path[-2]] = path[-1]

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (changed("extensionsRequired", ["KHR_draco_mesh_compression"]), "in Blender, untick Compression"),
        (changed("extensionsRequired", ["EXT_meshopt_compression"]), "leave out -c and -cc"),
        (changed("extensionsUsed", ["EXT_mesh_gpu_instancing"]), "untick GPU Instances"),
        (changed("asset", "version", "1.0"), "only glTF 2.0"),
        (changed("scenes", []), "has no scene"),
        (changed("scenes", 0, "nodes", [1, 2]), "has no meshes"),
        (changed("nodes", 0, "children", [0]), "node 'Slab': has two parents, or lies under itself"),
        (changed("nodes", 0, "mesh", 9), "refers to mesh 9"),
        (changed("nodes", 1, "translation", [1, "far", 2]), "node 'Start', translation[1]: must be a valid number"),
        (changed("nodes", 1, "translation", [1e30, 0, 2]), "node 'Start': its place or its scale is over"),
        (changed("nodes", 0, "scale", [1e8, 1, 1e8]), "node 'Slab': has a corner"),
        (changed("accessors", 0, "count", 999), "mesh 0: its data is damaged"),
        (changed("accessors", 0, "type", "VEC2"), "mesh 0: its data is damaged"),
        (changed("accessors", 0, "componentType", 7), "mesh 0: its data is damaged"),
        (changed("buffers", 0, "uri", "gone.bin"), "gone.bin: cannot be read"),
        (changed("buffers", 0, "uri", "data:,abc"), "mesh 0: its data is damaged"),
    ],
)
def test_a_fault_in_a_gltf_is_named(tmp_path, change, message):
    path = gltf(tmp_path, NODES, change=change)
    assert (said := refusal(path)).startswith(f"{path}: ") and message in said


def test_compression_that_has_a_plain_copy_beside_it_is_read(tmp_path):
    assert can_walk(imported(gltf(tmp_path, NODES, change=changed("extensionsUsed", ["KHR_draco_mesh_compression"]))))


def test_too_many_triangles_are_refused_before_any_is_read(tmp_path):
    def copied(data):
        data["accessors"][0]["count"] = 3 * MOST_TRIANGLES // 4
        data["nodes"] += [{"mesh": 0}] * 3
        data["scenes"][0]["nodes"] = list(range(len(data["nodes"])))

    assert "has 2,000,012 triangles; the limit is 2,000,000" in refusal(gltf(tmp_path, NODES, "gone.bin", copied))
    assert "the limit is 2,000,000" in refusal(write(tmp_path, "a.obj", "\nf x" * (MOST_TRIANGLES + 1)))


def test_a_glb_that_is_cut_short_anywhere_is_refused(tmp_path):
    content = (path := glb(tmp_path, NODES)).read_bytes()
    for length in (4, 11, 12, 19, 200, len(content) - 1):
        path.write_bytes(content[:length])
        assert refusal(path) == f"{path}: ends too soon, as if cut short"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", "`git lfs pull`"),
        ("a.obj", "version https://git-lfs.github.com/spec/v1\n", "`git lfs pull`"),
        ("a.gltf", '{"asset": ', "a.gltf: is not glTF: at line 1"),
        ("a.fbx", "Kaydara", "export it as glTF"),
        ("a.obj", SLAB, "a.obj: has no faces"),
        ("a.obj", f"{SLAB}f 1 2 9", "a.obj:5: a face names vertex 9, and the file has 4"),
        ("a.obj", f"{SLAB}f 1 2", "a.obj:5: a face must name three or more"),
        ("a.obj", "v 0,5 0 1", "a.obj:1: a vertex must be three numbers"),
        ("a.obj", "v nan 0 1", "a.obj:1: a vertex must be three numbers"),
        ("a.obj", "v 0 0 0\nv 9 0 0\nv 0 4 0\nf 1 2 3", "has no floor that a person can stand on"),
        ("a.obj", "v 0 0 0\nv 0 0 0\nv 0 0 0\nf 1 2 3", "has no floor that a person can stand on"),
    ],
)
def test_a_file_that_is_no_scene_is_refused(tmp_path, name, content, message):
    assert message in refusal(write(tmp_path, name, content), **ENDS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_obj_may_have_concave_faces_and_count_backwards(tmp_path, encoding):
    corners = (0, 0), (0, 4), (10, 4), (10, 0), (6, 0), (6, 2), (4, 2), (4, 0)
    lines = [
        "o Café",
        *(f"v {x} 0 {z}" for x, z in corners),
        "f -8/1 -7/1 -6/1 -5/1 \\",
        "-4//2 -3 -2 -1 # a U",
        "v 0 0 0",
    ]
    (path := tmp_path / "a.OBJ").write_bytes("\r\n".join(lines).encode(encoding))
    level = imported(path, **ENDS)
    assert can_walk(level) and kind_at(level, (5, 0, 1)) == "see-through"
