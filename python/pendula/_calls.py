"""The calls that take a scene and options, and give a result or rows."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Iterator, Mapping
from ctypes import byref, c_size_t
from typing import Any

import numpy as np

from ._callbacks import Callbacks, Meter, on_control, on_eigenvalues, on_progress
from ._errors import Note, OutOfMemoryError
from ._library import Handle, pnd
from ._recording import recording_options
from ._values import Array, assign, assign_axis, fetch, read_result

_GIVE_ROWS = ("run", "poincare")
_AXES = ("x", "y")
_FIRST_BLOCK, _LAST_BLOCK = 1 << 12, 1 << 22  # numbers read at a time


def make_options(given: Mapping[str, object]) -> Handle:
    """A keyword's underscores stand for dashes, and one at the end, as in from_, is dropped. None is the default."""
    options = Handle("options", pnd.options_create)
    for keyword, value in given.items():
        name = keyword if "." in keyword else keyword.rstrip("_").replace("_", "-")
        if name in _AXES and isinstance(value, (tuple, list)):
            options.use(assign_axis, name, value)
        elif value is not None:
            options.use(lambda pointer: assign("options", pointer, name, value))
    return options


def _memory() -> float:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else math.inf


class Call:
    """pnd_NAME, with the keywords of the method of that name."""

    def __init__(self, name: str, keywords: Mapping[str, Any]) -> None:
        given = {keyword: value for keyword, value in keywords.items() if keyword != "self"}
        progress, controller = given.pop("progress", None), given.pop("controller", None)
        if given.get("data") is not None:
            given.update(recording_options(given.pop("data")))
        self._name, self._meter = name, Meter(name, progress)
        self._callbacks = Callbacks(controller, self._meter)
        self._options = make_options(given)
        self._options.use(pnd.options_progress, on_progress, self._callbacks.listener)
        self._options.use(pnd.options_eigensolver, on_eigenvalues, self._callbacks)
        if controller is not None:
            self._options.use(pnd.options_control, on_control, self._callbacks)

    def run(self, scene: Handle) -> dict[str, Any]:
        """Gives the result's fields, and warns of its notes. Rows are the field "rows"."""
        work = self._read_rows if self._name in _GIVE_ROWS else fetch
        function = getattr(pnd, self._name)
        with self._callbacks.keeping_signals():
            fields: dict[str, Any] = self._callbacks.call(
                scene.use, lambda pointer: self._options.use(lambda options: work(function, pointer, options))
            )
        for note in fields["notes"]:
            if note != fields.get("summary"):
                warnings.warn(note, Note, stacklevel=4)
        return fields

    def _read_rows(self, function: Any, scene: object, options: object) -> Any:
        def read(rows: object) -> Any:
            width = len(read_result(pnd.rows_about(rows))["columns"])
            table = np.concatenate(list(self._blocks(rows, width)))
            return {**read_result(pnd.rows_about(rows)), "rows": table}

        return Handle("rows", function, scene, options).use(read)

    def _blocks(self, rows: object, width: int) -> Iterator[Array]:
        count, size, held = c_size_t(), _FIRST_BLOCK, 0
        while True:
            block = np.empty((size // width + 1, width))
            pnd.rows_read(rows, block.ctypes.data, len(block), byref(count))
            yield block[: count.value]
            if count.value < len(block):
                return
            size, held = min(2 * size, _LAST_BLOCK), held + block.nbytes
            whole = held / self._meter.fraction if self._meter.fraction > 0 else 0
            if size == _LAST_BLOCK and 2 * whole > _memory():  # joining the blocks takes as much again
                raise OutOfMemoryError(
                    f"these rows would take about {whole / 1e9:.3g} GB, which is too much for this "
                    "machine; ask for fewer, or let the command line write them to a file"
                )
