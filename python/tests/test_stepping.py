"""Sims, batches and controllers."""

import copy
import math
import pickle

import numpy as np
import pendula
import pytest
from pendula import Batch, Scene, Sim

ROTOR = Scene("single", {"world.gravity": 0, "chain.mass": 2, "chain.length": 1, "chain.angle": 0})  # angle'' = u / 2
NOISY = {"control.noise": 0.01, "control.delay": 2, "chain.angle": "177deg"}
UPRIGHT = Scene("cartpole", {**NOISY, "control.law": "lqr"})


class Integrating:
    """A controller with a memory, which fails once."""

    def __init__(self, fails_at=math.inf):
        self.sum, self.fails_at = 0, fails_at

    def __call__(self, t, state):
        if t >= self.fails_at:
            self.fails_at = math.inf
            raise ZeroDivisionError("mine")
        self.sum += state[0]
        return 2 * state[0] + 5 * state[1] - 200 * (state[2] - math.pi) - 80 * state[3] + 1e-3 * self.sum


def test_an_action_acts_at_once():
    sim = Sim(ROTOR)
    assert sim.step(np.array([4], np.float32), 0.5) == pytest.approx([0.25, 1], rel=1e-15)
    assert (sim.t, sim.state_names, sim.row["energy"]) == (0.5, ["angle1", "rate1"], pytest.approx(1))
    sim.state += [0, 1]
    assert sim.advance(1.5) == pytest.approx([2.25, 2], rel=1e-15)


def test_a_function_gives_the_bits_of_the_law_that_it_imitates():
    scene = Scene("cartpole", {"chain.angle": "170deg", "control.law": "none", "control.limit": math.inf})
    controller, stepped = Integrating(), Sim(scene)
    rows = scene.run(time=1, every=1, controller=Integrating())
    for _ in range(round(1 / scene["control.period"])):
        stepped.step(controller(stepped.t, stepped.state), scene["control.period"])
    assert [rows[name][-1] for name in stepped.state_names] == stepped.state.tolist()
    assert Sim(scene, Integrating()).advance(1).tolist() == stepped.state.tolist()


@pytest.mark.parametrize(
    "call",
    [
        lambda law: UPRIGHT.run(time=1, controller=law),
        lambda law: UPRIGHT.score(time=2, controller=law),
        lambda law: UPRIGHT.horizon(time=1, controller=law),
        lambda law: UPRIGHT.map(size=2, time=2, measure="balanced", controller=law),
        lambda law: Sim(UPRIGHT, law).advance(1),
    ],
)
def test_a_controller_s_exception_comes_through(call):
    with pytest.raises(ZeroDivisionError, match="mine") as caught:
        call(Integrating(fails_at=0.2))
    assert caught.traceback[-1].name == "__call__"
    with pytest.raises(TypeError, match="controller"):
        call(lambda t, state: None)


def busy_life(sim):
    sim.advance(0.123)
    sim.advance(0.7771)
    for index in range(9):
        sim.step(index % 3 if "x" not in sim.state_names else 0, 0.01 if index < 6 else 0.013)
    sim.state = sim.state * 0.999
    sim.advance(1.23456)


def failing_life(sim):
    with pytest.raises(ZeroDivisionError):
        sim.advance(1)
    sim.advance(1.001)


@pytest.mark.parametrize(
    "make, live",
    [
        (lambda: Sim(Scene("double")), busy_life),
        (lambda: Sim(Scene("double")), lambda sim: sim.advance(7.7)),
        (lambda: Sim(Scene("driven", {"solver.method": "rk4", "solver.step": 0.007})), busy_life),
        (lambda: Sim(Scene("triple", {"chain.friction": 2})), busy_life),
        (lambda: Sim(Scene("room")), busy_life),
        (lambda: Sim(Scene("cartpole", {"control.noise": 0.01, "control.delay": 1})), busy_life),
        (lambda: Sim(UPRIGHT, Integrating()), busy_life),
        (lambda: Sim(UPRIGHT, Integrating(fails_at=0.3)), failing_life),
    ],
)
def test_a_sim_pickled_mid_run_goes_on_with_the_same_bits(make, live):
    sim = make()
    live(sim)
    twins = [pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(sim)))), copy.deepcopy(sim)]
    t, expected = sim.t, sim.advance(12).tolist()
    del sim
    for twin in twins:
        assert twin.t == t and twin.advance(12).tolist() == expected


def test_setting_the_state_forgets_the_past():
    sim = Sim(Scene("driven"))
    for index in range(2000):
        sim.step(math.sin(index), 0.01)
    long = pickle.dumps(sim)
    sim.state = [1, 2]
    assert len(pickle.dumps(sim)) < 4000 < len(long) < 4000 + 8 * 2000
    assert pickle.loads(pickle.dumps(sim)).advance(30).tolist() == sim.advance(30).tolist()


def test_a_batch_s_copies_differ_in_key_state_and_u():
    masses, pushes = np.array([1, 2, 4]), np.array([[8], [6], [4]])
    batch = Batch(ROTOR, 3, {"chain.mass": masses})
    batch.state = np.asfortranarray([[0, 0], [1, 0], [2, 0]])
    assert batch.step(pushes, 0.5)[:, 1] == pytest.approx([4, 1.5, 0.5], rel=1e-15)
    assert batch.state[:, 0] == pytest.approx([1, 1.375, 2.125], rel=1e-15)
    assert (len(batch), batch.t, batch["chain.mass"].tolist(), batch.state_names[1]) == (3, 0.5, [1, 2, 4], "rate1")


def test_a_batch_pickles():
    batch = Batch(Scene("driven"), 5, {"chain.angle.1": np.arange(5), "chain.length.1": np.linspace(1, 2, 5)})
    batch.step(1, 0.7)
    twins = [pickle.loads(pickle.dumps(batch)), batch.copy()]
    expected = pytest.approx(batch.step(0, 3), abs=1e-12)
    assert all(twin.step(0, 3) == expected for twin in twins)


def test_a_controller_may_read_its_sim_but_not_change_or_close_it():
    def controller(t, state):
        assert sim.t == t
        for misuse in (sim.close, sim.copy, lambda: sim.advance(9), lambda: sim.step(0, 1), lambda: pickle.dumps(sim)):
            with pytest.raises(pendula.Error, match="own calls"):
                misuse()
        return 1

    sim = Sim(ROTOR, controller)
    assert sim.advance(0.1)[1] == pytest.approx(0.05)
