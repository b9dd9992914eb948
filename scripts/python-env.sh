#!/bin/sh
# Makes a Python in the folder $1 that has what the package's tests and type checks need: with micromamba if that is
# installed and works, and otherwise with pip.
set -eu
folder=$(realpath -m "$1")
wanted=python/tests/requirements.txt

with_micromamba() {
  command -v micromamba >/dev/null || return
  # conda-forge's whole Matplotlib would bring Qt.
  sed 's/^matplotlib$/matplotlib-base/' "$wanted" |
    xargs micromamba create --quiet --yes --no-pyc --prefix "$folder" --override-channels -c conda-forge python=3.12 pip
}

with_pip() {
  python3 -m venv --clear "$folder" && "$folder/bin/python" -m pip install --quiet --no-compile -r "$wanted"
}

cmp -s "$wanted" "$folder/requirements.txt" && exit 0
echo "Installing in $1: $(xargs <"$wanted")"
with_micromamba || with_pip
cp "$wanted" "$folder/requirements.txt"
