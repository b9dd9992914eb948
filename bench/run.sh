#!/bin/bash
# Runs the benchmarks of a build and prints their tables as Markdown: bench/run.sh BUILD_DIR [NAME...]
# A NAME is `solvers`, `solvers:ROW` for one of its rows, `mechanisms`, `stiff`, or X for bench_X.
# PENDULA_PEERS may name an environment that has heyoka.py and mujoco.
set -euo pipefail

[ $# -ge 1 ] || { echo "usage: $0 BUILD_DIR [NAME...]" >&2; exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
shift
wanted=" ${*/#solvers:*/solvers} "
rows=()
for name; do
    [[ $name != solvers:* ]] || rows+=("${name#solvers:}")
done
export PENDULA=$build/pendula
failed=()

# Prints the Python that has the peers, installing them if it can.
peer_python() {
    local peers=${PENDULA_PEERS:-$build/peers}
    if [ -z "${PENDULA_PEERS:-}" ] && [ ! -x "$peers/bin/python" ] && command -v micromamba >/dev/null; then
        echo "Installing heyoka.py and MuJoCo from conda-forge into $peers" >&2
        micromamba create -q -y -p "$peers" --override-channels -c conda-forge heyoka.py mujoco-python >&2 ||
            rm -rf "$peers"
    fi
    if [ -x "$peers/bin/python" ]; then
        echo "$peers/bin/python"
    else
        echo "heyoka.py and MuJoCo are not in $peers: install micromamba, or set PENDULA_PEERS" >&2
        command -v python3
    fi
}

# with_peers SCRIPT ARGUMENT...
with_peers() {
    local python
    python=$(peer_python) || { echo "The comparison of solvers needs python3" >&2; return 1; }
    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "$python" -B "$here/solvers/$1" "${@:2}"
}

# run NAME COMMAND...
run() {
    [[ $wanted == "  " || $wanted == *" $1 "* ]] || return 0
    "${@:2}" || failed+=("$1")
}

cpu=$(sed -n 's/^model name[^:]*: //p' /proc/cpuinfo 2>/dev/null | sed -n 1p)
printf '# Benchmarks\n\n%s, %s cores\n' "${cpu:-$(uname -m)}" "$(getconf _NPROCESSORS_ONLN)"
run solvers with_peers compare.py "$build" "${rows[@]}"
run mechanisms with_peers mechanisms.py "$build"
run stiff with_peers stiff.py "$PENDULA"
for source in "$here"/bench_*; do
    file=${source##*/}
    name=${file#bench_}
    case $file in
        *.c) run "${name%.c}" "$build/bench/${file%.c}" ;;
        *.js) run "${name%.js}" node "$source" ;;
        *.sh) run "${name%.sh}" bash "$source" ;;
    esac
done

if [ ${#failed[@]} -gt 0 ]; then
    echo "These benchmarks failed: ${failed[*]}" >&2
    exit 1
fi
