"""Scenes, and every command that computes."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from ctypes import byref, c_double
from typing import Any, Union

from numpy.typing import ArrayLike

from ._callbacks import Law, Shown
from ._calls import Call
from ._errors import WrongTypeError
from ._library import Handle, Owner, pnd
from ._results import Map, Result, Rows
from ._values import assign, encode, fetch

Number = Union[float, str, None]  # SI, or a text with its unit: 120, "2min"
Axis = Union[tuple[str, Union[float, str], Union[float, str]], str, None]  # (key, low, high), or "KEY=LO:HI"
Names = Union[Sequence[str], str, None]
Value = Union[ArrayLike, "os.PathLike[str]"]


def scenes() -> dict[str, str]:
    """The built-in scenes, each with a line about it."""
    found: dict[str, str] = fetch(pnd.scene_list)
    return found


def keys(scene: Scene | None = None) -> dict[str, dict[str, Any]]:
    """Every key, or those that a scene uses, with its "default", "unit", "help" and "choices"."""
    found: dict[str, dict[str, Any]] = (
        fetch(pnd.scene_keys, None) if scene is None else handle_of(scene).use(lambda at: fetch(pnd.scene_keys, at))
    )
    return found


def handle_of(scene: Scene) -> Handle:
    if not isinstance(scene, Scene):
        raise WrongTypeError(f"a pendula.Scene is needed, not {scene!r}")
    return scene._handle


class Scene(Owner):
    """What is simulated: a set of keys, such as scene["chain.mass.2"]."""

    def __init__(
        self, source: str | os.PathLike[str] | Scene | None = None, keys: Mapping[str, Value] | None = None
    ) -> None:
        if isinstance(source, Scene):
            self._handle = source._snapshot()
        else:
            self._handle = Handle("scene", pnd.scene_open, None if source is None else encode(source, "a scene"))
        if keys is not None:
            self.update(keys)

    def _snapshot(self) -> Handle:
        copy: Handle = self._handle.use(lambda pointer: Handle("scene", pnd.scene_copy, pointer))
        return copy

    def copy(self) -> Scene:
        return Scene(self)

    def update(self, keys: Mapping[str, Value]) -> None:
        for key, value in keys.items():
            self[key] = value

    def __setitem__(self, key: str, value: Value) -> None:
        self._handle.use(lambda pointer: assign("scene", pointer, key, value))

    def __getitem__(self, key: str) -> Any:
        name, value = encode(key, "a key"), c_double()
        if row := keys(self).get(key):
            return row["value"]
        self._handle.use(pnd.scene_get, name, byref(value))
        return value.value

    def __iter__(self) -> Iterator[str]:
        return iter(keys(self))

    def _compute(self, name: str, keywords: Mapping[str, Any]) -> dict[str, Any]:
        return Call(name, keywords).run(self._snapshot())

    def run(self, *, controller: Law | None = None, progress: Shown = None, **options: Any) -> Rows:
        rows: Rows = Rows.from_fields(self._compute("run", dict(options, controller=controller, progress=progress)))
        return rows

    def lyapunov(self, **options: Any) -> Result:
        return Result(**self._compute("lyapunov", options))

    def lqr(self, **options: Any) -> Result:
        return Result(**self._compute("lqr", options))

    def map(self, **options: Any) -> Map:
        found: Map = Map.from_fields(self._compute("map", options))
        return found
