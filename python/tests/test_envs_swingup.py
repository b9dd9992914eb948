"""Swingup, against the scene's own control loop, and the example that learns."""

import os
import runpy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import pendula
import pendula.envs

ROTOR = {"world.gravity": 0, "chain.links": 1, "chain.mass": 2, "control.period": 0.5}  # angle'' = u / 2


def swingup(scene=None, keys=None, **keywords):
    return gym.make("pendula/Swingup-v0", scene=pendula.Scene(scene, keys), **keywords).unwrapped


def test_u_is_limited_delayed_and_must_overcome_friction():
    env = swingup(keys={**ROTOR, "control.limit": 4, "control.delay": 2, "chain.friction": 1})
    assert env.action_space == gym.spaces.Box(-4, 4, (1,))
    for u, rates in (100, [0, 0, 0.75, 1.5]), (0.9, [0, 0, 0, 0]):
        env.reset(seed=0)
        assert [env.step([u])[0][2] for _ in rates] == pytest.approx(rates)


def test_only_the_sensors_are_seen_and_the_reward_is_for_the_truth():
    keys = {"control.sensors": "cart_x, angle1", "control.noise": "0.1, 0", "control.resolution": "0, 0.5rad"}
    envs = gym.make_vec("pendula/Swingup-v0", 2000, scene="cartpole", keys=keys)
    assert envs.observation_names == ["cart_x", "cos angle1", "sin angle1"]
    envs.reset(seed=0, options={"state": [0, 0, np.pi, 0]})
    seen, rewards, *_ = envs.step(np.zeros((2000, 1)))
    assert seen[:, 0].std() == pytest.approx(0.1, rel=0.06)
    assert seen[:, 1] == pytest.approx(np.cos(3))
    assert rewards == pytest.approx(1)


def test_hanging_earns_nothing_and_leaving_the_track_ends_an_episode():
    env = swingup("cartpole2")
    env.reset(options={"state": np.zeros(6)})
    assert env.step([0])[1:3] == (0, False)
    env.reset(options={"state": [-1.48, -1.5, 0, 0, 0, 0]})
    assert [env.step([0])[2] for _ in range(2)] == [False, True]


@pytest.mark.filterwarnings("ignore::pendula.Note")
@pytest.mark.parametrize("keys", [{}, {"cart.friction": 1, "disturbance.impulse": 3}])
def test_it_is_the_plant_that_a_controller_meets(keys):
    scene = pendula.Scene("cartpole", {"control.limit": 20, "control.delay": 3, "control.plant_error": 0.1, **keys})
    rows = scene.run(time=1, every=1, controller=lambda t, state: 30 * np.sin(9 * t) - state[1])
    env = swingup(scene)
    env.reset(options={"spread": 0})
    for step in range(100):
        env.step([30 * np.sin(9 * step * env.dt) - env.state[1]])
    assert env.state == pytest.approx([rows[name][-1] for name in env.state_names], abs=1e-9)


@pytest.mark.parametrize("scene", ["cartpole", "driven"])
def test_a_vector_is_as_many_single_ones(scene):
    keys = {"control.delay": 1, "control.noise": 0.01}
    if scene == "cartpole":
        keys.update({"cart.track": 1.51, "control.period": 0.05})
    keywords = {"scene": scene, "keys": keys, "max_episode_steps": 7}
    native, looped = (gym.make_vec("pendula/Swingup-v0", 4, mode, **keywords) for mode in (None, "sync"))
    assert data_equivalence(native.reset(seed=5), looped.reset(seed=5), exact=True)
    native.action_space.seed(0)
    for step in range(30):
        actions = native.action_space.sample()
        assert data_equivalence(native.step(actions), looped.step(actions), exact=True)
        if step == 3:
            mask = np.array([False, True, False, False])
            assert data_equivalence(*(each.reset(options={"reset_mask": mask}) for each in (native, looped)))


CRANK = """
[world]
system = mechanism
[mechanism]
coordinates = a, s
angles = a
potential = 2 * (s - 1)^2
[start]
s = 1
[goal]
a = 180deg
s = 1
[body.bob]
mass = 2
x = sin(a)
y = -cos(a)
[body.slider]
mass = 1
x = s
[force]
a = u
s = t
[draw]
rods = origin bob
springs = origin slider
[control]
period = 0.1
limit = 30
"""


def test_a_mechanism_has_its_goal_its_clock_and_its_picture(tmp_path):
    (tmp_path / "crank.ini").write_text(CRANK)
    env = gym.make("pendula/Swingup-v0", scene=tmp_path / "crank.ini", render_mode="rgb_array").unwrapped
    assert env.observation_names == ["cos a", "sin a", "rate_a", "s", "rate_s"]
    for _ in range(2):
        env.reset(options={"state": [np.pi / 2, 0, 1, 0]})
        for _ in range(10):
            env.step([2 * 9.81])  # which holds the bob level
        assert env.state == pytest.approx([np.pi / 2, 0, 1.25 - np.sin(2) / 8, (1 - np.cos(2)) / 4], abs=1e-9)
    env.reset(options={"state": [np.pi, 0, 1, 0]})
    assert env.step([0])[1] == pytest.approx(1, abs=1e-4)
    frame = env.render()
    assert (frame[:200, 250] < 100).all(axis=1).any() and (frame[300:] == 255).all()


def test_misuse_is_refused():
    with pytest.raises(pendula.Error, match="takes an input"):
        swingup("room")
    env = swingup("acrobot")
    with pytest.raises(pendula.InputError, match="not low"):
        env.reset(options={"low": 0})
    with pytest.raises(pendula.InputError, match="state"):
        env.reset(options={"state": [0, 0]})
    env.reset()
    with pytest.raises(pendula.InputError, match="finite"):
        env.step([np.nan])
    with pytest.raises(pendula.InputError, match="at a reset"):
        env.state = np.zeros(4)
    env.close()
    with pytest.raises(pendula.InputError, match="closed"):
        env.step([0])


def test_the_example_learns_to_swing_up():
    example = os.path.join(os.environ["PENDULA_SOURCE"], "examples", "python", "learn_swingup.py")
    found = runpy.run_path(example)
    assert found["upright"] > 0.9 and found["scores"].mean() > -200
