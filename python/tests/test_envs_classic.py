"""CartPole, Acrobot and Pendulum, against Gymnasium's own."""

import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from scipy.integrate import solve_ivp

import pendula
import pendula.envs

NAMES = ["CartPole-v1", "Acrobot-v1", "Pendulum-v1"]
OPTIONS = {"low": -0.15, "high": 0.2, "x_init": 0.5, "y_init": 7}


def assert_alike(ours, theirs):
    """Arrays, or tuples of them, to an observation's rounding."""
    for mine, other in zip(ours, theirs):
        assert np.shape(mine) == np.shape(other)
        if isinstance(other, dict):
            assert mine.keys() == other.keys()
        else:
            np.testing.assert_allclose(np.asarray(mine, float), np.asarray(other, float), rtol=3e-7, atol=1e-8)


@pytest.mark.parametrize("name", NAMES + ["Swingup-v0"])
def test_gymnasiums_checker_passes(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*(infinity|symmetric and normalized)")  # as for Gymnasium's own
        check_env(gym.make("pendula/" + name).unwrapped)


@pytest.mark.parametrize("name", NAMES)
def test_spaces_limits_and_starts_are_gymnasiums(name):
    ours, theirs = gym.make("pendula/" + name), gym.make(name)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.spec.max_episode_steps == theirs.spec.max_episode_steps
    assert ours.spec.reward_threshold == theirs.spec.reward_threshold
    assert ours.metadata["render_fps"] == theirs.metadata["render_fps"]
    for seed in range(20):
        for keywords in {"seed": seed}, {}, {"options": OPTIONS}:
            assert data_equivalence(ours.reset(**keywords), theirs.reset(**keywords), exact=True)


@pytest.mark.parametrize(
    "name, keywords, attributes",
    [
        ("CartPole-v1", {}, {}),
        ("CartPole-v1", {"sutton_barto_reward": True}, {"kinematics_integrator": "semi", "gravity": 3, "tau": 0.05}),
        ("Acrobot-v1", {}, {}),
        ("Acrobot-v1", {}, {"AVAIL_TORQUE": [-9, 0, 9], "MAX_VEL_2": 4, "torque_noise_max": 0.3, "LINK_MASS_2": 0.5}),
        ("Pendulum-v1", {}, {}),
        ("Pendulum-v1", {"g": -3.0}, {"l": 0.7, "max_speed": 2}),
    ],
)
def test_without_exact_motion_one_follows_gymnasium(name, keywords, attributes):
    ours = gym.make("pendula/" + name, 100, exact=False, **keywords)
    theirs = gym.make(name, 100, **keywords)
    for env in ours, theirs:
        vars(env.unwrapped).update(attributes)
        env.reset(seed=3)
    theirs.action_space.seed(1)
    for _ in range(300):
        action = theirs.action_space.sample() * (2 if name == "Pendulum-v1" else 1)
        step = theirs.step(action)
        assert_alike(ours.step(action), step)
        if step[2] or step[3]:
            assert_alike(ours.reset(), theirs.reset())


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("name", NAMES)
def test_without_exact_motion_a_vector_follows_gymnasium(name, mode):
    native = name == "CartPole-v1" and mode == AutoresetMode.NEXT_STEP
    how = {} if native else {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    limit = 12 if name == "CartPole-v1" else 3
    theirs = gym.make_vec(name, 5, max_episode_steps=limit, **how)
    ours = gym.make_vec("pendula/" + name, 5, max_episode_steps=limit, exact=False, autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] == mode
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    theirs.action_space.seed(2)
    for seed in 7, None, 8 if native else [4, None, 4, 1, 0]:
        assert_alike(ours.reset(seed=seed, options=OPTIONS), theirs.reset(seed=seed, options=OPTIONS))
        for _ in range(30):
            actions = theirs.action_space.sample()
            mine, other = ours.step(actions), theirs.step(actions)
            assert_alike(mine, other)
            assert mine[0].dtype == np.float32
            over = other[2] | other[3]
            if "final_obs" in other[4]:
                assert np.array_equal(mine[4]["_final_obs"], over)
                assert_alike(mine[4]["final_obs"][over], other[4]["final_obs"][over])
            if mode == AutoresetMode.DISABLED and over.any():
                with pytest.raises(gym.error.ResetNeeded):
                    ours.step(actions)
                assert_alike(ours.reset(options={"reset_mask": over}), theirs.reset(options={"reset_mask": over}))


def gymnasiums_slope(name, action):
    """The time derivative of a state, read from one of Gymnasium's own steps."""
    env = gym.make(name).unwrapped
    if name == "Acrobot-v1":
        return lambda t, state: env._dsdt(np.append(state, env.AVAIL_TORQUE[action]))[:4]

    def slope(t, state):
        env.state, env.steps_beyond_terminated, env.max_speed = state, None, np.inf
        env.step(action)
        rates = (env.state - state) / (env.tau if name == "CartPole-v1" else env.dt)
        rates[::2] = state[1::2]
        return rates

    return slope


@pytest.mark.parametrize(
    "name, dt, reach, action",
    [
        ("CartPole-v1", 0.02, [2, 3, 0.2, 3], 1),
        ("Acrobot-v1", 0.2, [3, 3, 3, 6], 0),
        ("Pendulum-v1", 0.05, [3, 7], np.array([1.5])),
    ],
)
def test_exact_motion_solves_gymnasiums_equations(name, dt, reach, action):
    envs = gym.make_vec("pendula/" + name, 12)
    envs.reset(seed=0)
    starts = np.random.default_rng(5).uniform(-1, 1, (12, len(reach))) * reach
    envs.state = starts.T
    envs.step(np.array([action] * 12))
    slope = gymnasiums_slope(name, action)
    for start, end in zip(starts, envs.state.T):
        error = end - solve_ivp(slope, (0, dt), start, "DOP853", rtol=1e-11, atol=1e-11).y[:, -1]
        assert np.abs((error + np.pi) % (2 * np.pi) - np.pi).max() < 2**-24


def test_a_free_pendulum_keeps_its_energy():
    env = gym.make("pendula/Pendulum-v1").unwrapped
    env.state = [1.0, 0.0]
    for _ in range(400):
        cosine, _, rate = env.step([0.0])[0]
        assert rate**2 / 6 + 5 * cosine == pytest.approx(5 * np.cos(1), abs=3e-6)


@pytest.mark.parametrize("name", NAMES)
def test_a_state_can_be_changed_in_place_and_kept(name):
    env = gym.make("pendula/" + name).unwrapped
    env.reset(seed=0)
    env.state[0] = 2
    kept, values = env.state, env.state.tolist()
    env.step(env.action_space.sample())
    assert env.state[0] == pytest.approx(2, abs=0.2)
    later, later_values = env.state, env.state.tolist()
    env.reset()
    assert (kept.tolist(), later.tolist()) == (values, later_values)


def test_a_fallen_pole_earns_nothing_more():
    env = gym.make("pendula/CartPole-v1").unwrapped
    env.state = [0, 0, 0.5, 0]
    assert env.step(0)[1:3] == (1, True)
    with pytest.warns(UserWarning, match="has ended"):
        assert env.step(0)[1:3] == (0, True)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("name", NAMES + ["Swingup-v0"])
def test_a_copy_goes_on_as_the_original(name, clone):
    keywords = {"keys": {"control.delay": 3, "control.noise": 0.1}} if name == "Swingup-v0" else {}
    name = "pendula/" + name
    for env in gym.make(name, **keywords), gym.make_vec(name, 3, max_episode_steps=6, **keywords):
        clone(env).reset()
        env.reset(seed=1)
        env.action_space.seed(1)
        for _ in range(4):
            env.step(env.action_space.sample())
        twin = clone(env)
        for _ in range(4):
            action = env.action_space.sample()
            assert data_equivalence(env.step(action), twin.step(action), exact=True)
        assert data_equivalence(env.reset(), twin.reset(), exact=True)


@pytest.mark.parametrize(
    "name, shape, state, side",
    [
        ("CartPole-v1", (400, 600, 3), [1, 0, 0.2, 0], 1),
        ("Acrobot-v1", (500, 500, 3), [1, 0, 0, 0], 1),
        ("Pendulum-v1", (500, 500, 3), [1, 0], -1),
    ],
)
def test_frames_lean_as_gymnasiums_do(name, shape, state, side):
    env = gym.make("pendula/" + name, render_mode="rgb_array")
    env.reset()
    env.unwrapped.state = state
    frame = env.render()
    assert (frame.shape, frame.dtype) == (shape, np.uint8)
    coloured = (frame[..., 0] > 220) & (frame[..., 2] < 50)
    assert side * (coloured.nonzero()[1].mean() - shape[1] / 2) > 30
    envs = gym.make_vec("pendula/" + name, 2, render_mode="rgb_array")
    envs.reset()
    envs.state = np.transpose([np.full(len(state), 1e6), state])
    assert np.array_equal(envs.render()[1], frame)


@pytest.mark.parametrize(
    "name, actions",
    [("CartPole-v1", each) for each in ([0, 2], [-1, 0], [0.5, 1], [0], "ab", None)]
    + [("Pendulum-v1", each) for each in ([[0], [np.nan]], [1, 2, 3], "ab")],
)
def test_bad_actions_are_refused_and_change_nothing(name, actions):
    envs = gym.make_vec("pendula/" + name, 2)
    with pytest.raises(gym.error.ResetNeeded):
        envs.step(actions)
    envs.reset()
    before = envs.state.copy()
    with pytest.raises(pendula.InputError):
        envs.step(actions)
    assert np.array_equal(envs.state, before)


@pytest.mark.parametrize("options", [{"low": 1, "high": 0}, {"low": "x"}, {"high": np.nan}, {"reset_mask": [1, 0]}])
def test_bad_options_are_refused(options):
    envs = gym.make_vec("pendula/Acrobot-v1", 2)
    envs.reset()
    with pytest.raises(pendula.InputError, match=next(iter(options))):
        envs.reset(options=options)
