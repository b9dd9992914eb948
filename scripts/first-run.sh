#!/bin/sh
# What `make run` does once the program is built in the folder $1. Any further arguments go to the program.
set -eu
folder=$(cd "$1" && pwd)
pendula=$folder/pendula
shift
[ $# -eq 0 ] || exec "$pendula" "$@"

# Status 2 means that there was nowhere to show it.
status=0
if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] || { [ -t 0 ] && [ -t 1 ]; }; then
  "$pendula" view || status=$?
  [ "$status" -eq 2 ] || exit "$status"
fi

echo "There is no display or terminal to show the lab in, so here is the double pendulum in numbers:"
echo
"$pendula" run double --time 10 --every 1 -o "$folder/double.csv"
LC_ALL=C awk -F, '
  NR == 1 {
    for (i = 1; i <= NF; i++) at[$i] = i
    printf "%6s %14s %14s %17s\n", "t (s)", "angle1 (rad)", "angle2 (rad)", "energy error (J)"
    next
  }
  NR == 2 { start = $at["energy"] }
  { printf "%6s %14.9f %14.9f %17.1e\n", $1, $at["angle1"], $at["angle2"], $at["energy"] - start }
' "$folder/double.csv"
echo

# Here status 2 means that the build lacks the part, which the program then says.
write() {
  status=0
  "$pendula" "$1" double -o "$folder/$2" || status=$?
  [ "$status" -ne 0 ] || echo "$3 is in $folder/$2"
  [ "$status" -eq 0 ] || [ "$status" -eq 2 ] || exit "$status"
}
write map flip.png "The flip-time fractal"
write web lab.html "The live lab, for a browser,"
