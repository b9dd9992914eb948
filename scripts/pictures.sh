#!/bin/sh
# Makes the pictures of the README and the manual with the program $1, in the folder $2.
set -eu
pendula=$1
folder=$2
mkdir -p "$folder"

"$pendula" render double --time 6 --size 300 --fps 20 -o "$folder/double.gif"
"$pendula" render butterfly ensemble.count=100000 --time 6.6 --size 360 -o "$folder/butterfly.png"
"$pendula" map double --size 360x360 --supersample 2 --bare -o "$folder/flip.png"
"$pendula" render cartpole2 --time 2.2 --size 360 -o "$folder/cartpole.png"
"$pendula" render room --time 25 --size 360 -o "$folder/room.png"
"$pendula" render sketch --time 40 --size 360 -o "$folder/sketch.png"
"$pendula" render elastic --time 6 --size 260 --fps 20 -o "$folder/elastic.gif"
"$pendula" render top --time 6 --size 360 -o "$folder/top.png"
"$pendula" render magnets view.explorer=on --time 20 --size 760x421 -o "$folder/basins.png"

# docs/ball.md
"$pendula" render ellipse --time 30 --size 360 -o "$folder/ellipse.png"
"$pendula" render sinai --time 30 --size 360 -o "$folder/sinai.png"
"$pendula" render galton --time 5 --size 360 -o "$folder/galton.png"

# The worked examples, by the commands that their pages show.
plot() {
    name=$1
    shift
    "$pendula" "$@" --size 640x420 -o "$folder/$name.png" >/dev/null
}

# docs/equations.md
plot drift run single solver.method=euler --time 30 --plot energy

# docs/chaos.md
plot parting run double ensemble.count=30 --time 20 --plot angle2
plot horizon horizon double
plot exponents lyapunov double
plot islands poincare double --energy -15 --orbits 20 --time 300
plot doublings bifurcation driven --x drive.torque=1.06:1.087 --count 100
plot motion run double --time 20 --plot angle1,angle2,energy

# docs/control.md
plot swing run cartpole --time 10 --plot angle1,cart_x,u
plot pid run cartpole control.law=pid chain.angle=175deg control.kx=0 control.kv=0 --time 10 --plot angle1,cart_x
plot lqr run cartpole control.law=lqr chain.angle=170deg --time 6 --plot angle1,cart_x,u
plot swing2 run cartpole2 --time 8 --plot angle1,angle2,u
plot delay run cartpole control.law=lqr chain.angle=170deg control.delay=13 --time 10 --plot angle1,u

# docs/sensors.md
plot estimate run cartpole control.law=lqr chain.angle=170deg control.sensors=cart_x,angle1 control.noise=5mm,0.5deg \
    disturbance.impulse=5 disturbance.time=4 --time 8 --plot rate1,estimate_rate1,u

# docs/design.md
plot response response cartpole cart.mass=0.5 cart.damping=0.1 cart.x=0 chain.angle=180deg \
    chain.length=0.6 chain.mass=0.2 chain.com=0.3 chain.inertia=0.006 \
    control.law=lqr control.q=5000,0,100,0 control.r=1 control.target=0.2 --time 3
"$pendula" linearize double -o "$folder/modes.svg" >/dev/null

# docs/fitting.md
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$pendula" run double chain.length=32cm,24cm chain.mass=200g,130g chain.damping=0.002,0.0005 --time 6 --every 1/60 \
    -o "$scratch/exact.csv"
awk -F, 'NR == 1 { print "Time (s),X (m),Y (m),X 2 (m),Y 2 (m)"; next }
    { printf "%.4f,%.3f,%.3f,%.3f,%.3f\n", $1, $6 + 0.4, $7 + 1.1, $8 + 0.4, $9 + 1.1 }' \
    "$scratch/exact.csv" >"$scratch/tracked.csv"
fit() {
    "$pendula" fit chain.length=32cm,24cm chain.mass=200g,260g --data "$scratch/tracked.csv" --free "$2" \
        -o "$folder/$1.png" >/dev/null
}
fit fit chain.mass.2,chain.damping
fit undamped chain.mass.2

# docs/figures.md
printf 'Amplitude (deg),Period (s)\n10,2.01\n30,2.04\n60,2.16\n90,2.35\n120,2.77\n' >"$scratch/measured.csv"
plot handout sweep single --x chain.angle=1deg:150deg --measure period --time 20 view.theme=light \
    --overlay "$scratch/measured.csv" --title "The period grows with the swing" --xlabel Amplitude

# docs/mechanisms.md
sed -n '/^\[world\]/,/^rods/p' docs/mechanisms.md >"$scratch/block.ini"
"$pendula" render "$scratch/block.ini" --time 8 --size 400 -o "$folder/block.png"

# docs/experiments.md, by the page's own commands.
mkdir -p "$folder/experiments"
sed -n 's/^pendula \(.*\) -o \(.*\.png\)$/\2 \1/p' "$(dirname "$0")/../docs/experiments.md" | while read -r name words; do
    case $words in *--size*) ;; *) words="$words --size 640x420" ;; esac
    # shellcheck disable=SC2086
    "$pendula" $words -o "$folder/experiments/$name" >/dev/null </dev/null
done
