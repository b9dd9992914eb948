"""Scenes, and every command that computes."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from ctypes import byref, c_double
from pathlib import Path
from typing import Any, Literal, Union

from numpy.typing import ArrayLike

from . import _page
from . import _results as results
from ._callbacks import Law, Shown
from ._calls import Call
from ._errors import Error, InputError, WrongTypeError
from ._library import Handle, Owner, pnd
from ._values import assign, encode, fetch

Number = Union[float, str, None]  # SI, or a text with its unit: 120, "2min"
Axis = Union[tuple[str, Union[float, str], Union[float, str]], str, None]  # (key, low, high), or "KEY=LO:HI"
Names = Union[Sequence[str], str, None]
Columns = Union[Mapping[str, Union[str, int]], Names]
About = Literal["down", "up", None]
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
        raise WrongTypeError(f"a pendula.Scene is needed, not {reprlib.repr(scene)}")
    return scene._handle


def key_values(keys: Mapping[str, Any]) -> list[tuple[str, Any]]:
    if not isinstance(keys, Mapping):
        raise WrongTypeError(f"keys must be a mapping, such as {{'chain.mass.2': 3}}, not {reprlib.repr(keys)}")
    return list(keys.items())


class Scene(Owner):
    """What is simulated: a set of keys, read and set as scene["chain.mass.2"].

    `source` is a built-in scene's name, a scene file, a link or another Scene, and `keys` are set on top of it. Numbers
    are SI, with angles in radians. A text is read as on the command line, so it may carry a unit: "120deg, -10deg".

    Each command that computes is a method, with its options as keywords. None leaves an option at its default.
    Two more keywords are common to them:

    controller: a function of (t, state) that gives u, in place of control.law. Its exception comes through.
    progress: a function of the fraction done; or whether to show a line, as a terminal or a notebook does by default.
    """

    def __init__(
        self,
        source: str | os.PathLike[str] | Scene | Mapping[str, Value] | None = None,
        keys: Mapping[str, Value] | None = None,
    ) -> None:
        self._name = ""
        self._edits: dict[str, str] = {}  # for repr
        if isinstance(source, Scene):
            self._handle, self._name, self._edits = source._snapshot(), source._name, dict(source._edits)
        elif source is None or isinstance(source, Mapping):
            # Only a scene's text brings in a parameter.
            declared = "".join(f"{key} = 0\n" for key in source or {} if str(key).startswith("param."))
            self._handle = Handle("scene", pnd.scene_read, encode(declared, "a key"))
            self.update(source or {})
        else:
            self._handle = Handle("scene", pnd.scene_open, encode(source, "a scene's name, file or link"))
            self._name = "" if "#v=" in str(source) else os.fsdecode(source)
        if keys is not None:
            self.update(keys)

    @classmethod
    def from_text(cls, text: str) -> Scene:
        """The scene that a file with these contents would hold."""
        scene = cls.__new__(cls)
        scene.__setstate__({"text": text, "name": "", "edits": {}})
        return scene

    def copy(self) -> Scene:
        """An independent scene with the same keys."""
        return Scene(self)

    def _snapshot(self) -> Handle:
        copy: Handle = self._handle.use(lambda at: Handle("scene", pnd.scene_copy, at))
        return copy

    def __getitem__(self, key: str) -> Any:
        """A number in SI units; an array for a key with one for each link; or a text."""
        name, value = encode(key, "a key"), c_double()
        row = keys(self).get(key)
        if row is None:
            self._handle.use(pnd.scene_get, name, byref(value))
            return value.value
        return int(row["value"]) if row["whole"] and row["value"].is_integer() else row["value"]

    def __setitem__(self, key: str, value: Value) -> None:
        self._handle.use(lambda at: assign("scene", at, key, value))
        self._edits.pop(key, None)
        self._edits[key] = reprlib.repr(value)

    def get(self, key: str, default: Any = None) -> Any:
        """The key's value if this scene uses it, and otherwise `default`."""
        return self[key] if key in self else default

    def update(self, keys: Mapping[str, Value]) -> None:
        """Sets several keys, in order. If one is refused, none changes."""
        trial = self.copy()
        for key, value in key_values(keys):
            trial[key] = value
        self._handle, self._edits = trial._handle, trial._edits

    def keys(self) -> list[str]:
        """The keys that this scene uses. pendula.keys(scene) describes them."""
        return list(keys(self))

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, key: object) -> bool:
        return key in self._ipython_key_completions_()

    def _ipython_key_completions_(self) -> list[str]:
        names = []
        for key, row in keys(self).items():
            count = len(row["value"]) if getattr(row["value"], "ndim", 0) == 1 else 0
            names += [key, *(f"{key}.{item + 1}" for item in range(count))]
        return names

    def _written(self, form: str) -> str:
        return str(self._handle.use(lambda at: fetch(pnd.scene_write, at))[form])

    @property
    def text(self) -> str:
        """The scene as a file, which reads back to the same bits."""
        return self._written("text")

    @property
    def link(self) -> str:
        """The scene as a link, which the page, the command line and Scene all open."""
        return self._written("link")

    def page(self) -> str:
        """The whole lab as one page of HTML that opens on this scene, as the command `web` writes it."""
        law = self.get("control.law")
        if law is not None and law not in keys(self)["control.law"]["choices"]:
            raise InputError(f"control.law is the C file {law}, which a page cannot run")
        return _page.page(Path(self._name).name, self.link)

    def _repr_html_(self) -> str | None:
        try:
            return _page.frame(self.page())
        except Error:
            return None

    def __repr__(self) -> str:
        edits = "{" + ", ".join(f"{key!r}: {value}" for key, value in self._edits.items()) + "}"
        return f"pendula.Scene({repr(self._name) if self._name else '...'}{', ' + edits if self._edits else ''})"

    def __eq__(self, other: object) -> bool:
        return self.text == other.text if isinstance(other, Scene) else NotImplemented

    def __getstate__(self) -> dict[str, Any]:
        return {"text": self.text, "name": self._name, "edits": self._edits}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self._handle = Handle("scene", pnd.scene_read, encode(stored["text"], "a scene's text"))
        self._name, self._edits = stored["name"], dict(stored["edits"])

    def _compute(self, name: str, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """Calls pnd_NAME. A method passes its locals(), which are its keywords."""
        return Call(name, keywords).run(self._snapshot())

    def equations(self) -> results.Equations:
        """The Lagrangian and the equations of motion, as `show --equations` writes them."""
        return results.Equations(**self._compute("equations", locals()))

    def run(
        self,
        time: Number = None,
        every: Number = None,
        *,
        skip: Number = None,
        select: Names = None,
        impacts: bool | None = None,
        draft: bool | None = None,
        threads: int | None = None,
        controller: Law | None = None,
        progress: Shown = None,
    ) -> results.Rows:
        """The motion for `time` seconds after `skip`, as a row `every` so many seconds or at a ball's `impacts`.

        `select` chooses the columns, among which are "kinetic" and "potential".
        An ensemble's rows go by time and then by "copy". It runs on `threads`, and in single precision as a `draft`.
        """
        return results.Rows.of(self._compute("run", locals()))

    def poincare(
        self,
        time: Number = None,
        *,
        when: str | None = None,
        skip: Number = None,
        energy: Number = None,
        orbits: int | None = None,
        select: Names = None,
        controller: Law | None = None,
        progress: Shown = None,
    ) -> results.Section:
        """A row `when` the motion crosses a section, as in "angle1=0", over `time` seconds after `skip`.

        With `energy` (J), that many `orbits` are started to fill the section. `select` chooses the columns.
        """
        return results.Section.of(self._compute("poincare", locals()))

    def lyapunov(
        self,
        time: Number = None,
        *,
        skip: Number = None,
        count: int | None = None,
        controller: Law | None = None,
        progress: Shown = None,
    ) -> results.Lyapunov:
        """The largest `count` Lyapunov exponents (1/s), averaged over `time` seconds after `skip`."""
        return results.Lyapunov(**self._compute("lyapunov", locals()))

    def horizon(self, time: Number = None, *, controller: Law | None = None, progress: Shown = None) -> results.Horizon:
        """How long a run stays true, looking up to `time` seconds ahead."""
        return results.Horizon(**self._compute("horizon", locals()))

    def bifurcation(
        self,
        x: Axis = None,
        *,
        count: int | None = None,
        y: str | None = None,
        when: str | None = None,
        skip: Number = None,
        time: Number = None,
        threads: int | None = None,
        controller: Law | None = None,
        progress: Shown = None,
    ) -> results.Bifurcation:
        """An orbit diagram: for `count` values along `x`, which is (key, low, high), the column `y` `when` the motion
        crosses a section, over `time` seconds after `skip`."""
        return results.Bifurcation.of(self._compute("bifurcation", locals()))

    def map(
        self,
        x: Axis = None,
        y: Axis = None,
        *,
        size: tuple[int, int] | int | str | None = None,
        time: Number = None,
        measure: str | None = None,
        of: str | None = None,
        skip: Number = None,
        supersample: int | None = None,
        draft: bool | None = None,
        threads: int | None = None,
        controller: Law | None = None,
        progress: Shown = None,
    ) -> results.Map:
        """A `measure`, such as "flip" or "lyapunov", for every pair of two keys. `x` and `y` are (key, low, high), and
        `size` is (width, height). One such as "period" is `of` a column, over `time` seconds after `skip`. A `draft`
        is in single precision."""
        return results.Map.of(self._compute("map", locals()))

    def sweep(
        self,
        x: Axis = None,
        *,
        count: int | None = None,
        measure: Names = None,
        of: str | None = None,
        skip: Number = None,
        time: Number = None,
        carry: bool | None = None,
        energy: tuple[float, float] | str | None = None,
        orbits: int | None = None,
        threads: int | None = None,
        controller: Law | None = None,
        progress: Shown = None,
    ) -> results.Sweep:
        """A row for each of `count` values along `x`, which is (key, low, high), with each `measure` `of` a column,
        such as ["period", "amplitude"], over `time` seconds after `skip`.

        With `carry`, each value starts from the last one's end. In place of a key, `energy` is (low, high) in J, and
        each has that many `orbits`.
        """
        return results.Sweep.of(self._compute("sweep", locals()))

    def spectrum(
        self,
        of: str | None = None,
        *,
        skip: Number = None,
        time: Number = None,
        peaks: int | None = None,
        data: Any = None,
        columns: Columns = None,
        run: int | None = None,
        rate: Number = None,
        zero: Number = None,
        y_axis: Literal["up", "down", None] = None,
        pivot: Sequence[float] | str | None = None,
        from_: Number = None,
        to: Number = None,
        controller: Law | None = None,
        progress: Shown = None,
    ) -> results.Spectrum:
        """The spectrum `of` a column over `time` seconds after `skip`, with its strongest `peaks`. With `data` it is
        that of a recording, which is read as in fit()."""
        return results.Spectrum.with_rows(self._compute("spectrum", locals()))

    def linearize(self, about: About = None) -> results.Linear:
        """The linear model x' = A·x + B·u `about` a pose, with its poles and normal modes."""
        return results.Linear(**self._compute("linearize", locals()))

    def lqr(self, about: About = None, *, discrete: bool | None = None) -> results.Gains:
        """The gains that minimise the cost with the weights control.q and control.r. `discrete` ones are for a u that
        is held for each control.period."""
        return results.Gains(**self._compute("lqr", locals()))

    def place(self, poles: ArrayLike, *, about: About = None, discrete: bool | None = None) -> results.Gains:
        """The gains that give these `poles`, one for each state variable, as in [-2, -2, -3 + 1j, -3 - 1j]."""
        return results.Gains(**self._compute("place", locals()))

    def response(
        self, time: Number = None, *, of: str | None = None, controller: Law | None = None, progress: Shown = None
    ) -> results.Response:
        """Rise, settling and overshoot `of` a coordinate under the law: for the cart's move to control.target, or with
        no move for the recovery."""
        return results.Response.with_rows(self._compute("response", locals()))

    def score(
        self, law: Names = None, *, time: Number = None, controller: Law | None = None, progress: Shown = None
    ) -> results.Score:
        """A card for each `law`, as in ["pid", "lqr"]: how well it balances in `time` seconds, and what it can bear."""
        return results.Score(**self._compute("score", locals()))

    def fit(
        self,
        data: Any,
        free: Names = None,
        *,
        columns: Columns = None,
        run: int | None = None,
        rate: Number = None,
        zero: Number = None,
        y_axis: Literal["up", "down", None] = None,
        pivot: Sequence[float] | str | None = None,
        from_: Number = None,
        to: Number = None,
        progress: Shown = None,
    ) -> results.Fit:
        """Fits the `free` keys to a recording: a file, or columns by name, such as a dict, a DataFrame or Rows.

        `columns` says what each is, where the headings do not: {"t": "Time", "angle1": "theta"}. `run` picks one of
        several in a file, and `rate` (Hz) stands in for times. `zero` is where angles are zero, `y_axis` is the way
        that y grows, and `pivot` is (x, y). Only the part `from_` one time `to` another is used.
        """
        fields = self._compute("fit", locals())
        return results.Fit(**{**fields, "scene": Scene(fields["scene"])})
