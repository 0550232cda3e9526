"""What Gymnasium's vector environments share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from gymnasium.spaces import Space
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _arena, _checks, _engine
from ._errors import InputError
from ._robot import Robot

A = TypeVar("A", bound=NDArray[Any])


@dataclass
class Outcomes(Generic[A]):
    """What one step led to, with an item for each trial."""

    observations: A
    rewards: Sequence[float]
    terminated: Sequence[bool]
    truncated: Sequence[bool]


class PlayVectorEnv(VectorEnv[A, A, NDArray[Any]]):
    """Trials of some robots, in each of which the first is driven. A trial that has ended begins again at the next step."""

    def __init__(
        self,
        robots: Sequence[Robot],
        num_envs: int,
        spaces: tuple[Space[Any], Space[Any]],
        camera: _arena.Camera,
    ) -> None:
        self.num_envs, self.render_mode = _checks.whole("num_envs", num_envs, 1), camera.mode
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, **_arena.metadata(robots[0])}
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space, self.action_space = (batch_space(it, num_envs) for it in spaces)
        self._robots, self._camera, self._ports = (
            robots,
            camera,
            (len(robots[0].sensors), len(robots[0].effectors)),
        )
        self._chances = [seeding.np_random()[0] for _ in range(num_envs)]
        self._plays: list[_engine.Play | None] = [None] * num_envs
        self._has_ended = np.zeros(num_envs, bool)

    @abstractmethod
    def _observe(self, play: _engine.Play) -> A:
        """One trial's observation."""

    @abstractmethod
    def _advance(self, plays: Sequence[_engine.Play], actions: NDArray[np.float64]) -> Outcomes[A]:
        """Takes one step in each of some trials."""

    def _last_info(self, play: _engine.Play) -> dict[str, Any]:
        """The `info` of a trial's last step."""
        return {}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """`seed` may be one for each, and `options["reset_mask"]` may say which to reset."""
        rows = range(self.num_envs)
        seeds = seed if isinstance(seed, Sequence) else [None if seed is None else seed + row for row in rows]
        mask = (options or {}).get("reset_mask", [True] * self.num_envs)
        if not len(seeds) == len(mask) == self.num_envs:
            raise InputError(
                f"a list of seeds, or a reset_mask, has an item for each of the {self.num_envs} environments"
            )
        for row in np.flatnonzero(mask).tolist():
            if seeds[row] is not None:
                self._chances[row] = seeding.np_random(seeds[row])[0]
            self._begin(row)
            self._has_ended[row] = False
        return np.stack([self._observe(_arena.begun(play)) for play in self._plays]), {}

    def _begin(self, row: int) -> _engine.Play:
        play = self._plays[row] = _arena.begin(self._robots, 1, self._chances[row], False)
        return play

    def step(self, actions: A) -> tuple[Any, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        checked = _checks.numbers("the actions", actions, self.num_envs, self._ports[1])
        going = np.flatnonzero(~self._has_ended).tolist()
        plays = [_arena.begun(self._plays[row]) for row in going]
        observations = np.empty((self.num_envs, self._ports[0]), self.single_observation_space.dtype)
        rewards, (terminated, truncated) = np.zeros(self.num_envs), np.zeros((2, self.num_envs), bool)
        infos: dict[str, Any] = {}
        if going:
            outcomes = self._advance(plays, checked[going])
            observations[going], rewards[going] = outcomes.observations, outcomes.rewards
            terminated[going], truncated[going] = outcomes.terminated, outcomes.truncated
        for row in np.flatnonzero(self._has_ended).tolist():
            observations[row] = self._observe(self._begin(row))
        self._has_ended = terminated | truncated
        for row in np.flatnonzero(self._has_ended).tolist():
            infos = self._add_info(infos, self._last_info(_arena.begun(self._plays[row])), row)
        return observations, rewards, terminated, truncated, infos

    def render(self) -> tuple[Any, ...] | None:
        """A picture of each environment."""
        return self._camera.draw(self._plays)
