"""What has been done to a sim, so that a pickle can do it again.

A trajectory has the same bits on every platform, so doing it again restores all that lies inside a sim: the solver's
step, a law's memory, the noise. No layout of the library's is stored, and so a later release can open the pickle.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import Any

ADVANCE, STEP, SET_TIME, SET_STATE = range(4)


class Journal:
    def __init__(self) -> None:
        self._numbers = array("d")  # for each entry: its kind, how many numbers it has, and those
        self._last = -1  # where the last entry begins

    def add(self, kind: int, *numbers: float) -> None:
        self._last = len(self._numbers)
        self._numbers.extend((kind, len(numbers), *numbers))

    def _ends_in(self, kind: int) -> bool:
        return self._last >= 0 and self._numbers[self._last] == kind

    def advance(self, t: float) -> None:
        """A trajectory does not depend on the times asked for, so the last of them stands for all."""
        if self._ends_in(ADVANCE):
            self._numbers[-1] = t
        else:
            self.add(ADVANCE, t)

    def seal(self) -> None:
        """Keeps the last entry as it is, since it ended in a failure that must happen again."""
        self._last = -1

    def step(self, u: float, dt: float) -> None:
        """An entry is a dt and then each u."""
        if self._ends_in(STEP) and self._numbers[self._last + 2] == dt:
            self._numbers.append(u)
            self._numbers[self._last + 1] += 1
        else:
            self.add(STEP, dt, u)

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        at = 0
        while at < len(self._numbers):
            end = at + 2 + int(self._numbers[at + 1])
            yield int(self._numbers[at]), self._numbers[slice(at + 2, end)]
            at = end

    def copy(self) -> Journal:
        copy = Journal()
        copy._numbers, copy._last = self._numbers[:], self._last
        return copy
