#!/bin/sh
# The Windows library in the build $1, under Wine, against the pinned digests and against the Linux one in the build $2.
set -euf
windows=$(realpath "$1")
linux=$2
export WINEPREFIX="$windows/wine" WINEDEBUG=-all
failed=0

# shellcheck disable=SC2086 # the words are split on purpose
check() {
  if wine "$windows/library_call.exe" $2 </dev/null >"$windows/out.txt" &&
    [ "$(tr -d '\r' <"$windows/out.txt" | sha256sum)" = "$1  -" ]; then
    echo "same: $2"
  else
    echo "DIFFERENT: $2"
    failed=1
  fi
}

find tests/fixtures -name '*.sha256' -exec cat {} + >"$windows/digests.txt"
# These take the vector kernels and the threads, whose bits depend on the processor.
while read -r words; do
  # shellcheck disable=SC2086
  "$linux/library_call" $words >"$windows/out.txt"
  echo "$(sha256sum <"$windows/out.txt" | cut -d ' ' -f 1)  $words"
done >>"$windows/digests.txt" <<END
run butterfly --time 5 --every 5 --threads 3
run triple chain.drag=0.1 ensemble.count=19 --time 5 --every 5
run cartpole2 ensemble.count=19 --time 1 --every 1
batch cartpole --threads 3
batch acrobot
map double --size 24 --time 5 --threads 3
map double --size 24 --time 5 --draft true
map triple --size 8 --time 5
map double --size 8 --time 5 --measure lyapunov
map driven --size 8 --time 20 --measure amplitude
map cartpole --size 8 --time 2
lyapunov room --time 50
bifurcation driven --x drive.torque=1:1.5 --count 9 --skip 20 --time 30
fit single chain.length=0.62 --data examples/swing.txt --free world.gravity
END

while read -r digest words; do check "$digest" "$words"; done <"$windows/digests.txt"
wineserver --wait
exit $failed
