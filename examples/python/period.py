"""A pendulum's period against its amplitude, measured from its motion, beside the elliptic integral."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ellipk

import pendula

scene = pendula.Scene("single")
small_swing = 2 * np.pi / scene.linearize().frequencies[0]


def period(amplitude: float) -> float:
    """The time between two passes through the bottom in the same direction."""
    scene["chain.angle"] = amplitude
    passes = scene.poincare(time=10 * small_swing, when="angle1=0")["t"]
    return float(passes[1] - passes[0])


def elliptic(degrees: ArrayLike) -> ArrayLike:
    return np.asarray(small_swing * 2 / np.pi * ellipk(np.sin(np.radians(degrees) / 2) ** 2))


degrees = np.arange(5, 180, 10)
periods = np.array([period(amplitude) for amplitude in np.radians(degrees)])
print(f"largest relative difference: {np.abs(periods / elliptic(degrees) - 1).max():.1e}")

finely = np.linspace(0, 177, 300)
plt.plot(finely, elliptic(finely), label="elliptic integral")
plt.plot(degrees, periods, "o", label="Pendula")
plt.axhline(small_swing, color="grey", linestyle="--", label="small swings")
plt.xlabel("amplitude (degrees)")
plt.ylabel("period (s)")
plt.legend()
plt.show()
