"""Tasks, controllers, fitness functions and bodies that are written in Python."""

import csv
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import mujoco
import numpy as np
import pytest

from rabbitstew import Body, Champion, Controller, InputError, Results, Study, Task, designed_robot

ROOT = Path(__file__).parent.parent

SCRIPT = """
import os
import numpy as np
import rabbitstew

if "MARK" in os.environ:
    open(os.environ["MARK"], "w").close()


class Seek(rabbitstew.Task):
    observations = ["side"]
    measures = ["gap"]

    def reset(self, scene, rng):
        self.side = rng.choice([-1, 1])
        scene.place("goal", [0, 2 * self.side])

    def observe(self, scene):
        return [self.side]

    def reward(self, scene):
        return 0.02 * self.side * scene.velocity("robot")[1]

    def measure(self, scene):
        if scene.time > float(os.environ.get("BREAK", "inf")):
            raise ValueError("it broke")
        return [scene.distance("robot", "goal")]


class Linear(rabbitstew.Controller):
    @classmethod
    def size(cls, sensors, effectors):
        return len(effectors)

    def __call__(self, senses):
        return self.parameters * senses["task.side"]


def doubled(trial):
    return 2 * trial.measures["reward"]
"""

STUDY = """
generations = 6
analysis.trials = 4
[world]
kind = "arena"
seconds = 0.6
starts = 2
points.goal = [0, 0, 0]
python = "mine.py"
task = "Seek"
fitness = "python:doubled"
[populations.a]
size = 8
body = { kind = "ball", sensors = [] }
brain = { kind = "python", path = "mine.py", controller = "Linear" }
"""

BOX = {"name": "box", "size": [0.4, 0.4, 0.4], "position": [0, 3], "mass": 2}
STILL = {"seconds": 1, "heading_degrees": 0, "motor_variation": 0, "rolling_friction": 0}


def command(*words, native=False, **environment):
    program = (
        [os.environ.get("RABBITSTEW", ROOT / "target/debug/rabbitstew")]
        if native
        else [sys.executable, "-m", "rabbitstew"]
    )
    return subprocess.run(
        [*program, *words], capture_output=True, text=True, env=os.environ | environment, check=False
    )


def column(path, name):
    return [float(row[name]) for row in csv.DictReader(Path(path).read_text().splitlines())]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SCRIPT)
    Path("s.toml").write_text(STUDY)


def test_a_study_of_python_files_runs_from_the_command_line_and_resumes(files):
    assert command("run", "s.toml", "--out=whole", "--threads=1").returncode == 0
    assert command("run", "s.toml", "--out=halves", "--generations=3").returncode == 0
    Study("s.toml").run("halves", progress=False)
    for name in ("generations.csv", "outcomes.csv", "champions/a-r1.json"):
        assert Path("whole", name).read_bytes() == Path("halves", name).read_bytes()
    # Only a robot that heeds the observation gains on both sides. A full thrust gives 5/7 m/s².
    assert 0.2 < column("whole/outcomes.csv", "outcome")[0] < 2 * 1.1 * (5 / 7) * 0.6**2 / 2 + 0.02
    assert column("whole/outcomes.csv", "gap")[0] < np.hypot(2, 0.3) - 0.08
    Path("mine.py").unlink()
    # As Slurm's jobs do. A command that is not inside Python hands over to the one on its path.
    python = str(Path(sys.executable).parent)
    assert command("run", "whole/study.toml", "--out=jobs", native=True, PATH=python).returncode == 0
    assert command("run", "jobs/study.toml", "--out=jobs", "--job=1/1").returncode == 0
    assert Path("jobs/outcomes.csv").read_bytes() == Path("whole/outcomes.csv").read_bytes()


def test_saved_python_is_run_only_when_the_user_says_so(files):
    Study("s.toml", generations=2).run("out", progress=False)
    champion = "out/champions/a-r1.json"
    Path("other.toml").write_text(
        f"world.kind = 'walk'\npopulations.a = {{ body = {{ kind = 'file', path = '{champion}' }}, brain.kind = 'dense' }}"
    )
    for words in (["report", "out"], ["export", "out/replays", "-o", "all.html"], ["check", "other.toml"]):
        assert command(*words, MARK="ran").returncode == 0
    assert command("report", "out", native=True).returncode == 0
    asking = [
        ["evaluate", champion],
        ["audit", champion],
        ["verify", "out"],
        ["export", champion, "-o", "x.html"],
    ]
    for words in asking:
        assert "--run-python" in command(*words, MARK="ran").stderr
    assert not Path("ran").exists()
    for words in asking:
        assert command(*words, "--run-python", MARK="ran").returncode == 0
    assert Path("ran").exists()
    assert "Python package" in command("run", "s.toml", native=True, PATH="").stderr

    with pytest.raises(InputError, match="run-python"):
        Champion(champion).evaluate()
    assert (
        Results("out", run_python=True).champions["a-r1"].evaluate().score
        == column("out/outcomes.csv", "outcome")[0]
    )


