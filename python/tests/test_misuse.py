"""Wrong values, closed objects, threads, fork and Ctrl-C. Whatever could crash has an interpreter of its own."""

import io
import math
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pendula
import pytest
from pendula import Batch, Scene, Sim, _callbacks
from support import python

# fmt: off
WRONG = [
    None, math.nan, -math.inf, -1, 10**400, 1j, "", "x", "\0", "\ud800", b"1", object(), [], [[1, 2], [3]], [None], {},
    {1: 2}, (1, 2), ("chain.angle.1", None, 1), np.zeros((3, 7)), np.zeros((0, 4)), np.array(["a"]), len, Scene,
]
# fmt: on


def test_wrong_values_raise_errors_of_our_own():
    scene = Scene("cartpole", {"control.law": "none"})
    sim, batch = Sim(scene), Batch(scene, 3)
    calls = [
        lambda bad: Scene(bad),
        lambda bad: Scene("double", bad),
        lambda bad: Scene.from_text(bad),
        lambda bad: Scene("double", {"chain.mass": bad}).run(time=0),
        lambda bad: Scene("room", {"room.vertices": bad}).run(time=0),
        lambda bad: scene[bad],
        lambda bad: scene.run(time=0.1, every=bad),
        lambda bad: scene.run(time=0.1, select=bad),
        lambda bad: scene.run(time=0.1, controller=lambda t, state: bad),
        lambda bad: scene.run(time=0.1, progress=None if callable(bad) else bad),
        lambda bad: scene.map(x=bad, size=1, time=0.1),
        lambda bad: scene.map(size=bad, time=0.001, measure="flip"),
        lambda bad: scene.fit(bad, free="chain.mass"),
        lambda bad: scene.fit({"t": [0, 1], "angle1": bad}, free="chain.mass"),
        lambda bad: Sim(bad),
        lambda bad: sim.step(bad, 0.01),
        lambda bad: sim.step(0, bad),
        lambda bad: sim.advance(bad),
        lambda bad: setattr(sim, "state", bad),
        lambda bad: setattr(sim, "t", bad),
        lambda bad: Batch(scene, bad),
        lambda bad: Batch(scene, 2, bad),
        lambda bad: batch.step(bad, 0.01),
        lambda bad: batch.step(0, bad),
        lambda bad: setattr(batch, "state", bad),
        lambda bad: batch.__setitem__("chain.mass", bad),
        lambda bad: batch.__setitem__(bad, 1),
    ]
    for call in calls:
        refused = 0
        for bad in WRONG:
            try:
                call(bad)
            except pendula.Error:
                refused += 1
        assert refused >= len(WRONG) - 5
    assert np.isfinite(sim.step(0, 0.1)).all() and np.isfinite(batch.step(0, 0.1)).all()


def test_a_closed_object_refuses_and_its_products_live_on():
    with Scene("double") as scene, Sim(scene) as sim, Batch(scene, 2) as batch:
        rows, state, twin = scene.run(time=1), sim.state, sim.copy()
    for use in (scene.run, lambda: Sim(scene), lambda: sim.state, sim.copy, lambda: batch.step(0, 1), batch.copy):
        with pytest.raises(pendula.Error, match="closed"):
            use()
    sim.close()
    assert twin.advance(1)[0] == rows["angle1"][-1] and state[0] == rows["angle1"][0]


def test_rows_that_could_never_fit_in_memory_are_refused():
    with pytest.raises(MemoryError, match="GB"):
        Scene("rope").run(time=1e3, every=1.001e-7)


def test_threads_that_share_an_object_take_turns():
    scene = Scene("double")
    sim, batch, alone = Sim(scene), Batch(scene, 500, threads=2), Sim(scene)

    def work(index):
        scene["chain.mass.2"] = 1 + index
        sim.step(1, 0.02), batch.step(1, 0.02), pickle.dumps(sim)
        return len(scene.run(time=0.5, every=0.1))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(50))) == [6] * 50
    for _ in range(50):
        alone.step(1, 0.02)
    assert sim.state.tolist() == alone.state.tolist() and batch.state[499] == pytest.approx(alone.state)


