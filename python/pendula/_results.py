"""What the calls give. Each has the fields of its command's JSON and a few more, with NaN or inf for its nulls.

plot() draws with Matplotlib, on `ax` or in a new figure, and gives the Axes.
"""

from __future__ import annotations

import types
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from . import _plots
from ._errors import InputError, UnknownKeyError
from ._values import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._scene import Scene

    _Array = np.ndarray[Any, Any]
else:
    _Array = np.ndarray

Table = TypeVar("Table", bound="Rows")
Record = TypeVar("Record", bound="Result")


class Result(types.SimpleNamespace):
    """Fields, as attributes or by name: found.verdict, found["verdict"], dict(found)."""

    notes: list[str]

    @classmethod
    def with_rows(cls: type[Record], fields: dict[str, Any]) -> Record:
        """From a call's fields, of which "rows" becomes a structured array."""
        return cls(**{**fields, "rows": Rows.of({name: fields[name] for name in ("rows", "columns", "units")})})

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def keys(self) -> list[str]:
        """The names of the fields."""
        return list(self)

    _ipython_key_completions_ = keys

    def __repr__(self) -> str:
        with np.printoptions(threshold=40):
            lines = [
                f"{name}={value!r}".replace("\n", "\n" + " " * (len(name) + 5)) for name, value in vars(self).items()
            ]
        return type(self).__name__ + "(\n" + "".join(f"    {line},\n" for line in lines) + ")"


class _ArrayWithFields(_Array):
    """Slices, copies and pickles keep the fields. Arithmetic gives a plain array."""

    notes: list[str]

    def __array_finalize__(self, source: object) -> None:
        vars(self).update(getattr(source, "__dict__", {}))

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, str):
            return super().__getitem__(index)
        if index in (self.dtype.names or ()):
            return np.asarray(self)[index]
        if index in vars(self) or isinstance(getattr(type(self), index, None), property):
            return getattr(self, index)
        raise UnknownKeyError(f"there is no {index!r} among {', '.join(self.dtype.names or vars(self))}")

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return np.ndarray.view, (np.asarray(self), type(self)), vars(self)

    def __setstate__(self, fields: Any) -> None:
        vars(self).update(fields)


class Rows(_ArrayWithFields):
    """A structured array: rows["angle1"], pandas.DataFrame(rows). A run that has passed its horizon has the field
    `horizon` (s), and one under a law has a `summary`."""

    columns: list[str]
    units: list[str]

    @classmethod
    def of(cls: type[Table], fields: dict[str, Any]) -> Table:
        """From a call's fields, of which "rows" has a number for each of the "columns"."""
        names = fields["columns"]
        if len(set(names)) < len(names):
            raise InputError(f"each column can be had only once, not as in {', '.join(names)}")
        rows: Table = fields.pop("rows").reshape(-1).view([(name, np.float64) for name in names]).view(cls)
        vars(rows).update(fields)
        return rows

    @property
    def rows(self) -> Array:
        """The same numbers as a plain array, with a column for each name."""
        return np.stack([self[name] for name in self.dtype.names], axis=-1)

    def _ipython_key_completions_(self) -> list[str]:
        return list(self.dtype.names)

    def plot(self, y: str | Sequence[str] | None = None, x: str | None = None, *, ax: Axes | None = None) -> Any:
        """Draws the columns `y` against `x`. Columns in different units get an Axes each, unless `ax` is given."""
        return _plots.rows(self, x, y, ax, dots=False)


class Section(Rows):
    """The rows at which a motion crosses a section."""

    when: str
    time: float
    skip: float

    def plot(self, y: str | Sequence[str] | None = None, x: str | None = None, *, ax: Axes | None = None) -> Any:
        """Draws a dot for each crossing, in a colour for each orbit."""
        return _plots.rows(self, x, y, ax, dots=True)


class Bifurcation(Section):
    """The points of an orbit diagram: the key, and the column at the section."""

    x: dict[str, Any]
    count: int


class Sweep(Rows):
    """A row for each value: the key, and then each measure. A measure is also an attribute, as in sweep.period, and the
    key's are `values`."""

    x: dict[str, Any]
    values: Array

    def __array_finalize__(self, source: object) -> None:
        super().__array_finalize__(source)
        if names := self.dtype.names:
            plain = np.asarray(self)
            vars(self).update({name: plain[name] for name in names}, values=plain[names[0]])

    def plot(self, y: str | Sequence[str] | None = None, x: str | None = None, *, ax: Axes | None = None) -> Any:
        """Draws the measures against the key."""
        return super().plot(y or [name for name in self.dtype.names[1:] if not name.endswith("_error")], x, ax=ax)


class Map(_ArrayWithFields):
    """A value for each pixel, height × width from the top left. The axes `x` and `y` have a "key", "unit", "low" and
    "high"."""

    measure: str
    unit: str
    time: float
    x: dict[str, Any]
    y: dict[str, Any]

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Map:
        """From a call's fields."""
        values: Map = fields.pop("values").view(cls)
        vars(values).update(fields, _size=values.shape)
        return values

    @property
    def values(self) -> Array:
        """The same numbers as a plain array."""
        return np.asarray(self)

    def plot(self, *, ax: Axes | None = None, **style: Any) -> Axes:
        """Draws the map with a colour bar. `style` goes to imshow."""
        if self.shape != vars(self)["_size"]:
            raise InputError("only a whole map knows its axes; draw a part with Matplotlib's imshow")
        return _plots.picture(self, ax, style)


