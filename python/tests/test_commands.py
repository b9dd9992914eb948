"""Each method against the command of its name."""

import ctypes
import inspect
import math
import re
import warnings

import numpy as np
import pandas
import pendula
import pytest
from pendula import Scene, _library
from pendula._calls import Call
from support import SOURCE, cli, cli_json, cli_rows

HEADERS = "".join(path.read_text() for path in (SOURCE / "include/pendula").glob("*.h"))
COMPUTE = re.findall(r"pnd_(\w+)\(const pnd_scene \*scene,\s+const pnd_options \*options,", HEADERS)
SWING = SOURCE / "examples/swing.txt"


def test_every_command_that_computes_is_a_method():
    commands = set(re.findall(r"^  ([a-z]+)  ", cli("--help"), re.M))
    assert commands - {"view", "render", "web", "show", "keys", "scenes"} == set(COMPUTE) - {"equations"}
    assert [name for name in COMPUTE if not getattr(Scene, name, None).__doc__ or not hasattr(Scene, name)] == []


@pytest.mark.parametrize("name", COMPUTE)
def test_every_option_is_a_keyword(name):
    with pytest.raises(pendula.Error, match="it takes ") as refusal:
        Call(name, {"?": 1}).run(Scene()._handle)
    options = set(str(refusal.value).split("it takes ")[1].split(", ")) - {"none", "text", "data.NAME"}
    keywords = set(inspect.signature(getattr(Scene, name)).parameters) - {"self", "controller", "progress"}
    assert {keyword.rstrip("_").replace("_", "-") for keyword in keywords} == options


def test_the_signatures_are_those_of_the_headers():
    def kind(declared):
        for pattern, word in {
            r"pnd_status": "status",
            r"char \*": "text",
            r"pnd_(progress|controller|eigensolver) \*": r"\1",
            r"void \*user": "user",
            r"\*": "pointer",
            r"size_t": "size",
            r"pnd_kind|int": "int",
            r"double|void": r"\g<0>",
        }.items():
            if found := re.search(pattern, declared):
                return found.expand(word)

    for name, signature in _library._SIGNATURES.items():
        gives, takes = re.search(rf"PND_API ([^(;]*)pnd_{name}\(([^)]*)\)", HEADERS).groups()
        arguments = [each for each in takes.split(",") if "pnd_error" not in each and each != "void"]
        assert " ".join(map(kind, [gives, *arguments])) == signature, name
    assert ctypes.sizeof(_library._Error) == 4 + int(re.search(r"char text\[(\d+)\]", HEADERS)[1])


def test_the_versions_agree():
    assert f'version = "{pendula.__version__}"' in (SOURCE / "pyproject.toml").read_text()


@pytest.mark.parametrize(
    "words, call",
    [
        ("run double --time 30 --every 1/3", lambda scene: scene.run(time=30, every=1 / 3)),
        ("run double --time 2 --skip 1 --select t,kinetic", lambda s: s.run("2s", skip=1, select=["t", "kinetic"])),
        ("run cartpole --time 2", lambda scene: scene.run(time=2)),
        ("run room --time 9 --impacts", lambda scene: scene.run(time=9, impacts=True)),
        ("run butterfly --time 1 --every 0.5", lambda scene: scene.run(time=1, every=0.5, threads=2)),
        ("poincare double --time 20 --when angle1=0", lambda scene: scene.poincare(time=20, when="angle1=0")),
        (
            "sweep single --x chain.angle.1=1rad:3rad --count 3 --measure period,max",
            lambda scene: scene.sweep(x=("chain.angle.1", 1, 3), count=3, measure=["period", "max"]),
        ),
        (
            "bifurcation driven --x drive.torque=1:1.5 --count 3 --skip 20 --time 30",
            lambda scene: scene.bifurcation(x=("drive.torque", 1, 1.5), count=3, skip=20, time=30),
        ),
    ],
)
def test_rows_have_the_bits_of_the_command(words, call):
    rows, expected = call(Scene(words.split()[1])), cli_rows(words)
    assert rows.dtype.names == expected.dtype.names == tuple(rows.columns)
    assert len(rows) > 2 and rows.tobytes() == expected.tobytes()


EIGEN = {"poles", "zeros", "frequencies", "shapes", "growth"}  # NumPy's LAPACK rounds in its own way


def assert_same(found, expected, loosely=False):
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_same(found[name], value, loosely or name in EIGEN)
    elif isinstance(expected, list):
        assert len(found) == len(expected)
        for pair in zip(found, expected):
            assert_same(*pair, loosely)
    elif expected is None:
        assert not math.isfinite(found)
    else:
        assert found == (pytest.approx(expected, rel=1e-9, abs=1e-10) if loosely else expected)


