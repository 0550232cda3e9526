"""Controllers in Python are held to closed forms, and to the brains that they copy."""

import json
import subprocess

import numpy as np
import pandas
import pytest

import rabbitstew


def test_a_controller_that_repeats_a_brains_decisions_takes_the_same_path(tmp_path):
    own = {"body": {"kind": "quadruped"}, "brain": {"kind": "recurrent"}}
    world = {"kind": "walk", "seconds": 1, "sensor_noise": 0.1, "motor_noise": 0.1}
    population = rabbitstew.Study({"world": world, "populations": {"a": own}}).population()
    champion = population.champion(population.founder(2))
    champion.export(tmp_path / "trace.csv")
    robot, trace = champion.robot, pandas.read_csv(tmp_path / "trace.csv")

    def mimic(senses):
        row = trace.iloc[round(senses.time / trace.time[1]) + 1]
        assert np.array_equal(senses, row.filter(like=".sensor.").to_numpy(np.float32))
        return row[[f"champion.{it}.command" for it in robot.effectors]]

    copied, original = robot.play(mimic, seed=champion.seed), robot.play(seed=champion.seed)
    assert np.array_equal(copied.path, original.path) and copied.score == champion.score > 0


def test_a_controller_that_steers_by_its_senses_beats_a_random_brain():
    robot = rabbitstew.designed_robot({"kind": "contest", "seconds": 5}, "pioneer")
    ahead, left = (next(it for it in robot.sensors if "target" in it and it.endswith(axis)) for axis in "xy")

    def seek(senses):
        return 0.4 * senses[ahead] + 0.3 * senses[left] * np.array([-1, 1])

    trial = robot.play(seek, opponents=[robot], record=True)
    assert trial.measures["distance"] < 0.4 and trial.score > 1.5
    assert json.loads(trial.replay.log)["rabbitstew"]["contestants"][0]["score"] == trial.score


def test_each_row_steers_its_own_rover_as_they_come_and_go():
    events = [{"time": 1, "remove": 3}, {"time": 1.5, "add": 2}]
    world = {"kind": "flock", "robots": 600, "seconds": 2, "events": events}
    robot, counts = rabbitstew.designed_robot(world, "rover"), set()
    last = {}

    def turn(share):
        def controller(senses):
            counts.add(len(senses.ids))
            last["ids"] = senses.ids
            commands = np.zeros((len(senses.ids), len(robot.effectors)))
            commands[:, robot.effectors.index("turn")] = share * (senses.ids % 3 - 1)
            return commands

        return robot.play(controller)

    still, turned = turn(0), turn(0.25)
    assert counts == {600, 597, 599} and np.array_equal(still.positions, turned.positions)
    seconds = np.where(last["ids"] < 600, 2, 0.5)
    angles = 0.25 * np.pi * seconds * (last["ids"] % 3 - 1)
    assert np.exp(1j * turned.headings) == pytest.approx(np.exp(1j * (still.headings + angles)), abs=1e-4)


@pytest.mark.parametrize(
    ("controller", "words"),
    [
        (lambda _: [0], r"shape \(2,\), not \(1,\)"),
        (lambda _: None, r"shape \(2,\), not \(\)"),
        (lambda _: [0, np.inf], r"inf is at \[1\]"),
        (lambda senses: senses["sonar"], "no sensor 'sonar'; there are "),
    ],
)
def test_a_faulty_controller_is_told_why(controller, words):
    with pytest.raises(rabbitstew.InputError, match=words):
        rabbitstew.designed_robot("follow", "pioneer").play(controller)


def test_a_recording_comes_back_from_the_command_line_as_it_was_given(binary, tmp_path):
    recorder, chance = rabbitstew.Recorder("</script> & co", 0.1), np.random.default_rng(0)
    recorder.box("a", [1, 2, 3])
    recorder.capsule("b", 0.1, 0.5, colour=[0, 0, 1])
    positions = chance.uniform(-5, 5, size=(6, 2, 3))
    for frame in positions:
        recorder.frame(frame, chance.normal(size=(2, 4)))
    with pytest.raises(rabbitstew.InputError, match="frame 6: there are 2 objects, and 1 poses"):
        recorder.frame([[0, 0, 0]])
    recorder.replay().export(tmp_path / "log.json")
    subprocess.run([binary, "export", tmp_path / "log.json", "-o", tmp_path / "log.csv"], check=True)
    trace = pandas.read_csv(tmp_path / "log.csv")
    assert trace["time"].to_numpy() == pytest.approx(np.arange(6) / 10)
    # A log has Y up.
    assert trace[["a.x", "a.z", "a.y"]].to_numpy() * [1, -1, 1] == pytest.approx(positions[:, 0], abs=1e-3)
    assert "</script>" not in recorder.replay()._repr_html_()


def test_a_modular_robot_has_its_design_and_the_measures_of_its_shape():
    design = "C(f: H B, r: H, b: H B, l: H)"
    robot = rabbitstew.designed_robot("walk", {"kind": "modular", "design": design.lower()})
    assert robot.design == design
    expected = {
        "joints": 4,
        "limbs": 4 / 5,
        "branching": 1,
        "coverage": 7 / 15,
        "proportion": 3 / 5,
        "symmetry": 1,
    }
    assert robot.shape == pytest.approx(expected)
    assert rabbitstew.designed_robot("walk", "quadruped").design is None
