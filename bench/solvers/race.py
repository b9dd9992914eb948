"""Timing solvers in turn, and the table of their results."""

import functools
import importlib
import math
import os
import subprocess
import sys
from dataclasses import dataclass, field
from typing import Any, Callable, Iterable, Sequence

ABSENT = 3  # the exit status of solver_trial for a solver that was not built

Run = Callable[[], list[float]]  # gives the CPU seconds, then its results


@dataclass
class Entry:
    name: str
    run: Run
    target: float = 0  # how many times faster Pendula should be
    seconds: float = math.inf
    results: list[float] = field(default_factory=list)


def built(program: str) -> str:
    return os.path.join(sys.argv[1], program)


def trial(*words: object) -> Run:
    def run() -> list[float]:
        done = subprocess.run([built("bench/solver_trial"), *map(str, words)], stdout=subprocess.PIPE, text=True)
        if done.returncode == ABSENT:
            return [math.inf]
        done.check_returncode()
        return [float(word) for word in done.stdout.split()]

    return run


@functools.cache
def peer(name: str) -> Any:
    """The module that drives a peer, or None."""
    try:
        return importlib.import_module(f"{name}_peer")
    except ImportError:
        return None


def absent(name: str, target: float) -> Entry:
    return Entry(name, lambda: [math.inf], target)


def heyoka_entries(target: float, forms: Callable[[Any], dict[str, Run]]) -> list[Entry]:
    heyoka = peer("heyoka")
    if not heyoka:
        return [absent("heyoka", target)]
    return [Entry(f"heyoka {heyoka.VERSION}, {form}", run, target) for form, run in forms(heyoka).items()]


def race(entries: Sequence[Entry], rounds: int) -> None:
    """Takes turns, so that a busy moment favours nobody, and keeps each entry's best time."""
    for entry in entries:
        entry.seconds = math.inf
    for _ in range(rounds):
        for entry in entries:
            seconds, *entry.results = entry.run()
            entry.seconds = min(entry.seconds, seconds)


def fastest(entries: Sequence[Entry]) -> Entry:
    return min(entries, key=lambda entry: entry.seconds)


def verdict(lead: float, target: float) -> str:
    return f"{lead:.2f} | {target or ''} | {'' if not target else 'yes' if lead >= target else '**no**'} |"


def report(work: str, ours: Entry, rivals: Iterable[Entry], errors: Callable[[Entry], str]) -> None:
    """`errors` gives two cells: the energy's and the state's."""
    print(f"| {work} | {ours.name} | {ours.seconds * 1e3:.2f} | {errors(ours)} | | | |")
    for rival in rivals:
        if rival.seconds == math.inf:
            print(f"| | {rival.name} | **absent: not measured** | | | | {rival.target or ''} | |")
        else:
            outcome = verdict(rival.seconds / ours.seconds, rival.target)
            print(f"| | {rival.name} | {rival.seconds * 1e3:.2f} | {errors(rival)} | {outcome}")
    sys.stdout.flush()


def largest_difference(a: Iterable[float], b: Iterable[float]) -> float:
    return max((abs(x - y) if math.isfinite(x) else math.inf for x, y in zip(a, b)), default=math.inf)
