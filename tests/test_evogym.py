"""The stand-in for Evolution Gym gives that package's numbers, reads and writes its files, and is a proper environment."""

import json
import pickle
import random
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from scipy import ndimage

import rabbitstew
from rabbitstew import evogym

pytestmark = pytest.mark.filterwarnings("ignore:.*is out of date")

BODY = "33333 31213 43034 44044 44044"

# What evogym 2.0.0 gives for that body after 40 steps of `actions`: the length of the observation, the total reward, and
# the sum of each number of the observation times its place from 1. The two random tasks have our draws for the seed 1.
RECORDED = {
    "Walker-v0": (74, 0.0675404561, -38.17276964),
    "BridgeWalker-v0": (75, 0.0265336970, -37.41092864),
    "BidirectionalWalker-v0": (77, -0.0704205735, 188.86995649),
    "CaveCrawler-v0": (96, -0.0073950837, 750.34700513),
    "UpStepper-v0": (86, 0.0715231678, 238.10788824),
    "DownStepper-v0": (86, -0.0073950837, 253.97435246),
    "ObstacleTraverser-v0": (86, 0.0675404561, 227.31040958),
    "ObstacleTraverser-v1": (86, 0.2135247945, 243.41753276),
    "Hurdler-v0": (86, 0.0208988040, 227.83372932),
    "PlatformJumper-v0": (86, 0.0644625915, 237.62212034),
    "GapJumper-v0": (86, 0.0644625915, 237.62212034),
    "Traverser-v0": (86, 0.0675404561, 242.70796600),
    "Climber-v0": (74, 0.0207402552, -45.04442544),
    "Climber-v1": (74, 0.0210204361, -44.89383385),
    "Climber-v2": (82, 0.0215399895, 119.33360664),
    "Carrier-v0": (78, 0.0450068183, -54.83476378),
    "Carrier-v1": (78, 0.0578705639, -64.28214671),
    "Pusher-v0": (78, 0.1013106841, -38.15159395),
    "Pusher-v1": (78, -0.0319943982, -43.19261054),
    "Thrower-v0": (78, 0.0001765576, -63.41112658),
    "Lifter-v0": (79, -0.5103804778, 13.60327185),
    "Catcher-v0": (79, 0.0421083529, -29.34598303),
    "BeamToppler-v0": (79, 0.1163987194, -35.39463162),
    "BeamSlider-v0": (79, 0.0675404561, -35.24848154),
    "AreaMaximizer-v0": (72, 0.3437674214, -36.71710927),
    "AreaMinimizer-v0": (72, -0.3437674214, -36.71710927),
    "WingspanMazimizer-v0": (72, 0.0973614957, -36.71710927),
    "HeightMaximizer-v0": (72, 0.0878954894, -36.71710927),
    "Flipper-v0": (73, 0.1406950706, -37.55830746),
    "Jumper-v0": (79, 0.0839562623, 72.23700007),
    "Balancer-v0": (73, -0.0553325102, -47.63522945),
    "Balancer-v1": (73, 0.1041262913, -38.04071633),
}


def grid(rows):
    return np.array([[int(code) for code in row] for row in rows.split()])


def make(task, body=BODY, **keywords):
    return gymnasium.make(f"rabbitstew/EvoGym-{task}", body=grid(body), **keywords)


def actions(env, step):
    return 0.6 + (step + 3 * np.arange(env.action_space.shape[-1])) % 25 / 24


def play(env, steps):
    """The last observation, each reward, and whether the episode was terminated or truncated."""
    observation, rewards, ends = env.reset(seed=1)[0], [], [False, False]
    while len(rewards) < steps and not any(ends):
        observation, reward, *ends, _ = env.step(actions(env, len(rewards)))
        rewards.append(reward)
    return observation, rewards, ends


def test_all_32_tasks_give_the_numbers_of_evolution_gym():
    assert evogym.BASELINE_ENV_NAMES == [f"rabbitstew/EvoGym-{task}" for task in RECORDED]
    for task, expected in RECORDED.items():
        last, rewards, _ = play(make(task), 40)
        assert (len(last), sum(rewards), last @ np.arange(1, len(last) + 1)) == pytest.approx(
            expected, abs=1e-7
        ), task


