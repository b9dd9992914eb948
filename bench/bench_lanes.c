/* The lane kernels on each instruction set, and the widest against the most that the core can multiply and add. */
#include "bench.h"

#include "systems/chain/lane_kernel.h"

#define ROUNDS 200
#define STEPS 100
#define CHAINS 12 /* independent sums: more than the FMA units have stages */
#define PEAK_TURNS 10000

typedef struct {
    const lane_kernel *kernel;
    lane_work *work;
    lane_group *group, *sample;
    chain_model *model;
} runner;

static pnd_error error;

static runner start(const char *name, lane_set set, bool draft) {
    runner r;
    pnd_scene *scene;
    bench_require(pnd_scene_open(name, &scene, &error), &error);
    bench_require(chain_model_create(scene, &r.model, &error), &error);
    double state[6], normals[6];
    chain_start_state(scene, state);
    pnd_scene_free(scene);
    lane_plan plan = lane_plan_of(r.model, set, draft);
    r.kernel = lane_plan_kernel(&plan, state);
    r.work = lanes_allocate(r.kernel->work_bytes(r.model->links));
    r.group = lanes_allocate(r.kernel->group_bytes(r.model->links));
    r.sample = lanes_allocate(r.kernel->group_bytes(r.model->links));
    bench_require(r.work && r.group && r.sample ? PND_OK : FAIL_NO_MEMORY(&error), &error);
    r.kernel->open(r.work, r.model->links, plan.degree);
    for (int lane = 0; lane < r.kernel->width; lane++) {
        state[0] += 1e-3;
        r.kernel->load(r.work, lane, r.model, plan.tolerance);
        r.kernel->put(r.work, r.group, lane, 0, state, normals);
    }
    return r;
}

static void stop(runner *r) {
    free(r->work);
    free(r->group);
    free(r->sample);
    chain_model_free(r->model);
}

static void take_steps(void *context) {
    const runner *r = context;
    long steps = STEPS;
    lane_fault fault;
    r->kernel->advance(r->work, r->group, r->sample, 1e9, &steps, &fault);
}

static void time_kernel(const char *name, lane_set set, bool draft) {
    runner r = start(name, set, draft);
    char work[100];
    snprintf(work, sizeof work, "`%s`%s, %s, %d lanes", name, draft ? " draft" : "", lanes_name(set), r.kernel->width);
    bench_figure(work, bench_best(ROUNDS, take_steps, &r) / STEPS / r.kernel->width * 1e9, "ns a step a lane");
    stop(&r);
}

#ifdef __x86_64__
#define PEAK_LOOP(name, feature, bytes)                                                \
    static __attribute__((target(feature))) void name(void *unused) {                  \
        (void)unused;                                                                  \
        double __attribute__((vector_size(bytes))) sums[CHAINS] = {{0}}, factor = {0}; \
        for (int turn = 0; turn < PEAK_TURNS; turn++)                                  \
            _Pragma("GCC unroll 12") for (int i = 0; i < CHAINS; i++) {                \
                __typeof__(factor) sum = sums[i];                                      \
                __asm__ volatile("vfmadd231pd %1, %1, %0" : "+v"(sum) : "v"(factor));  \
                sums[i] = sum;                                                         \
            }                                                                          \
    }
PEAK_LOOP(peak_avx2, "avx2,fma", 32)
PEAK_LOOP(peak_avx512, "avx512f", 64)

/* The multiplications in a pair's step, fused with an addition or not: three convolutions and nine more to solve an
 * order, and four a term to evaluate, for each link. Setting up and choosing the step are left out. */
static double pair_multiplications(int degree) {
    double count = 4 * degree - 2;
    for (int k = 0; k <= degree - 2; k++)
        count += 3 * k + 9;
    return 2 * count;
}

static void compare_with_peak(lane_set set, void (*peak_loop)(void *unused), int doubles) {
    runner r = start("double", set, false);
    double step = INFINITY, fma = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        step = fmin(step, bench_best(1, take_steps, &r) / STEPS);
        fma = fmin(fma, bench_best(1, peak_loop, NULL) / (CHAINS * PEAK_TURNS));
    }
    char work[100];
    snprintf(work, sizeof work, "peak rate of the core, %s", lanes_name(set));
    bench_figure(work, doubles / fma / 1e9, "billion FMA a second");
    snprintf(work, sizeof work, "`double` ensemble kernel, %s", lanes_name(set));
    bench_figure(work, 100 * pair_multiplications(CHAIN_MAX_DEGREE) * fma / step, "% of that peak");
    stop(&r);
}
#endif

int main(void) {
    bench_table("Lane kernels, on one core");
    for (lane_set set = LANES_BASELINE; set < LANES_COUNT; set++)
        if (lanes_available(set)) {
            time_kernel("double", set, false);
            time_kernel("double", set, true);
            time_kernel("single", set, false);
            time_kernel("triple", set, false);
        }
#ifdef __x86_64__
    if (lanes_available(LANES_AVX2))
        compare_with_peak(LANES_AVX2, peak_avx2, 4);
    if (lanes_available(LANES_AVX512))
        compare_with_peak(LANES_AVX512, peak_avx512, 8);
#endif
    return 0;
}
