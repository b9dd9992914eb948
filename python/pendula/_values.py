"""Python's values as the library's, and back."""

from __future__ import annotations

import ctypes
import os
import reprlib
from collections.abc import Mapping, Set
from ctypes import byref, c_int, c_size_t
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError, WrongTypeError
from ._library import Handle, decode, pnd

Array = NDArray[np.float64]

_NUMBERS, _BOOLEAN, _TEXT, _LIST = 1, 2, 3, 4  # pnd_kind


def encode(value: object, what: str) -> bytes:
    """A text or a path."""
    if isinstance(value, os.PathLike):
        value = os.fsdecode(value)
    if not isinstance(value, str):
        raise WrongTypeError(f"{what} must be a text, not {reprlib.repr(value)}")
    if "\0" in value:
        raise InputError(f"{what} has a NUL character")
    try:
        return value.encode("utf-8", "surrogateescape")
    except UnicodeError:
        raise InputError(f"{what} is not valid Unicode") from None


def numbers(value: object, what: str) -> Array:
    """Real numbers of any shape, lying row by row. Masked ones become NaN."""
    try:
        given = np.asanyarray(value)
        if given.dtype.kind in "biuf":
            array = np.asanyarray(given, np.float64, "C")
            return np.ma.filled(array, np.nan) if hasattr(array, "mask") else np.asarray(array)
        if given.dtype.kind == "O" and not any(isinstance(each, (str, bytes)) for each in given.flat):
            return np.array([float(each) for each in given.flat]).reshape(given.shape)
    except (TypeError, ValueError, OverflowError):
        pass
    raise WrongTypeError(f"{what} must be real numbers, not {reprlib.repr(value)}")


def number(value: object, what: str) -> float:
    if isinstance(value, float):
        return value
    array = numbers(value, what)
    if array.size != 1:
        raise WrongTypeError(f"{what} must be one number, not {reprlib.repr(value)}")
    return array.item()


def shaped(value: object, shape: tuple[int, ...], what: str, *, spread: bool = True) -> Array:
    """Numbers of this shape. If they may `spread`, one row stands for all."""
    array = numbers(value, what)
    if array.shape == shape:
        return array
    if array.shape == (*shape, 1):
        return array.reshape(shape)
    if spread and array.shape == shape[1:]:
        return np.ascontiguousarray(np.broadcast_to(array, shape))
    raise InputError(f"{what} must have the shape {shape}, not {array.shape}")


def copy_numbers(address: int, count: int) -> Array:
    return np.frombuffer((ctypes.c_double * count).from_address(address)).copy() if count else np.empty(0)


def _is_text(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def _as_text(value: object, what: str) -> bytes | None:
    """The text that the command line would be given, for a value that is more than real numbers."""
    if isinstance(value, (bool, np.bool_)):
        return b"true" if value else b"false"
    if _is_text(value):
        return encode(value, what)
    if isinstance(value, (complex, np.complexfloating)):
        return f"{float(value.real)!r}{float(value.imag):+}i".encode() if value.imag else _spelled(value.real, what)
    if isinstance(value, Mapping):
        return b",".join(encode(name, what) + b"=" + _spelled(each, what) for name, each in value.items())
    if isinstance(value, (list, tuple, Set)) or getattr(value, "ndim", 0) == 1:
        items: Any = value
        if any(_is_text(each) or isinstance(each, (complex, np.complexfloating)) for each in items):
            return b",".join(_spelled(each, what) for each in items)
    return None


def _spelled(value: object, what: str) -> bytes:
    text = _as_text(value, what)
    return repr(float(number(value, what))).encode() if text is None else text


def assign(kind: str, pointer: object, name: str, value: object) -> None:
    """Sets a key of a "scene" or one of the "options", from text or from numbers."""
    key, text = encode(name, "a key"), _as_text(value, name)
    if text is not None:
        getattr(pnd, kind + "_set")(pointer, key, text)
    else:
        array = numbers(value, name)
        getattr(pnd, kind + "_set_numbers")(pointer, key, array.ctypes.data, array.size)


def assign_axis(options: object, name: str, axis: Any) -> None:
    if len(axis) != 3:
        raise InputError(f"`{name}` must be (key, low, high), as in ('chain.angle.1', -3, 3)")
    key, low, high = encode(axis[0], f"the key of `{name}`"), axis[1], axis[2]
    if _is_text(low) or _is_text(high):
        pnd.options_set(options, name.encode(), b"%s=%s:%s" % (key, _spelled(low, name), _spelled(high, name)))
    else:
        pnd.options_set_axis(options, name.encode(), key, number(low, name), number(high, name))


def read_result(result: object) -> Any:
    """A pnd_result as dictionaries, lists, texts, floats and arrays."""
    kind = pnd.result_kind(result)
    if kind == _NUMBERS:
        rank, count = c_int(), c_size_t()
        lengths = pnd.result_shape(result, None, byref(rank))
        if rank.value == 0:
            return pnd.result_number(result, None)
        address = pnd.result_numbers(result, None, byref(count))
        return copy_numbers(address, count.value).reshape((c_size_t * rank.value).from_address(lengths)[:])
    if kind == _BOOLEAN:
        return bool(pnd.result_number(result, None))
    if kind == _TEXT:
        return decode(pnd.result_text(result, None))
    items = [pnd.result_item(result, index) for index in range(pnd.result_count(result))]
    if kind == _LIST:
        return [read_result(each) for each in items]
    return {decode(pnd.result_name(each)): read_result(each) for each in items}


def fetch(call: Any, *arguments: object) -> Any:
    """Makes a call whose last argument is the place for a result, and reads that."""
    return Handle("result", call, *arguments).use(read_result)
