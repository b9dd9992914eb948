/* Impacts a second in small and large rooms, and the time to load the largest. */
#include "bench.h"
#include "numeric/elementary.h"
#include "scene/scene.h"
#include "systems/ball/keys.h"
#include "systems/ball/motion.h"

#define ROUNDS 5
#define COPIES 1000

typedef struct {
    const char *key;
    text vertices;
    pnd_scene *scene;
    ball_motion ball;
    int impacts;
} workload;

static void start_ball(ball_motion *ball, const pnd_scene *scene) {
    pnd_error error;
    const double start[] = {scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y),
                            scene_number(scene, KEY_BALL_VX), scene_number(scene, KEY_BALL_VY)};
    bench_require(ball_motion_prepare(ball, scene, &error), &error);
    bench_require(ball_motion_place(ball, 0, start, &error), &error);
}

static void draw_path(workload *work, const char *path) {
    work->key = "room.path";
    text_clear(&work->vertices);
    text_append(&work->vertices, path);
}

/* A ring 10 m across of `count` arcs, each of which bulges out twice as far as the ring would. */
static void draw_scallops(workload *work, int count) {
    draw_path(work, "M 5 0");
    for (int i = 1; i <= count; i++)
        text_printf(&work->vertices, " A 2.5 2.5 0 0 1 %.17g %.17g", 5 * own_cos(TAU * (i % count) / count),
                    5 * own_sin(TAU * (i % count) / count));
}

/* A ring about 10 m across, whose radius swells by `swell` of itself `waves` times on the way round. */
static void draw_ring(workload *work, int count, int waves, double swell) {
    work->key = "room.vertices";
    text_clear(&work->vertices);
    for (int i = 0; i < count; i++) {
        double angle = TAU * i / count, reach = 5 * (1 + swell * own_cos(waves * angle));
        text_printf(&work->vertices, "%s%.17g %.17g", i ? ", " : "", reach * own_cos(angle), reach * own_sin(angle));
    }
}

static void load(void *context) {
    workload *work = context;
    pnd_error error;
    ball_motion_free(&work->ball);
    bench_require(pnd_scene_set(work->scene, work->key, text_string(&work->vertices), &error), &error);
    start_ball(&work->ball, work->scene);
}

static void bounce(void *context) {
    workload *work = context;
    pnd_error error;
    for (int done = 0; done < work->impacts; done += work->ball.hit)
        bench_require(ball_motion_next(&work->ball, &error), &error);
}

/* What a pixel of a map pays before its ball moves, from the middle of the room. */
static void open_copies(void *context) {
    const workload *work = context;
    pnd_error error;
    for (int i = 0; i < COPIES; i++) {
        pnd_scene *copy = scene_clone(work->scene);
        ball_motion ball;
        bench_require(scene_assign(copy, "ball.x=0", &error), &error);
        bench_require(scene_assign(copy, "ball.y=0", &error), &error);
        bench_require(scene_set_number(copy, (key_ref){KEY_BALL_RADIUS, KEY_ALL}, 0.5 * i / COPIES, &error), &error);
        start_ball(&ball, copy);
        ball_motion_free(&ball);
        pnd_scene_free(copy);
    }
}

static double seconds_an_impact(workload *work, const char *radius, int impacts) {
    pnd_error error;
    bench_require(pnd_scene_set(work->scene, "ball.radius", radius, &error), &error);
    load(work);
    work->impacts = impacts;
    return bench_best(ROUNDS, bounce, work) / impacts;
}

static void set(workload *work, const char *assignment) {
    pnd_error error;
    bench_require(scene_assign(work->scene, assignment, &error), &error);
}

