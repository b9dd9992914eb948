"""CartPole-v1: keep a pole on a cart within 12° of upright, by pushing left or right."""

from __future__ import annotations

import math
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, Space
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from .._values import Array
from ._front import Info, SingleEnv, VectorEnv
from ._picture import Frame, Picture
from ._task import ClassicTask, Copies, Observations, Options, Outcome, between, rod


class CartPole(ClassicTask):
    """The state is x, its rate, the pole's lean toward +x, and its rate. The attributes have Gymnasium's names."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 50}
    gravity = 9.8
    masscart = 1.0
    masspole = 0.1
    length = 0.5  # m, to the pole's middle
    force_mag = 10.0
    tau = 0.02  # s
    kinematics_integrator = "euler"  # for exact=False; any other is semi-implicit
    theta_threshold_radians = 24 * math.pi / 360
    x_threshold = 2.4
    _draws = 4

    def _equip(self, sutton_barto_reward: bool, exact: bool) -> None:
        self._only_penalty, self.exact = sutton_barto_reward, exact
        self._states = np.zeros((self._count, 4))
        self._ones = np.ones(self._count, np.float32)

    def _spaces(self) -> tuple[Space[Any], Space[Any]]:
        reach = np.array([2 * self.x_threshold, np.inf, 2 * self.theta_threshold_radians, np.inf], np.float32)
        return Box(-reach, reach), Discrete(2)

    def _start(self, copies: Copies, draws: Array, options: Options) -> Observations:
        self._states[copies] = starts = between(draws, options, 0.05)
        return starts.astype(np.float32)

    def _look(self) -> Observations:
        return self._states.astype(np.float32)

    def _move(self, actions: ArrayLike) -> Outcome:
        forces = self._choices(actions, 2) * (2.0 * self.force_mag)
        forces -= self.force_mag
        method = "euler" if self.kinematics_integrator == "euler" else "semi-euler"
        keys = {
            "world.system": "cart",
            "cart.mass": self.masscart,
            **rod(self.masspole, 2 * self.length, self.gravity),
            **self._solver(2e-6 if self.tau <= CartPole.tau else 1e-8, method, self.tau),
        }
        # Working in place keeps thousands of copies inside the processor's cache.
        if self._lent:
            self._states, self._lent = self._states.copy(), False
        states = self._states
        pole = states.view(complex)[:, 1]  # both its numbers at once
        np.negative(pole, out=pole)  # Pendula's angle turns the other way
        try:
            self._flow(keys, states, forces, self.tau)
        finally:
            np.negative(pole, out=pole)
        fallen = np.abs(states[:, 0]) > self.x_threshold
        fallen |= np.abs(states[:, 2]) > self.theta_threshold_radians
        rewards = 0 - fallen.astype(np.float32) if self._only_penalty else self._ones.copy()
        return self._look(), rewards, fallen

    def _draw(self, copy: int) -> Frame:
        x, _, lean, _ = self._states[copy]
        picture = Picture(600, 400, 0.7j, self.x_threshold + 0.3)
        picture.cart(x, self.x_threshold)
        picture.chain([x, x + 2j * self.length * np.exp(-1j * lean)])
        return picture.frame()


class CartPoleEnv(CartPole, SingleEnv):
    """Gymnasium's CartPole-v1. Its motion is exact, or with exact=False takes Gymnasium's Euler steps."""

    def __init__(
        self, sutton_barto_reward: bool = False, render_mode: str | None = None, *, exact: bool = True
    ) -> None:
        super().__init__(render_mode)
        self._equip(sutton_barto_reward, exact)
        self.steps_beyond_terminated: int | None = None

    def reset(self, *, seed: int | None = None, options: Options | None = None) -> tuple[Observations, Info]:
        self.steps_beyond_terminated = None
        return super().reset(seed=seed, options=options)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        observation, reward, fallen, cut, info = super().step(action)
        if fallen:
            beyond = self.steps_beyond_terminated
            self.steps_beyond_terminated = 0 if beyond is None else beyond + 1
            if beyond == 0:
                gymnasium.logger.warn("this episode has ended: call reset() before stepping on")
            if beyond is not None:
                reward = min(reward, 0.0)
        return observation, reward, fallen, cut, info


class CartPoleVectorEnv(CartPole, VectorEnv):
    """Many CartPoleEnv on one batch."""

    _has_one_stream = True

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = 500,
        render_mode: str | None = None,
        sutton_barto_reward: bool = False,
        *,
        exact: bool = True,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
    ) -> None:
        super().__init__(num_envs, max_episode_steps, render_mode, autoreset_mode, threads)
        self._equip(sutton_barto_reward, exact)