def test_other_threads_run_during_a_call():
    """The call is one long stay in C, and the sim's lock shows that it has not returned."""
    sim, began = Sim(Scene("double")), threading.Event()
    pendula._library.pnd.sim_progress(sim._handle._pointer, pendula._library.Progress(), None)
    worker = threading.Thread(target=lambda: (began.set(), sim.advance(1e4)))
    worker.start()
    began.wait()
    looks = 0
    while worker.is_alive():
        looks += sim._handle._users
        time.sleep(0.001)
    assert looks > 5


class Alarm(BaseException):
    pass


@pytest.mark.parametrize(
    "call",
    [
        lambda: Scene("double").lyapunov(time=1e8),
        lambda: Scene("double").run(time=1e8, every=1e7),
        lambda: Scene("double").map(size=500, time=1e4),
        lambda: Scene("cartpole").run(time=1e8, every=1e7, controller=lambda t, state: 0),
        lambda: Scene("cartpole").run(controller=lambda t, state: time.sleep(1000)),
        lambda: Sim(Scene("double")).advance(1e9),
        lambda: Sim(Scene("double")).step(0, 1e9),
        lambda: Sim(Scene("rope"), lambda t, state: 0).advance(1e9),
        lambda: Batch(Scene("double"), 4096).step(0, 1e9),
    ],
)
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_ctrl_c_stops_a_long_call(call):
    timer = threading.Timer(0.1, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
    before, began = signal.signal(signal.SIGINT, signal.default_int_handler), time.thread_time()
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        call()
    assert time.thread_time() - began < 0.6
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def test_an_interrupted_sim_goes_on_and_pickles():
    def stop_once(fraction):
        if not seen:
            seen.append(fraction)
            raise Alarm

    for start in (lambda: sim.advance(90), lambda: sim.step(1, 90)):
        seen, sim = [], Sim(Scene("double"), progress=stop_once)
        with pytest.raises(Alarm):
            start()
        assert 0 < sim.t == pytest.approx(90 * seen[0])
        assert pickle.loads(pickle.dumps(sim)).advance(100).tolist() == sim.advance(100).tolist()


def test_progress_is_told_or_shown(monkeypatch):
    seen = []
    Scene("double").lyapunov(time=500, progress=seen.append)
    assert len(seen) > 2 and seen == sorted(seen) and 0 <= seen[0] < seen[-1] <= 1
    monkeypatch.setattr(_callbacks, "_PATIENCE", 0)
    for is_terminal in (False, True):
        monkeypatch.setattr("sys.stderr", out := type("Out", (io.StringIO,), {"isatty": lambda self: is_terminal})())
        Scene("double").lyapunov(time=10)
        assert out.getvalue() == ("\rlyapunov: 0%\r" + " " * 12 + "\r") * is_terminal


def test_fork_and_exit_with_threads_at_work():
    code = """
import os, threading, time, warnings, numpy, pendula
warnings.simplefilter("ignore", DeprecationWarning)
scene = pendula.Scene("double")
batch, twin, busy = pendula.Batch(scene, 4096, threads=4), pendula.Batch(scene, 4096, threads=4), pendula.Sim(scene)
batch.step(0, 0.1), twin.step(0, 0.1)
expected = twin.step(1, 0.1)
threading.Thread(target=busy.advance, args=(1e9,), daemon=True).start()
while not busy._handle._users:
    time.sleep(0.001)
if os.fork() == 0:
    print(numpy.array_equal(batch.step(1, 0.1), expected))
    batch.close()
    try:
        busy.state
    except pendula.Error as error:
        print(error)
else:
    print(os.wait()[1], numpy.array_equal(batch.step(1, 0.1), expected))
"""
    assert python(code) == "True\nanother thread was using this object when the process forked\n0 True\n"


def test_only_numpy_is_imported():
    code = "import sys, pendula; pendula.Scene('cartpole').lqr(); print(*sys.modules)"
    assert not {"matplotlib", "scipy", "pandas", "gymnasium", "control"} & set(python(code).split())
