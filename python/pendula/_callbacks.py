"""Python called from C. An exception cannot pass through C, so it is kept, the call is ended, and then it is raised."""

from __future__ import annotations

import contextlib
import functools
import math
import signal
import sys
import threading
import time
import types
from collections.abc import Callable, Generator, Iterator
from typing import Any, SupportsFloat, Union

import numpy as np

from . import _eigen
from ._errors import Error, WrongTypeError
from ._library import Controller, Eigensolver, Progress
from ._values import Array, number

Law = Callable[[float, Array], Union[SupportsFloat, Array]]
Shown = Union[bool, Callable[[float], object], None]

_PATIENCE = 1.0  # s before progress is shown
_REFRESH = 0.2  # s


class Meter:
    """Passes progress to a function, or shows it as a line on standard error. By default the line is shown in a
    terminal or a notebook."""

    def __init__(self, name: str, shown: Shown) -> None:
        if not (shown is None or isinstance(shown, bool) or callable(shown)):
            raise WrongTypeError(f"progress must be True, False or a function of the fraction done, not {shown!r}")
        self._name, self.shown, self._width = name, shown, 0
        self.fraction = self._due = 0.0
        self.began: float | None = None  # when the first report came

    def __call__(self, fraction: float) -> None:
        now, self.fraction = time.monotonic(), fraction
        if self.began is None:
            self.began, self._due = now, now + _PATIENCE
        if callable(self.shown):
            self.shown(fraction)
        elif now >= self._due and (self.shown or (self.shown is None and _has_reader())):
            self._due = now + _REFRESH
            left = f", {math.ceil((now - self.began) * (1 / fraction - 1))} s left" if fraction > 1e-9 else ""
            self._write(f"{self._name}: {int(100 * fraction)}%{left}", "")

    def end(self) -> None:
        self.began = None
        if self._width:
            self._write("", "\r")

    def _write(self, line: str, end: str) -> None:
        print("\r" + line.ljust(self._width), end=end, file=sys.stderr, flush=True)
        self._width = len(line)


def _has_reader() -> bool:
    return "ipykernel" in sys.modules or bool(getattr(sys.stderr, "isatty", bool)())


class Callbacks:
    """The Python side of one call, or of one sim or batch. C is given `listener` or this object as its `user`."""

    def __init__(self, controller: Law | None, meter: Meter) -> None:
        if controller is not None and not callable(controller):
            raise WrongTypeError(f"a controller must be a function of (t, state), not {controller!r}")
        self.controller, self.meter = controller, meter
        self.raised: list[BaseException] = []
        self.listener = _listen(meter, self.raised)
        next(self.listener)

    def call(self, function: Any, *arguments: object) -> Any:
        """Gives function(*arguments), unless Python raised something meanwhile."""
        try:
            given = function(*arguments)
        except Error as error:
            if not self.raised:
                raise error.with_traceback(None)  # the frames in between say nothing to a user
        finally:
            first = self.raised[0] if self.raised else None
            self.raised.clear()
            if self.meter.began is not None:
                self.meter.end()
        if first is not None:
            raise first
        return given

    @contextlib.contextmanager
    def keeping_signals(self) -> Iterator[None]:
        """A signal that comes while C runs is handled as a callback begins, before its `try`. This keeps that too."""

        def handle(caught: int, frame: types.FrameType | None) -> None:
            try:
                handlers[caught](caught, frame)
            except BaseException as error:
                if not frame or frame.f_code is not _enter.__code__:
                    raise
                self.raised.append(error)

        is_main = threading.current_thread() is threading.main_thread()
        handlers = {each: found for each in _SIGNALS if is_main and callable(found := signal.getsignal(each))}
        try:
            for each in handlers:
                signal.signal(each, handle)
            yield
        finally:
            for each, handler in handlers.items():
                if signal.getsignal(each) is handle:
                    signal.signal(each, handler)

    def decide(self, t: float, state: Any, size: int) -> float:
        if self.raised or self.controller is None:
            return math.nan
        return number(self.controller(t, np.array(state[:size])), "the u that a controller returns")

    solve = staticmethod(_eigen.solve)


_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM") if hasattr(signal, name)]


def _listen(meter: Meter, raised: list[BaseException]) -> Generator[bool, float, None]:
    """Is sent progress, and says whether to go on. Unlike a function, it resumes inside its `try`, where Ctrl-C is
    caught at no cost to the short calls that never report."""
    while True:
        try:
            while True:
                fraction = yield not raised
                if not raised:
                    meter(fraction)
        except GeneratorExit:
            return
        except BaseException as error:
            raised.append(error)


def _enter(callbacks: Callbacks, *arguments: Any, method: str, failure: float) -> Any:
    try:
        return getattr(callbacks, method)(*arguments)
    except BaseException as error:
        callbacks.raised.append(error)
        return failure


on_progress = Progress(types.GeneratorType.send)
on_control = Controller(functools.partial(_enter, method="decide", failure=math.nan))
on_eigenvalues = Eigensolver(functools.partial(_enter, method="solve", failure=0))
