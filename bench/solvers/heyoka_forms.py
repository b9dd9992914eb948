"""Ways to write a machine's equations for heyoka. Its time goes with the number of products, quotients and sines."""

from dataclasses import dataclass
from typing import Any, Callable

import heyoka as hy
import numpy as np

from machines import GRAVITY, Machine, Rods

Equations = list[tuple[Any, Any]]


@dataclass
class Form:
    """A machine's state comes first, and starts at rest. `rates` turns any momenta in it into rates."""

    equations: Equations
    more: tuple[float, ...] = ()  # where further variables start
    rates: Callable[[Any], Any] = lambda state: state


def variables(count: int) -> tuple[list[Any], list[Any]]:
    return [hy.expression(f"q{i}") for i in range(count)], [hy.expression(f"v{i}") for i in range(count)]


def paired(positions: list[Any], rates: list[Any], velocities: list[Any], slopes: list[Any]) -> Equations:
    return [pair for q, rate, v, slope in zip(positions, rates, velocities, slopes) for pair in ((q, rate), (v, slope))]


def torques(damping: float, rates: list[Any], drive: Any) -> list[Any]:
    """On each link, from the joints at its two ends."""
    joints = [damping * (inner - rate) for inner, rate in zip([0.0, *rates], rates)] + [0.0]
    joints[0] += drive
    return [own - outer for own, outer in zip(joints, joints[1:])]


def solve(matrix: list[list[Any]], right: list[Any]) -> list[Any]:
    """Eliminates from the last row up, using the symmetry. The zeros of a band stay zero."""
    count, zero = len(right), hy.expression(0.0)
    factors = [[zero] * count for _ in right]
    for p in reversed(range(count)):
        for i in range(p):
            if matrix[p][i] != zero:
                factors[p][i] = matrix[p][i] / matrix[p][p]
                right[i] = right[i] - factors[p][i] * right[p]
                for j in range(i + 1):
                    matrix[i][j] = matrix[i][j] - factors[p][i] * matrix[p][j]
    found: list[Any] = []
    for p in range(count):
        found.append(hy.sum([right[p] / matrix[p][p], *(-factors[p][i] * found[i] for i in range(p))]))
    return found


def lagrange(machine: Machine, drive: Any) -> Form:
    """The textbook's mass matrix."""
    n = machine.links
    q, v = variables(n)
    matrix = [[(n - i) * hy.cos(q[j] - q[i]) for j in range(i)] + [hy.expression(float(n - i))] for i in range(n)]
    right = [torque - (n - i) * GRAVITY * hy.sin(q[i]) for i, torque in enumerate(torques(machine.damping, v, drive))]
    for i in range(n):
        for j in range(i):
            right[j] -= (n - i) * (hy.sin(q[j] - q[i]) * v[i] ** 2)
            right[i] += (n - i) * (hy.sin(q[j] - q[i]) * v[j] ** 2)
    return Form(paired(q, v, v, solve(matrix, right)))


def tensions(machine: Machine, _: Any) -> Form:
    """Without torques, the rods' tensions solve a tridiagonal system, so the work is O(links)."""
    n = machine.links
    q, v = variables(n)
    bends = [outer - inner for inner, outer in zip(q, q[1:])]
    matrix = [[hy.expression(0.0)] * i + [hy.expression(2.0 if i else 1.0)] for i in range(n)]
    for i, bend in enumerate(bends):
        matrix[i + 1][i] = -hy.cos(bend)
    pull = solve(matrix, [v[0] ** 2 + GRAVITY * hy.cos(q[0]), *(rate**2 for rate in v[1:])])
    slopes = [-GRAVITY * hy.sin(q[0])] + [-(pull[i] * hy.sin(bend)) for i, bend in enumerate(bends)]
    for i, bend in enumerate(bends):
        slopes[i] += pull[i + 1] * hy.sin(bend)
    return Form(paired(q, v, v, slopes))


