"""Flip maps of the scene `double`: at full precision against heyoka, and as a draft against RK4 on the same lanes."""

import math

from race import Entry, fastest, heyoka_entries, race, report, trial

REGION = (1.6, 3.1, -3.0, 2.0)  # of angle1 and angle2: no symmetry, and every start has the energy to flip
TIME = 10.0


def share_within(times: list[float], exact: list[float], tolerance: float) -> float:
    return sum(got == want or abs(got - want) <= tolerance for got, want in zip(times, exact)) / len(exact)


def flips() -> None:
    side, (x0, x1, y0, y1) = 48, REGION
    centres = [(i + 0.5) / side for i in range(side)]
    starts = [(x0 + x * (x1 - x0), y0 + y * (y1 - y0)) for y in centres for x in centres]
    ours = Entry("Pendula", trial("flips", TIME, side, *REGION))
    forms = heyoka_entries(5, lambda h: {f"events, batch of {w}": h.flips(TIME, starts, w) for w in h.WIDTHS})
    race([ours, *forms], 7)
    exact = trial("rk4-flips", TIME, side, *REGION, 5e-4)()[1:]
    work = f"flip map, {side}×{side}, {TIME:g} s"
    report(work, ours, [fastest(forms)], lambda it: f"| {share_within(it.results, exact, 1e-4):.2%} within 0.1 ms")


def draft() -> None:
    side, tolerance = 96, 0.01
    exact = trial("flips", TIME, side, *REGION)()[1:]
    ours = Entry("Pendula, draft", trial("draft-flips", TIME, side, *REGION))
    wanted, best = share_within(ours.run()[1:], exact, tolerance), -math.inf
    # Rounding may keep RK4 from ever being as good, and it then takes the step at which it comes nearest.
    for step in (round(0.02 / 1.15**rung, 5) for rung in range(20)):
        entry = Entry(f"RK4 on lanes of floats, {step * 1e3:g} ms", trial("rk4-draft-flips", TIME, side, *REGION, step))
        share = share_within(entry.run()[1:], exact, tolerance)
        if share > best:
            rival, best = entry, share
        if share >= wanted:
            break
    race([ours, rival], 12)
    work = f"draft map, {side}×{side}, {TIME:g} s"
    report(work, ours, [rival], lambda it: f"| {share_within(it.results, exact, tolerance):.2%} within 10 ms")
