"""Many copies, stepped together."""

from __future__ import annotations

import operator
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ._calls import make_options
from ._errors import InputError, WrongTypeError
from ._library import Handle, Owner, pnd
from ._scene import Scene, handle_of
from ._values import Array, encode, number, shaped


class Batch(Owner):
    """Copies of a scene on the vector kernels, each with its own state, its own u and its own values of keys."""

    def __init__(
        self, scene: Scene, count: int, keys: Mapping[str, ArrayLike] | None = None, *, threads: int | None = None
    ) -> None:
        if not hasattr(count, "__index__"):
            raise WrongTypeError(f"the number of copies must be a whole number, not {count!r}")
        self._count = operator.index(count)
        if not 0 < self._count < 1 << 31:
            raise InputError(f"a batch cannot have {count} copies")
        options = make_options({"threads": threads})
        self._handle = handle_of(scene).use(
            lambda at: options.use(lambda chosen: Handle("batch", pnd.batch_create, at, self._count, chosen))
        )
        self._shape = (self._count, self._handle.use(pnd.batch_state_size))
        for key, values in (keys or {}).items():
            self[key] = values

    def __len__(self) -> int:
        return self._count

    @property
    def t(self) -> float:
        """The time (s) that the copies share."""
        return float(self._handle.use(pnd.batch_time))

    @property
    def state(self) -> Array:
        """count × size."""
        state = np.empty(self._shape)
        self._handle.use(pnd.batch_states, 0, self._count, state.ctypes.data)
        return state

    @state.setter
    def state(self, state: ArrayLike) -> None:
        array = shaped(state, self._shape, "the states")
        self._handle.use(pnd.batch_set_states, 0, self._count, array.ctypes.data)

    def __setitem__(self, key: str, values: ArrayLike) -> None:
        array = shaped(values, (self._count,), key)
        self._handle.use(pnd.batch_set, encode(key, "a key"), array.ctypes.data)

    def step(self, u: ArrayLike, dt: float) -> Array:
        array = shaped(u, (self._count,), "u")
        self._handle.use(pnd.batch_step, array.ctypes.data, number(dt, "dt"))
        return self.state
