"""What Pendula and its peers all follow."""

import math
from dataclasses import dataclass
from typing import Sequence

GRAVITY = 9.81
ANGLES = tuple(degrees * math.pi / 180 for degrees in (120, -10, 100, 60, 140))
COPIES, SPREAD = 64, 0.1  # of an ensemble

States = list[list[float]]  # of each copy, at each reading in turn


@dataclass(frozen=True)
class Machine:
    """Unit point masses on light rods of 1 m. A state is cart_x and cart_v on a cart, and then angle1, rate1…"""

    title: str
    links: int
    time: float  # s, that one trajectory is followed
    damping: float = 0
    torque: float = 0
    omega: float = 0
    cart_mass: float = 0

    @property
    def columns(self) -> list[str]:
        links = [f"{name}{i + 1}" for i in range(self.links) for name in ("angle", "rate")]
        return ["cart_x", "cart_v"] * bool(self.cart_mass) + links

    @property
    def words(self) -> list[str]:
        """The scene, for `pendula run`."""
        keys: dict[str, object] = {"chain.links": self.links, "chain.length": 1, "chain.mass": 1}
        keys |= {"chain.angle": ",".join(f"{angle!r}rad" for angle in ANGLES[: self.links])}
        keys |= {"chain.damping": self.damping, "world.gravity": GRAVITY}
        if self.cart_mass:
            keys |= {"world.system": "cart", "cart.mass": self.cart_mass, "cart.damping": 0}
        else:
            keys |= {"drive.torque": self.torque, "drive.omega": self.omega}
        return ["single", *(f"{key}={value}" for key, value in keys.items())]

    def starts(self, copies: int) -> States:
        """At rest, spread as ensemble.spread spreads them."""
        cart = [0.0, 0.0] * bool(self.cart_mass)
        rest = [value for angle in ANGLES[: self.links][1:] for value in (angle, 0.0)]
        shifts = [SPREAD * (copy / (copies - 1) - 0.5) for copy in range(copies)] if copies > 1 else [0.0]
        return [[*cart, ANGLES[0] + shift, 0.0, *rest] for shift in shifts]

    def energy(self, state: Sequence[float]) -> float:
        first = 2 * bool(self.cart_mass)
        across, up, height = state[1] if first else 0.0, 0.0, 0.0
        total = self.cart_mass * across**2 / 2
        for angle, rate in zip(state[first::2], state[first:][1::2]):
            across, up, height = across + rate * math.cos(angle), up + rate * math.sin(angle), height - math.cos(angle)
            total += (across**2 + up**2) / 2 + GRAVITY * height
        return total


@dataclass(frozen=True)
class Rods:
    """2 m and 1 kg of uniform rods, let go straight from 1 rad."""

    links: int
    damping: float = 0  # N m s/rad, at each joint
    time: float = 5
    readings: int = 50

    @property
    def length(self) -> float:
        return 2 / self.links

    @property
    def mass(self) -> float:
        return 1 / self.links

    @property
    def words(self) -> list[str]:
        keys = {"links": self.links, "length": self.length, "mass": self.mass, "com": self.length / 2}
        keys |= {"inertia": self.mass * self.length**2 / 12, "damping": self.damping}
        return [f"chain.{key}={value!r}" for key, value in keys.items()] + ["chain.angle=1rad"]

    def energy(self, state: Sequence[float]) -> float:
        across = up = height = total = 0.0
        for angle, rate in zip(state[::2], state[1::2]):
            x, y, drop = (
                self.length / 2 * part for part in (rate * math.cos(angle), rate * math.sin(angle), math.cos(angle))
            )
            total += ((across + x) ** 2 + (up + y) ** 2 + (x**2 + y**2) / 3) / 2 + GRAVITY * (height - drop)
            across, up, height = across + 2 * x, up + 2 * y, height - 2 * drop
        return self.mass * total


MACHINES = {
    "one": Machine("one link, damped and driven", 1, 40000, damping=1.5, torque=11.5, omega=2.1),
    "two": Machine("two links, damped and driven", 2, 5000, damping=0.1, torque=10, omega=2),
    "three": Machine("three links", 3, 2000),
    "five": Machine("five links", 5, 1000),
    "cart": Machine("cart-pole", 1, 10000, cart_mass=5),
    "double": Machine("frictionless double pendulum", 2, 4000),
}
