#!/bin/bash
# Runs envs.py on the build's library, with the Python of the package's tests unless PENDULA_PYTHON names another.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -n "${PENDULA_PYTHON:-}" ] || scripts/python-env.sh build-python >&2
PYTHONPATH=python PENDULA_LIBRARY=${PENDULA%/*}/src/libpendula.so OPENBLAS_NUM_THREADS=1 \
    "${PENDULA_PYTHON:-build-python/bin/python}" -B bench/envs.py
