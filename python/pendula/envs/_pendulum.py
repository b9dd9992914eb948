"""Pendulum-v1: swing a rod up and hold it there, with too little torque to lift it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from .._values import Array
from ._front import SingleEnv, VectorEnv
from ._picture import Frame, Picture
from ._task import ClassicTask, Copies, Observations, Options, Outcome, option, rod


def _observe(states: Array) -> Observations:
    angle, rate = states.T
    return np.stack([np.cos(angle), np.sin(angle), rate], axis=1).astype(np.float32)


class Pendulum(ClassicTask):
    """The state is the angle from upright, anticlockwise, and its rate. The attributes have Gymnasium's names."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 30}
    max_speed = 8.0
    max_torque = 2.0
    dt = 0.05  # s
    m = 1.0
    l = 1.0  # noqa: E741
    _draws = 2

    def _equip(self, g: float, exact: bool) -> None:
        self.g, self.exact = g, exact
        self._states, self._torques = np.zeros((self._count, 2)), np.zeros(self._count)

    def _spaces(self) -> tuple[Space[Any], Space[Any]]:
        reach = np.array([1, 1, self.max_speed], np.float32)
        return Box(-reach, reach), Box(-self.max_torque, self.max_torque, (1,))

    def _start(self, copies: Copies, draws: Array, options: Options) -> Observations:
        reach = np.array([option(options, "x_init", math.pi), option(options, "y_init", 1)])
        self._states[copies] = starts = 2 * reach * draws - reach
        self._torques[copies] = 0
        return _observe(starts)

    def _look(self) -> Observations:
        return _observe(self._states)

    def _move(self, actions: ArrayLike) -> Outcome:
        torques = self._inputs(actions).clip(-self.max_torque, self.max_torque)
        angle, rate = self._states.T
        lean = angle - math.tau * np.rint(angle / math.tau)
        rewards = -(lean * lean + 0.1 * rate * rate + 0.001 * torques * torques)
        if not self.exact and np.asarray(actions).dtype == np.float32:
            # Gymnasium finds the torque's share of the acceleration in the action's own precision.
            per_inertia = 3 / (self.m * self.l**2)
            torques = (torques.astype(np.float32) * np.float32(per_inertia)).astype(float)
            torques /= per_inertia
        keys, states = {**rod(self.m, self.l, self.g), **self._solver(1e-7, "semi-euler", self.dt)}, self._states.copy()
        self._flow(keys, states, torques, self.dt)
        angle, rate = states.T
        allowed = rate.clip(-self.max_speed, self.max_speed)
        if not self.exact:  # its step moves the angle at the clipped rate
            angle += self.dt * (allowed - rate)
        rate[:] = allowed
        self._states, self._torques = states, torques
        return _observe(states), rewards, np.zeros(self._count, bool)

    def _draw(self, copy: int) -> Frame:
        picture = Picture(500, 500, 0, 1.4 * self.l)
        picture.torque(0, self._torques[copy] / self.max_torque)
        picture.chain([0, 1j * self.l * np.exp(1j * self._states[copy, 0])])
        return picture.frame()


class PendulumEnv(Pendulum, SingleEnv):
    """Gymnasium's Pendulum-v1. Its motion is exact, or with exact=False takes Gymnasium's semi-implicit Euler steps."""

    def __init__(self, render_mode: str | None = None, g: float = 10.0, *, exact: bool = True) -> None:
        super().__init__(render_mode)
        self._equip(g, exact)


class PendulumVectorEnv(Pendulum, VectorEnv):
    """Many PendulumEnv on one batch."""

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = 200,
        render_mode: str | None = None,
        g: float = 10.0,
        *,
        exact: bool = True,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
    ) -> None:
        super().__init__(num_envs, max_episode_steps, render_mode, autoreset_mode, threads)
        self._equip(g, exact)
