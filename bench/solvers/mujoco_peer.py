"""A chain of uniform rods in MuJoCo, under RK4, with everything that it does not need turned off."""

import itertools
import time

import mujoco

from machines import Rods

VERSION: str = mujoco.__version__

mujoco.set_mju_user_warning(lambda _: None)  # a step that is too long fails by its error, and needs no log file


def chain_xml(links: int, length: float, mass: float, step: float) -> str:
    inertia = mass * length * length / 12
    rod = f'<joint axis="0 1 0"/><inertial pos="0 0 {-length / 2}" mass="{mass}" diaginertia="{f"{inertia} " * 3}"/>'
    bodies = "".join(f'<body pos="0 0 {-length if i else 0}">{rod}' for i in range(links)) + "</body>" * links
    return (
        f'<mujoco><option integrator="RK4" timestep="{step}" gravity="0 0 -9.81">'
        '<flag constraint="disable" contact="disable" actuation="disable" sensor="disable" spring="disable" '
        'damper="disable" island="disable" warmstart="disable"/>'
        f"</option><worldbody>{bodies}</worldbody></mujoco>"
    )


def rods(chain: Rods, steps: int, allowed: float) -> list[float]:
    """Takes `steps` between readings, and stops early once the energy has changed by more than `allowed`. Gives the CPU
    seconds of stepping, the largest change in energy, the last energy and the last angles."""
    step = chain.time / chain.readings / steps
    model = mujoco.MjModel.from_xml_string(chain_xml(chain.links, chain.length, chain.mass, step))
    if chain.damping:
        model.opt.disableflags &= ~int(mujoco.mjtDisableBit.mjDSBL_DAMPER)
        model.dof_damping[:] = chain.damping
    data = mujoco.MjData(model)
    data.qpos[0] = 1

    def energy() -> float:
        pairs = zip(itertools.accumulate(data.qpos), itertools.accumulate(data.qvel))
        return chain.energy([value for pair in pairs for value in pair])

    start, seconds, worst = energy(), 0.0, 0.0
    for _ in range(chain.readings):
        began = time.process_time()
        mujoco.mj_step(model, data, nstep=steps)
        seconds += time.process_time() - began
        worst = max(worst, abs(energy() - start))
        if worst > allowed:
            break
    return [seconds, worst, energy(), *itertools.accumulate(data.qpos)]
