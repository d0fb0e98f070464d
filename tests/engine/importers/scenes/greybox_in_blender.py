"""Builds greybox.glb, whose twin is greybox.toml: `blender -b -P greybox_in_blender.py -- greybox.glb`.

Places are given as in the twin. Its y is Blender's −y, which glTF calls z.
"""

import math
import sys

import bpy


def box(name, x, y, width, depth, bottom, top):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(x + width / 2, -y - depth / 2, (bottom + top) / 2))
    bpy.context.object.name, bpy.context.object.scale = name, (width, depth, top - bottom)
    return bpy.context.object


def empty(name, x, y, height=0, turn=0, parent=None):
    bpy.ops.object.empty_add(location=(x, -y, height), rotation=(0, 0, math.radians(turn)))
    bpy.context.object.name = name
    return adopted(bpy.context.object, parent)


def adopted(child, parent):
    if parent:
        bpy.context.view_layer.update()
        child.parent, child.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    return child


bpy.data.objects.remove(bpy.data.objects["Cube"])  # the default camera and light stay, as in most scenes
box("Ground", 0, 0, 24, 14, -0.2, 0)
box("Ceiling", 0, 0, 24, 14, 3.5, 3.7)
for side in ((0, 0, 24, 1), (0, 13, 24, 1), (0, 0, 1, 14), (23, 0, 1, 14)):
    box("Cube", *side, 0, 3.5)

partition, doorway = box("Partition", 8, 1, 0.3, 12, 0, 3.5), box("Cutter", 7, 6, 2, 1.2, -1, 2.1)
partition.modifiers.new("Doorway", "BOOLEAN").object = doorway
bpy.context.view_layer.objects.active = partition
bpy.ops.object.modifier_apply(modifier="Doorway")
bpy.data.objects.remove(doorway)

box("Counter", 10, 9, 6, 0.4, 0, 1)
box("Pillar", 14.5, 5, 1, 1, 0, 3.5).rotation_euler.z = math.radians(45)
box("Stage", 19, 1, 4, 12, 0, 1)
ramp = box("Ramp", 16, 2, 3, 2, 0, 1)
for corner in ramp.data.vertices:
    if corner.co.x < 0:
        corner.co.z = -0.5

markers = empty("Gameplay", 3, 4, 0.5, turn=30)
empty("Start", 2.5, 11, parent=markers)
empty("Goal", 21.5, 11, 1, parent=markers)
guard = empty("Guard", 12, 2, parent=markers)  # a model's front is towards −y, so it faces down the twin
guard["range"], guard["fov"], guard["speed"] = 6.5, 90, 1.5
adopted(box("Body", 11.75, 1.75, 0.5, 0.5, 0, 1.8), guard)
empty("Waypoint", 12, 7.5, parent=guard)
empty("Waypoint", 17.5, 7.5, parent=guard)["wait"] = 1
empty("Guard", 21, 6, 1, turn=-90, parent=markers)["range"] = 1.5

output = sys.argv[sys.argv.index("--") + 1]
if output.endswith(".obj"):
    bpy.ops.wm.obj_export(filepath=output)
else:
    bpy.ops.export_scene.gltf(filepath=output, export_extras=True, export_normals=False, export_texcoords=False)
