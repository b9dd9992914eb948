/* Maps: two threads against one, the memory of a large picture, and how soon the explorer shows something. */
#include "bench.h"
#include "lab/instruments/explorer.h"
#include "map/job.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 3
#define LARGE_SIDE 16384

static pnd_error error;

static map_request request_for(const pnd_scene *scene, int side, double time, const char *path, map_form form) {
    map_request request = {.grid = map_usual(scene, &map_flip), .path = path, .form = form, .threads = 2};
    request.grid.width = request.grid.height = side;
    request.grid.question.time = time;
    return request;
}

/* From the request to the finished file. */
static double time_map(map_request request) {
    double start = bench_wall();
    bench_require(map_plan(&request.grid, &error), &error);
    bench_require(map_job_run(&request, &error), &error);
    double seconds = bench_wall() - start;
    unlink(request.path);
    return seconds;
}

/* In a child, whose peak is its own. The time is short, since it has no bearing on the memory. */
static void measure_memory(const pnd_scene *scene, const char *path) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        map_request request = request_for(scene, LARGE_SIDE, 0.01, path, MAP_AS_PNG);
        request.grid.question.draft = true;
        time_map(request);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    struct rusage used = {0};
    if (child < 0 || wait4(child, &status, 0, &used) != child || status != 0)
        bench_require(FAIL(&error, PND_WRITE_FAILED, "the large map failed"), &error);
    bench_at_most("Peak memory of a labelled png, 16,384 a side", (double)used.ru_maxrss * 1024 / 1e6, "MB", 300);
}

static void measure_threads(const pnd_scene *scene, const char *path) {
    map_request request = request_for(scene, 640, 20, path, MAP_AS_NUMBERS);
    double best[2] = {INFINITY, INFINITY};
    for (int round = 0; round < 2 * ROUNDS; round++) {
        request.threads = 1 + round % 2;
        best[round % 2] = fmin(best[round % 2], time_map(request));
    }
    bench_figure("Flip map, 640 a side, 20 s, to npy: one thread", best[0], "s");
    bench_at_least("The same on two threads", best[0] / best[1], "times as fast", 1.9);
}

static void measure_explorer(const pnd_scene *scene) {
    shapes list = {0};
    double start = bench_wall(), first = 0, longest = 0;
    explorer *pane = explorer_create(2);
    bench_require(pane ? explorer_set_scene(pane, scene, &error) : FAIL_NO_MEMORY(&error), &error);
    explorer_place(pane, (box){0, 0, 800, 800}, 1);
    while (explorer_is_busy(pane)) {
        double before = bench_wall();
        explorer_work(pane);
        longest = fmax(longest, bench_wall() - before);
        if (first > 0)
            continue;
        /* The coarsest pass goes down the pane, and covers it once it has reached the last pixel. */
        shapes_clear(&list, 0);
        explorer_draw(pane, THEME_DARK, &list);
        shape_image image = list.images[0];
        first = list.image_count && image.rgba[4 * image.width * image.height - 1] ? bench_wall() - start : 0;
    }
    bench_at_most("Explorer, 800 a side on two threads: first picture", 1e3 * first, "ms", 200);
    bench_figure("Its longest slice of work", 1e3 * longest, "ms");
    bench_figure("Every pixel", bench_wall() - start, "s");
    explorer_free(pane);
    shapes_free(&list);
}

int main(void) {
    pnd_scene *scene = NULL;
    bench_require(pnd_scene_open("double", &scene, &error), &error);
    char folder[] = "/tmp/bench-map-XXXXXX", path[64];
    if (!mkdtemp(folder))
        bench_require(FAIL(&error, PND_WRITE_FAILED, "cannot make %s", folder), &error);
    bench_table("Maps");
    snprintf(path, sizeof path, "%s/map.png", folder);
    measure_memory(scene, path);
    snprintf(path, sizeof path, "%s/map.npy", folder);
    measure_threads(scene, path);
    measure_explorer(scene);
    rmdir(folder);
    pnd_scene_free(scene);
    return 0;
}
