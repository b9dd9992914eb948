"""One trajectory."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from ._library import Handle, Owner, decode, pnd
from ._scene import Scene, handle_of
from ._values import Array, copy_numbers, number, shaped


class Sim(Owner):
    """One trajectory of a scene, from t = 0."""

    def __init__(self, scene: Scene) -> None:
        self._handle = handle_of(scene).use(lambda pointer: Handle("sim", pnd.sim_create, pointer))
        self._size: int = self._handle.use(pnd.sim_state_size)

    @property
    def t(self) -> float:
        """The present time (s)."""
        return float(self._handle.use(pnd.sim_time))

    @property
    def state_names(self) -> list[str]:
        """What each number of the state is."""
        return [decode(self._handle.use(pnd.sim_state_name, index)) for index in range(self._size)]

    def _state(self, pointer: object) -> Array:
        return copy_numbers(pnd.sim_state(pointer), self._size)

    @property
    def state(self) -> Array:
        state: Array = self._handle.use(self._state)
        return state

    @state.setter
    def state(self, state: ArrayLike) -> None:
        array = shaped(state, (self._size,), "a state")
        self._handle.use(pnd.sim_set_state, array.ctypes.data, self._size)

    def step(self, u: Any, dt: float) -> Array:
        self._handle.use(pnd.sim_step, number(u, "u"), number(dt, "dt"))
        return self.state

    def advance(self, t: float) -> Array:
        self._handle.use(pnd.sim_advance, number(t, "t"))
        return self.state

    def copy(self) -> Sim:
        copy = object.__new__(type(self))
        copy._size = self._size
        copy._handle = self._handle.use(lambda pointer: Handle("sim", pnd.sim_clone, pointer))
        return copy
