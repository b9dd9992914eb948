"""Acrobot-v1: swing the tip of two links above a line, with a motor between them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Space
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .._values import Array
from ._front import SingleEnv, VectorEnv
from ._picture import Frame, Picture
from ._task import ClassicTask, Copies, Observations, Options, Outcome, between


def _observe(states: NDArray[Any]) -> NDArray[Any]:
    """In the states' own precision."""
    seen = np.empty((6, len(states)), states.dtype)
    np.cos(states.T[:2], out=seen[0:4:2])
    np.sin(states.T[:2], out=seen[1:4:2])
    seen[4:] = states.T[2:]
    return seen.T


class Acrobot(ClassicTask):
    """The state is link 1's angle from hanging, link 2's from link 1, and their rates. The attributes have Gymnasium's
    names."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 15}
    dt = 0.2  # s
    LINK_LENGTH_1 = LINK_LENGTH_2 = 1.0
    LINK_MASS_1 = LINK_MASS_2 = 1.0
    LINK_COM_POS_1 = LINK_COM_POS_2 = 0.5
    LINK_MOI = 1.0
    MAX_VEL_1, MAX_VEL_2 = 4 * math.pi, 9 * math.pi
    AVAIL_TORQUE = [-1.0, 0.0, 1.0]
    torque_noise_max = 0.0
    book_or_nips = "book"
    np_random: np.random.Generator
    _draws = 4

    def _equip(self, exact: bool) -> None:
        self.exact, self._states = exact, np.zeros((self._count, 4))

    def _spaces(self) -> tuple[Space[Any], Space[Any]]:
        reach = np.array([1, 1, 1, 1, self.MAX_VEL_1, self.MAX_VEL_2], np.float32)
        return Box(-reach, reach), Discrete(3)

    def _start(self, copies: Copies, draws: Array, options: Options) -> Observations:
        self._states[copies] = starts = between(draws, options, 0.1).astype(np.float32)
        return np.ascontiguousarray(_observe(starts))

    def _look(self) -> Observations:
        return _observe(self._states).astype(np.float32, "C")

    def _keys(self) -> dict[str, Any]:
        if self.book_or_nips == "nips":
            raise InputError("book_or_nips must be 'book': the other equations leave out a force, and fit no machine")
        return {
            "world.gravity": 9.8,
            "chain.length": (self.LINK_LENGTH_1, self.LINK_LENGTH_2),
            "chain.mass": (self.LINK_MASS_1, self.LINK_MASS_2),
            "chain.com": (self.LINK_COM_POS_1, self.LINK_COM_POS_2),
            "chain.inertia": self.LINK_MOI,
            "control.joint": 2,
            **self._solver(1e-8, "rk4", self.dt),
        }

    def _move(self, actions: ArrayLike) -> Outcome:
        torques = np.array(self.AVAIL_TORQUE, float).take(self._choices(actions, len(self.AVAIL_TORQUE)))
        if self.torque_noise_max > 0:
            torques += self.np_random.uniform(-self.torque_noise_max, self.torque_noise_max, self._count)
        # Pendula measures both links from the vertical, and gives each angle and then its rate.
        links, states = np.empty((self._count, 4)), np.empty((4, self._count))
        inner, outer, before = links.T[:2], links.T[2:], self._states.T
        for part in range(2):
            inner[part] = before[2 * part]
            np.add(before[2 * part], before[2 * part + 1], out=outer[part])
        self._flow(self._keys(), links, torques, self.dt)
        for part in range(2):
            states[2 * part] = inner[part]
            np.subtract(outer[part], inner[part], out=states[2 * part + 1])
        states[:2] -= math.tau * np.rint(states[:2] / math.tau)
        for rate, limit in zip(states[2:], (self.MAX_VEL_1, self.MAX_VEL_2)):
            rate.clip(-limit, limit, out=rate)
        self._states = states.T
        seen = _observe(self._states)
        height = seen[:, 1] * seen[:, 3] - seen[:, 0] * (1 + seen[:, 2])  # of the tip, for links of 1 m
        reached = height > 1
        return seen.astype(np.float32, "C"), reached - 1.0, reached

    def _draw(self, copy: int) -> Frame:
        lengths = np.array([self.LINK_LENGTH_1, self.LINK_LENGTH_2])
        picture = Picture(500, 500, 0, 1.1 * lengths.sum())
        picture.level(1)
        picture.chain([0, *np.cumsum(-1j * lengths * np.exp(1j * np.cumsum(self._states[copy, :2])))])
        return picture.frame()


class AcrobotEnv(Acrobot, SingleEnv):
    """Gymnasium's Acrobot-v1. Its motion is exact, or with exact=False takes Gymnasium's one RK4 step of 0.2 s."""

    def __init__(self, render_mode: str | None = None, *, exact: bool = True) -> None:
        super().__init__(render_mode)
        self._equip(exact)


class AcrobotVectorEnv(Acrobot, VectorEnv):
    """Many AcrobotEnv on one batch."""

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = 500,
        render_mode: str | None = None,
        *,
        exact: bool = True,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
    ) -> None:
        super().__init__(num_envs, max_episode_steps, render_mode, autoreset_mode, threads)
        self._equip(exact)
