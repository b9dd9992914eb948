"""One trajectory."""

from __future__ import annotations

import contextlib
import copy
import math
from array import array
from collections.abc import Sequence
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from ._callbacks import Callbacks, Law, Meter, Shown, on_control, on_progress
from ._errors import Error, RunError
from ._journal import ADVANCE, SET_STATE, SET_TIME, STEP, Journal
from ._library import Handle, Owner, decode, pnd
from ._scene import Scene, handle_of
from ._values import Array, copy_numbers, number, shaped


class _Recorder(Callbacks):
    """Keeps each u, so that a pickle need not ask the controller about the past."""

    def __init__(self, controller: Law | None, progress: Shown) -> None:
        super().__init__(controller, Meter("sim", progress))
        self.given = array("d")
        self.asked = 0  # less than len(given) while a pickle is opened

    def decide(self, t: float, state: Any, size: int) -> float:
        self.asked += 1
        if self.asked > len(self.given):
            self.given.append(math.nan)  # which stays if the controller raises
            self.given[-1] = super().decide(t, state, size)
        return self.given[self.asked - 1]


class Sim(Owner):
    """One trajectory of a scene, from t = 0. The scene is copied.

    `controller` is a function of (t, state) that gives u. It takes the place of control.law, so it is asked every
    control.period, and control.limit, delay and noise act on it. `progress` is as for Scene's methods.
    """

    def __init__(self, scene: Scene, controller: Law | None = None, *, progress: Shown = None) -> None:
        handle_of(scene)
        self._scene = scene.copy()
        self._callbacks, self._journal = _Recorder(controller, progress), Journal()
        plant = self._scene
        if controller is not None and "control.law" in plant:
            plant = Scene(plant, {"control.law": "none"})
        self._handle = handle_of(plant).use(lambda pointer: Handle("sim", pnd.sim_create, pointer))
        self._size: int = self._handle.use(pnd.sim_state_size)
        self._handle.use(pnd.sim_progress, on_progress, self._callbacks.listener)
        if controller is not None:
            self._handle.use(pnd.sim_control, on_control, self._callbacks)
        self._has_law = controller is not None or plant.get("control.law", "none") != "none"

    @property
    def scene(self) -> Scene:
        """A copy of the scene."""
        return self._scene.copy()

    @property
    def t(self) -> float:
        """The present time (s). Without a law it can be set, which keeps the state."""
        return float(self._handle.use(pnd.sim_time))

    @t.setter
    def t(self, t: float) -> None:
        self._handle.use(self._set_time, number(t, "t"), changes=True)

    @property
    def state(self) -> Array:
        """A copy of the state, in the order of state_names. To change it, assign a whole array."""
        state: Array = self._handle.use(self._read)
        return state

    @state.setter
    def state(self, state: ArrayLike) -> None:
        self._handle.use(self._set_state, shaped(state, (self._size,), "a state", spread=False), changes=True)

    @property
    def state_names(self) -> list[str]:
        """What each number of the state is, as in ["cart_x", "cart_v", "angle1", "rate1"]."""
        return self._names(pnd.sim_state_name, self._size)

    @property
    def row(self) -> dict[str, float]:
        """The columns of Scene.run at the present time, such as row["energy"]."""
        names = self._names(pnd.sim_column_name, self._handle.use(pnd.sim_column_count))
        return dict(zip(names, self._handle.use(lambda at: copy_numbers(pnd.sim_row(at), len(names))).tolist()))

    def advance(self, t: float) -> Array:
        """Moves on to time t (s) under the law, if there is one, and gives the state. The trajectory does not depend
        on which times are asked for."""
        state: Array = self._handle.use(self._advance, number(t, "t"), changes=True)
        return state

    def step(self, u: SupportsFloat | Array, dt: float) -> Array:
        """Holds u from now for dt (s), and gives the state. It is a force on a cart, or a torque at control.joint,
        and acts as given: in place of any law, and untouched by control.limit, delay and noise."""
        state: Array = self._handle.use(self._step, number(u, "u"), number(dt, "dt"), changes=True)
        return state

    def copy(self) -> Sim:
        """Another sim that goes on exactly as this one would. A controller function is shared."""
        twin: Sim = self._handle.use(self._copy, changes=True)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Sim:
        twin = memo[id(self)] = self.copy()
        twin._callbacks.controller = copy.deepcopy(self._callbacks.controller, memo)
        return twin

    def __repr__(self) -> str:
        try:
            return f"<pendula.Sim at t = {self.t!r} s: {dict(zip(self.state_names, self.state.tolist()))}>"
        except Error:
            return "<pendula.Sim, closed>"

    def _names(self, name_of: Any, count: int) -> list[str]:
        return [decode(self._handle.use(name_of, index)) for index in range(count)]

    def _read(self, sim: object) -> Array:
        return copy_numbers(pnd.sim_state(sim), self._size)

    def _note_placing(self, sim: object, state: Array) -> None:
        if not self._has_law:  # then nothing before matters
            self._journal = Journal()
            self._journal.add(SET_TIME, pnd.sim_time(sim))
        self._journal.add(SET_STATE, *state)

    def _set_time(self, sim: object, t: float) -> None:
        state = self._read(sim)
        pnd.sim_set_time(sim, t)
        self._note_placing(sim, state)

    def _set_state(self, sim: object, state: Array) -> None:
        pnd.sim_set_state(sim, state.ctypes.data, self._size)
        self._note_placing(sim, state)

    def _advance(self, sim: object, t: float) -> Array:
        began, asked = pnd.sim_time(sim), self._callbacks.asked
        try:
            if self._callbacks.controller is None:
                self._callbacks.call(pnd.sim_advance, sim, t)
            else:
                with self._callbacks.keeping_signals():
                    self._callbacks.call(pnd.sim_advance, sim, t)
            self._journal.advance(t)
        except BaseException:
            if pnd.sim_time(sim) > began or self._callbacks.asked > asked:
                self._journal.advance(pnd.sim_time(sim))
                self._journal.seal()
            raise
        return self._read(sim)

    def _step(self, sim: object, u: float, dt: float) -> Array:
        began = pnd.sim_time(sim)
        try:
            self._callbacks.call(pnd.sim_step, sim, u, dt)
            self._journal.step(u, dt)
        except BaseException:
            if (part := pnd.sim_time(sim) - began) > 0:
                self._journal.step(u, part)
                with contextlib.suppress(Error):
                    self._set_state(sim, self._read(sim))
            raise
        return self._read(sim)

    def _copy(self, sim: object) -> Sim:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _journal=self._journal.copy(), _handle=Handle("sim", pnd.sim_clone, sim))
        twin._callbacks = _Recorder(self._callbacks.controller, self._callbacks.meter.shown)
        twin._callbacks.given, twin._callbacks.asked = self._callbacks.given[:], self._callbacks.asked
        twin._handle.use(pnd.sim_progress, on_progress, twin._callbacks.listener)
        if self._callbacks.controller is not None:
            twin._handle.use(pnd.sim_control, on_control, twin._callbacks)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        def take(sim: object) -> dict[str, Any]:
            return {
                "scene": self._scene,
                "controller": self._callbacks.controller,
                "given": self._callbacks.given[:],
                "journal": list(self._journal),
                "t": pnd.sim_time(sim),
                "state": self._read(sim).tolist(),
            }

        stored: dict[str, Any] = self._handle.use(take, changes=True)
        return stored

    def __setstate__(self, stored: dict[str, Any]) -> None:
        Sim.__init__(self, stored["scene"], stored["controller"])
        self._callbacks.given = stored["given"]
        for kind, numbers in stored["journal"]:
            with contextlib.suppress(RunError):  # as it failed the first time
                self._repeat(kind, numbers)
        # A release that has corrected a result comes to another state.
        if self.t != stored["t"] and not self._has_law:
            self.t = stored["t"]
        if not np.array_equal(self.state, stored["state"]):
            self.state = stored["state"]

    def _repeat(self, kind: int, numbers: Sequence[float]) -> None:
        if kind == ADVANCE:
            self.advance(numbers[0])
        elif kind == STEP:
            for u in numbers[1:]:
                self.step(u, numbers[0])
        elif kind == SET_TIME:
            self.t = numbers[0]
        else:
            self.state = numbers
