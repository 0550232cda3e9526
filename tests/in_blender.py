"""Run by Blender: imports some motions, and writes down where each bone is at each frame."""

import json
import sys

import bpy
import numpy
from io_anim_bvh import import_bvh

# Debian 12's Blender is older than its Python and NumPy, and without these imports no file at all.
import_bvh.open = lambda path, *_, **options: open(path, **options)  # noqa: SIM115
numpy.bool = vars(numpy).get("bool", bool)


def follow(path, rate, options):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = rate
    if path.endswith(".bvh"):
        bpy.ops.import_anim.bvh(filepath=path, **options)
    else:
        bpy.ops.import_scene.gltf(filepath=path)
    (armature,) = [it for it in scene.objects if it.type == "ARMATURE"]
    skins = [it for it in armature.children if it.type == "MESH"]
    frames = []
    first, last = map(round, armature.animation_data.action.frame_range)
    for frame in range(first, last + 1):
        scene.frame_set(frame)
        ends = {
            it.name: [list(armature.matrix_world @ end) for end in (it.head, it.tail)]
            for it in armature.pose.bones
        }
        posed = [it.evaluated_get(bpy.context.evaluated_depsgraph_get()) for it in skins]
        heights = [
            (it.matrix_world @ vertex.co).z for it in posed for vertex in it.data.vertices if frame == first
        ]
        frames.append({"ends": ends, "top": max(heights, default=None)})
    parents = {bone.name: bone.parent and bone.parent.name for bone in armature.pose.bones}
    targets = [list(it.matrix_world.translation) for it in scene.objects if it.name.startswith("target")]
    rest = {bone.name: list(armature.matrix_world @ bone.head_local) for bone in armature.data.bones}
    return {"parents": parents, "rest": rest, "frames": frames, "targets": targets}


jobs, output = sys.argv[sys.argv.index("--") + 1 :]
with open(output, "w") as file:
    json.dump([follow(*job) for job in json.loads(jobs)], file)
