"""Trains Stable-Baselines3's PPO, with its defaults, on an environment made by name, and compares it with chance."""

import argparse
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import gymnasium
import torch  # type: ignore[import-not-found, unused-ignore]
from stable_baselines3 import PPO  # type: ignore[import-not-found, unused-ignore]

import rabbitstew.gymnasium  # noqa: F401 (it registers the environments)

EPISODES = 20


def report(label: str, name: str, policy: Callable[[Any], Any]) -> None:
    """Prints the scores that the world gives, on starts of their own."""
    env, scores = gymnasium.make(name), []
    for episode in range(EPISODES):
        observation, info = env.reset(seed=1_000_000 + episode)
        while "score" not in info:
            observation, _, _, _, info = env.step(policy(observation))
        scores.append(info["score"])
    print(f"{label:28}{median(scores):7.2f} ({min(scores):.2f} to {max(scores):.2f})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="rabbitstew/Walk-v0")
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    actions = gymnasium.make(arguments.name).action_space
    actions.seed(arguments.seed)
    print(f"The median score of {EPISODES} episodes, and its range")
    report("Random actions", arguments.name, lambda _: actions.sample())
    model = PPO("MlpPolicy", arguments.name, seed=arguments.seed, device="cpu")
    report("PPO, untrained", arguments.name, lambda it: model.predict(it)[0])
    start = time.process_time()
    model.learn(arguments.steps)
    seconds = time.process_time() - start
    report(f"PPO, after {model.num_timesteps:,} steps", arguments.name, lambda it: model.predict(it)[0])
    print(f"Training took {seconds:.0f} CPU seconds.")


if __name__ == "__main__":
    main()
