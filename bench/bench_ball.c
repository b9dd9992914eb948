/* Impacts a second in small and large rooms, and the time to load the largest. */
#include "bench.h"
#include "numeric/elementary.h"
#include "scene/scene.h"
#include "systems/ball/keys.h"
#include "systems/ball/motion.h"

#define ROUNDS 5
#define COPIES 1000

typedef struct {
    text vertices;
    pnd_scene *scene;
    ball_motion ball;
    int impacts;
} workload;

/* A ring about 10 m across, whose radius swells by `swell` of itself `waves` times on the way round. */
static void start_ball(ball_motion *ball, const pnd_scene *scene) {
    pnd_error error;
    const double start[] = {scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y),
                            scene_number(scene, KEY_BALL_VX), scene_number(scene, KEY_BALL_VY)};
    bench_require(ball_motion_prepare(ball, scene, &error), &error);
    bench_require(ball_motion_place(ball, 0, start, &error), &error);
}

static void draw_ring(workload *work, int count, int waves, double swell) {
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
    bench_require(pnd_scene_set(work->scene, "room.vertices", text_string(&work->vertices), &error), &error);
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

int main(void) {
    workload work = {0};
    pnd_error error;
    bench_require(pnd_scene_open(NULL, &work.scene, &error), &error);
    const char *const keys[] = {"world.system=ball", "ball.x=0.7", "ball.y=1.3", "ball.vx=9", "ball.vy=4"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        bench_require(scene_assign(work.scene, keys[i], &error), &error);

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
    ball_motion_free(&work.ball);
    pnd_scene_free(work.scene);
    text_free(&work.vertices);
    return 0;
}