@pytest.mark.parametrize(
    ("task", "body", "steps", "total"),
    [
        ("DownStepper-v0", "04200 43432 22040 00134 00410", 189, -3.44032616),
        ("GapJumper-v0", "01320 31020 00010 00410 00444", 109, -3.46508569),
        ("Balancer-v0", "02240 02020 01032 02012 01243", 163, -3.75567839),
    ],
    ids=["tipped", "fallen", "collapsed"],
)
def test_episodes_end_when_they_do_in_evolution_gym(task, body, steps, total):
    _, rewards, ends = play(make(task, body), 250)
    assert (len(rewards), sum(rewards), ends) == (steps, pytest.approx(total, abs=1e-6), [True, False])


def test_crossing_the_line_earns_the_bonus_and_time_truncates():
    env = make("Walker-v0", finish=0.4)
    _, rewards, ends = play(env, 500)
    x = env.unwrapped.get_pos_com_obs("robot")[0]
    assert ends == [True, False] and 0.4 < x < 0.42 and sum(rewards) == pytest.approx(1 + x - 0.35)
    _, rewards, ends = play(make("Thrower-v0"), 1000)
    assert (len(rewards), ends) == (300, [False, True])


@pytest.mark.parametrize("task", ["Catcher-v0", "BidirectionalWalker-v0"])
def test_random_tasks_pass_gymnasiums_checks_and_a_vector_gives_the_numbers_of_single_environments(task):
    with warnings.catch_warnings(action="ignore"):
        check_env(pickle.loads(pickle.dumps(make(task).unwrapped)), skip_render_check=True)
    name, keywords = f"rabbitstew/EvoGym-{task}", {"body": grid("34 13"), "max_episode_steps": 7}
    own = gymnasium.make_vec(name, 5, **keywords)
    plain = gymnasium.make_vec(name, 5, vectorization_mode="sync", **keywords)
    starts = own.reset(seed=3)[0]
    assert np.array_equal(starts, plain.reset(seed=3)[0]) and len(np.unique(starts, axis=0)) > 2
    for step in range(20):
        each = np.stack([actions(own, step + row) for row in range(5)])
        assert all(map(np.array_equal, own.step(each)[:4], plain.step(each)[:4]))


def test_a_script_for_evolution_gym_runs_and_shows_its_episode(monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    body, connections = evogym.sample_robot((5, 5))
    env = gymnasium.make(
        "rabbitstew/EvoGym-Walker-v0", body=body, connections=connections, render_mode="human"
    )
    env.reset()
    for _ in range(5):
        env.step(env.action_space.sample())
    env.close()
    assert [it.as_uri() for it in tmp_path.glob("*/episode.html")] == opened != []


def test_a_picture_shows_the_actuators_in_their_colours():
    def oranges(body):
        env = make("Walker-v0", body, render_mode="rgb_array", width=160, height=120)
        env.reset()
        red, _, blue = np.moveaxis(env.render().astype(int), 2, 0)
        return (red > blue + 80).sum()

    assert oranges("444 444") == 0 < oranges("434 444") < oranges("333 333")


def test_the_functions_on_grids_agree_with_scipy():
    random.seed(1)
    for cells in np.random.default_rng(1).choice(5, (200, 3, 4), p=[0.4, 0.3, 0.2, 0.05, 0.05]):
        assert evogym.is_connected(cells) == (ndimage.label(cells)[1] == 1)
        pairs = [[a, b] for a in range(12) for b in (a + 1, a + 4) if b < 12 and (b - a == 4 or b % 4)]
        assert evogym.get_full_connectivity(cells).T.tolist() == [it for it in pairs if cells.flat[it].all()]
    samples = [evogym.sample_robot((2, 3))[0] for _ in range(50)]
    assert all(ndimage.label(it)[1] == 1 and {3, 4} & set(it.flat) for it in samples)
    assert len({evogym.hashable(it) for it in samples}) > 40


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"body": [[3, 0], [0, 4]]}, "disconnected: the voxel in row 2, column 2"),
        ({"body": [[1, 2]]}, "no actuator"),
        ({"body": [[3, 7]]}, "row 1, column 2: 7 is no code"),
        ({"body": [[3, 0.5]]}, "whole numbers, and has 0.5"),
        ({"body": [[3, 4], [1]]}, "array of numbers"),
        ({"body": [[3, 4, 1]], "connections": [[0], [2]]}, "cells 0 and 2 are joined, but"),
        ({"body": [[3, 4, 1]], "connections": [[0], [1]]}, "disconnected"),
        ({"body": [[3] * 9]}, 'would start inside "pipe"'),
        ({}, "give body="),
        ({"body": [[3]], "seconds": 1}, "max_episode_steps sets"),
        ({"body": [[3]], "finish": 0}, "would start beyond the finishing line"),
    ],
)
def test_a_bad_body_is_refused_with_the_reason(keywords, words):
    with pytest.raises(rabbitstew.InputError, match=words):
        gymnasium.make("rabbitstew/EvoGym-Climber-v0", **keywords)


