"""Pictures of any scene, from the columns of its rows."""

from __future__ import annotations

import cmath
import math
import re
from collections.abc import Mapping

from .._scene import Scene
from ._picture import Frame, Picture

Row = Mapping[str, float]


class Scenery:
    def __init__(self, scene: Scene, start: Row) -> None:
        self._is_chain = scene["world.system"] != "mechanism"
        if self._is_chain:
            self._links = int(scene["chain.links"])
            self._first = scene["chain.length.1"] * (1 + scene["control.plant_error"])
            joints = self._joints(start)
            self._reach = sum(abs(end - base) for base, end in zip(joints, joints[1:]))
            self._track = scene["cart.track"] if "cart_x" in start else None
        else:
            self._bodies = [name[:-2] for name in start if name.endswith("_z") and name[:-1] + "y" in start]
            self._rods, self._springs = (re.findall(r"[^\s,]+", scene[key]) for key in ("draw.rods", "draw.springs"))
            self._reach = max(map(abs, self._points(start).values())) or 1

    def draw(self, row: Row) -> Frame:
        return (self._chain(row) if self._is_chain else self._mechanism(row)).frame()

    def _joints(self, row: Row) -> list[complex]:
        ends = [complex(row[f"x{link}"], row[f"y{link}"]) for link in range(1, self._links + 1)]
        return [ends[0] + 1j * cmath.rect(self._first, row["angle1"]), *ends]

    def _chain(self, row: Row) -> Picture:
        if self._track is None:
            picture = Picture(500, 500, 0, 1.2 * self._reach)
        else:
            # The view follows a cart that would take its links out of it.
            x, room = row["cart_x"], self._track if self._track < 4 * self._reach else self._reach
            room = max(room, 0.7 * self._reach)
            picture = Picture(600, 400, math.copysign(max(abs(x) - room, 0), x), room + 1.1 * self._reach)
            picture.cart(x, self._track)
        picture.chain(self._joints(row))
        return picture

    def _points(self, row: Row) -> dict[str, complex]:
        """Depth is drawn obliquely: what is nearer lies lower and to the left."""
        seen = {
            name: complex(row[name + "_x"], row[name + "_y"]) - (0.3 + 0.2j) * row[name + "_z"] for name in self._bodies
        }
        return {"origin": 0, **seen}

    def _mechanism(self, row: Row) -> Picture:
        points = self._points(row)
        picture = Picture(500, 500, 0, max(1.5 * self._reach, 1.1 * max(map(abs, points.values()))))
        for join, names in ((picture.spring, self._springs), (picture.rod, self._rods)):
            for start, end in zip(names[::2], names[1::2]):
                join(points[start], points[end])
        picture.body(0, None)
        for index, name in enumerate(self._bodies):
            picture.body(points[name], index)
        return picture
