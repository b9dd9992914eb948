"""Many copies, stepped together."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._callbacks import Callbacks, Meter, on_progress
from ._calls import make_options
from ._errors import InputError, WrongTypeError
from ._library import Handle, Owner, pnd
from ._scene import Scene, handle_of, key_values
from ._sim import Sim
from ._values import Array, encode, number, shaped


class Batch(Owner):
    """Copies of a scene on the vector kernels, each with its own state, its own u and its own values of keys.

    They start at t = 0 and at the scene's start, and its law is ignored. `keys` gives each copy its own value of a
    numeric key, as does batch["chain.mass.2"] = masses. A copy agrees with a Sim to the solver's tolerance, and does
    not depend on `threads`, which is every core by default.
    """

    def __init__(
        self, scene: Scene, count: int, keys: Mapping[str, ArrayLike] | None = None, *, threads: int | None = None
    ) -> None:
        try:
            self._count = operator.index(count)
        except TypeError:
            raise WrongTypeError(f"the number of copies must be a whole number, not {count!r}") from None
        if not 0 < self._count < 1 << 31:
            raise InputError(f"a batch cannot have {count} copies")
        options = make_options({"threads": threads})
        self._handle = handle_of(scene).use(
            lambda at: options.use(lambda chosen: Handle("batch", pnd.batch_create, at, self._count, chosen))
        )
        self._scene, self._threads = scene.copy(), threads
        self._varied: dict[str, Array] = {}  # in the order that they were set
        self._shape = (self._count, self._handle.use(pnd.batch_state_size))
        self._callbacks = Callbacks(None, Meter("batch", False))
        self._handle.use(pnd.batch_progress, on_progress, self._callbacks.listener)
        for key, values in key_values({} if keys is None else keys):
            self[key] = values

    def __len__(self) -> int:
        return self._count

    @property
    def t(self) -> float:
        """The time (s) that the copies share. Setting it keeps the states."""
        return float(self._handle.use(pnd.batch_time))

    @t.setter
    def t(self, t: float) -> None:
        self._handle.use(lambda at: self._restart(at, number(t, "t"), self._read(at)), changes=True)

    @property
    def state(self) -> Array:
        """A copy of the states, count × size. To change them, assign a whole array, or one state for all."""
        state: Array = self._handle.use(self._read)
        return state

    @state.setter
    def state(self, state: ArrayLike) -> None:
        array = shaped(state, self._shape, "the states")
        self._handle.use(pnd.batch_set_states, 0, self._count, array.ctypes.data, changes=True)

    @property
    def state_names(self) -> list[str]:
        """What each column of the state is."""
        plain = {"control.law": "none"} if "control.law" in self._scene else {}
        return Sim(Scene(self._scene, plain)).state_names

    def __getitem__(self, key: str) -> Array:
        return self._varied[key].copy() if key in self._varied else np.full(self._count, number(self._scene[key], key))

    def __setitem__(self, key: str, values: ArrayLike) -> None:
        self._handle.use(self._set, encode(key, "a key"), key, shaped(values, (self._count,), key), changes=True)

    __iter__ = None

    def step(self, u: ArrayLike, dt: float) -> Array:
        """As Sim.step, with one u for each copy or one for all. Gives the states.

        A failure or Ctrl-C leaves the copies at different times, so assign to `state` before the next step.
        """
        pushes = shaped(u, (self._count,), "u")
        state: Array = self._handle.use(self._step, pushes.ctypes.data, number(dt, "dt"), changes=True)
        return state

    def copy(self) -> Batch:
        """Another batch with these keys and states, at this time. It goes on as this one would, to rounding."""
        copy = object.__new__(type(self))
        copy.__setstate__(self.__getstate__())
        return copy

    def __repr__(self) -> str:
        return f"<pendula.Batch of {self._count} copies of {self._scene!r}>"

    def _read(self, batch: object) -> Array:
        state = np.empty(self._shape)
        pnd.batch_states(batch, 0, self._count, state.ctypes.data)
        return state

    def _restart(self, batch: object, t: float, state: Array) -> None:
        pnd.batch_restart(batch, t, state.ctypes.data)

    def _set(self, batch: object, name: bytes, key: str, values: Array) -> None:
        pnd.batch_set(batch, name, values.ctypes.data)
        self._varied.pop(key, None)
        self._varied[key] = values.copy()

    def _step(self, batch: object, u: int, dt: float) -> Array:
        self._callbacks.call(pnd.batch_step, batch, u, dt)
        return self._read(batch)

    def __getstate__(self) -> dict[str, Any]:
        t, state, keys = self._handle.use(lambda batch: (pnd.batch_time(batch), self._read(batch), dict(self._varied)))
        return {"scene": self._scene, "keys": keys, "threads": self._threads, "t": t, "state": state}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        Batch.__init__(self, stored["scene"], len(stored["state"]), stored["keys"], threads=stored["threads"])
        self._handle.use(self._restart, stored["t"], shaped(stored["state"], self._shape, "the states"))
