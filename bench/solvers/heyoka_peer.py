"""The machines, rods and flip maps in heyoka. Compiling happens when a run is made, and is never timed."""

import math
import time
from typing import Any, Callable

import heyoka as hy
import numpy as np

from heyoka_forms import Form, articulated, forms, hamilton
from machines import MACHINES, Machine, Rods, States
from race import Run

FLAGS = {"fast_math": True, "opt_level": 3, "force_avx512": True}
WIDTHS = (4, 8, 16)
VERSION: str = hy.__version__

Follow = Callable[[float, int], tuple[float, States]]


def states_of(machine: Machine, form: Form, columns: Any) -> States:
    return [[float(value) for value in state] for state in form.rates(columns)[: len(machine.columns)].T]


def alone(machine: Machine, form: Form, start: list[float], vectorise: bool) -> Follow:
    solver = hy.taylor_adaptive(form.equations, [*start, *form.more], slp_vectorize=vectorise, **FLAGS)

    def follow(duration: float, readings: int) -> tuple[float, States]:
        solver.time, solver.state[:] = 0.0, [*start, *form.more]
        began = time.process_time()
        rows = solver.propagate_grid(np.linspace(0, duration, readings + 1))[-1]
        return time.process_time() - began, states_of(machine, form, rows[1:].T)

    return follow


def in_batches(machine: Machine, form: Form, starts: States, width: int) -> Follow:
    """It is read only at the end."""
    batches = np.hsplit(np.array([[*start, *form.more] for start in starts]).T, len(starts) // width)
    solver = hy.taylor_adaptive_batch(form.equations, batches[0].copy(), **FLAGS)

    def follow(duration: float, _: int) -> tuple[float, States]:
        seconds, ends = 0.0, []
        for batch in batches:
            solver.set_time(0.0)
            solver.state[:] = batch
            began = time.process_time()
            solver.propagate_until(duration)
            seconds += time.process_time() - began
            ends += states_of(machine, form, solver.state)
        return seconds, ends

    return follow


def followers(machine: Machine, starts: States) -> dict[str, Follow]:
    written = forms(machine).items()
    if len(starts) > 1:
        return {f"{name}, batch of {w}": in_batches(machine, form, starts, w) for name, form in written for w in WIDTHS}
    return {
        name + ", SLP" * slp: alone(machine, form, starts[0], slp) for name, form in written for slp in (False, True)
    }


def truth(machine: Machine, starts: States, duration: float) -> States:
    """In long doubles, which have at least three more digits."""
    form, wide = next(iter(forms(machine).values())), np.longdouble
    solver = hy.taylor_adaptive(form.equations, np.array(starts[0], wide), fp_type=wide, compact_mode=True)
    ends = []
    for start in starts:
        solver.time, solver.state[:] = wide(0), start
        solver.propagate_until(wide(duration))
        ends += states_of(machine, form, solver.state[:, np.newaxis])
    return ends


def rods(chain: Rods, order: int) -> Run:
    """The order is all that heyoka takes from a tolerance."""
    start, tolerance = [1.0, 0.0] * chain.links, math.exp(3 - 2 * order)
    solver = hy.taylor_adaptive(articulated(chain), start, tol=tolerance, **FLAGS)

    def run() -> list[float]:
        solver.time, solver.state[:] = 0.0, start
        began = time.process_time()
        rows = solver.propagate_grid(np.linspace(0, chain.time, chain.readings + 1))[-1]
        seconds, energies = time.process_time() - began, np.array([chain.energy(row) for row in rows])
        return [seconds, np.abs(energies - energies[0]).max(), energies[-1], *rows[-1, ::2]]

    return run


def call_overhead(solver: Any, duration: float) -> float:
    """What Python adds to one call, measured on calls that take one step, less the step."""
    best = {1: math.inf, 11: math.inf}
    for steps in list(best) * 50:
        solver.set_time(0.0)
        solver.state[:] = 0.1
        began = time.thread_time()
        solver.propagate_until(duration, max_steps=steps)
        best[steps] = min(best[steps], time.thread_time() - began)
    return best[1] - (best[11] - best[1]) / 10


def flips(duration: float, starts: list[tuple[float, float]], width: int) -> Run:
    """Gives the CPU seconds and each start's flip time. A lane takes the next start as soon as it stops, and only the
    time inside heyoka counts, as if the loop were in C++."""
    system = hamilton(MACHINES["double"], 0.0).equations
    events = [
        hy.t_event_batch(angle**2 - math.pi**2, direction=hy.event_direction.positive) for angle, _ in system[::2]
    ]
    solver = hy.taylor_adaptive_batch(system, np.zeros((4, width)), t_events=events, **FLAGS)

    def run() -> list[float]:
        overhead = call_overhead(solver, duration)
        seconds, times, waiting = 0.0, [math.inf] * len(starts), iter(range(len(starts)))
        clocks = [0.0] * width

        def refill(lane: int) -> int:
            pixel = next(waiting, -1)
            solver.state[:, lane] = [starts[pixel][0], 0, starts[pixel][1], 0] if pixel >= 0 else 0.1
            solver.reset_cooldowns(lane)
            clocks[lane] = 0.0
            return pixel

        pixels = [refill(lane) for lane in range(width)]
        while max(pixels) >= 0:
            solver.set_time(clocks)
            began = time.thread_time()
            solver.propagate_until(duration)
            seconds += time.thread_time() - began - overhead
            clocks[:] = solver.time
            for lane, (outcome, *_) in enumerate(solver.propagate_res):
                if outcome != hy.taylor_outcome.success:
                    if pixels[lane] >= 0 and outcome != hy.taylor_outcome.time_limit:
                        times[pixels[lane]] = clocks[lane]
                    pixels[lane] = refill(lane)
        return [seconds, *times]

    return run
