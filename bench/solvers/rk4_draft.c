/* RK4 for a flip map with all that Pendula's draft has: floats, the widest vectors, two of them in flight, the same
 * sines and cosines, and lanes that take the next start as they finish. */
#if defined(__AVX512F__) && defined(__AVX512DQ__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__) && defined(__FMA__)
#define VECTOR_BYTES 32
#endif
#define VECTOR_FLOAT
#define VECTOR_MAY_FUSE
#include "numeric/vector_sincos.h"

#include "rivals.h"
#include "textbook.h"

#define VECTORS 2

typedef struct {
    vector y[4];
} group;

/* As textbook_slope. */
INLINE group slope_of(const group *at) {
    const vector *y = at->y, gravity = splat(TEXTBOOK_GRAVITY);
    vector s1, c1, s2, c2;
    vector_sincos(y[0], &s1, &c1);
    vector_sincos(y[2], &s2, &c2);
    vector sine = s1 * c2 - c1 * s2, cosine = c1 * c2 + s1 * s2;
    vector inner = -sine * y[3] * y[3] - 2 * gravity * s1, outer = sine * y[1] * y[1] - gravity * s2;
    vector acceleration = (inner - cosine * outer) / (2 - cosine * cosine);
    return (group){{y[1], acceleration, y[3], outer - cosine * acceleration}};
}

INLINE void take_step(const group *from, group *to, float h) {
    const float reach[] = {h / 2, h / 2, h, 0}, weight[] = {h / 6, h / 3, h / 3, h / 6};
    group stage[VECTORS], rise[VECTORS] = {0};
    UNROLLED
    for (int s = 0; s < 4; s++)
        for (int v = 0; v < VECTORS; v++) {
            group slope = slope_of(s ? &stage[v] : &from[v]);
            for (int i = 0; i < 4; i++) {
                stage[v].y[i] = from[v].y[i] + reach[s] * slope.y[i];
                rise[v].y[i] += weight[s] * slope.y[i];
            }
        }
    for (int v = 0; v < VECTORS; v++)
        for (int i = 0; i < 4; i++)
            to[v].y[i] = from[v].y[i] + rise[v].y[i];
}

typedef struct {
    group before[VECTORS], now[VECTORS];
    vector steps[VECTORS];
    uint32_t busy[VECTORS];
    size_t index[VECTORS][VECTOR_WIDTH];
} lanes;

/* Notes the times of the lanes that have finished, and returns how many they are. */
static size_t collect(lanes *all, int v, double time, double step, double *times) {
    const vector *from = all->before[v].y, *to = all->now[v].y;
    uint32_t done = lanes_at_most(splat(M_PI), vector_max(vector_abs(to[0]), vector_abs(to[2])));
    done = all->busy[v] & (done | lanes_at_most(splat(time / step), all->steps[v]));
    for (uint32_t left = done; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        double share = fmin(share_to_top(from[0][lane], to[0][lane]), share_to_top(from[2][lane], to[2][lane]));
        double flip = (all->steps[v][lane] - 1 + share) * step;
        times[all->index[v][lane]] = flip <= time ? flip : INFINITY;
    }
    all->busy[v] &= ~done;
    return (size_t)__builtin_popcount(done);
}

void rk4_draft_flips(size_t count, start_of *start, void *context, double time, double step, double *times) {
    const uint32_t every_lane = (1U << VECTOR_WIDTH) - 1;
    lanes all = {0};
    for (size_t begun = 0, finished = 0; finished < count;) {
        for (int v = 0; v < VECTORS; v++) {
            while (all.busy[v] != every_lane && begun < count) {
                int lane = __builtin_ctz(~all.busy[v]);
                const double *state = start(context, all.index[v][lane] = begun++);
                for (int i = 0; i < 4; i++)
                    all.now[v].y[i][lane] = (float)state[i];
                all.steps[v][lane] = 0;
                all.busy[v] |= 1U << lane;
            }
            all.before[v] = all.now[v];
            all.steps[v] += 1;
        }
        take_step(all.before, all.now, (float)step);
        for (int v = 0; v < VECTORS; v++)
            finished += collect(&all, v, time, step, times);
    }
}
