"""Matplotlib, python-control, SciPy, the examples and the manual."""

import io
import re
import runpy
import shutil

import numpy as np
import pendula
import pytest
from matplotlib import pyplot
from pendula import Scene
from support import SOURCE


@pytest.fixture(autouse=True)
def close_figures(monkeypatch):
    monkeypatch.setattr(pyplot, "show", lambda: None)
    yield
    pyplot.close("all")


def test_a_linear_model_goes_into_control_and_scipy():
    linear = Scene("single", {"chain.length": 2, "chain.mass": 3, "chain.damping": 0.6}).linearize()
    omega = np.array([0.1, 2, 30])
    expected = 1 / (12 * (1j * omega) ** 2 + 0.6j * omega + 6 * 9.81)
    assert linear.to_control()["angle1", "u"](1j * omega) == pytest.approx(expected)
    with np.errstate(all="ignore"), pytest.warns(Warning, match="Badly conditioned"):  # of a leading zero
        assert linear.to_scipy("angle1").freqresp(omega)[1] == pytest.approx(expected)
    with pytest.raises(pendula.Error, match="angle1, rate1"):
        linear.to_scipy("angle")


def test_rows_plot_their_columns_by_unit():
    rows = Scene("cartpole").run(time=1)
    assert [ax.get_ylabel() for ax in rows.plot()] == ["angle1 (rad)", "cart_x (m)", "u (N)"]
    own = pyplot.subplots()[1]
    assert rows.plot("rate1", x="angle1", ax=own) is own
    assert own.lines[0].get_xydata().tolist() == rows[["angle1", "rate1"]].rows.tolist()
    with pytest.raises(pendula.Error, match="no column"):
        rows.plot("angle9")


def test_a_map_is_drawn_the_right_way_up():
    found = Scene("double").map(
        ("chain.angle.1", 1, 2), ("chain.angle.2", -1, 3), size=2, time=0, measure="final", of="angle2"
    )
    image = found.plot().images[0]
    assert (
        image.get_extent() == [1, 2, -1, 3] and image.origin == "upper" and image.get_array()[:, 0].tolist() == [2, 0]
    )


PLOTS = {
    "y (m)": lambda: Scene("room").run(time=3),
    "rad": lambda: Scene("double", {"ensemble.count": 5}).run(time=1),
    "rate2 (rad/s)": lambda: Scene("double").poincare(time=20, when="angle1=0"),
    "angle1 (rad)": lambda: Scene("driven").bifurcation(("drive.torque", 1, 1.5), y="angle1", count=3, skip=1, time=30),
    "Lyapunov exponent (1/s)": lambda: Scene("double").lyapunov(time=20),
    "largest error so far (rad)": lambda: Scene("double").horizon(time=5),
    "period (s)": lambda: Scene("single").sweep(("chain.angle", 1, 2), count=3),
    "amplitude of angle1 (rad)": lambda: Scene("single").spectrum(),
    "cart_x (m)": lambda: Scene("crane").response(),
    "height (m)": lambda: Scene("triple").linearize(),
    "swing, relative to the largest": lambda: Scene("coupled").linearize(),
    "imaginary part": lambda: Scene("cartpole").lqr(discrete=True),
    "imaginary part (1/s)": lambda: Scene("cartpole").linearize(about="up"),
    "motion (rad)": lambda: Scene("single").fit(Scene("single").run(time=2, select="t,angle1"), "chain.length"),
    "": lambda: Scene("cartpole", {"chain.angle": 3.1}).score("pid,lqr", time=2),
}


@pytest.mark.parametrize("label", PLOTS)
def test_each_result_plots_itself(label):
    ax = np.ravel(PLOTS[label]().plot())[0]
    assert ax.get_ylabel() == label and ax.has_data()
    ax.figure.savefig(io.BytesIO(), format="raw", dpi=40)


def test_the_period_is_the_elliptic_integral(capsys):
    runpy.run_path(SOURCE / "examples/python/period.py")
    assert float(capsys.readouterr().out.split()[-1]) < 1e-12


def test_the_ctms_cart_pole_has_the_tutorial_s_gains():
    names = runpy.run_path(SOURCE / "examples/python/ctms_cartpole.py")
    assert names["K"][0] == pytest.approx([-70.7107, -37.8345, 105.5298, 20.9238], abs=1e-4)
    assert names["rows"]["cart_x"] == pytest.approx(names["linear"][0], abs=0.006)
    names["scene"].update({"control.q": [5000, 0, 100, 0], "control.r": 1})
    assert names["scene"].lqr().K == pytest.approx(names["K"][0])


PYTHON_PAGES = [page for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")] if "```python" in page.read_text()]


@pytest.mark.parametrize("page", PYTHON_PAGES, ids=lambda page: page.name)
def test_the_manual_s_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SOURCE / "examples", "examples")
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)
    assert blocks
    exec(compile("".join(blocks), page, "exec"), {})
