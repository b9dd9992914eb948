"""Swingup-v0: bring any scene to its goal and hold it there, through the scene's own control loop."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from typing import Any, Union

import numpy as np
from gymnasium.spaces import Box, Space
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from .._errors import InputError
from .._library import pnd
from .._scene import Scene, Value
from .._values import Array, fetch, shaped
from ._front import SingleEnv, VectorEnv, check_count
from ._picture import Frame
from ._scenery import Scenery
from ._task import Copies, Observations, Options, Outcome, Task, open_copies, option

Source = Union[Scene, str, "os.PathLike[str]"]

_TOLERANCE = 1e-12  # the tightest that the fastest kernel takes, and far below an observation's rounding
_SPREAD = 0.01  # of a start's coordinates, in their typical sizes
_SEEDS = 1 << 31


class Swingup(Task):
    """The state is the scene's. An action is u, and an observation is what the sensors read, with each angle as its
    cosine and sine."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 100}

    def _equip(self, scene: Source, keys: Mapping[str, Value] | None, count: int, threads: int | None) -> None:
        self._scene, self._count, self._threads = Scene(scene, keys), count, threads
        if "solver.tolerance" in list(self._scene):
            self._scene["solver.tolerance"] = max(self._scene["solver.tolerance"], _TOLERANCE)
        self._make_plants()
        self._about = about = self._plants.use(lambda plants: fetch(pnd.plants_describe, plants))
        self.state_names: list[str] = about["state"]
        self.dt: float = self._scene["control.period"]
        self.metadata = {**self.metadata, "render_fps": 1 / self.dt}
        self._draws = len(self.state_names) + 1
        readings = self._read()
        self._scenery = Scenery(self._scene, self._row(0))
        self._is_angle = about["periodic"] > 0
        self._is_pose = about["is_rate"] == 0
        self._is_pose[0] &= not about["cart"]
        self._sensed = np.flatnonzero(~np.isnan(readings[0])).tolist()
        self.observation_names: list[str] = [
            form % self.state_names[index]
            for index in self._sensed
            for form in (("cos %s", "sin %s") if self._is_angle[index] else ("%s",))
        ]

    def _make_plants(self) -> None:
        self._plants = open_copies("plants", self._scene, self._count, self._threads)

    def _read(self) -> Array:
        """Refreshes the states, and gives the readings."""
        self._states, readings = np.empty((2, self._count, len(self.state_names)))
        self._plants.use(pnd.plants_read, self._states.ctypes.data, readings.ctypes.data)
        self._states.flags.writeable = False
        return np.asarray(readings)

    def _row(self, copy: int) -> dict[str, float]:
        row = np.empty(len(self._about["columns"]))
        self._plants.use(pnd.plants_row, copy, row.ctypes.data)
        return dict(zip(self._about["columns"], row.tolist()))

    def _observe(self, readings: Array) -> Observations:
        columns: list[Array] = []
        for index in self._sensed:
            value = readings[:, index]
            columns += [np.cos(value), np.sin(value)] if self._is_angle[index] else [value]
        return np.stack(columns, axis=1).astype(np.float32)

    def _spaces(self) -> tuple[Space[Any], Space[Any]]:
        largest = np.finfo(np.float32).max
        reach = np.array([1 if " " in name else largest for name in self.observation_names], np.float32)
        limit = self._scene["control.limit"]
        most = limit if limit < math.inf else self._about["input_scale"]
        return Box(-reach, reach), Box(-most, most, (1,))

    def _start(self, copies: Copies, draws: Array, options: Options) -> Observations:
        if unknown := set(options) - {"state", "spread", "reset_mask"}:
            raise InputError(f"the options of a reset are state and spread, not {', '.join(map(str, unknown))}")
        centres = shaped(options.get("state", self._about["start"]), self._states.shape, "the option state")[copies]
        spread = option(options, "spread", 0 if "state" in options else _SPREAD)
        starts = centres + spread * self._about["scale"] * (1 - self._about["is_rate"]) * (2 * draws[:, :-1] - 1)
        starts = np.ascontiguousarray(starts)
        seeds = (draws[:, -1] * _SEEDS).astype(int).tolist()

        def restart(plants: object) -> None:
            for copy, start, seed in zip(copies.tolist(), starts, seeds):
                pnd.plants_restart(plants, copy, start.ctypes.data, seed)

        self._plants.use(restart)
        return self._observe(self._read()[copies])

    def _look(self) -> Observations:
        return self._observe(self._read())

    def _move(self, actions: ArrayLike) -> Outcome:
        u = self._inputs(actions)
        self._plants.use(pnd.plants_step, u.ctypes.data)
        observations = self._look()
        pose: list[Array] = []
        rest: list[Array] = []
        for index, value in enumerate(self._states.T):
            offset = (value - self._about["goal"][index]) / self._about["scale"][index]
            closeness = (1 + np.cos(offset)) / 2 if self._is_angle[index] else 1 / (1 + offset * offset)
            (pose if self._is_pose[index] else rest).append(closeness)
        rewards = np.multiply(np.mean(pose, axis=0), 1 + np.mean(rest, axis=0)) / 2
        return observations, rewards, np.abs(self._states[:, 0]) > self._about["track"]

    def _draw(self, copy: int) -> Frame:
        return self._scenery.draw(self._row(copy))

    def _place(self, states: Array) -> None:
        raise InputError("a Swingup's state is chosen at a reset: reset(options={'state': ...})")

    def _release(self) -> None:
        self._plants.close()

    def __getstate__(self) -> dict[str, Any]:
        memory = np.empty((self._count, int(self._about["memory"])))
        self._plants.use(pnd.plants_save, memory.ctypes.data)
        return {**vars(self), "_plants": memory}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self._make_plants()
        size = self._plants.use(lambda plants: fetch(pnd.plants_describe, plants))["memory"]
        memory = shaped(fields["_plants"], (self._count, int(size)), "the saved plants")
        self._plants.use(pnd.plants_restore, memory.ctypes.data)
        self._read()


class SwingupEnv(Swingup, SingleEnv):
    """Any scene that takes an input, with its limit, delay, noise, sensors and friction.

    `scene` is a pendula.Scene, or what one is opened from, and `keys` change it. The reward is from 0 to 1, and 1 at
    rest in the goal. An episode ends if the cart leaves cart.track.
    """

    def __init__(
        self, scene: Source = "cartpole", keys: Mapping[str, Value] | None = None, render_mode: str | None = None
    ) -> None:
        self._equip(scene, keys, 1, 1)
        super().__init__(render_mode)


class SwingupVectorEnv(Swingup, VectorEnv):
    """Many SwingupEnv on one batch."""

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = 1000,
        render_mode: str | None = None,
        scene: Source = "cartpole",
        keys: Mapping[str, Value] | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
    ) -> None:
        self._equip(scene, keys, check_count(num_envs), threads)
        super().__init__(num_envs, max_episode_steps, render_mode, autoreset_mode, threads)
