"""Gymnasium's two interfaces to a task: one environment, and a vector of them."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .._values import Array, shaped
from ._draws import OwnStreams
from ._picture import Frame
from ._task import Copies, Flags, Observations, Options, Task

Info = dict[str, Any]
_NONE: Copies = np.empty(0, np.intp)


def check_count(num_envs: int) -> int:
    if not 0 < operator.index(num_envs) < 1 << 31:
        raise InputError(f"there cannot be {num_envs} environments")
    return operator.index(num_envs)


class _Front(Task):
    render_mode: str | None
    _begun = False

    def _open(self, count: int, threads: int | None, render_mode: str | None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}")
        self._count, self._threads, self.render_mode = count, threads, render_mode

    def _require_reset(self) -> None:
        if not self._begun:
            raise ResetNeeded("call reset() first")

    def _can_render(self) -> bool:
        if self.render_mode is None:
            gymnasium.logger.warn("render() gives nothing unless the environment is made with render_mode='rgb_array'")
            return False
        self._require_reset()
        return True


class SingleEnv(_Front, gymnasium.Env[Any, Any]):
    def __init__(self, render_mode: str | None) -> None:
        self._open(1, 1, render_mode)
        self.observation_space, self.action_space = self._spaces()

    @property
    def state(self) -> Array | None:
        """The true state, in double precision. None until the first reset."""
        self._lent = True
        return self._states[0] if self._begun else None

    @state.setter
    def state(self, state: ArrayLike) -> None:
        self._place(shaped(state, self._states.shape, "the state").copy())
        self._begun = True

    def reset(self, *, seed: int | None = None, options: Options | None = None) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._states = self._states.copy()
        observations = self._start(np.arange(1), self.np_random.random((1, self._draws)), options or {})
        self._begun = True
        return observations[0], {}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        self._require_reset()
        observations, rewards, ended = self._move(action)
        return observations[0], float(rewards[0]), bool(ended[0]), False, {}

    def render(self) -> Any:
        return self._draw(0) if self._can_render() else None

    def close(self) -> None:
        self._release()


class VectorEnv(_Front, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Its seeds, resets and infos are those of a SyncVectorEnv of the single environments."""

    # Gymnasium's vectorised CartPole instead draws all the starts from one stream, and keeps the options of a reset.
    _has_one_stream = False

    def __init__(
        self,
        num_envs: int,
        max_episode_steps: int | None,
        render_mode: str | None,
        autoreset_mode: AutoresetMode | str,
        threads: int | None,
    ) -> None:
        self.num_envs, self.max_episode_steps = check_count(num_envs), max_episode_steps
        self._open(self.num_envs, threads, render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._streams: OwnStreams | None = None
        self._options: Options = {}
        self._steps = np.zeros(self.num_envs, np.int64)
        self._finished = _NONE

    @property
    def state(self) -> Array | None:
        """The true states, with a column for each environment, as Gymnasium has them. None until the first reset."""
        self._lent = True
        return self._states.T if self._begun else None

    @state.setter
    def state(self, state: ArrayLike) -> None:
        self._require_reset()
        self._place(shaped(state, self._states.T.shape, "the states").T.copy())

    def _restart(self, copies: Copies, options: Options) -> Observations:
        draws = self._streams.take(copies) if self._streams else self.np_random.random((self._draws, len(copies))).T
        observations = self._start(copies, draws, options)
        self._steps[copies] = 0
        return observations

    def _masked(self, options: Options) -> Copies:
        if "reset_mask" not in options:
            return np.arange(self.num_envs)
        self._require_reset()
        mask = np.asarray(options["reset_mask"])
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise InputError(f"reset_mask must be {self.num_envs} booleans, not {mask.dtype} of shape {mask.shape}")
        return np.flatnonzero(mask)

    def _seed(self, seed: Any, copies: Copies) -> None:
        listed = np.ndim(seed) > 0
        if listed and len(seed) != self.num_envs:
            raise InputError(f"there are {len(seed)} seeds for {self.num_envs} environments")
        if not listed and seed is not None:
            seed = operator.index(seed)
            super().reset(seed=seed)
        if self._has_one_stream and self.autoreset_mode == AutoresetMode.NEXT_STEP and not listed:
            self._streams = self._streams if seed is None else None
            return
        self._streams = self._streams or OwnStreams(self.num_envs, self._draws)
        for copy in copies.tolist() if seed is not None else ():
            self._streams.seed(copy, seed[copy] if listed else seed + copy)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Options | None = None
    ) -> tuple[Observations, Info]:
        options = dict(options or {})
        copies = self._masked(options)
        self._seed(seed, copies)
        observations, self._states = self._look(), self._states.copy()
        observations[copies] = self._restart(copies, options)
        self._options = {} if self._streams else options
        self._finished = np.setdiff1d(self._finished, copies)
        self._begun = True
        return observations, {}

    def step(self, actions: Any) -> tuple[Observations, NDArray[Any], Flags, Flags, Info]:
        self._require_reset()
        finished, info = self._finished, {}
        if len(finished) and self.autoreset_mode == AutoresetMode.DISABLED:
            raise ResetNeeded(f"environment {finished[0]} has ended: reset it with options={{'reset_mask': ended}}")
        observations, rewards, ended = self._move(actions)
        self._steps += 1
        if len(finished):
            observations[finished] = self._restart(finished, self._options)
            rewards[finished], ended[finished] = 0, False
        limit = self.max_episode_steps
        cut = self._steps >= limit if limit is not None and limit > 0 else np.zeros_like(ended)
        over = ended | cut
        (finished,) = over.nonzero()
        if len(finished) and self.autoreset_mode == AutoresetMode.SAME_STEP:
            final = np.full(self.num_envs, None)
            for copy, observation in zip(finished.tolist(), observations[finished]):
                final[copy] = observation
            info = {"final_obs": final, "_final_obs": over, "final_info": {}, "_final_info": over.copy()}
            observations[finished] = self._restart(finished, self._options)
            finished = _NONE
        self._finished = finished
        return observations, rewards, ended, cut, info

    def render(self) -> Any:
        frames: tuple[Frame, ...] = tuple(map(self._draw, range(self.num_envs))) if self._can_render() else ()
        return frames or None

    def close_extras(self, **keywords: Any) -> None:
        self._release()
