#include "integrate/step_size.h"
#include "numeric/polynomial.h"
#include "systems/chain/lane_kernel.h"

#include <math.h>

/* Single precision loses too much when the mass matrix is nearer than this to singular. */
#define LEAST_DRAFT_REGULARITY 0.02

static const struct {
    const lane_kernel *chain, *pair, *draft;
} SETS[INSTRUCTIONS_COUNT] = {
    [INSTRUCTIONS_BASELINE] = {&chain_kernel_baseline, &pair_kernel_baseline, &draft_kernel_baseline},
#ifdef X86_KERNELS
    [INSTRUCTIONS_AVX2] = {&chain_kernel_avx2, &pair_kernel_avx2, &draft_kernel_avx2},
    [INSTRUCTIONS_AVX512] = {&chain_kernel_avx512, &pair_kernel_avx512, &draft_kernel_avx512},
#endif
};

/* All the energy that a pair has or can gain by falling, given to its lightest way of moving, bounds its rates. */
static void plan_pair(lane_plan *plan, const chain_model *model, instruction_set set, bool draft) {
    chain_pair pair = chain_pair_of(model);
    double regularity = 1 - pair.coupling * pair.coupling / (pair.inertia[0] * pair.inertia[1]);
    double lightest = fmin(pair.inertia[0], pair.inertia[1]) * regularity;
    plan->pace_at_rest = 2 * sqrt((fabs(pair.weight[0]) + fabs(pair.weight[1])) / lightest);
    for (int i = 0; i < 2; i++)
        plan->pace_per_rate[i] = sqrt(pair.inertia[i] / lightest);
    plan->pair = SETS[set].pair;
    plan->draft = draft && regularity > LEAST_DRAFT_REGULARITY ? SETS[set].draft : NULL;
}

lane_plan lane_plan_of(const chain_model *model, instruction_set set, bool draft) {
    lane_plan plan = {.shape = chain_shape_of(model),
                      .tolerance = draft ? DRAFT_TOLERANCE : model->solver.tolerance,
                      .degree = draft ? DRAFT_DEGREE : degree_for(model->solver.tolerance),
                      .chain = SETS[set].chain};
    if (shape_is_pair(plan.shape))
        plan_pair(&plan, model, set, draft);
    return plan;
}

/* Most flips are brisk: the slope hardly changes across the step, and Newton's method needs no bracket. */
static bool is_brisk(const double *p, int degree, double span) {
    double change = 0;
    for (int k = degree; k >= 2; k--)
        change = (change + k * fabs(p[k])) * span;
    return change < 0.5 * fabs(p[1]);
}

static double brisk_root(const double *p, int degree, double span) {
    double end = polynomial_at(p, degree, span);
    if (p[0] * end > 0)
        return INFINITY;
    /* The error after a move is below the move's square, in spans. A draft needs fewer digits. */
    double x = span * p[0] / (p[0] - end), enough = span * (degree == DRAFT_DEGREE ? 3e-3 : 1e-8), move;
    do {
        double value = p[degree], slope = 0;
        for (int k = degree - 1; k >= 0; k--) {
            slope = slope * x + value;
            value = value * x + p[k];
        }
        move = value / slope;
        x -= move;
    } while (fabs(move) > enough && x >= 0 && x <= span);
    return fabs(move) > enough ? NAN : x;
}

double lanes_first_root(const double *coefficients, int degree, double span, bool passed) {
    double root = is_brisk(coefficients, degree, span) ? brisk_root(coefficients, degree, span) : NAN;
    if (isnan(root)) {
        crossing found[SEGMENT_MAX_DEGREE];
        root = coefficients[0] == 0                                            ? 0
               : polynomial_crossings(coefficients, degree, 0, 0, span, found) ? found[0].x
                                                                               : INFINITY;
    }
    return passed && root > span ? span : root;
}