class Equations(Result):
    """The equations as `text`, which print() shows, and as `latex`, which a notebook typesets."""

    text: str
    latex: str

    def __str__(self) -> str:
        return self.text

    def _repr_latex_(self) -> str:
        return self.latex


class Lyapunov(Result):
    """Lyapunov exponents (1/s), largest first. `history` has the estimates at evenly spaced times."""

    exponents: Array
    uncertainty: Array
    time: float
    verdict: str
    history: Array

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draws the estimates as the run goes on."""
        return _plots.exponents(self, ax)


class Horizon(Result):
    """The time (s) until the `error` may pass the `limit`, if that is `reached`. `bound` and `measured` are rows
    of t and error."""

    horizon: float
    reached: bool
    error: float
    limit: float
    unit: str
    verdict: str
    method: str
    bound: Array

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draws the growth of the error."""
        return _plots.horizon(self, ax)


class Spectrum(Result):
    """The peaks, strongest first: `frequencies` (rad/s), with the `amplitudes` and `phases` of their cosines. `rows`
    has the whole curve."""

    frequencies: Array
    amplitudes: Array
    phases: Array
    resolution: float
    of: str
    unit: str
    rows: Rows

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draws the curve, and marks the peaks."""
        return _plots.spectrum(self, ax)


class Linear(Result):
    """x' = A·x + B·u, where x is the `state` less its value in the pose. `poles`, and each coordinate's
    `zeros`, are rows of real and imaginary parts.
    The modes without friction have `frequencies` (rad/s) and `shapes`, and those that fall have a `growth` (1/s)."""

    about: str
    state: list[str]
    input: str
    A: Array
    B: Array
    poles: Array
    zeros: dict[str, Array]
    frequencies: Array
    shapes: Array
    growth: Array

    def matrices(self, outputs: str | Sequence[str] | None = None) -> tuple[Array, Array, Array, Array]:
        """A, B, C and D, each with two dimensions. `outputs` names state variables, and is all of them by default."""
        picked = np.eye(len(self.state))[[self.state.index(name) for name in self._outputs(outputs)]]
        return self.A.copy(), self.B.reshape(-1, 1).copy(), picked, np.zeros((len(picked), 1))

    def to_control(self, outputs: str | Sequence[str] | None = None) -> Any:
        """The model as python-control's StateSpace, with its signals named."""
        import control

        return control.ss(*self.matrices(outputs), states=self.state, inputs=["u"], outputs=self._outputs(outputs))

    def to_scipy(self, outputs: str | Sequence[str] | None = None) -> Any:
        """The model as SciPy's signal.StateSpace."""
        from scipy import signal

        return signal.StateSpace(*self.matrices(outputs))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draws the normal modes, or the poles if nothing oscillates."""
        return _plots.modes(self, ax) if len(self.frequencies) else _plots.poles(self, ax)

    def _outputs(self, outputs: str | Sequence[str] | None) -> list[str]:
        names = self.state if outputs is None else [outputs] if isinstance(outputs, str) else list(outputs)
        for name in names:
            if name not in self.state:
                raise InputError(f"there is no output {name!r}; the state is {', '.join(self.state)}")
        return names


class Gains(Result):
    """u = -K·(state - target). `poles` are the closed loop's, as rows of real and imaginary parts."""

    state: list[str]
    K: Array
    target: Array
    poles: Array

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draws the poles."""
        return _plots.poles(self, ax)


class Response(Result):
    """`rise` (10% to 90%) and `settling` (within 2%) are in s, `overshoot` is a fraction, and `rows` has the motion."""

    output: str
    rise: float
    settling: float
    overshoot: float
    error: float
    peak_lean: float
    peak_u: float
    rows: Rows

    def plot(self, *, ax: Axes | None = None) -> Any:
        """Draws the output with its target, and below it the lean and u unless `ax` is given."""
        return _plots.response(self, ax)


class Score(Result):
    """A card for each law: pandas.DataFrame(score.cards) is a table of them."""

    time: float
    cards: list[dict[str, Any]]
    units: dict[str, str]

    def plot(self) -> Any:
        """Draws a bar for each law, on an Axes for each figure of merit."""
        return _plots.cards(self)


class Fit(Result):
    """The fitted `values` by key, with their standard `errors`, and the `scene` that has them. Read the `warnings`."""

    values: dict[str, float]
    errors: dict[str, float]
    units: dict[str, str]
    rms: float
    rms_unit: str
    warnings: list[str]
    scene: Scene
    times: Array
    channels: list[dict[str, Any]]

    def plot(self, *, ax: Axes | None = None) -> Any:
        """Draws the recording and the model, and below them the residuals unless `ax` is given."""
        return _plots.fit(self, ax)