@pytest.mark.parametrize(
    "words, call",
    [
        ("lyapunov double --time 20 --count 2", lambda scene: scene.lyapunov(time=20, count=2)),
        ("horizon double --time 5", lambda scene: scene.horizon(time=5)),
        ("linearize triple chain.damping=0.1", lambda scene: scene.linearize()),
        ("linearize cartpole2 --about up", lambda scene: scene.linearize(about="up")),
        ("lqr cartpole3", lambda scene: scene.lqr()),
        ("lqr cartpole3 --discrete", lambda scene: scene.lqr(discrete=True)),
        ("lqr acrobot --discrete", lambda scene: scene.lqr(discrete=True)),
        ("lqr cartpole --about down", lambda scene: scene.lqr(about="down")),
        ("place cartpole --poles=-2,-2,-3+1i,-3-1i", lambda scene: scene.place(poles=[-2, -2, -3 + 1j, -3 - 1j])),
        ("place cartpole --poles=-1,-2,-3+1i,-3-1i", lambda scene: scene.place(np.array([-1, -2, -3 + 1j, -3 - 1j]))),
        ("place cartpole --poles=-1,-2,-3,-4", lambda scene: scene.place(-np.arange(1, 5))),
        ("response crane --time 20", lambda scene: scene.response(time=20)),
        ("spectrum double --of rate2 --time 20", lambda scene: scene.spectrum(of="rate2", time=20)),
        ("sweep single --energy=-5:5 --count 3", lambda scene: scene.sweep(energy=(-5, 5), count=3)),
        ("score cartpole chain.angle=175deg --law pid,lqr --time 3", lambda s: s.score(law=["pid", "lqr"], time=3)),
    ],
)
def test_results_have_the_fields_of_the_json(words, call):
    scene = Scene(words.split()[1], dict(word.split("=") for word in words.split() if re.match(r"\w+\.\w+=", word)))
    found = call(scene)
    assert_same(found, cli_json(words))
    assert "LAPACK" not in str(found.notes)


def test_a_map_has_the_bits_of_the_command(tmp_path):
    cli("map double --x chain.angle.1=-3rad:3rad --y chain.angle.2=0:90deg --size 7x5 --time 3 -o", tmp_path / "m.npy")
    found = Scene("double").map(x=("chain.angle.1", -3, 3), y=("chain.angle.2", 0, "90deg"), size=(7, 5), time=3)
    assert found.shape == (5, 7) and found.tobytes() == np.load(tmp_path / "m.npy").tobytes()
    assert (found.measure, found.y["high"], type(found.min())) == ("flip", math.pi / 2, np.float64)


def test_a_fit_of_a_file_is_the_command_s():
    expected = cli_json("fit single --free chain.length,chain.damping --data", SWING)
    assert_same(Scene("single").fit(SWING, free=["chain.length", "chain.damping"]), expected)
    with open(SWING, "rb") as file:
        assert Scene("single").fit(file, "chain.length, chain.damping").values == expected["values"]


ROWS = Scene("single", {"chain.length": 0.8, "chain.angle": 0.7}).run(time=3, every=0.02, select="t,angle1")
T, ANGLE = ROWS["t"], ROWS["angle1"]
GAPPY = np.where(np.arange(len(T)) == 40, np.nan, ANGLE)


@pytest.mark.parametrize(
    "data, options",
    [
        (ROWS, {}),
        ({"t": list(T), "angle1": GAPPY}, {}),
        ({"t": T, "angle1": np.ma.array(np.nan_to_num(GAPPY, nan=9), mask=np.isnan(GAPPY))}, {}),
        ({"angle1": ANGLE}, {"rate": 50}),
        (pandas.DataFrame(ROWS), {"from_": 1, "to": "2500ms"}),
        (pandas.DataFrame(ROWS).set_index("t"), {}),
        (pandas.DataFrame({"Time (s)": T, "angle1 (deg)": np.degrees(ANGLE), "remark": "fine"}), {}),
        (pandas.DataFrame({"a": pandas.array(GAPPY, "Float64"), "b": T}), {"columns": {"t": "b", "angle1": "a"}}),
        (pandas.Series(ANGLE, pandas.to_timedelta(T, "s"), name="angle1"), {}),
    ],
)
def test_a_fit_takes_columns(data, options):
    found = Scene("single").fit(data, free="chain.length", **options)
    assert found.values["chain.length"] == pytest.approx(0.8, rel=1e-6)
    assert found.scene["chain.length.1"] == found.values["chain.length"]


def test_equations_are_those_of_show():
    found = Scene("elastic").equations()
    assert (str(found), found._repr_latex_()) == (cli("show elastic --equations"), cli("show elastic --latex"))


def test_a_spectrum_takes_columns_too():
    t = np.arange(500) / 50
    found = Scene("single").spectrum(data={"t": t, "angle1": 0.3 * np.cos(7 * t)})
    assert (found.frequencies[0], found.amplitudes[0]) == pytest.approx((7, 0.3), rel=1e-4)


def test_a_sweep_s_measures_are_attributes_that_follow_a_slice():
    found = Scene("single").sweep(("chain.angle", 1, 2), count=3, measure="max")
    assert found[1:].values.tolist() == [1.5, 2] and found[1:].max == pytest.approx([1.5, 2])


def test_notes_are_warnings_at_the_caller_s_line():
    with pytest.warns(pendula.Note, match="past the horizon") as caught:
        assert Scene("double").run(time=60, every=30).horizon < 60
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert "u peak" in Scene("cartpole").run(time=1).summary
