"""The C library: its functions' types, its errors, and the life of its objects."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import weakref
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_size_t, c_void_p, py_object
from pathlib import Path
from typing import Any, TypeVar

from ._errors import InputError, from_status

Self = TypeVar("Self", bound="Owner")

Progress = CFUNCTYPE(c_int, py_object, c_double)
Controller = CFUNCTYPE(c_double, py_object, c_double, POINTER(c_double), c_size_t)
Eigensolver = CFUNCTYPE(c_int, py_object, c_size_t, *[POINTER(c_double)] * 5)

_TYPES: dict[str, Any] = {
    "void": None,
    "status": c_int,
    "int": c_int,
    "size": c_size_t,
    "double": c_double,
    "text": c_char_p,
    "pointer": c_void_p,
    "user": py_object,
    "progress": Progress,
    "controller": Controller,
    "eigensolver": Eigensolver,
}

# What each function gives, then what it takes. One that gives a status also takes an error, last. Those that take a
# scene and options and make a result, as pnd_lyapunov does, need no row.
_COMPUTES = "status pointer pointer pointer"
_SIGNATURES = {
    "version": "text",
    "options_create": "status pointer",
    "options_free": "void pointer",
    "options_set": "status pointer text text",
    "options_set_numbers": "status pointer text pointer size",
    "options_set_axis": "status pointer text text double double",
    "options_progress": "status pointer progress user",
    "options_control": "status pointer controller user",
    "options_eigensolver": "status pointer eigensolver user",
    "result_free": "void pointer",
    "result_kind": "int pointer",
    "result_count": "int pointer",
    "result_item": "pointer pointer int",
    "result_name": "text pointer",
    "result_text": "text pointer text",
    "result_number": "double pointer text",
    "result_numbers": "pointer pointer text pointer",
    "result_shape": "pointer pointer text pointer",
    "rows_free": "void pointer",
    "rows_about": "pointer pointer",
    "rows_read": "status pointer pointer size pointer",
    "scene_open": "status text pointer",
    "scene_read": "status text pointer",
    "scene_copy": "status pointer pointer",
    "scene_free": "void pointer",
    "scene_set": "status pointer text text",
    "scene_set_numbers": "status pointer text pointer size",
    "scene_get": "status pointer text pointer",
    "scene_write": "status pointer pointer",
    "scene_keys": "status pointer pointer",
    "scene_list": "status pointer",
    "sim_create": "status pointer pointer",
    "sim_clone": "status pointer pointer",
    "sim_free": "void pointer",
    "sim_advance": "status pointer double",
    "sim_step": "status pointer double double",
    "sim_time": "double pointer",
    "sim_set_time": "status pointer double",
    "sim_progress": "status pointer progress user",
    "sim_state_size": "size pointer",
    "sim_state_name": "text pointer size",
    "sim_state": "pointer pointer",
    "sim_set_state": "status pointer pointer size",
    "sim_column_count": "int pointer",
    "sim_column_name": "text pointer int",
    "sim_row": "pointer pointer",
    "sim_control": "status pointer controller user",
    "plants_create": "status pointer size pointer pointer",
    "plants_free": "void pointer",
    "plants_describe": "status pointer pointer",
    "plants_restart": "status pointer size pointer int",
    "plants_step": "status pointer pointer",
    "plants_read": "status pointer pointer pointer",
    "plants_row": "status pointer size pointer",
    "plants_save": "status pointer pointer",
    "plants_restore": "status pointer pointer",
    "batch_create": "status pointer size pointer pointer",
    "batch_free": "void pointer",
    "batch_state_size": "size pointer",
    "batch_time": "double pointer",
    "batch_restart": "status pointer double pointer",
    "batch_progress": "status pointer progress user",
    "batch_states": "status pointer size size pointer",
    "batch_set_states": "status pointer size size pointer",
    "batch_restart": "status pointer double pointer",
    "batch_set": "status pointer text pointer",
    "batch_step": "status pointer pointer double",
}


class _Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("text", ctypes.c_char * 512)]


def built_file(pattern: str) -> Path | None:
    """One that the build put in the package. An editable install has those in a second folder."""
    return next((file for folder in sys.modules["pendula"].__path__ for file in Path(folder).glob(pattern)), None)


def _load() -> ctypes.CDLL:
    """The library inside the package, unless PENDULA_LIBRARY names another."""
    path = os.environ.get("PENDULA_LIBRARY") or built_file("libpendula.*")
    if not path:
        raise ImportError(
            "this copy of pendula has no C library. Install it with pip, or set PENDULA_LIBRARY to a libpendula.so"
        )
    return ctypes.CDLL(os.fspath(path))


class _Functions:
    """pnd_NAME as the attribute NAME. Each releases the interpreter's lock, and raises in place of a status."""

    def __init__(self) -> None:
        self._library = _load()

    def __getattr__(self, name: str) -> Any:
        gives, *takes = _SIGNATURES.get(name, _COMPUTES).split()
        function = self._library["pnd_" + name]
        function.restype = _TYPES[gives]
        function.argtypes = [_TYPES[each] for each in takes] + [POINTER(_Error)] * (gives == "status")

        def checked(*arguments: object) -> None:
            error = _Error()
            if status := function(*arguments, error):
                raise from_status(status, decode(error.text))

        found = checked if gives == "status" else function
        setattr(self, name, found)
        return found


pnd = _Functions()


def decode(text: bytes) -> str:
    return text.decode("utf-8", "replace")


class Handle:
    """Owns a pnd_KIND, and lets one thread at a time use it."""

    _alive: weakref.WeakSet[Handle] = weakref.WeakSet()

    def __init__(self, kind: str, make: Any, *arguments: object) -> None:
        """`make` is given the arguments, and then the place for the object."""
        self._pointer = c_void_p()
        self._free = getattr(pnd, kind + "_free")
        self._lock = threading.RLock()
        self._users = 0
        self._gone = f"this {kind} is closed"
        self._busy = f"a {kind} cannot be changed from inside one of its own calls"
        self._alive.add(self)
        make(*arguments, ctypes.byref(self._pointer))

    def use(self, work: Any, *arguments: object, changes: bool = False) -> Any:
        """Gives work(pointer, *arguments). A callback may read the object that called it, but not change it."""
        with self._lock:
            if not self._pointer:
                raise InputError(self._gone)
            if changes and self._users > 0:
                raise InputError(self._busy)
            try:
                self._users += 1
                return work(self._pointer, *arguments)
            finally:
                self._users -= 1

    def close(self) -> None:
        with self._lock:
            if self._users > 0:
                raise InputError(self._busy)
            self.__del__()

    def __del__(self) -> None:
        pointer, self._pointer = self._pointer, c_void_p()
        if pointer:
            self._free(pointer)

    @classmethod
    def after_fork(cls) -> None:
        """What another thread was using is half changed, and that thread is not there to finish."""
        for handle in list(cls._alive):
            if handle._lock.acquire(blocking=False):
                handle._lock.release()
            else:
                handle._lock, handle._pointer, handle._users = threading.RLock(), c_void_p(), 0
                handle._gone = "another thread was using this object when the process forked"


class Owner:
    """An object of the library's. It is freed when it is dropped, or sooner by close() or at the end of a `with`."""

    _handle: Handle

    def close(self) -> None:
        """Frees the memory and any threads now. Later calls raise pendula.Error."""
        self._handle.close()

    def copy(self: Self) -> Self:
        raise NotImplementedError

    def __copy__(self: Self) -> Self:
        return self.copy()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=Handle.after_fork)