def champion(body, **world):
    robots = {"body": {"kind": "voxels", **body}, "brain": {"kind": "dense"}}
    population = rabbitstew.Study(
        {"world": {"kind": "evogym", **world}, "populations": {"a": robots}}
    ).population()
    return population.champion(population.founder(1))


def test_a_champion_scores_the_same_when_its_brain_drives_the_environment():
    own = champion({"grid": grid(BODY)}, task="UpStepper-v0", seconds=0.6)
    env, brain, total = make("UpStepper-v0"), own.robot.brain(), 0
    observation = env.reset()[0]
    for _ in range(60):
        observation, reward, *_ = env.step(1.1 + 0.5 * brain(observation).astype(float))
        total += reward
    assert total == pytest.approx(own.score, abs=1e-6) and abs(total) > 1e-3
    trial = own.robot.play()
    assert (trial.score, trial.seconds) == (own.score, 0.6)
    assert trial.path[-1, ::2] == pytest.approx(env.unwrapped.get_pos_com_obs("robot"))
    assert np.array_equal(own.robot.grid, grid(BODY))


def test_robots_are_read_as_numpy_saves_them_and_written_as_it_loads_them(tmp_path):
    body = grid("0340 1221")
    # One join of the ring is left out.
    joins = np.array([[1, 1, 2, 4, 6], [2, 5, 6, 5, 7]])
    np.savez(tmp_path / "a.npz", body.astype(float), joins)
    np.savez_compressed(
        tmp_path / "b.npz", body=np.asfortranarray(body, ">i2"), connections=joins[::-1].astype(np.uint8)
    )
    expected = champion({"grid": body, "connections": joins.T}, seconds=0.2).score
    assert expected != champion({"grid": body}, seconds=0.2).score
    for name in ("a.npz", "b.npz"):
        read = champion({"path": tmp_path / name}, seconds=0.2)
        assert read.score == expected
        read.export(tmp_path / "out.npz")
        saved = np.load(tmp_path / "out.npz")
        assert saved["arr_0"].tolist() == body.tolist() and saved["arr_1"].tolist() == joins.tolist()
    np.savez(tmp_path / "c.npz", np.array([None, 3]))
    with pytest.raises(rabbitstew.InputError, match=r"c\.npz: in the array arr_0"):
        champion({"path": tmp_path / "c.npz"})
    np.savez(tmp_path / "d.npz", body=body, joins=joins)
    with pytest.raises(rabbitstew.InputError, match="joins could be the connections"):
        champion({"path": tmp_path / "d.npz"})


def test_a_world_that_is_exported_and_edited_is_played(tmp_path):
    path = tmp_path / "cave.evogym.json"
    champion({"grid": grid(BODY)}, task="CaveCrawler-v0", seconds=0.01).export(path)
    world = json.loads(path.read_text())
    terrain = world["objects"]["terrain"]
    assert (world["grid_width"], world["grid_height"], len(terrain["indices"])) == (70, 14, 188)
    assert play(make("CaveCrawler-v0", path=path), 40)[1] == play(make("CaveCrawler-v0"), 40)[1]
    terrain["types"] = [2] * 188
    path.write_text(json.dumps(world))
    assert play(make("CaveCrawler-v0", path=path), 40)[1] != play(make("CaveCrawler-v0"), 40)[1]
