"""These tests are for an installed copy: see run.sh. PENDULA is the program and PENDULA_SOURCE is the checkout."""

import os

os.environ["MPLBACKEND"] = "agg"
os.environ["OPENBLAS_NUM_THREADS"] = "1"


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore::pendula.Note")
