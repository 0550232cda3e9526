"""What beside_evogym.py asks of the real Evolution Gym, and of Rabbitstew's stand-in for it.

The two differ only in what is imported, and in the prefix of the environments' names. Run as a program, this serves the real
one, which needs Python 3.10: it reads pickled requests from its input, and writes each answer to its output.
"""

import os
import pickle
import random
import sys
import time
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from unittest import mock

import gymnasium
import numpy as np

Rows = list[list[float]]


class Jobs:
    """Arguments and answers are plain lists, since the two sides have different versions of NumPy."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        warnings.simplefilter("ignore")

    def make(self, task: str, body: Rows) -> Any:
        # Evolution Gym takes the connections of a lone voxel from uninitialised memory, and may crash on them.
        with mock.patch("numpy.empty", np.zeros):
            return gymnasium.make(self.prefix + task, body=np.array(body))

    def begin(self, task: str, body: Rows, draws: Sequence[int] = ()) -> list[float]:
        """Begins an episode. Evolution Gym's random tasks are given these whole numbers in place of their first draws."""
        self.env, left = self.make(task, body), list(draws)
        with (
            mock.patch("random.randrange", lambda *_: left.pop(0) if left else random.choice([20, 49])),
            mock.patch("random.randint", lambda *_: left.pop(0) if left else 0),
        ):
            return list(self.env.reset(seed=1)[0].tolist())

    def step(self, action: list[float]) -> tuple[list[float], float, bool]:
        observation, reward, terminated, truncated, _ = self.env.step(np.array(action))
        return observation.tolist(), float(reward), bool(terminated or truncated)

    def play(
        self, task: str, body: Rows, actions: Rows, draws: Sequence[int] = ()
    ) -> tuple[Rows, list[float]]:
        """The observations and the rewards of an episode, until it ends or the actions do."""
        observations, rewards = [self.begin(task, body, draws)], []
        for action in actions:
            observation, reward, has_ended = self.step(action)
            observations.append(observation)
            rewards.append(reward)
            if has_ended:
                break
        return observations, rewards

    def time(self, task: str, body: Rows, actions: Rows) -> tuple[int, float]:
        """The steps of an episode, and their CPU seconds."""
        env, steps, rows = self.make(task, body), 0, np.array(actions)
        env.reset(seed=1)
        start = time.process_time()
        for action in rows:
            steps += 1
            if any(env.step(action)[2:4]):
                break
        return steps, time.process_time() - start

    def train(
        self, task: str, body: Rows, steps: int, checkpoints: int, seed: int
    ) -> tuple[list[float], float]:
        """Stable-Baselines3's score at each checkpoint, with the default settings of `ppo`, and its CPU seconds."""
        import torch  # type: ignore[import-not-found, unused-ignore]
        from stable_baselines3 import PPO  # type: ignore[import-not-found, unused-ignore]
        from stable_baselines3.common import vec_env  # type: ignore[import-not-found, unused-ignore]

        def make() -> Any:
            return gymnasium.wrappers.RescaleAction(self.make(task, body), np.float64(-1), np.float64(1))

        torch.set_num_threads(1)
        start, scores, trial = time.process_time(), [], make()
        envs = vec_env.VecNormalize(vec_env.DummyVecEnv([make] * 4))
        settings = {"n_steps": 128, "batch_size": 128, "n_epochs": 4, "clip_range": 0.1, "ent_coef": 0.01}
        model = PPO("MlpPolicy", envs, learning_rate=2.5e-4, seed=seed, device="cpu", **settings)
        for _ in range(checkpoints):
            model.learn(steps // checkpoints, reset_num_timesteps=False)
            observation, score, ends = trial.reset()[0], 0.0, [False]
            while not any(ends):
                action = model.predict(envs.normalize_obs(observation), deterministic=True)[0]
                observation, reward, *ends, _ = trial.step(action)
                score += float(reward)
            scores.append(score)
        return scores, time.process_time() - start


def serve() -> None:
    # Evolution Gym prints, so the answers get the output to themselves.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    jobs = Jobs("")
    import evogym.envs  # type: ignore[import-not-found]  # noqa: F401 (it registers the environments)

    with suppress(EOFError):
        while True:
            name, arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(getattr(jobs, name)(*arguments), answers)
            answers.flush()


if __name__ == "__main__":
    serve()
