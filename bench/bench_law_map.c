/* A controller in C: a map of where it balances, run inside helpers, and how soon a save takes over. */
#include "bench.h"

#include "base/parallel.h"
#include "io/output.h"
#include "livecode/livecode.h"
#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <poll.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SIDE = 128, THREADS = 2, SAVES = 20 };

static const char feedback[] = "u = 100 * state.x + 198.47 * state.dx - 1479.47 * (state.a - PI) - 669.88 * state.da;";
static pnd_error error;

typedef struct {
    livecode_batch *batches[THREADS];
    double reach; /* rad and rad/s, each side of upright and at rest */
    double values[SIDE][SIDE];
} map_work;

static void do_row(void *context, size_t row, int worker) {
    map_work *work = context;
    double xy[2 * SIDE];
    for (int i = 0; i < SIDE; i++) {
        xy[2 * i] = PI + work->reach * ((2 * i + 1.0) / SIDE - 1);
        xy[2 * i + 1] = work->reach * ((2 * (double)row + 1) / SIDE - 1);
    }
    pnd_error failure;
    bench_require(livecode_batch_balanced(work->batches[worker], xy, SIDE, work->values[row], &failure), &failure);
}

static double helpers_cpu(void) {
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

static void time_map(const pnd_scene *scene, double reach) {
    static map_work work;
    work.reach = reach;
    double began = bench_wall(), cpu_before = bench_cpu() + helpers_cpu();
    for (int i = 0; i < THREADS; i++)
        bench_require(livecode_batch_open(scene, (key_ref){KEY_CHAIN_ANGLE, 0}, (key_ref){KEY_CHAIN_RATE, 0}, 10,
                                          &work.batches[i], &error),
                      &error);
    parallel_for(SIDE, THREADS, do_row, &work);
    for (int i = 0; i < THREADS; i++)
        livecode_batch_close(work.batches[i]);
    double wall = bench_wall() - began, balanced = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        balanced += work.values[i / SIDE][i % SIDE];
    char title[128];
    snprintf(title, sizeof title, "128 by 128 runs of 10 s at 100 Hz on two threads, %.0f%% of them balanced",
             100 * balanced / (SIDE * SIDE));
    bench_at_most(title, wall, "s", 10);
    bench_figure("The same, in processor time", bench_cpu() + helpers_cpu() - cpu_before, "s");
}

static void time_saves(const pnd_scene *scene, const char *path) {
    livecode *live;
    bench_require(livecode_open(scene, &live, &error), &error);
    double slowest = 0;
    for (unsigned save = 1; save <= SAVES; save++) {
        bench_require(output_save(path, feedback, strlen(feedback), &error), &error);
        double saved = bench_wall();
        while (livecode_state(live).loads <= save && bench_wall() < saved + 5) {
            poll(&(struct pollfd){livecode_wake_descriptor(live), POLLIN, 0}, 1, 1000);
            livecode_poll(live);
        }
        slowest = fmax(slowest, bench_wall() - saved);
    }
    livecode_close(live);
    bench_at_most("From a save to the new law, slowest of 20", 1000 * slowest, "ms", 100);
}

int main(void) {
    char path[] = "/tmp/pendula-bench-XXXXXX.c";
    int file = mkstemps(path, 2);
    if (file < 0 || close(file) != 0)
        return EXIT_FAILURE;
    bench_require(output_save(path, feedback, strlen(feedback), &error), &error);
    pnd_scene *scene;
    bench_require(pnd_scene_open("cartpole", &scene, &error), &error);
    bench_require(pnd_scene_set(scene, "cart.x", "0", &error), &error);
    bench_require(pnd_scene_set(scene, "control.law", path, &error), &error);

    bench_table("Controllers in C");
    time_map(scene, 0.2);
    time_map(scene, 1.5);
    time_saves(scene, path);
    pnd_scene_free(scene);
    return unlink(path) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
