"""What the calls give: records, tables and maps. Each has the fields of its command's JSON, and a few more."""

from __future__ import annotations

import types
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ._values import Array

if TYPE_CHECKING:
    _Array = np.ndarray[Any, Any]
else:
    _Array = np.ndarray


class Result(types.SimpleNamespace):
    """Fields, as attributes or by name: found.verdict, found["verdict"], dict(found)."""

    notes: list[str]

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def keys(self) -> list[str]:
        """The names of the fields."""
        return list(self)


class _ArrayWithFields(_Array):
    """Slices, copies and pickles keep the fields. Arithmetic gives a plain array."""

    notes: list[str]

    def __array_finalize__(self, source: object) -> None:
        vars(self).update(getattr(source, "__dict__", {}))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return np.ndarray.view, (np.asarray(self), type(self)), vars(self)

    def __setstate__(self, fields: Any) -> None:
        vars(self).update(fields)


class Rows(_ArrayWithFields):
    """A structured array: rows["angle1"], pandas.DataFrame(rows)."""

    columns: list[str]
    units: list[str]

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Any:
        table = fields.pop("rows").reshape(-1, len(fields["columns"]))
        rows = table.view([(name, np.float64) for name in fields["columns"]]).reshape(-1).view(cls)
        vars(rows).update(fields)
        return rows

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return np.asarray(found) if isinstance(index, str) else found


class Map(_ArrayWithFields):
    """A value for each pixel, height × width from the top left."""

    measure: str
    unit: str
    time: float
    x: dict[str, Any]
    y: dict[str, Any]

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Any:
        values = fields.pop("values").view(cls)
        vars(values).update(fields)
        return values

    @property
    def values(self) -> Array:
        """The same numbers as a plain array."""
        return np.asarray(self)
