import copy
import html
import math
import pickle
import pydoc
import re

import numpy as np
import pandas
import pendula
import pytest
from pendula import Scene
from support import cli, cli_json


def test_keys_take_numbers_and_texts():
    scene = Scene("double", {"chain.mass.2": 3})
    scene["chain.angle"] = "120deg, -10deg"
    assert scene["chain.mass"].tolist() == [1, 3] and scene["chain.angle.2"] == -math.pi / 18
    scene.update({"chain.length": np.array([0.5, 2], np.float32), "chain.rate": [1, "60deg/s"], "chain.links": 2})
    assert scene["chain.length.2"] == 2 and scene["chain.rate.2"] == pytest.approx(math.pi / 3, rel=1e-15)
    assert repr(scene["chain.links"]) == "2" and scene["solver.method"] == "taylor"
    corners = [[-2, -1], [2, -1], [0, 3]]
    assert Scene("room", {"room.vertices": corners})["room.vertices"].tolist() == corners


def test_a_mechanism_is_read_from_text_and_set_by_keys():
    spring = "[world]\nsystem = mechanism\n[mechanism]\ncoordinates = s\npotential = k/2 * s^2\n[param]\nk = 1\n"
    scene = Scene.from_text(spring + "[body.bob]\nmass = 1\nx = s\n")
    scene.update({"param.k": 8, "start.s": 0.1, "body.bob.mass": 0.5})
    assert scene["param.k"] == 8 and "param.k" in scene._ipython_key_completions_()
    assert scene.linearize().frequencies == pytest.approx([4])
    sim = pendula.Sim(scene)
    sim.advance(0.3)
    assert pickle.loads(pickle.dumps(sim)).advance(1)[0] == pytest.approx(0.1 * math.cos(4), rel=1e-12)
    batch = pendula.Batch(scene, 2, {"param.k": [2, 18]})
    assert batch.step(0, 1)[:, 0] == pytest.approx(0.1 * np.cos([2, 6]), rel=1e-12)


def test_a_mechanism_is_made_from_keys_alone():
    keys = {"world.system": "mechanism", "mechanism.coordinates": ["s"], "mechanism.kinetic": "s'^2/2"}
    scene = pendula.Scene({**keys, "mechanism.potential": "k/2*s^2", "param.k": 4})
    assert scene.linearize().frequencies == pytest.approx([2])
    with pytest.raises(pendula.UnknownKeyError):
        scene["param.K"] = 9


def test_a_refusal_is_the_built_in_exception_of_its_kind_and_changes_nothing():
    scene = Scene("double")
    for keys, kind, words in [
        ({"chain.mas": 1}, KeyError, "chain.mass"),
        ({"chain.length": 2, "chain.mass": -1}, ValueError, "chain.mass"),
        ({"chain.mass": math.nan}, ValueError, "finite"),
        ({"chain.mass": None}, TypeError, "chain.mass"),
        ({"chain.mass": "1\0 2"}, ValueError, "NUL"),
    ]:
        with pytest.raises(kind, match=words) as refusal:
            scene.update(keys)
        assert isinstance(pickle.loads(pickle.dumps(refusal.value)), pendula.Error)
    assert scene == Scene("double") != Scene("triple")
    with pytest.raises(OSError, match="nowhere.ini"):
        Scene("nowhere.ini")
    with pytest.raises(RuntimeError, match="t = "):
        Scene("double", {"solver.method": "euler", "solver.step": 1}).run(time=1000)


@pytest.mark.parametrize("name", pendula.scenes())
def test_a_scene_survives_every_way_of_copying(name, tmp_path):
    scene = Scene(name)
    (tmp_path / "é.ini").write_text(scene.text, "utf-8")
    copies = [pickle.loads(pickle.dumps(scene)), copy.copy(scene), copy.deepcopy(scene), Scene(scene.link)]
    for other in (*copies, Scene.from_text(scene.text), Scene(tmp_path / "é.ini")):
        assert other == scene
        other["world.gravity"] = 1.2345
        assert other != scene


def test_keys_and_columns_complete():
    scene = Scene("double")
    assert {"chain.mass", "chain.mass.2", "world.gravity"} <= set(scene._ipython_key_completions_())
    assert "chain.mass.3" not in scene and "cart.mass" not in scene and scene.get("cart.mass", 7) == 7
    assert dict(scene).keys() == pendula.keys(scene).keys()
    assert pendula.keys().keys() == cli_json("keys").keys() and pendula.scenes().keys() == cli_json("scenes").keys()
    assert "angle2" in scene.run(time=0)._ipython_key_completions_()


def test_rows_are_a_structured_array_that_keeps_its_fields():
    rows = Scene("double").run(time=1, every=0.25)
    assert type(rows["t"]) is np.ndarray and rows["t"].tolist() == [0, 0.25, 0.5, 0.75, 1]
    assert pandas.DataFrame(rows).to_numpy().tolist() == rows.rows.tolist()
    for protocol in range(2, pickle.HIGHEST_PROTOCOL + 1):
        other = pickle.loads(pickle.dumps(rows[rows["t"] > 0.3], protocol))
        assert other.units == rows.units and other.tolist() == rows.tolist()[2:]


def test_a_notebook_gets_the_command_s_page_in_a_sandbox(tmp_path):
    script = 'u = 0 // "></iframe></script><img src=x> @ENGINE@ &amp;'
    cli("web cartpole control.law=script", "control.script=" + script, "-o", tmp_path / "lab.html")
    scene = Scene("cartpole", {"control.law": "script", "control.script": script})
    assert scene.page() == (tmp_path / "lab.html").read_text("utf-8")
    before, inside = re.fullmatch(r'<iframe ([^<>]*) srcdoc="([^<>"]*)"></iframe>', scene._repr_html_()).groups()
    assert html.unescape(inside) == scene.page() and "<img src=x" not in scene.page()
    assert 'sandbox="allow-scripts' in before and "same-origin" not in before


def test_all_that_is_public_has_a_docstring():
    for name in pendula.__all__:
        owner = getattr(pendula, name)
        members = [each for key, each in vars(owner).items() if key[0] != "_" and not isinstance(each, int)]
        assert all(pydoc.getdoc(each) for each in [owner, *members]), name
