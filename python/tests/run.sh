#!/bin/sh
# Installs the package from the build in $1 outside the checkout, with the files that a wheel has, and tests that copy.
# Further arguments go to pytest. PENDULA_PYTHON chooses another interpreter than the one that `make test` sets up.
set -eu
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
shift
python=${PENDULA_PYTHON:-$root/build-python/bin/python}
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT

mkdir "$place/site"
cp -R "$root/python/pendula" "$place/site"
cmake --install "$build" --component python --prefix "$place/site" >/dev/null
cp -R "$root/python/tests" "$place"
cd "$place/tests"
unset PENDULA_LIBRARY PYTHONDONTWRITEBYTECODE
PYTHONPATH=$place/site PENDULA=$build/pendula PENDULA_SOURCE=$root "$python" -m pytest -q --basetemp "$place/tmp" "$@"
