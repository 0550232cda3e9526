"""Gymnasium's and PettingZoo's own checks, and what rewards must add up to."""

import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

import rabbitstew
from rabbitstew.gymnasium import WORLDS, RobotEnv
from rabbitstew.pettingzoo import ContestEnv, SwarmEnv

NAMES = [f"rabbitstew/{world.title()}-v0" for world in WORLDS]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_gymnasium_finds_no_fault(name):
    check_env(gymnasium.make(name).unwrapped)


@pytest.mark.parametrize("name", NAMES)
def test_rewards_add_up_to_the_score_of_the_same_trial_played_whole(name):
    env = gymnasium.make(name, seconds=1).unwrapped
    env.reset(seed=5)
    actions = np.random.default_rng(0).uniform(-1, 1, (50, *env.action_space.shape)).astype(np.float32)
    steps = [env.step(action) for action in actions]
    assert [step[2:4] for step in steps] == [(False, False)] * 49 + [(False, True)]

    chance, rows = np.random.default_rng(5), iter(actions)
    seed = int(chance.integers(2**32))
    trial = env.robot.play(
        lambda _: next(rows), seed=seed, trial=1 + chance.integers(env.robot._inner.trials)
    )
    assert steps[-1][4] == {"score": trial.score, "measures": trial.measures}
    assert sum(step[1] for step in steps) == pytest.approx(trial.score)
    with pytest.raises(rabbitstew.InputError, match="has ended; reset"):
        env.step(actions[0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_an_environment_can_be_made_as_stable_baselines3_makes_it(name):
    # Its algorithms and its `make_vec_env` ask for pictures.
    env = gymnasium.make(name, render_mode="rgb_array")
    assert env.get_wrapper_attr("render_mode") == "rgb_array"
    env.action_space.seed(0)
    observation, _ = env.reset(seed=0)
    assert (
        observation in env.observation_space
        and env.step(env.action_space.sample())[0] in env.observation_space
    )


def test_every_environment_renders_pictures_if_it_is_asked_to():
    walker, rover = (rabbitstew.designed_robot(*it) for it in [("contest", "pioneer"), ("flock", "Rover")])
    for make in [
        partial(gymnasium.make, "rabbitstew/Walk-v0", body="Caterpillar"),
        partial(gymnasium.make_vec, "rabbitstew/Walk-v0", 2),
        partial(RobotEnv, walker),
        partial(ContestEnv, [walker, walker]),
        partial(SwarmEnv, rover),
    ]:
        env = make(render_mode=None)
        env.reset()
        with pytest.warns(UserWarning, match="rgb_array"):
            assert env.render() is None
        assert env.metadata["render_modes"] == ["rgb_array"]
        with pytest.raises(TypeError, match='the only render_mode is "rgb_array"'):
            make(render_mode="human")
        with pytest.raises(rabbitstew.InputError, match="width is a whole number from 16 to 4096"):
            make(render_mode="rgb_array", width=10**6)

        env = make(render_mode="rgb_array", width=80, height=60)
        env.reset(seed=0)
        pictures = np.asarray(env.render())
        assert pictures.dtype == np.uint8 and pictures.shape[-3:] == (60, 80, 3)
        assert pictures.shape[:-3] == ((2,) if hasattr(env, "num_envs") else ())
        assert (np.ptp(pictures, axis=-1) > 50).mean() > 0.005, "no robot is seen"


def test_a_trial_that_is_stopped_early_is_terminated():
    env = gymnasium.make("rabbitstew/Walk-v0", stop_if="time > 0.2")
    env.reset()
    endings = (env.step(np.zeros(env.action_space.shape, np.float32))[2:4] for _ in range(100))
    assert next(it for it in endings if any(it)) == (True, False)


@pytest.mark.parametrize("count", [3, 20])
def test_the_vector_environment_gives_what_gymnasiums_own_does(count):
    ours, theirs = (
        gymnasium.make_vec("rabbitstew/Follow-v0", count, mode, seconds=0.1, sensor_noise=0.1)
        for mode in ("vector_entry_point", "sync")
    )
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    ours.action_space.seed(0)
    for actions in (ours.action_space.sample() for _ in range(14)):
        np.testing.assert_equal(ours.step(actions), theirs.step(actions))
    seeds, mask = list(range(count, 0, -1)), np.arange(count) % 2 == 0
    np.testing.assert_equal(*(it.reset(seed=seeds, options={"reset_mask": mask}) for it in (ours, theirs)))
    np.testing.assert_equal(ours.step(actions), theirs.step(actions))


def contest():
    world = {"kind": "contest", "seconds": 0.4}
    return ContestEnv([rabbitstew.designed_robot(world, body) for body in ("pioneer", "quadruped")])


def swarm(kind="flock", **keys):
    return SwarmEnv(rabbitstew.designed_robot({"kind": kind, "robots": 6, "seconds": 2, **keys}, "rover"))


def changing():
    return swarm(events=[{"time": 0.5, "remove": 2}, {"time": 1, "add": 3}])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [contest, swarm, changing, lambda: swarm("forage"), lambda: swarm("energy")])
def test_pettingzoo_finds_no_fault(make):
    parallel_api_test(pickle.loads(pickle.dumps(make())))
    parallel_seed_test(make)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("make", [contest, changing])
def test_nor_when_agents_take_turns(make):
    api_test(parallel_to_aec(make()))


def test_the_rewards_of_a_bout_add_up_to_its_two_points():
    env, total = contest(), 0
    env.reset(seed=1)
    while env.agents:
        total += sum(env.step({it: env.action_space(it).sample() for it in env.agents})[1].values())
    assert total == pytest.approx(2)


def test_each_sort_of_robot_is_sent_to_its_own_environment():
    rover, walker = (
        rabbitstew.designed_robot("flock", "rover"),
        rabbitstew.designed_robot("walk", "quadruped"),
    )
    for attempt in (lambda: RobotEnv(rover), lambda: SwarmEnv(walker), lambda: ContestEnv([walker, walker])):
        with pytest.raises(rabbitstew.InputError):
            attempt()