def test_an_exception_names_its_line_and_loses_nothing(files):
    assert command("run", "s.toml", "--out=out", "--generations=2").returncode == 0
    broken = command("run", "s.toml", "--out=out", BREAK="0.3")
    assert broken.returncode == 1
    assert ".py:26: ValueError: it broke" in broken.stderr
    assert command("run", "s.toml", "--out=out").returncode == 0
    assert command("run", "s.toml", "--out=whole").returncode == 0
    assert Path("out/generations.csv").read_bytes() == Path("whole/generations.csv").read_bytes()


def test_a_study_goes_on_with_mended_python_if_the_user_vouches_for_it(files):
    assert command("run", "s.toml", "--out=out", "--generations=2").returncode == 0
    Path("mine.py").write_text(SCRIPT.replace("it broke", "it is mended"))
    assert "go on with --across-revisions" in command("run", "s.toml", "--out=out").stderr
    other = command("run", "s.toml", "--out=out", "--across-revisions", "--set=world.seconds=1")
    assert "holds a different study" in other.stderr
    assert command("run", "s.toml", "--out=out", "--across-revisions").returncode == 0
    assert command("verify", "out", "--run-python").returncode == 0
    assert command("run", "s.toml", "--out=whole").returncode == 0
    for name in ["generations.csv", "champions/a-r1.json"]:
        assert Path("out", name).read_bytes() == Path("whole", name).read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("class Seek", "class Seeker", "has no Seek; it has Seeker"),
        ("(rabbitstew.Task)", "", "not a subclass of rabbitstew.Task"),
        ("import os", "import os os", r"\.py:2: SyntaxError"),
        ('["gap"]', '["energy"]', "already taken"),
        ('["side"]', '"side"', "a list of up to 1000 different names"),
        ("[self.side]", "[self.side, 0]", r"what Seek.observe returns must have the shape \(1,\)"),
        ('place("goal"', 'place("gaol"', 'did you mean "goal"'),
        ("def reward", "def rewards", 'Seek.rewards is never called; did you mean "reward"'),
        ("return 0.02 *", "0.02 *", "Seek.reward must return a number, not None"),
        ("return len(effectors)", "return 0", "Linear.size is a whole number from 1"),
        (
            "return self.parameters *",
            "return np.nan * self.parameters *",
            "what Linear returns must be finite",
        ),
    ],
)
def test_a_slip_in_the_code_is_named(files, old, new, words):
    Path("mine.py").write_text(SCRIPT.replace(old, new))
    with pytest.raises(InputError, match=words):
        Study("s.toml").run("out", progress=False)


class Wobble(Controller):
    @classmethod
    def size(cls, sensors, effectors):
        return 2

    def __call__(self, senses):
        return np.full(len(self.effectors), self.parameters[0] * np.sin(senses.time + self.parameters[1]))


class Failing(Wobble):
    def __call__(self, senses):
        raise KeyError("lost")


@pytest.mark.parametrize(
    ("world", "body"),
    [
        ({"kind": "walk", "seconds": 0.2}, {"kind": "graph"}),
        ({"kind": "flock", "robots": 5, "seconds": 1}, {"kind": "rover"}),
        ({"kind": "push", "seconds": 0.2}, {"kind": "ball"}),
    ],
)
def test_a_class_in_memory_evolves_in_any_body_on_any_workers(tmp_path, world, body):
    def study(controller):
        population = {"size": 3, "body": body, "brain": {"kind": "python", "controller": controller}}
        analysis = {"trials": 2, "audit": False}
        return Study({"world": world, "populations": {"a": population}, "analysis": analysis}, generations=2)

    here = study(Wobble).run(tmp_path / "here", progress=False)
    with ProcessPoolExecutor(1) as pool:
        assert (
            study(Wobble)
            .run(tmp_path / "there", executor=pool, progress=False)
            .outcomes.equals(here.outcomes)
        )
    champion = Champion(tmp_path / "here/champions/a-r1.json", code=[Wobble])
    assert champion.evaluate().score == here.outcomes["outcome"][0]
    champion.export(tmp_path / "bout.json")
    with pytest.raises(KeyError, match="lost"):
        study(Failing).run(tmp_path / "failed", progress=False)


