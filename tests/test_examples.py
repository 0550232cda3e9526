"""The examples run, briefly, and do what they say."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import rabbitstew

EXAMPLES = Path(__file__).parent.parent / "examples"


def run(name, argument, folder):
    command = [sys.executable, EXAMPLES / name, str(argument)]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_pyribs_improves_a_gait(tmp_path, monkeypatch):
    # Compiling takes longer than the example.
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    bests = [float(it) for it in re.findall(r"goes (\S+) m", run("pyribs_gait.py", 5, tmp_path))]
    assert bests[-1] > bests[0]
    assert rabbitstew.Champion(tmp_path / "gait.json").score == pytest.approx(bests[-1], abs=0.005)


def test_a_custom_fitness_improves(tmp_path):
    run("custom_fitness.py", 3, tmp_path)
    means = rabbitstew.Results(tmp_path / "results/lap").generations["mean"].tolist()
    assert means[-1] > means[0]


def test_the_swarm_controller_brings_order(tmp_path):
    before, after = map(float, re.findall(r"alignment of (\S+)\.", run("swarm_controller.py", 200, tmp_path)))
    assert before < 0.3 and after > 0.8


def test_the_notebook_draws_a_figure_and_shows_a_champion(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(EXAMPLES / "study_to_figure.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    assert "<table" in shown[0]["text/html"] and "image/png" in shown[1]
    assert shown[2]["text/html"].startswith("<iframe srcdoc=") and (tmp_path / "figure.pdf").exists()


def test_the_manuals_python_runs(tmp_path):
    pages = "".join((EXAMPLES / "../docs" / name).read_text() for name in ("python.md", "own-code.md"))
    blocks = re.findall(r"```python\n(.*?)```", pages, re.DOTALL)
    (tmp_path / "manual.py").write_text("\n".join(blocks))
    subprocess.run([sys.executable, "-W", "error", "manual.py"], cwd=tmp_path, check=True)
    assert {"best.json", "weave.html", "ball.json"} <= {path.name for path in tmp_path.iterdir()}
