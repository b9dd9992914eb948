"""A task is the rules of an environment, written once for any number of copies."""

from __future__ import annotations

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import ArrayLike, NDArray

from .._calls import make_options
from .._errors import InputError
from .._library import Handle, pnd
from .._scene import Scene, handle_of
from .._values import Array, numbers
from ._picture import Frame

Observations = NDArray[np.float32]
Copies = NDArray[np.intp]
Flags = NDArray[np.bool_]
Outcome = tuple[Observations, NDArray[Any], Flags]  # with the rewards, and whether each episode has ended
Options = Mapping[str, Any]


class Task(ABC):
    """SingleEnv or VectorEnv is mixed in, and gives it the copies' count and Gymnasium's interface."""

    _count: int
    _threads: int | None
    _draws: int  # random numbers that a start takes
    _states: Array  # count × size
    _lent = False  # the user may hold the states, so a step must not change them in place

    @abstractmethod
    def _spaces(self) -> tuple[Space[Any], Space[Any]]:
        """Those of one copy's observation and action."""

    @abstractmethod
    def _start(self, copies: Copies, draws: Array, options: Options) -> Observations:
        """Begins an episode for these copies, each from a row of numbers in [0, 1)."""

    @abstractmethod
    def _move(self, actions: ArrayLike) -> Outcome:
        """Takes one step. The arrays are the caller's."""

    @abstractmethod
    def _look(self) -> Observations:
        """The present observations."""

    @abstractmethod
    def _draw(self, copy: int) -> Frame:
        """A picture of one copy."""

    @abstractmethod
    def _place(self, states: Array) -> None:
        """Replaces the states."""

    @abstractmethod
    def _release(self) -> None:
        """Frees what the library holds."""

    def _choices(self, actions: ArrayLike, choices: int) -> NDArray[Any]:
        given = np.asarray(actions)
        fits = given.dtype.kind in "biu" and given.size == self._count
        # Read as unsigned, a negative number is too large.
        if not fits or np.maximum.reduce(given.astype(np.int64, copy=False).view(np.uint64), None) >= choices:
            raise InputError(
                f"each of {self._count} environments needs a whole number from 0 to {choices - 1} as its action, "
                f"not {reprlib.repr(actions)}"
            )
        return given.reshape(-1)

    def _inputs(self, actions: ArrayLike) -> Array:
        given = numbers(actions, "an action")
        if given.size != self._count:
            raise InputError(f"the actions must have the shape ({self._count}, 1), not {given.shape}")
        return given.reshape(-1)


def open_copies(kind: str, scene: Scene, count: int, threads: int | None) -> Handle:
    """A "batch" or "plants". A step is brief, so it needs none of a Batch's watching for Ctrl-C."""
    create, options = getattr(pnd, kind + "_create"), make_options({"threads": threads})
    made: Handle = handle_of(scene).use(lambda at: options.use(lambda chosen: Handle(kind, create, at, count, chosen)))
    return made


class ClassicTask(Task):
    """One of Gymnasium's. It keeps the states in Gymnasium's coordinates, and the batch carries them across a step."""

    exact: bool
    _batch: Handle | None = None
    _built_for: object = None

    def _flow(self, keys: dict[str, Any], states: Array, u: Array, dt: float) -> None:
        """Moves Pendula's `states` on in place. `keys` follow attributes that users may change at any time."""
        if self._batch is None or keys != self._built_for:
            self._batch, self._built_for = open_copies("batch", Scene(None, keys), self._count, self._threads), keys
        at = states.ctypes.data

        def step(batch: object) -> None:
            pnd.batch_restart(batch, 0.0, at)
            pnd.batch_step(batch, u.ctypes.data, dt)
            pnd.batch_states(batch, 0, self._count, at)

        self._batch.use(step)

    def _solver(self, tolerance: float, method: str, dt: float) -> dict[str, Any]:
        """The tolerance keeps a step's error below the rounding of an observation. The method is Gymnasium's."""
        return {"solver.tolerance": tolerance} if self.exact else {"solver.method": method, "solver.step": dt}

    def _place(self, states: Array) -> None:
        self._states = states

    def _release(self) -> None:
        self._batch = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_batch": None}


def rod(mass: float, length: float, gravity: float) -> dict[str, Any]:
    """The keys of a uniform rod that stands upright at an angle of 0: its mass lies behind its joint."""
    return {
        "world.gravity": abs(gravity),
        "chain.links": 1,
        "chain.length": length,
        "chain.mass": mass,
        "chain.com": length / 2 if gravity < 0 else -length / 2,
        "chain.inertia": mass * length**2 / 12,
    }


def between(draws: Array, options: Options, reach: float) -> Array:
    """Spreads draws from the option "low" to "high", which are ±reach by default."""
    low, high = option(options, "low", -reach), option(options, "high", reach)
    if low > high:
        raise InputError(f"the option low is {low}, which is above high, {high}")
    return low + (high - low) * draws


def option(options: Options, name: str, default: float) -> float:
    try:
        value = float(options.get(name, default))
    except (TypeError, ValueError):
        value = np.nan
    if not -np.inf < value < np.inf:
        raise InputError(f"the option {name} must be a finite number, not {options[name]!r}")
    return value
