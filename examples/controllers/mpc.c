// Model predictive control within a force limit. At each tick it plans the next 1.6 s of force at the least cost, with
// no force past the limit, and uses the first of them. Seeing the limit ahead, it moves the cart to a target so far
// that plain feedback with the same weights, clipped, would drop the pole.
//     pendula cartpole chain.angle=180deg control.law=mpc.c control.limit=15 control.target=4
#define STEPS 20
#define STEP 0.08 // s
#define REACH 2.5 // m; a further target is taken to be this far, since a plan must nearly get there
#define SIZE 4    // x - target, dx, lean and da

static const double Q[SIZE] = {10, 1, 10, 1}, R = 0.01; // the weights on the state and on u

typedef double Matrix[SIZE][SIZE];

static Matrix A; // over one step, next = A state + B u
static double B[SIZE];
static Matrix P;               // the cost of all that follows the plan is state' P state
static double H[STEPS][STEPS]; // a plan U costs U' H U + 2 U' F state, and a constant
static double F[STEPS][SIZE];

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void apply(Matrix m, const double *v, double *out) {
    double product[SIZE] = {dot(m[0], v), dot(m[1], v), dot(m[2], v), dot(m[3], v)};
    for (int i = 0; i < SIZE; i++)
        out[i] = product[i];
}

// The equations near upright, for a mass on a light rod, through one step by their Taylor series. g is negative.
static void advance(Sys sys, double *state, double u) {
    double term[SIZE] = {state[0], state[1], state[2], state[3]};
    for (int order = 1; order < 12; order++, u = 0) {
        double cart = (u - sys.d * term[1] - sys.m * g * term[2]) / sys.M;
        double slope[SIZE] = {term[1], cart, term[3], (cart - g * term[2]) / sys.l};
        for (int i = 0; i < SIZE; i++)
            state[i] += term[i] = slope[i] * STEP / order;
    }
}

// P = Q + A' P A - A' P B (R + B' P B)^-1 B' P A, repeated until it has settled.
static void solve_riccati(Matrix columns) {
    for (int i = 0; i < SIZE * SIZE; i++)
        P[i / SIZE][i % SIZE] = 0;
    for (int round = 0; round < 500; round++) {
        Matrix PA;
        double PB[SIZE];
        apply(P, B, PB);
        for (int j = 0; j < SIZE; j++)
            apply(P, columns[j], PA[j]);
        for (int i = 0; i < SIZE; i++)
            for (int j = 0; j <= i; j++)
                P[i][j] = P[j][i] = (i == j) * Q[i] + dot(columns[i], PA[j]) -
                                    dot(PB, columns[i]) * dot(PB, columns[j]) / (R + dot(B, PB));
    }
}

// The slope of the cost by each force, at a start and with a force of 1 at step `pushed` alone.
static void cost_slopes(const double *start, int pushed, double *slopes) {
    double states[STEPS][SIZE], costate[SIZE];
    for (int k = 0; k < STEPS; k++) {
        apply(A, k ? states[k - 1] : start, states[k]);
        for (int i = 0; i < SIZE; i++)
            states[k][i] += (k == pushed) * B[i];
    }
    apply(P, states[STEPS - 1], costate);
    for (int k = STEPS - 1; k >= 0; k--) {
        slopes[k] = dot(B, costate) + (k == pushed) * R;
        double later[SIZE] = {costate[0], costate[1], costate[2], costate[3]};
        for (int j = 0; k > 0 && j < SIZE; j++) {
            costate[j] = Q[j] * states[k - 1][j];
            for (int i = 0; i < SIZE; i++)
                costate[j] += A[i][j] * later[i];
        }
    }
}

static void design(Sys sys) {
    Matrix columns, unit = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    double rest[SIZE] = {0}, slopes[STEPS];
    for (int j = 0; j < SIZE; j++) {
        for (int i = 0; i < SIZE; i++)
            columns[j][i] = unit[j][i];
        advance(sys, columns[j], 0);
        for (int i = 0; i < SIZE; i++)
            A[i][j] = columns[j][i];
        B[j] = 0;
    }
    advance(sys, B, 1);
    solve_riccati(columns);
    for (int k = 0; k < STEPS; k++)
        cost_slopes(rest, k, H[k]);
    for (int j = 0; j < SIZE; j++) {
        cost_slopes(unit[j], -1, slopes);
        for (int k = 0; k < STEPS; k++)
            F[k][j] = slopes[k];
    }
}

// The best plan in which force k is held at side[k] * limit, or is free if side[k] is 0. By Gauss-Jordan elimination.
static void best_plan(const double *state, const int *side, double limit, double *plan) {
    double rows[STEPS][STEPS];
    for (int i = 0; i < STEPS; i++) {
        for (int j = 0; j < STEPS; j++)
            rows[i][j] = side[i] ? i == j : H[i][j];
        plan[i] = side[i] ? side[i] * limit : -dot(F[i], state);
    }
    for (int k = 0; k < STEPS; k++)
        for (int i = 0; i < STEPS; i++) {
            double share = i == k ? 0 : rows[i][k] / rows[k][k];
            for (int j = k; share != 0 && j < STEPS; j++)
                rows[i][j] -= share * rows[k][j];
            plan[i] -= share * plan[k];
        }
    for (int k = 0; k < STEPS; k++)
        plan[k] /= rows[k][k];
}

// Holds the first force that is past the limit, or frees the first that is held for nothing. 0 if the plan is best.
static int mend(const double *state, int *side, double limit, const double *plan) {
    for (int k = 0; k < STEPS; k++) {
        double slope = dot(F[k], state);
        for (int j = 0; j < STEPS; j++)
            slope += H[k][j] * plan[j];
        if (side[k] ? side[k] * slope > 0 : fabs(plan[k]) > limit) {
            side[k] = side[k] ? 0 : plan[k] > 0 ? 1 : -1;
            return 1;
        }
    }
    return 0;
}

double control(State state, Sys sys, double u, double t) {
    static Sys known;
    static double gravity;
    if (sys.l != known.l || sys.m != known.m || sys.M != known.M || sys.d != known.d || g != gravity)
        design(sys);
    known = sys;
    gravity = g;

    // The forces that the last plan held at the limit are a good first guess at this one's.
    static int side[STEPS];
    double limit = fmin(sys.limit, 1e9), plan[STEPS];
    double away = fmax(-REACH, fmin(state.x - sys.target, REACH));
    double offset[SIZE] = {away, state.dx, remainder(state.a - PI, 2 * PI), state.da};
    int rounds = 0;
    do
        best_plan(offset, side, limit, plan);
    while (mend(offset, side, limit, plan) && ++rounds < 200);
    return fmax(-limit, fmin(plan[0], limit));
}
