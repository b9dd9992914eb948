"""Learns to swing a pendulum up and hold it there, in a few seconds and with NumPy alone.

The cross-entropy method finds the policy's six weights: try a crowd of policies at once, each in a few environments,
and draw the next crowd about the best.
"""

import gymnasium
import numpy as np
from numpy.typing import NDArray

import pendula.envs  # noqa: F401

CROWD, BEST, TRIALS, ROUNDS = 64, 8, 8, 20
Array = NDArray[np.float64]

envs = gymnasium.make_vec("pendula/Pendulum-v1", CROWD * TRIALS)


def play(policies: Array, seeds: list[int], steps: int) -> tuple[Array, Array]:
    """Gives each policy's mean return, and the last observations."""
    weights = np.repeat(policies, TRIALS, axis=0).T
    seen, _ = envs.reset(seed=seeds)  # type: ignore[arg-type]
    returns = np.zeros(envs.num_envs)
    for _ in range(steps):
        cos, sin, rate = seen.T / [[1], [1], [4]]
        features = [sin, rate, cos * sin, cos * rate, rate * rate * sin, rate * rate * rate]
        seen, rewards, *_ = envs.step(np.sum(weights * features, axis=0)[:, None])
        returns += rewards
    return returns.reshape(CROWD, TRIALS).mean(axis=1), seen


random = np.random.default_rng(0)
mean, spread = np.zeros(6), np.full(6, 10.0)
for turn in range(ROUNDS):
    crowd = random.normal(mean, spread, (CROWD, 6))
    scores, _ = play(crowd, random.integers(10**6, size=TRIALS).tolist() * CROWD, 120)  # the same starts for each
    best = crowd[np.argsort(scores)[-BEST:]]
    mean, spread = best.mean(axis=0), best.std(axis=0) + 2 * (1 - turn / ROUNDS)
    print(f"round {turn + 1}: mean return {scores.mean():.0f}")

scores, last = play(np.tile(mean, (CROWD, 1)), list(range(envs.num_envs)), 200)
upright = np.mean(last[:, 0] > np.cos(0.1))
print(f"In {envs.num_envs} new episodes the mean return is {scores.mean():.0f}, and {upright:.0%} end upright.")
