"""Chains of uniform rods against heyoka and MuJoCo. Each solver takes its loosest setting that is accurate enough."""

import functools
import sys
from typing import Callable, Iterable

from machines import Rods
from race import Entry, Run, absent, largest_difference, peer, race, report, trial

ENERGY_ERROR = 1e-6  # J, without damping
ANGLE_ERROR = 1e-6  # rad at the end, with it
MOST_FOR_HEYOKA = 10  # rods; for 100 it compiles for over 45 s an order, even in its compact mode


def pendula(rods: Rods, tolerance: object) -> Run:
    return trial("sim", rods.time, rods.readings, *rods.words, f"solver.tolerance={tolerance}")


def compare(rods: Rods, mujoco_target: float, rounds: int) -> None:
    """A run's results are its largest change in energy, its last energy and its last angles."""
    _, _, true_energy, *true_angles = pendula(rods, 1e-18)()

    def errors(entry: Entry) -> tuple[float, float]:
        change, energy, *angles = entry.results
        return abs(energy - true_energy) if rods.damping else change, largest_difference(angles, true_angles)

    def loosest(ladder: Iterable[tuple[str, Run]], target: float = 0) -> Entry:
        for name, run in ladder:
            entry = Entry(name, run, target)
            race([entry], 1)
            if errors(entry)[1] <= ANGLE_ERROR if rods.damping else errors(entry)[0] <= ENERGY_ERROR:
                return entry
        sys.exit(f"{name} is still not accurate enough")

    ours = loosest((f"Pendula, {t}", pendula(rods, t)) for t in (f"{1e-3 / 2**rung:.2g}" for rung in range(36)))
    rivals = [absent("heyoka", 0), absent("MuJoCo", mujoco_target)]
    if rods.links > MOST_FOR_HEYOKA:
        del rivals[0]
    elif heyoka := peer("heyoka"):
        rivals[0] = loosest((f"heyoka {heyoka.VERSION}, order {n}", heyoka.rods(rods, n)) for n in range(5, 21))
    if mujoco := peer("mujoco"):
        allowed = float("inf") if rods.damping else ENERGY_ERROR
        run: Callable[[int], Run] = lambda steps: functools.partial(mujoco.rods, rods, steps, allowed)
        ladder = (round(rods.links / 2 * 1.25**rung) for rung in range(36))
        title = f"MuJoCo {mujoco.VERSION} RK4"
        each = 1e3 * rods.time / rods.readings
        rivals[-1] = loosest(((f"{title}, {each / steps:.2g} ms", run(steps)) for steps in ladder), mujoco_target)
    race([ours, *rivals], rounds)
    work = f"{rods.links} {'damped ' * bool(rods.damping)}rods, {rods.time:g} s"
    report(work, ours, rivals, lambda entry: "{:.1e} J | {:.1e}".format(*errors(entry)))