static void measure_curves(workload *work) {
    static const char stadium[] = "M -2 -2 L 2 -2 A 2 2 0 0 1 2 2 L -2 2 A 2 2 0 0 1 -2 -2 Z";
    bench_table("A ball among curves");
    draw_path(work, stadium);
    bench_figure("the stadium, under gravity", 1e-6 / seconds_an_impact(work, "0", 200000), "million impacts/s");
    set(work, "world.gravity=0");
    bench_at_least("the stadium, a point", 1e-6 / seconds_an_impact(work, "0", 200000), "million impacts/s", 2);
    bench_at_least("the stadium, radius 0.5 m", 1e-6 / seconds_an_impact(work, "0.5", 200000), "million impacts/s", 2);
    draw_path(work, "M 5 0 A 5 3 0 0 1 -5 0 A 5 3 0 0 1 5 0 Z");
    bench_figure("an ellipse: follow, check and index", 1e3 * bench_best(ROUNDS, load, work), "ms");
    bench_figure("an ellipse, a point", 1e-6 / seconds_an_impact(work, "0", 50000), "million impacts/s");

    draw_scallops(work, 12);
    double small = seconds_an_impact(work, "0", 100000);
    bench_figure("12 arcs, a point", 1e-6 / small, "million impacts/s");
    draw_scallops(work, 1000);
    bench_figure("1,000 arcs, a point", seconds_an_impact(work, "0", 50000) / small, "× the cost with 12");
    draw_scallops(work, MAX_VERTICES);
    bench_at_most("100,000 arcs: read, check and index", 1e3 * bench_best(3, load, work), "ms", 1000);
    bench_at_most("100,000 arcs, a point", seconds_an_impact(work, "0", 30000) / small, "× the cost with 12", 10);
}

int main(void) {
    workload work = {0};
    pnd_error error;
    bench_require(pnd_scene_open(NULL, &work.scene, &error), &error);
    const char *const keys[] = {"world.system=ball", "ball.x=0.7", "ball.y=1.3", "ball.vx=9", "ball.vy=4"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        set(&work, keys[i]);

    bench_table("A ball in a room");
    draw_ring(&work, 12, 0, 0);
    double small = seconds_an_impact(&work, "0", 200000);
    bench_at_least("12 walls, a point", 1e-6 / small, "million impacts/s", 2);
    bench_at_least("12 walls, radius 0.5 m", 1e-6 / seconds_an_impact(&work, "0.5", 200000), "million impacts/s", 2);
    draw_ring(&work, 12, 3, 0.3);
    bench_at_least("12 walls, concave, radius 0.5 m", 1e-6 / seconds_an_impact(&work, "0.5", 200000),
                   "million impacts/s", 2);

    draw_ring(&work, 1000, 0, 0);
    bench_figure("1,000 walls, a point", seconds_an_impact(&work, "0", 50000) / small, "× the cost with 12");
    const struct {
        const char *name;
        int waves;
        double swell;
    } shapes[] = {{"round", 0, 0}, {"wavy", 7, 0.2}, {"saw-toothed", MAX_VERTICES / 2, 0.001}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        char name[100];
        draw_ring(&work, MAX_VERTICES, shapes[i].waves, shapes[i].swell);
        snprintf(name, sizeof name, "100,000 walls, %s: read, check and index", shapes[i].name);
        bench_at_most(name, 1e3 * bench_best(3, load, &work), "ms", 1000);
        snprintf(name, sizeof name, "100,000 walls, %s: copy the scene and start a ball", shapes[i].name);
        bench_figure(name, 1e6 * bench_best(3, open_copies, &work) / COPIES, "µs");
        snprintf(name, sizeof name, "100,000 walls, %s: a point", shapes[i].name);
        bench_at_most(name, seconds_an_impact(&work, "0", 30000) / small, "× the cost with 12", 10);
        snprintf(name, sizeof name, "100,000 walls, %s: radius 0.5 m", shapes[i].name);
        bench_figure(name, seconds_an_impact(&work, "0.5", 2000) / small, "× the cost with 12");
    }
    measure_curves(&work);
    ball_motion_free(&work.ball);
    pnd_scene_free(work.scene);
    text_free(&work.vertices);
    return 0;
}
