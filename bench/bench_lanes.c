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

static runner start(const char *name, instruction_set set, bool draft) {
    runner r;
    pnd_scene *scene;
    bench_require(pnd_scene_open(name, &scene, &error), &error);
    bench_require(chain_model_create(scene, &(model_options){0}, &r.model, &error), &error);
    double state[6], normals[6];
    chain_start_state(scene, state);
    pnd_scene_free(scene);
    lane_plan plan = lane_plan_of(r.model, set, draft);
    r.kernel = lane_plan_kernel(&plan, state);
    r.work = vector_memory(r.kernel->work_bytes(plan.shape));
    r.group = vector_memory(r.kernel->group_bytes(plan.shape));
    r.sample = vector_memory(r.kernel->group_bytes(plan.shape));
    bench_require(r.work && r.group && r.sample ? PND_OK : FAIL_NO_MEMORY(&error), &error);
    r.kernel->open(r.work, plan.shape, plan.degree);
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
    free(r->model);
}

static void take_steps(void *context) {
    const runner *r = context;
    lane_goal goal = {1e9, INFINITY, .steps = STEPS};
    lane_fault fault;
    r->kernel->advance(r->work, r->group, r->sample, &goal, &fault);
}

static void time_kernel(const char *name, instruction_set set, bool draft) {
    runner r = start(name, set, draft);
    char work[100];
    snprintf(work, sizeof work, "`%s`%s, %s, %d lanes", name, draft ? " draft" : "", instructions_name(set),
             r.kernel->width);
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

static void compare_with_peak(instruction_set set, void (*peak_loop)(void *unused), int doubles) {
    runner r = start("double", set, false);
    double step = INFINITY, fma = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        step = fmin(step, bench_best(1, take_steps, &r) / STEPS);
        fma = fmin(fma, bench_best(1, peak_loop, NULL) / (CHAINS * PEAK_TURNS));
    }
    char work[100];
    snprintf(work, sizeof work, "peak rate of the core, %s", instructions_name(set));
    bench_figure(work, doubles / fma / 1e9, "billion FMA a second");
    snprintf(work, sizeof work, "`double` ensemble kernel, %s", instructions_name(set));
    bench_figure(work, 100 * pair_multiplications(SEGMENT_MAX_DEGREE) * fma / step, "% of that peak");
    stop(&r);
}
#endif

int main(void) {
    bench_table("Lane kernels, on one core");
    for (instruction_set set = INSTRUCTIONS_BASELINE; set < INSTRUCTIONS_COUNT; set++)
        if (instructions_available(set)) {
            time_kernel("double", set, false);
            time_kernel("double", set, true);
            time_kernel("single", set, false);
            time_kernel("triple", set, false);
        }
#ifdef __x86_64__
    if (instructions_available(INSTRUCTIONS_AVX2))
        compare_with_peak(INSTRUCTIONS_AVX2, peak_avx2, 4);
    if (instructions_available(INSTRUCTIONS_AVX512))
        compare_with_peak(INSTRUCTIONS_AVX512, peak_avx512, 8);
#endif
    return 0;
}
