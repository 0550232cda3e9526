"""Writes small meshes and studies, and runs robot files through the command line."""

import json
import subprocess

import numpy as np
import pandas

import exchange

STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
STUDY = """
generations = 1
analysis = {{ trials = 1, audit = false }}
populations.a = {{ size = 2, body = {{ {body} }}, brain.kind = "oscillator" }}

[world]
kind = "walk"
seconds = {seconds}
heading_degrees = 0
motor_variation = 0
timestep_variation = 0
{world}
"""
FREE_FALL = 'settle = false\nterrain.kind = "none"\n'


def prism(outline, height):
    """An upright prism's triangles. The outline runs anticlockwise, and its first corner sees it all."""
    low, high = (np.column_stack([outline, np.full(len(outline), z)]) for z in (0, height))
    triangles = []
    for k in range(len(outline)):
        triangles += [[low[k - 1], low[k], high[k]], [low[k - 1], high[k], high[k - 1]]]
        if k > 1:
            triangles += [[low[0], low[k], low[k - 1]], [high[0], high[k - 1], high[k]]]
    return np.array(triangles)


WEDGE = prism([[0, 0], [0.3, 0], [0.05, 0.2]], 0.1)
WEDGE_VOLUME = 0.3 * 0.2 / 2 * 0.1


def write_mesh(path, triangles):
    """As binary STL or as OBJ, by the path's extension."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".stl":
        facets = np.zeros(len(triangles), STL_FACET)
        facets["corners"] = triangles
        path.write_bytes(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())
    else:
        vertices, indices = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
        lines = [f"v {x} {y} {z}\n" for x, y, z in vertices]
        path.write_text("".join(lines + [f"f {a} {b} {c}\n" for a, b, c in indices.reshape(-1, 3) + 1]))


def run(binary, *arguments, status=0):
    done = subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def simulate(binary, path, seconds, *options):
    """A row for each body, by its name."""
    report = json.loads(run(binary, "simulate", path, f"--seconds={seconds}", "--json", *options).stdout)
    assert not report["diverged"]
    return pandas.DataFrame(report["bodies"]).set_index("name")


def write_study(folder, body, world="", seconds=0.4):
    study = folder / "study.toml"
    study.write_text(STUDY.format(body=body, world=world, seconds=seconds))
    return study


def champion(binary, folder, body, world="", seconds=0.4):
    """The path of the better of two random robots with this body."""
    study = write_study(folder, body, world, seconds)
    return exchange.evolve(binary, str(study), folder / "out", "--threads=1")[0]


def export(binary, path, name, *options):
    output = path.parents[2] / name
    run(binary, "export", path, "-o", output, *options)
    return output


def trace(binary, path, *options):
    """A row for each step of a champion's trial. Columns lose the robot's name and the sensors' numbers."""
    table = pandas.read_csv(export(binary, path, "trace.csv", *options))
    return table.set_axis(table.columns.str.replace(r"^champion\.(sensor\.\d+\.)?", "", regex=True), axis=1)
