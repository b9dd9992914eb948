"""Random numbers for the starts of many episodes."""

from __future__ import annotations

import operator

import numpy as np
from gymnasium.utils.seeding import np_random

from .._values import Array
from ._task import Copies

_AHEAD = 16  # starts that are drawn at once, so that most resets need no loop over the copies


class OwnStreams:
    """A stream for each copy, which gives what a single environment with its seed would draw."""

    def __init__(self, count: int, draws: int) -> None:
        self._generators = [np.random.default_rng()] * count  # until they are seeded
        self._drawn = np.zeros((count, _AHEAD, draws))
        self._next = np.full(count, _AHEAD)

    def seed(self, copy: int, seed: int | None) -> None:
        if seed is not None:
            self._generators[copy], self._next[copy] = np_random(operator.index(seed))[0], _AHEAD

    def take(self, copies: Copies) -> Array:
        for copy in copies[self._next[copies] == _AHEAD].tolist():
            self._generators[copy].random(out=self._drawn[copy])
            self._next[copy] = 0
        draws: Array = self._drawn[copies, self._next[copies]]
        self._next[copies] += 1
        return draws
