// Swings the pole up by pumping energy into it,
// then catches it and parks the cart.
double gravity = -g, l = sys.l;
double w = sqrt(gravity / l); // the pole's frequency (rad/s)
// From upright, on whichever turn.
double lean = remainder(state.a - PI, 2 * PI);
// 0 at rest upright, and -2 at rest hanging.
double energy = 0.5 * pow(state.da / w, 2) + cos(lean) - 1;
double x = state.x - sys.target;
double accel; // what we want of the cart (m/s^2)

if (fabs(lean) < 0.5 && fabs(energy) < 0.3) {
    // Catch: feedback with two poles at -w and two at -p.
    double p = 0.6 * w;
    double kx = p * p, kv = 2 * p * (1 + p / w);
    double ka = l * (kx + 2 * w * w + 4 * w * p + p * p);
    double kw = l * (kv + 2 * (w + p));
    accel = kx * x + kv * state.dx;
    accel -= ka * lean + kw * state.da;
} else {
    // Pump: accelerating the cart changes the energy
    // at a rate of -accel * da * cos(a) / gravity.
    double way = state.da * cos(state.a) >= 0 ? 1 : -1;
    accel = 0.5 * gravity * fmax(-1, fmin(1, 4 * energy)) * way;
    // Stay near the target.
    accel -= 0.15 * w * w * x + 0.3 * w * state.dx;
}

// The force that gives the cart this acceleration.
double s = sin(state.a), c = cos(state.a);
u = (sys.M + sys.m * s * s) * accel + sys.d * state.dx;
u -= sys.m * s * (l * state.da * state.da + gravity * c);
