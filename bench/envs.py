"""Gymnasium's vectorised environments against Pendula's: the whole env.step, with its resets, on one core."""

import time
from typing import Any

import gymnasium
import numpy as np

import pendula.envs  # noqa: F401

COPIES = 4096
ROUNDING = 2.0**-24  # of single precision, at 1


class Player:
    """Takes random actions, which are drawn beforehand, and keeps its best pace."""

    def __init__(self, name: str, steps: int, warm_up: int, **keywords: Any) -> None:
        self.envs: Any = gymnasium.make_vec(name, COPIES, **keywords)
        self.envs.reset(seed=0)
        self.envs.action_space.seed(0)
        for _ in range(warm_up):
            self.envs.step(self.envs.action_space.sample())
        self.steps, self.pace = steps, 0.0

    def play(self) -> None:
        actions = [self.envs.action_space.sample() for _ in range(self.steps)]
        start = time.process_time()
        for each in actions:
            self.envs.step(each)
        self.pace = max(self.pace, COPIES * self.steps / (time.process_time() - start))


def step_error(name: str, states: Any, **keywords: Any) -> float:
    """The largest error of one step from these states, in units of single precision's rounding at 1 or at the value."""
    tried, true = (gymnasium.make_vec("pendula/" + name, COPIES, **each) for each in (keywords, {}))
    setattr(true, "_solver", lambda *_: {})  # the engine's default is exact to double precision
    tried.action_space.seed(1)
    actions, ends = tried.action_space.sample(), []
    for envs in tried, true:
        envs.reset(seed=0)
        setattr(envs, "state", states)
        envs.step(actions)
        ends.append(getattr(envs, "state"))
    error = (ends[0] - ends[1] + np.pi) % (2 * np.pi) - np.pi
    return float(np.max(np.abs(error) / np.maximum(np.abs(ends[1]), 1)) / ROUNDING)


def row(work: str, result: float, unit: str, target: str = "", met: bool = True) -> None:
    verdict = "" if not target else "yes" if met else "**no**"
    print(f"| {work} | {result:,.{0 if result >= 100 else 1 if result >= 10 else 2}f} {unit} | {target} | {verdict} |")


def compare(name: str, steps: int, their_steps: int, turns: int, target: float) -> None:
    ours = Player("pendula/" + name, steps, 100, threads=1)
    theirs = Player(name, their_steps, 4 * (their_steps - 1))
    errors: list[list[Any]] = []
    for _ in range(turns):
        ours.play()
        theirs.play()
        if len(errors) < 5:
            errors.append([step_error(name, ours.envs.state, exact=exact) for exact in (True, False)])
    ratio, (error, their_error) = ours.pace / theirs.pace, np.max(errors, axis=0)
    row(f"{name}, Pendula", ours.pace / 1e6, "million steps/s")
    row("against Gymnasium", ratio, "times", f"at least {target}" if target else "", ratio >= target)
    row("a step's error", error, "roundings", "at most 1", error <= 1)
    row("that of Gymnasium's method", their_error, "roundings")


def main() -> None:
    print(f"\n## 4,096 Gymnasium {gymnasium.__version__} environments with random actions, on one core\n")
    print("| Work | Result | Target | Met |\n|---|---|---|---|")
    compare("CartPole-v1", 25, 25, 80, 1)
    compare("Acrobot-v1", 100, 1, 3, 100)
    compare("Pendulum-v1", 201, 1, 3, 0)
    for label, keys in ("cartpole", {}), ("cartpole with dry friction", {"cart.friction": 1}):
        player = Player("pendula/Swingup-v0", 20, 20, scene="cartpole", keys=keys, threads=1)
        for _ in range(3):
            player.play()
        row(f"Swingup-v0, {label}", player.pace / 1e6, "million steps/s")


if __name__ == "__main__":
    main()