def hamilton(machine: Machine, drive: Any) -> Form:
    """Two coordinates and their momenta, with the rates shared between the equations. A cart is the first."""
    q, p = variables(2)
    heavier = 1 + (machine.cart_mass or 1)

    def rates(cos: Callable[[Any], Any], q0: Any, p0: Any, q1: Any, p1: Any) -> list[Any]:
        cosine = cos(q1 if machine.cart_mass else q0 - q1)
        first = (p0 - p1 * cosine) / (heavier - cosine**2)
        return [first, p1 - first * cosine]

    v = rates(hy.cos, q[0], p[0], q[1], p[1])
    if machine.cart_mass:
        slopes = [hy.expression(0.0), -(v[0] * v[1] + GRAVITY) * hy.sin(q[1])]
    else:
        twist, (inner, outer) = v[0] * v[1] * hy.sin(q[0] - q[1]), torques(machine.damping, v, drive)
        slopes = [inner - twist - 2 * GRAVITY * hy.sin(q[0]), outer + twist - GRAVITY * hy.sin(q[1])]

    def with_rates(state: Any) -> Any:
        first, second = rates(np.cos, *state[:4])
        return np.array([state[0], first, state[2], second])

    return Form(paired(q, v, p, slopes), rates=with_rates)


def cart_pole(machine: Machine, _: Any) -> Form:
    q, v = variables(2)
    sine, cosine = hy.sin(q[1]), hy.cos(q[1])
    push = sine * (v[1] ** 2 + GRAVITY * cosine) / (machine.cart_mass + sine**2)
    return Form(paired(q, v, v, [push, -GRAVITY * sine - push * cosine]))


def forms(machine: Machine) -> dict[str, Form]:
    """Those that may be the fastest. A drive is a cosine of the time, or an oscillator that needs no call of one."""
    writers: dict[str, Callable[[Machine, Any], Form]]
    if machine.cart_mass:
        writers = {"Lagrange": cart_pole, "Hamilton": hamilton}
    else:
        writers = {"Lagrange": lagrange} if machine.links <= 3 else {}
        writers |= {"Hamilton": hamilton} if machine.links == 2 else {}
        writers |= {} if machine.damping or machine.torque else {"tensions": tensions}
    found = {name: write(machine, machine.torque * hy.cos(machine.omega * hy.time)) for name, write in writers.items()}
    for name, write in writers.items() if machine.torque else ():
        cosine, sine = hy.make_vars("cosine", "sine")
        form = found[f"{name} with an oscillator"] = write(machine, machine.torque * cosine)
        form.equations += [(cosine, -machine.omega * sine), (sine, machine.omega * cosine)]
        form.more = (1.0, 0.0)
    return found


def articulated(rods: Rods) -> Equations:
    """The recursion of docs/equations.md, with each rod's mass and length as the units: O(links) products."""
    q, v = variables(rods.links)
    twists = torques(rods.damping / (rods.mass * rods.length**2), v, 0.0)
    xx = xy = yy = zx = zy = hy.expression(0.0)  # the apparent mass of all beyond, and its pull
    inward = []
    for angle, rate, twist in reversed(list(zip(q, v, twists))):
        c, s = hy.cos(angle), hy.sin(angle)
        bx, by = -(rate**2 * s), rate**2 * c
        outer_x, outer_y = xx * c + xy * s, xy * c + yy * s
        ux, uy, inertia = outer_x + 0.5 * c, outer_y + 0.5 * s, 1 / 3 + c * outer_x + s * outer_y
        zx, zy = zx - xx * bx - xy * by, zy - xy * bx - yy * by
        torque = twist + c * zx + s * zy
        rx, ry, turn = ux / inertia, uy / inertia, torque / inertia
        zx, zy = zx - 0.5 * bx - ux * turn, zy - 0.5 * by - uy * turn
        xx, xy, yy = xx + 1.0 - ux * rx, xy - ux * ry, yy + 1.0 - uy * ry
        inward.append((c, s, bx, by, rx, ry, turn))
    px, py, slopes = hy.expression(0.0), hy.expression(GRAVITY / rods.length), []
    for c, s, bx, by, rx, ry, turn in reversed(inward):
        slopes.append(turn - rx * px - ry * py)
        px, py = px + slopes[-1] * c + bx, py + slopes[-1] * s + by
    return paired(q, v, v, slopes)