def test_a_task_sees_the_scene_that_the_fitness_function_is_told_of():
    seen = []

    class Watch(Task):
        def reset(self, scene, rng):
            scene.place("box", [1, 0], heading_degrees=90)

        def reward(self, scene):
            seen.append((scene.position("box"), scene.touching("robot", "box"), scene.offset("robot", "box")))
            return 1

        def is_done(self, scene):
            return scene.time >= 2

    world = {**STILL, "kind": "arena", "seconds": 3, "objects": [BOX], "task": Watch}
    trial = designed_robot(world, "ball").play(lambda _: [1, 0])
    places, touches, offsets = map(np.array, zip(*seen, strict=True))
    assert trial.score == 100
    np.testing.assert_array_equal(places, trial.paths["box"][1:])
    np.testing.assert_array_equal(touches, trial.force("robot", "box")[1:] > 0)
    # The ball has 0.5 m to roll, at 5/7 m/s². The box's own Y points back at it.
    assert trial.times[1 + touches.argmax()] == pytest.approx((2 * 0.5 * 7 / 5) ** 0.5, abs=0.04)
    np.testing.assert_allclose(offsets[0], [0, 1, 0.1], atol=2e-3)


def test_a_task_cannot_put_one_object_in_another():
    class Clumsy(Task):
        def reset(self, scene, rng):
            scene.place("other", [0.1, 3])

    world = {"kind": "arena", "objects": [BOX, BOX | {"name": "other", "position": [3, 0]}], "task": Clumsy}
    with pytest.raises(InputError, match="has been placed inside"):
        designed_robot(world, "ball").play()


def test_a_fitness_function_sees_every_path_and_the_weight_on_the_ground():
    trials = []
    world = {
        **STILL,
        "kind": "arena",
        "objects": [BOX | {"position": [0, 3, 20]}],
        "points": {"goal": [1, 2, 3]},
    }
    robot = designed_robot(world, "quadruped", fitness=lambda trial: trials.append(trial) or 0)
    robot.play(lambda _: np.zeros(8))
    (trial,) = trials
    assert list(trial.paths) == [*(f"robot.{part}" for part in robot.parts), "box"]
    np.testing.assert_allclose(trial.paths["box"][:, 2], 20 - 9.81 * trial.times**2 / 2, atol=0.03)
    masses = [part.mass for part in robot.structure]
    centres = np.average([trial.paths[f"robot.{part}"] for part in robot.parts], axis=0, weights=masses)
    np.testing.assert_allclose(centres, trial.path, atol=1e-5)
    assert trial.force("robot", "ground")[-1] == pytest.approx(9.81 * robot.mass, rel=0.02)
    assert {ground for _, ground in trial.contacts} == {"ground"} and len(trial.contacts) == 4
    assert trial.points["goal"].tolist() == [1, 2, 3]


def worm():
    body = Body("worm").add("head", [0.3, 0.2, 0.1], mass=2)
    body.add(
        "neck",
        [0.08, 0.3],
        shape="capsule",
        parent="head",
        position=[-0.35, 0, 0],
        rotation_degrees=[0, 90, 0],
        anchor=[0, 0, 0.2],
    )
    return body.add(
        "tip",
        [0.1],
        shape="sphere",
        mass=0.5,
        parent="neck",
        position=[0, 0, -0.25],
        joint="slider",
        axis=[0, 0, 1],
        motor="torque",
    )


def test_a_body_that_is_built_part_by_part_is_the_same_in_mujoco():
    robot, model = designed_robot("walk", worm()), mujoco.MjModel.from_xml_string(worm().to_mjcf())
    for part in robot.structure:
        theirs = model.body(part.name)
        assert (part.parent or "world") == model.body(theirs.parentid[0]).name
        assert part.mass == pytest.approx(theirs.mass[0])
        np.testing.assert_allclose([*part.position, *part.rotation], [*theirs.pos, *theirs.quat], atol=1e-6)
    _, neck, tip = robot.structure
    assert neck.shapes[0].size == pytest.approx([0.08, 0.3])
    assert neck.joints[0].range == pytest.approx(np.radians([-45, 45]))
    assert [(it.name, it.drive, it.strength) for it in neck.motors + tip.motors] == [
        ("neck.motor.0", "position", 5),
        ("tip.motor.0", "torque", 5),
    ]
    with pytest.raises(InputError, match="must be one of head, neck, tip"):
        worm().add("fin", [0.1] * 3, parent="tail")


def test_a_built_body_evolves_and_its_champion_can_be_changed(tmp_path):
    population = {"size": 4, "body": worm(), "brain": {"kind": "oscillator"}}
    study = {
        "world": {"kind": "walk", "seconds": 1},
        "populations": {"a": population},
        "analysis": {"trials": 2},
    }
    champion = Study(study, generations=2).run(tmp_path / "out", progress=False).champions["a-r1"]
    limp = champion.changed({"world.seconds": 2}, cut=champion.robot.effectors)
    assert limp.score < 1e-3 < champion.score
    assert limp.robot.play(lambda _: [1, 1]).measures["effort"] == 0
    limp.save(tmp_path / "limp.json")
    assert Champion(tmp_path / "limp.json").evaluate(trials=3).scores.max() < 1e-3
    assert champion.audit()["recorded"] == champion.score
