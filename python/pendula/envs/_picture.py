"""Frames for render(), drawn with NumPy alone. A point is the complex number x + iy, in metres with y up."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.uint8]
Colour = tuple[int, int, int]

_PAPER, _INK, _FAINT, _WARNING = (255, 255, 255), (45, 52, 64), (190, 196, 206), (214, 69, 65)
_PARTS = (226, 125, 40), (38, 130, 196), (56, 160, 105), (146, 94, 190)


class Picture:
    def __init__(self, width: int, height: int, centre: complex, half_width: float) -> None:
        self._pixels = np.empty((height, width, 3), np.uint8)
        self._pixels[:] = np.tile(np.array(_PAPER, np.uint8), (width, 1))
        self._centre, self._half_width = centre, half_width
        self._pixel = 2 * half_width / width  # m

    def frame(self) -> Frame:
        return self._pixels

    def _stroke(self, start: complex, end: complex, radius: float, colour: Colour, flat: float = 0) -> None:
        """Fills what is within `radius` pixels of a segment, which is first made 2·flat pixels thick."""
        height, width, _ = self._pixels.shape
        a, b = (((each - self._centre) / self._pixel).conjugate() + complex(width, height) / 2 for each in (start, end))
        reach = radius + flat + 1
        left, right = (
            int(min(max(x, 0), width)) for x in (min(a.real, b.real) - reach, max(a.real, b.real) + reach + 1)
        )
        top, low = (int(min(max(y, 0), height)) for y in (min(a.imag, b.imag) - reach, max(a.imag, b.imag) + reach + 1))
        length = abs(b - a)
        offset = np.arange(left, right) + 1j * np.arange(top, low)[:, None] + (0.5 + 0.5j - (a + b) / 2)
        offset *= ((b - a) / length).conjugate() if length else 1
        distance = np.hypot((abs(offset.real) - length / 2).clip(0), (abs(offset.imag) - flat).clip(0))
        rows, columns = (distance < radius + 0.5).nonzero()
        cover = (radius + 0.5 - distance[rows, columns, None]).clip(0, 1)
        patch = self._pixels[top:low, left:right]
        patch[rows, columns] = np.rint(cover * colour + (1 - cover) * patch[rows, columns])

    def _line(self, points: Sequence[complex], radius: float, colour: Colour) -> None:
        for start, end in zip(points, points[1:]):
            self._stroke(start, end, radius, colour)

    def level(self, y: float) -> None:
        middle = complex(self._centre.real, y)
        self._stroke(middle - self._half_width, middle + self._half_width, 1, _FAINT)

    def cart(self, x: float, track: float) -> None:
        """The cart on its rail, with marks that show its motion and the ends of the track."""
        self.level(0)
        spacing = 10 ** math.floor(math.log10(self._half_width))
        for index in range(-10, 11):
            mark = (round(self._centre.real / spacing) + index) * spacing
            self._stroke(mark, mark - 7j * self._pixel, 1, _FAINT)
        for end in (-track, track) if track < math.inf else ():
            self._stroke(end - 12j * self._pixel, end + 12j * self._pixel, 1.5, _WARNING)
        self._stroke(x - 22 * self._pixel, x + 22 * self._pixel, 5, _INK, flat=9)

    def chain(self, joints: Sequence[complex]) -> None:
        radius = max(1.5, min(6, 30 / len(joints)))
        for index, (start, end) in enumerate(zip(joints, joints[1:])):
            self._stroke(start, end, radius, _PARTS[index % len(_PARTS)])
        for joint in joints[:-1]:
            self._stroke(joint, joint, radius / 2, _INK)

    def torque(self, joint: complex, share: float) -> None:
        """An arrow round a joint, anticlockwise if positive, whose length shows a share of the most torque."""
        if abs(share) > 0.02:
            arc = 40j * self._pixel * np.exp(1j * share * np.linspace(-2, 2, 17))
            back = -0.25j * arc[-1] * math.copysign(1, share)
            tip = joint + arc[-1]
            self._line(list(joint + arc), 1.5, _INK)
            self._line([tip + back * (0.9 + 0.5j), tip, tip + back * (0.9 - 0.5j)], 1.5, _INK)

    def rod(self, start: complex, end: complex) -> None:
        self._stroke(start, end, 2.5, _INK)

    def spring(self, start: complex, end: complex) -> None:
        across = 7j * self._pixel * (end - start) / (abs(end - start) or 1)
        along = [start + (end - start) * share for share in np.linspace(0.1, 0.9, 14)]
        coils = [point + across * (-1) ** index for index, point in enumerate(along[1:-1])]
        self._line([start, along[0], *coils, along[-1], end], 1, _INK)

    def body(self, point: complex, index: int | None) -> None:
        """Without an index it is a fixed point."""
        self._stroke(point, point, *((4, _INK) if index is None else (11, _PARTS[index % len(_PARTS)])))
