"""`pendula run` against heyoka at full precision, on each machine alone and as an ensemble."""

import csv
import functools
import math
import resource
import statistics
import subprocess
from typing import Callable

from machines import COPIES, MACHINES, SPREAD, Machine, States
from race import Entry, absent, built, fastest, largest_difference, peer, race, report, trial, verdict

ROUNDS = 9
CHECK_TIME = 2.0  # s; the state is judged before chaos has magnified its error
LEAST_LEAD = 1.3
FOUR_CHAINS = ("one", "two", "three", "five")

Follow = Callable[[float, int], tuple[float, States]]  # from a time and a count of readings, to CPU seconds and states

leads: dict[tuple[str, int], float] = {}


def pendula(machine: Machine, copies: int) -> Follow:
    """The whole command is timed, less what it takes to start and stop at once."""
    words = [built("pendula"), "run", *machine.words, f"ensemble.count={copies}", f"ensemble.spread={SPREAD}"]

    def command(time: float, every: float) -> tuple[float, str]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        options = ["--threads", "1", "--time", str(time), "--every", str(every)]
        rows = subprocess.run(words + options, check=True, capture_output=True, text=True).stdout
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, rows

    idle = min(command(0, 1)[0] for _ in range(ROUNDS))

    def follow(time: float, readings: int) -> tuple[float, States]:
        seconds, rows = command(time, time / readings)
        states = [[float(row[name]) for name in machine.columns] for row in csv.DictReader(rows.splitlines())]
        return seconds - idle, states[copies:]

    return follow


def compare(name: str, copies: int) -> None:
    machine, heyoka = MACHINES[name], peer("heyoka")
    time, readings = (machine.time, 100) if copies == 1 else (machine.time / 20, 1)
    target = LEAST_LEAD if name != "double" else 3.5 if copies == 1 else 5
    starts = machine.starts(copies)
    truth = heyoka.truth(machine, starts, CHECK_TIME) if heyoka else []
    followers: dict[str, Follow] = {"Pendula": pendula(machine, copies)}
    if heyoka:
        followers |= {f"heyoka {heyoka.VERSION}, {form}": it for form, it in heyoka.followers(machine, starts).items()}

    def run(follow: Follow, share: float = 1) -> list[float]:
        seconds, states = follow(share * time, readings)
        energies = [machine.energy(start) for start in starts] * readings
        return [seconds, largest_difference(map(machine.energy, states), energies)]

    def errors(entry: Entry) -> str:
        if entry.name not in followers:
            return f"{entry.results[0]:.1e} J |"
        states = followers[entry.name](CHECK_TIME, 1)[1]
        energy = largest_difference(map(machine.energy, states), map(machine.energy, truth))
        state = largest_difference(sum(states, []), sum(truth, []))
        return f"{energy if machine.damping else entry.results[0]:.1e} J | {state:.1e}"

    # heyoka's forms meet in short heats, and the best two go on.
    heats = [Entry(title, functools.partial(run, follow, 0.1)) for title, follow in list(followers.items())[1:]]
    race(heats, ROUNDS)
    finalists = ["Pendula", *(entry.name for entry in sorted(heats, key=lambda entry: entry.seconds)[:2])]
    ours, *rivals = (Entry(title, functools.partial(run, followers[title]), target) for title in finalists)
    others = general_solvers(time, readings) if (name, copies) == ("double", 1) else []
    race([ours, *rivals, *others], ROUNDS)
    rival = fastest(rivals) if rivals else absent("heyoka", target)
    leads[name, copies] = rival.seconds / ours.seconds
    report(f"{machine.title if copies == 1 else f'{copies} copies'}, {time:,g} s", ours, [rival, *others], errors)


def general_solvers(time: float, readings: int) -> list[Entry]:
    return [
        Entry("Boost.odeint RKF78, 1e-15", trial("odeint", time, readings, 1e-15)),
        Entry("GSL rk8pd, 1e-15", trial("gsl", time, readings, 1e-15)),
        Entry("scalar RK4, 2 ms", trial("rk4", time, readings, 0.002)),
    ]


def alone_and_together(name: str) -> None:
    compare(name, 1)
    compare(name, COPIES)


def report_means() -> None:
    for work, copies, target in (("alone", 1, 2.5), ("as ensembles", COPIES, 3)):
        four = [leads.get((name, copies), math.inf) for name in FOUR_CHAINS]
        if math.inf not in four:
            print(
                f"| the four chains {work} | geometric mean | | | | {verdict(statistics.geometric_mean(four), target)}"
            )
