"""Damped rods under the implicit method, against Taylor steps and MuJoCo's implicit integrators: stiff.py PENDULA

The rope is 2 m and 1 kg, with 0.1 N m s/rad at each joint, and falls from 1 rad for 2 s. The error is the largest in
any angle, read every 0.25 s, against Taylor steps at full precision. Pendula's time is that of the whole `run`."""

import itertools
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable

DAMPING, DURATION, SAMPLES = 0.1, 2.0, 8

Angles = list[list[float]]
Trial = Callable[[float], tuple[float, Angles]]


def pendula(links: int, method: str) -> Trial:
    def trial(tolerance: float) -> tuple[float, Angles]:
        length, mass = 2 / links, 1 / links
        rods = dict(links=links, angle="1rad", length=length, mass=mass, com=length / 2, damping=DAMPING)
        keys = [f"chain.{name}={value}" for name, value in rods.items()]
        keys += [f"chain.inertia={mass * length**2 / 12}", f"solver.method={method}", f"solver.tolerance={tolerance}"]
        command = [sys.argv[1], "run", *keys, "--time", str(DURATION), "--every", str(DURATION / SAMPLES)]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        rows = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[2:]
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        return seconds, [[float(cell) for cell in row.split(",")[1:][:links]] for row in rows]

    return trial


def mujoco_rods(links: int, integrator: str) -> Trial:
    import mujoco
    from mujoco_peer import chain_xml

    def trial(steps: float) -> tuple[float, Angles]:
        model = mujoco.MjModel.from_xml_string(chain_xml(links, 2 / links, 1 / links, DURATION / SAMPLES / steps))
        model.opt.integrator = getattr(mujoco.mjtIntegrator, "mjINT_" + integrator.upper())
        model.opt.disableflags &= ~int(mujoco.mjtDisableBit.mjDSBL_DAMPER)
        model.dof_damping[:] = DAMPING
        data = mujoco.MjData(model)
        data.qpos[0] = 1
        began, angles = time.process_time(), []
        for _ in range(SAMPLES):
            mujoco.mj_step(model, data, nstep=int(steps))
            angles.append(list(itertools.accumulate(data.qpos)))
        return time.process_time() - began, angles

    return trial


def quickest(trial: Trial, ladder: Iterable[float], truth: Angles, allowed: float) -> tuple[float, float]:
    """The best of two times, and the error, at the first setting that is accurate enough."""
    for setting in ladder:
        seconds, angles = trial(setting)
        error = max(abs(a - b) for row, true in zip(angles, truth) for a, b in zip(row, true))
        if error <= allowed:
            return min(seconds, trial(setting)[0]), error
    raise RuntimeError(f"no setting reached {allowed} rad")


def row(work: str, ours: tuple[float, float], peer: str, theirs: tuple[float, float], target: float) -> None:
    ratio = theirs[0] / ours[0]
    met = "yes" if ratio >= target else "**no**"
    sides = [f"{seconds:.3g} s, {error:.0e} rad" for seconds, error in (ours, theirs)]
    print(f"| {work} | {sides[0]} | {peer} | {sides[1]} | {ratio:.3g} | at least {target} | {met} |", flush=True)


def main() -> None:
    print("\n## Stiff damping\n\n| Work | Implicit | Peer | Peer's | Ratio | Target | Met |\n" + "|---" * 7 + "|")
    tolerances = [1e-2 / 2**rung for rung in range(24)]
    implicit = pendula(100, "implicit")
    seconds, truth = pendula(100, "taylor")(2.2e-16)
    row("100 rods to 1e-5 rad", quickest(implicit, tolerances, truth, 1e-5), "taylor, as by default", (seconds, 0), 100)
    ours = quickest(implicit, tolerances, truth, 1e-3)
    for integrator in ("Euler", "implicitfast", "implicit"):
        try:
            theirs = quickest(mujoco_rods(100, integrator), (round(99 * 1.3**n) for n in range(24)), truth, 1e-3)
            row("100 rods to 1e-3 rad", ours, f"MuJoCo's {integrator}", theirs, 1)
        except ImportError:
            print(f"| 100 rods to 1e-3 rad | | MuJoCo's {integrator} | absent | | | |")
    long_rope = pendula(1000, "implicit")
    seconds, error = quickest(long_rope, tolerances[8:], long_rope(1e-9)[1], 1e-5)
    print(f"| 1,000 rods to 1e-5 rad | {seconds:.3g} s, {error:.0e} rad | itself at 1e-9 | | | | |")


if __name__ == "__main__":
    main()
