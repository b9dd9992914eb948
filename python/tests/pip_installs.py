"""Each way to install, from nothing. These compile the library, so they are a test of their own: `make portable`."""

import os
import shutil
import sys
import sysconfig
import zipfile

import pytest
from support import SOURCE, cli, succeed

OFFLINE = ["--no-build-isolation", "--no-index", "--disable-pip-version-check"]
QUICKLY = "--config-settings=cmake.build-type=Debug"
PROBE = """
import pendula
scene = pendula.Scene("double")
print(pendula.__file__, scene.run(time=50, every=50)["angle1"][1])
print(len(scene.linearize().poles), scene._repr_html_() is not None)
"""


@pytest.fixture
def bare(tmp_path):
    """The environment of a machine with only a C compiler, beside the CMake and make that pip would bring."""
    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in "cc gcc as ld cmake make sh git".split():
        (tools / tool).symlink_to(shutil.which(tool))
    cmake = {"CMAKE_ARGS": "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF", "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count())}
    return {"PATH": str(tools), "HOME": str(tmp_path), **cmake}


def pip(*words, env):
    succeed(sys.executable, "-m", "pip", *words, *OFFLINE, env=env)


def check(site, has_page):
    printed = succeed(sys.executable, "-c", PROBE, env={"PYTHONPATH": str(site)}, cwd=site.parent).split()
    angle = cli("run double --time 50 --every 50").split()[-1].split(",")[1]
    assert printed == [str(site / "pendula/__init__.py"), angle, "4", str(has_page)]


def test_a_wheel_from_an_sdist_with_only_a_c_compiler(tmp_path, bare):
    code = f"from scikit_build_core import build; build.build_sdist({str(tmp_path)!r})"
    succeed(sys.executable, "-c", code, cwd=SOURCE)
    (sdist,) = tmp_path.glob("*.tar.gz")
    assert sdist.stat().st_size < 3e6
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, QUICKLY, sdist, env=bare)
    (wheel,) = tmp_path.glob(f"pendula-*-py3-none-{sysconfig.get_platform().replace('-', '_')}.whl")

    site = tmp_path / "site"
    pip("install", "--no-deps", "--target", site, wheel, env={"PATH": ""})
    check(site, has_page=False)
    metadata = next(site.glob("*.dist-info/METADATA")).read_text().splitlines()
    assert [line for line in metadata if line.startswith("Requires-Dist") and "extra" not in line] == [
        "Requires-Dist: numpy>=1.22"
    ]
    needed = [
        line for line in succeed("readelf", "-d", site / "pendula/libpendula.so").splitlines() if "NEEDED" in line
    ]
    assert needed and all("[libc.so" in line or "[libm.so" in line for line in needed)
    sources = {str(path.relative_to(SOURCE / "python")) for path in (SOURCE / "python/pendula").rglob("*.py")}
    assert sources | {"pendula/py.typed"} <= set(zipfile.ZipFile(wheel).namelist())


def test_a_git_url(tmp_path, bare):
    """What has been committed, whoever owns the checkout."""
    (tmp_path / ".gitconfig").write_text("[safe]\ndirectory = *\n")
    pip("install", "--no-deps", "--target", tmp_path / "site", QUICKLY, f"git+{SOURCE.as_uri()}", env=bare)
    check(tmp_path / "site", has_page=False)


def test_the_checkout_with_the_page_and_the_types(tmp_path, bare):
    site = tmp_path / "site"
    pip(
        "install",
        "--no-deps",
        "--target",
        site,
        QUICKLY,
        SOURCE,
        env={**bare, "PATH": os.environ["PATH"], "CMAKE_ARGS": ""},
    )
    check(site, has_page=True)
    (tmp_path / "user.py").write_text("import pendula\nreveal_type(pendula.Scene().lyapunov(time='1min').verdict)\n")
    told = succeed(sys.executable, "-m", "mypy", "--strict", "user.py", cwd=tmp_path, env={"PYTHONPATH": str(site)})
    assert 'str"' in told
