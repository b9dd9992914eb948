"""A mechanism's Lagrangian in heyoka, which derives and compiles its equations. That is never timed."""

import re
import time
from typing import Any, Mapping

import heyoka as hy
import numpy as np

from heyoka_peer import FLAGS
from race import Run


class Formulas(dict[str, Any]):
    """The values of a scene's names, each worked out when Python's eval first asks for it. Parameters are constants."""

    def __init__(self, keys: Mapping[str, str], numbers: Mapping[str, float], names: list[str]) -> None:
        super().__init__({name: getattr(hy, name) for name in "sin cos tan atan tanh exp log sqrt".split()})
        self.texts = keys
        self.coordinates = [hy.expression(name) for name in names]
        self.rates = [hy.expression(f"rate_{name}") for name in names]
        self.update(zip(names, self.coordinates), prime=self.prime, number=hy.expression, u=hy.expression(0.0))
        self.update(hypot=lambda *parts: hy.sqrt(sum(part**2 for part in parts)))
        self.update(g=hy.expression(numbers["world.gravity"]))
        self.update({key[6:]: hy.expression(value) for key, value in numbers.items() if key.startswith("param.")})

    def __missing__(self, name: str) -> Any:
        return self.value("body." + name.replace("__", ".") if "__" in name else f"let.{name}")

    def prime(self, of: Any) -> Any:
        return sum(hy.diff(of, q) * rate for q, rate in zip(self.coordinates, self.rates))

    def value(self, key: str) -> Any:
        formula = re.sub(r"([A-Za-z]\w*)\.(\w+)", r"\1__\2", self.texts.get(key, "0")).replace("^", "**")
        formula = re.sub(r"([\d.]+)deg", rf"number(\1*{np.pi}/180)", re.sub(r"(\w+)'", r"prime(\1)", formula))
        return hy.expression(0.0) + eval(formula, {}, self)


def equations(keys: Mapping[str, str], numbers: Mapping[str, float], names: list[str]) -> Any:
    scene = Formulas(keys, numbers, names)
    lagrangian = scene.value("mechanism.kinetic") - scene.value("mechanism.potential")
    for body in sorted(key[:-5] for key in keys if key.endswith(".mass")):
        position = [scene.value(f"{body}.{axis}") for axis in "xyz"]
        squares = sum(scene.prime(part) ** 2 for part in position)
        lagrangian += scene.value(f"{body}.mass") * (squares / 2 - scene["g"] * position[1])
    return hy.lagrangian(lagrangian, scene.coordinates, scene.rates, scene.value("mechanism.dissipation"))


def interleaved(state: Any) -> list[float]:
    return [float(value) for pair in zip(*np.split(state, 2)) for value in pair]


def trajectory(system: Any, start: list[float], duration: float, vectorise: bool) -> Run:
    """Gives the CPU seconds and the last state. A state is each coordinate and then its rate."""
    first = start[::2] + start[1::2]
    solver = hy.taylor_adaptive(system, first, slp_vectorize=vectorise, **FLAGS)

    def run() -> list[float]:
        solver.time, solver.state[:] = 0.0, first
        began = time.process_time()
        solver.propagate_until(duration)
        return [time.process_time() - began, *interleaved(solver.state)]

    return run


def ensemble(system: Any, start: list[float], duration: float, copies: int, spread: float, width: int) -> Run:
    """The same, with the first copy's state."""
    starts = np.tile(np.array(start[::2] + start[1::2])[:, None], copies)
    starts[0] += spread * np.arange(copies) / copies
    solver = hy.taylor_adaptive_batch(system, starts[:, :width].copy(), **FLAGS)

    def run() -> list[float]:
        seconds = 0.0
        for batch in reversed(np.hsplit(starts, copies // width)):
            solver.set_time(0.0)
            solver.state[:] = batch
            began = time.process_time()
            solver.propagate_until(duration)
            seconds += time.process_time() - began
        return [seconds, *interleaved(solver.state[:, 0])]

    return run
