"""What fit is given, as its options."""

from __future__ import annotations

import csv
import io
import os
import reprlib
from typing import Any

import numpy as np

from ._errors import InputError, WrongTypeError
from ._values import numbers


def recording_options(data: Any) -> dict[str, object]:
    if isinstance(data, (str, os.PathLike)):
        return {"data": data}
    if hasattr(data, "read"):
        contents, name = data.read(), getattr(data, "name", None)
        text = contents.decode("utf-8", "surrogateescape") if isinstance(contents, bytes) else contents
        return {"text": text, "data": name if isinstance(name, str) else None}
    columns = {str(heading): _cells(column, str(heading)) for heading, column in _columns(data)}
    if not columns or not all(map(len, columns.values())):
        raise InputError("the recording is empty")
    if len({len(column) for column in columns.values()}) > 1:
        raise InputError(f"the columns differ in length: { {name: len(each) for name, each in columns.items()} }")
    if all(column.dtype.kind == "f" for column in columns.values()):
        return {"data." + heading: column for heading, column in columns.items()}
    table = io.StringIO()  # labels, clock times or "n/a" are read as they would be in a file
    csv.writer(table).writerows([list(columns), *zip(*(column.tolist() for column in columns.values()))])
    return {"text": table.getvalue()}


def _columns(data: Any) -> list[tuple[object, Any]]:
    if names := getattr(getattr(data, "dtype", None), "names", None):
        return [(name, data[name]) for name in names]
    if hasattr(data, "reset_index"):  # of pandas: an index that has a name, or holds times, is a column
        if data.index.name is None and data.index.dtype.kind in "mM":
            data = data.rename_axis("t")
        if data.index.name is not None and data.index.name not in getattr(data, "columns", ()):
            data = data.reset_index()
    if not hasattr(data, "items"):
        raise WrongTypeError(
            f"a recording must be a file, or columns by name such as a dict or a DataFrame, not {reprlib.repr(data)}"
        )
    return list(data.items())


def _cells(column: Any, heading: str) -> Any:
    """Numbers if it has only those, with times in seconds and NaN where one is missing."""
    if hasattr(column, "to_numpy") and getattr(column.dtype, "kind", "O") in "iuf":
        column = column.to_numpy(float, na_value=np.nan)
    try:
        cells = np.asanyarray(column)
    except ValueError:  # its items differ in shape
        cells = numbers(column, f"the column {heading!r}")
    if cells.ndim != 1:
        raise InputError(f"the column {heading!r} must have one dimension, not the shape {cells.shape}")
    if cells.dtype.kind == "M" and len(cells):
        cells = cells - np.nanmin(cells)
    if cells.dtype.kind == "m":
        return cells / np.timedelta64(1, "s")
    return cells if cells.dtype.kind in "OSU" else numbers(cells, f"the column {heading!r}")
