import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

SOURCE = Path(os.environ["PENDULA_SOURCE"])


def succeed(*words, **options):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, timeout=1400, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def cli(words, *more):
    return succeed(os.environ["PENDULA"], *words.split(), *more)


def cli_json(words, *more):
    return json.loads(cli(words, *more, "--json"))


def cli_rows(words, *more):
    return np.genfromtxt(io.StringIO(cli(words, *more)), delimiter=",", names=True, deletechars="", ndmin=1)


def python(code):
    """In an interpreter of its own, which must neither crash nor complain."""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
