"""Gymnasium environments. Importing this registers them, single and vectorised.

    import gymnasium, pendula.envs
    env = gymnasium.make("pendula/CartPole-v1")
    envs = gymnasium.make_vec("pendula/Swingup-v0", 4096, scene="acrobot")

CartPole-v1, Acrobot-v1 and Pendulum-v1 stand in for Gymnasium's own, with exact motion. Swingup-v0 takes any scene.
"""

try:
    from gymnasium import register as _register
    from gymnasium.vector import AutoresetMode as _AutoresetMode  # noqa: F401
except ImportError as error:
    raise ImportError("pendula.envs needs Gymnasium 1.1 or later: pip install --upgrade gymnasium") from error

from ._acrobot import AcrobotEnv, AcrobotVectorEnv
from ._cartpole import CartPoleEnv, CartPoleVectorEnv
from ._pendulum import PendulumEnv, PendulumVectorEnv
from ._swingup import SwingupEnv, SwingupVectorEnv

__all__ = [
    "AcrobotEnv",
    "AcrobotVectorEnv",
    "CartPoleEnv",
    "CartPoleVectorEnv",
    "PendulumEnv",
    "PendulumVectorEnv",
    "SwingupEnv",
    "SwingupVectorEnv",
]

for _name, _version, _steps, _solved in (
    ("CartPole", 1, 500, 475.0),
    ("Acrobot", 1, 500, -100.0),
    ("Pendulum", 1, 200, None),
    ("Swingup", 0, 1000, None),
):
    _register(
        f"pendula/{_name}-v{_version}",
        entry_point=f"{__name__}:{_name}Env",
        vector_entry_point=f"{__name__}:{_name}VectorEnv",
        max_episode_steps=_steps,
        reward_threshold=_solved,
    )
