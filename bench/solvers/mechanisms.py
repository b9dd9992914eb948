"""The built-in mechanisms against heyoka, given the same Lagrangian: mechanisms.py BUILD_DIR [SCENE…]"""

import configparser
import math
import statistics
import subprocess
import sys

from race import Entry, Run, built, fastest, peer, race

# How long each is followed (s). Two lose their energy, and are left before they come to rest.
TIMES = dict.fromkeys(
    "elastic coupled spherical spherical2 foucault magnets furuta atwood wilberforce top".split(), 100.0
)
TIMES.update(magnets=20.0, furuta=20.0)
COPIES, SPREAD = 32, 0.01
TARGETS = (1, 1.5)
MOST_READY_MS = 20


def output(program: str, *words: object) -> str:
    return subprocess.check_output([built(program), *map(str, words)], text=True)


def ours(scene: str, time: float, copies: int) -> Run:
    return lambda: [float(word) for word in output("bench/mechanism_trial", scene, time, copies, SPREAD).split()]


def keys_of(scene: str) -> dict[str, str]:
    file = configparser.ConfigParser(inline_comment_prefixes="#", interpolation=None, strict=False)
    file.optionxform = str  # type: ignore[assignment, method-assign]
    file.read_string(output("pendula", "show", scene))
    return {f"{section}.{key}": value.strip('"') for section in file for key, value in file[section].items()}


def energy_at(scene: str, names: list[str], state: list[float]) -> float:
    angles = keys_of(scene).get("mechanism.angles", "").split(", ")
    words = [f"start.{name}={value!r}{'rad' * (name in angles)}" for name, value in zip(names, state[::2])]
    words += [f"rate.{name}={value!r}" for name, value in zip(names, state[1::2])]
    return float(
        output("pendula", "run", scene, "control.law=none", *words, "--time", 0, "--select", "energy").split()[1]
    )


def compare(scene: str) -> tuple[float, float, float]:
    """Prints a row, and returns the two leads and the milliseconds until it is ready to run."""
    keys, time, heyoka = keys_of(scene), TIMES[scene], peer("lagrangian")
    numbers = {key: float(value) for key, value in keys.items() if key.startswith(("param.", "world.gravity"))}
    names = keys["mechanism.coordinates"].split(", ")
    start = ours(scene, 0, 1)()[2:]
    alone, copies = Entry("", ours(scene, time, 1)), Entry("", ours(scene, time, COPIES))
    forms, batches = [], []
    if heyoka:
        system = heyoka.equations(keys, numbers, names)
        forms = [Entry("", heyoka.trajectory(system, start, time, slp)) for slp in (False, True)]
        batches = [Entry("", heyoka.ensemble(system, start, time, COPIES, SPREAD, width)) for width in (4, 8)]
    race([alone, copies, *forms, *batches], 7)
    ready = 1e3 * min(ours(scene, 0, 1)()[1] for _ in range(3))
    leads, errors = [math.nan, math.nan], "**heyoka absent**"
    if heyoka:
        leads = [fastest(forms).seconds / alone.seconds, fastest(batches).seconds / copies.seconds]
        ends = [energy_at(scene, names, state) for state in (alone.results[1:], fastest(forms).results)]
        first = energy_at(scene, names, start)
        lossy = "mechanism.dissipation" in keys
        errors = f"{abs(ends[0] - ends[1]):.0e} apart" if lossy else " and ".join(f"{abs(e - first):.0e}" for e in ends)
    timings = f"{alone.seconds * 1e3:.2f} | {leads[0]:.2f} | {copies.seconds * 1e3:.1f} | {leads[1]:.2f}"
    print(f"| `{scene}`, {time:g} s | {ready:.2f} | {timings} | {errors} |", flush=True)
    return leads[0], leads[1], ready


def main() -> None:
    print("\n## Mechanisms against heyoka, on one core\n")
    print(f"| Scene | Ready, ms | One, ms | Lead | {COPIES} copies, ms | Lead | Energy error, J: ours and heyoka's |")
    print("|---|---|---|---|---|---|---|")
    *leads, ready = zip(*map(compare, sys.argv[2:] or TIMES))
    print("\n| Work | Result | Target | Met |\n|---|---|---|---|")
    for work, each, target in zip(("one trajectory", "ensembles"), leads, TARGETS):
        mean = math.exp(statistics.fmean(map(math.log, each)))
        print(f"| {work}, geometric mean | {mean:.2f}× | at least {target} | {'yes' if mean >= target else '**no**'} |")
    met = "yes" if max(ready) <= MOST_READY_MS else "**no**"
    print(f"| the slowest to be ready | {max(ready):.2f} ms | at most {MOST_READY_MS} | {met} |")


if __name__ == "__main__":
    main()
