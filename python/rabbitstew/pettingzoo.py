"""PettingZoo environments, in its parallel form. Steps, rewards and endings are as in `rabbitstew.gymnasium`."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from . import _arena, _checks, _engine
from ._arena import HEIGHT, WIDTH, Array, Pixels
from ._errors import InputError
from ._replay import Replay
from ._robot import Robot, replay_of, several

__all__ = ["ContestEnv", "SwarmEnv"]

_Infos: TypeAlias = dict[str, dict[str, Any]]
_Step: TypeAlias = tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], _Infos]


class _Env(ParallelEnv[str, Array, Array], EzPickle):
    def __init__(
        self,
        robots: Sequence[Robot],
        agents: Mapping[str, Robot],
        record: bool,
        render_mode: str | None,
        size: tuple[int, int],
    ) -> None:
        self._camera, self.render_mode = _arena.Camera(render_mode, *size), render_mode
        self.metadata = {
            "name": f"rabbitstew_{type(self).__name__.removesuffix('Env').lower()}_v0",
            **_arena.metadata(robots[0]),
        }
        robots[0]._inner.check_fitness()
        self.possible_agents, self.agents = list(agents), []
        self.observation_spaces = {agent: _arena.observation_space(it) for agent, it in agents.items()}
        self.action_spaces = {agent: _arena.action_space(it) for agent, it in agents.items()}
        self._robots, self._record, self._chance = list(robots), record, np.random.default_rng()
        self._play: _engine.Play | None = None

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def render(self) -> Pixels | None:
        """The present state, as an array of height by width by red, green and blue."""
        pictures = self._camera.draw([self._play])
        return None if pictures is None else pictures[0]

    def replay(self) -> Replay:
        """The episode so far, if it is being recorded."""
        return replay_of(_arena.begun(self._play), self._robots[0]._inner.name)

    def _begin(self, seed: int | None) -> _engine.Play:
        if seed is not None:
            self._chance = np.random.default_rng(seed)
        self._play = _arena.begin(self._robots, len(self._robots), self._chance, self._record)
        self.agents = list(self.possible_agents)
        return self._play

    def _going(self, actions: Mapping[str, Array]) -> _engine.Play:
        if not self.agents:
            raise InputError("no agent is left; call reset")
        if idle := [agent for agent in self.agents if agent not in actions]:
            raise InputError(f"there is no action for {idle[0]}")
        return _arena.begun(self._play)


class ContestEnv(_Env):
    """Some robots in the world of the first, as the agents `robot_0`, `robot_1` and so on. Their bodies may differ."""

    def __init__(
        self,
        robots: Sequence[Robot],
        *,
        record: bool = False,
        render_mode: str | None = None,
        width: int = WIDTH,
        height: int = HEIGHT,
    ) -> None:
        EzPickle.__init__(self, robots, record=record, render_mode=render_mode, width=width, height=height)
        if not several(robots) or robots[0]._inner.room == 1:
            raise InputError('give robots of a world in which they meet, such as "contest" or "cube"')
        agents = {f"robot_{seat}": robot for seat, robot in enumerate(robots)}
        super().__init__(robots, agents, record, render_mode, (width, height))
        self._effectors = [len(robot.effectors) for robot in robots]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Array], _Infos]:
        return self._observe(self._begin(seed)), {agent: {} for agent in self.possible_agents}

    def _observe(self, play: _engine.Play) -> dict[str, Array]:
        return {agent: play.observe([seat])[0] for seat, agent in enumerate(self.possible_agents)}

    def step(self, actions: dict[str, Array]) -> _Step:
        play, agents = self._going(actions), self.agents
        ports = zip(agents, self._effectors, strict=True)
        for seat, commands in enumerate(
            [_checks.commands(f"the action of {it}", actions[it], n) for it, n in ports]
        ):
            play.act([seat], commands)
        rewards, is_late = play.advance()
        self.agents = agents if is_late is None else []
        return (
            self._observe(play),
            dict(zip(agents, rewards, strict=True)),
            dict.fromkeys(agents, is_late is False),
            dict.fromkeys(agents, is_late is True),
            {
                agent: {} if is_late is None else _arena.summary(play, seat)
                for seat, agent in enumerate(agents)
            },
        )


class SwarmEnv(_Env):
    """The population's first rovers as the agents `rover_0`, `rover_1` and so on. Each gets the whole swarm's reward.

    One that dies or is removed is terminated. Those that are born or added later are no agents, and have the robot's
    own brain.
    """

    def __init__(
        self,
        robot: Robot,
        *,
        record: bool = False,
        render_mode: str | None = None,
        width: int = WIDTH,
        height: int = HEIGHT,
    ) -> None:
        EzPickle.__init__(self, robot, record=record, render_mode=render_mode, width=width, height=height)
        if not robot._inner.is_swarm:
            raise InputError('give a rover of a swarm\'s world, such as "flock" or "forage"')
        self._ids = {f"rover_{it}": it for it in range(robot._inner.rovers)}
        super().__init__([robot], dict.fromkeys(self._ids, robot), record, render_mode, (width, height))
        self._effectors = len(robot.effectors)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Array], _Infos]:
        return self._observe(self._begin(seed), self.possible_agents), {
            agent: {} for agent in self.possible_agents
        }

    def _observe(self, play: _engine.Play, agents: list[str]) -> dict[str, Array]:
        return dict(zip(agents, play.observe([self._ids[it] for it in agents]), strict=True))

    def step(self, actions: dict[str, Array]) -> _Step:
        play, agents = self._going(actions), self.agents
        commands = _checks.commands(
            "the actions", [actions[it] for it in agents], len(agents), self._effectors
        )
        play.act([self._ids[it] for it in agents], commands)
        [reward], is_late = play.advance()
        alive, info = set(play.rovers()), {} if is_late is None else _arena.summary(play, 0)
        terminated = {agent: is_late is False or self._ids[agent] not in alive for agent in agents}
        truncated = {agent: is_late is True and not terminated[agent] for agent in agents}
        self.agents = [agent for agent in agents if not (terminated[agent] or truncated[agent])]
        infos = {agent: dict(info) for agent in agents}
        return self._observe(play, agents), dict.fromkeys(agents, reward), terminated, truncated, infos
