/* Balls in seeded random rooms, watched by brute force. Arguments: how many rooms, and the first seed. */
#include "numeric/elementary.h"
#include "numeric/random.h"
#include "support/check.h"
#include "systems/ball/motion.h"

#include <stdlib.h>

#define MOST_CORNERS 400
#define PIECES 250

static long room_count = 3000, first_seed = 1;

typedef struct {
    long seed;
    random_stream random;
    planar corners[MOST_CORNERS];
    int count;
    bool on_grid; /* so that balls hit corners, seams and slots exactly */
    double scale, tolerance;
    planar offset;
    ball_motion ball;
} trial;

static double between(trial *run, double low, double high) {
    return random_between(&run->random, low, high);
}

static int below(trial *run, int limit) {
    return (int)(random_bits(&run->random) % (unsigned)limit);
}

#define PICK(run, ...) ((const double[]){__VA_ARGS__})[below(run, COUNT_OF(((const double[]){__VA_ARGS__})))]

static void add(trial *run, double x, double y) {
    run->corners[run->count++] = (planar){x, y};
}

static void draw_star(trial *run, int count, double roughness) {
    double waves = below(run, 7);
    for (int i = 0; i < count; i++) {
        double angle = TAU * (i + between(run, 0, 0.45)) / count;
        double reach = 2 - roughness * between(run, 0, 1) + 0.5 * own_sin(waves * angle) * (roughness < 1);
        add(run, reach * own_cos(angle), reach * own_sin(angle));
    }
}

/* Random points, joined in order and then uncrossed: spikes and slivers of every kind. */
static void draw_tangle(trial *run, int count) {
    planar *v = run->corners;
    for (int i = 0; i < count; i++) {
        double x = between(run, -2, 2);
        add(run, x, between(run, -2, 2));
    }
    for (bool crossed = true; crossed;) {
        crossed = false;
        for (int i = 0; i < count; i++)
            for (int j = i + 2; j < count - (i == 0); j++)
                if (planar_segments_meet(v[i], v[i + 1], v[j], v[(j + 1) % count])) {
                    crossed = true;
                    for (int a = i + 1, b = j; a < b; a++, b--) {
                        planar held = v[a];
                        v[a] = v[b];
                        v[b] = held;
                    }
                }
    }
}

/* Steps, slots, ramps and seams on a grid of half metres. */
static void draw_terraces(trial *run) {
    run->on_grid = true;
    for (int side = 1; side >= -1; side -= 2)
        for (int i = 0; i < 8; i++) {
            double x = side * (i / 2.0 - 2), y = -side * (1 + below(run, 4)) / 2.0;
            add(run, x, y);
            if (below(run, 3) > 0)
                add(run, x + side / 2.0, y);
        }
}

static void draw_wedge(trial *run) {
    double half_width = 4 * PICK(run, 1e-3, 0.01, 0.05, 0.2, 0.5, 1);
    add(run, 0, -2);
    add(run, half_width, 2);
    add(run, -half_width, 2);
}

/* Two chambers and a neck about as wide as one of the balls. */
static void draw_hourglass(trial *run) {
    double neck = 0.25 * (1 + PICK(run, 0, 1e-15, -1e-15, 1e-12, -1e-12, -1e-9, 1e-4, -1e-4, -0.1)),
           y = below(run, 2) / 2.0;
    run->on_grid = true;
    for (int side = 1; side >= -1; side -= 2) {
        add(run, 2 * side, -2 * side);
        add(run, neck * side, -y * side);
        add(run, neck * side, y * side);
        add(run, 2 * side, 2 * side);
    }
}

static void split_walls(trial *run, int parts) {
    for (int i = run->count - 1; i >= 0; i--) {
        planar a = run->corners[i], b = run->corners[i + 1 < run->count ? (i + 1) * parts : 0];
        for (int part = 0; part < parts; part++)
            run->corners[i * parts + part] = planar_moved(a, (double)part / parts, planar_minus(b, a));
    }
    run->count *= parts;
}

static void draw_room(trial *run) {
    int kind = below(run, 12);
    if (kind < 2)
        draw_star(run, 4 + below(run, 20), 1.8);
    else if (kind < 3)
        draw_star(run, 100 + below(run, 200), PICK(run, 0, 0.001, 0.1));
    else if (kind < 5)
        draw_tangle(run, 3 + below(run, 14));
    else if (kind < 9)
        draw_terraces(run);
    else if (kind < 10)
        draw_wedge(run);
    else
        draw_hourglass(run);
    if (run->count < 40 && below(run, 4) == 0)
        split_walls(run, 2 + below(run, 4));
}

static planar turned(planar p, double angle) {
    return planar_moved(planar_times(p, own_cos(angle)), own_sin(angle), planar_left(p));
}

/* The distance to the nearest wall, negative outside. */
static double clearance_of(const trial *run, planar p) {
    double least = INFINITY;
    bool inside = false;
    for (int i = 0; i < run->count; i++) {
        planar a = planar_minus(run->corners[i], p), b = planar_minus(run->corners[i + 1 < run->count ? i + 1 : 0], p);
        planar span = planar_minus(b, a);
        double share = planar_is_zero(span) ? 0 : -planar_dot(a, span) / planar_dot(span, span);
        planar nearest = planar_moved(a, share < 0 ? 0 : share > 1 ? 1 : share, span);
        if (planar_dot(nearest, nearest) < least)
            least = planar_dot(nearest, nearest);
        if ((a.y > 0) != (b.y > 0) && (planar_cross(a, b) > 0) == (b.y > 0))
            inside = !inside;
    }
    return inside ? sqrt(least) : -sqrt(least);
}

static void choose_start(trial *run, double angle, double state[4]) {
    planar p = {between(run, -2, 2), 0}, v = {between(run, -4, 4), 0};
    p.y = between(run, -2, 2);
    v.y = between(run, -4, 4);
    if (run->on_grid && below(run, 4) > 0) {
        p = (planar){round(4 * p.x) / 4, round(4 * p.y) / 4};
        v = (planar){trunc(v.x / 1.5), trunc(v.y / 1.5)};
    }
    p = planar_moved(run->offset, run->scale, turned(p, angle));
    v = planar_times(turned(v, angle), sqrt(run->scale) * PICK(run, 0, 0, 1e-7, 0.1, 1, 1, 1, 1, 1e3, 1e9));
    int corner = below(run, run->count), style = below(run, 8);
    planar a = run->corners[corner], span = planar_minus(run->corners[(corner + 1) % run->count], a);
    if (style < 2 && !planar_is_zero(span)) { /* touching a wall, perhaps at its very end */
        p = planar_moved(planar_moved(a, PICK(run, 0, 0.3, 1), span), run->ball.radius, planar_left(planar_unit(span)));
        v = style == 0 ? v : planar_times(planar_unit(span), v.x);
    } else if (style == 2) { /* aimed at a vertex */
        v = planar_times(planar_minus(a, p), fabs(v.x) / run->scale);
    } else if (style == 3) { /* dropped on one */
        p.x = a.x + run->ball.radius * PICK(run, 0, 0, 1, -1);
        v.x = 0;
    }
    memcpy(state, (double[]){p.x, p.y, v.x, v.y}, 4 * sizeof *state);
}

static bool set_up(trial *run) {
    draw_room(run);
    double angle = PICK(run, 0, 0, 0, 1e-9, PI / 4, 1) * (below(run, 2) ? 1 : below(run, 7));
    run->scale = PICK(run, 1, 1, 1, 1, 0.1, 1e-5, 1e6);
    run->offset = planar_times((planar){1, -0.75}, run->scale * PICK(run, 0, 0, 0, 3, 900));
    run->tolerance = 1e-12 * run->scale + 1e-14 * run->offset.x;
    double xy[2 * MOST_CORNERS];
    for (int i = 0; i < run->count; i++) {
        run->corners[i] = planar_moved(run->offset, run->scale, turned(run->corners[i], angle));
        xy[2 * i] = run->corners[i].x;
        xy[2 * i + 1] = run->corners[i].y;
    }
    if (room_create(xy, run->count, &run->ball.room, NULL) != PND_OK)
        return false;
    run->ball.gravity = PICK(run, 0, 9.8, 9.8, 9.8);
    run->ball.restitution = PICK(run, 0, 0, 0.01, 0.3, 0.5, 0.8, 0.99, 1, 1);
    for (int attempt = 0; attempt < 100; attempt++) {
        double state[4];
        run->ball.radius = run->scale * PICK(run, 0, 0, 1e-13, 1e-8, 0.01, 0.1, 0.25, 0.25, 0.5);
        choose_start(run, angle, state);
        if (ball_motion_place(&run->ball, 0, state, NULL) == PND_OK)
            return true;
    }
    return false;
}

#define expect(run, condition) \
    ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, "seed %ld: %s is false", (run)->seed, #condition))

/* Samples can miss a thin spike; the roots of the centre's height above each wall cannot. */
static bool passes_through_a_wall(const trial *run, const double start[4], double duration) {
    for (int i = 0; i < run->count; i++) {
        planar a = run->corners[i], span = planar_minus(run->corners[(i + 1) % run->count], a);
        double length = planar_length(span);
        planar along = length > 0 ? planar_unit(span) : span, p = {start[0] - a.x, start[1] - a.y},
               v = {start[2], start[3]};
        double pull = -run->ball.gravity * along.x, rate = planar_cross(along, v);
        for (int side = -1; side <= 1; side += 2) {
            double height = planar_cross(along, p) + side * 100 * run->tolerance;
            double root = sqrt(rate * rate - 2 * pull * height), t = 2 * height / (side * root - rate);
            planar there = planar_moved(p, t, (planar){v.x, v.y - run->ball.gravity * t / 2});
            double distance = planar_dot(along, there);
            if (side * height > 0 && t > 0 && t < duration && distance > 0 && distance < length &&
                clearance_of(run, planar_moved(a, 1, there)) < -10 * run->tolerance)
                return true;
        }
    }
    return false;
}

/* Energy above the room's middle. */
static double energy_of(const trial *run, const double state[4]) {
    return ball_energy(&run->ball, (double[]){0, state[1] - run->offset.y, state[2], state[3]});
}

/* Whether every way down is barred, or the ball balances on a vertex. */
static bool is_held_up(const trial *run, planar centre) {
    for (int i = 0; i < run->count; i++)
        if (fabs(run->corners[i].x - centre.x) < run->tolerance)
            return true;
    double length = fmin(1e-7 * run->scale, run->ball.radius > run->tolerance ? run->ball.radius / 10 : INFINITY);
    for (int way = 1; way < 12; way++) {
        planar step = turned((planar){-length, 0}, PI * way / 12);
        if (clearance_of(run, planar_moved(centre, 1, step)) > run->ball.body + run->tolerance)
            return false;
    }
    return true;
}

static void watch(trial *run, long *seen) {
    ball_motion *ball = &run->ball;
    double now[4], last[4];
    ball_motion_state(ball, 0, last);
    double first_energy = energy_of(run, last), least_energy = first_energy;
    double allowance = 1e-12 * fabs(first_energy) + 10 * ball->gravity * run->tolerance;
    /* A ball set down overlapping two walls keeps that overlap. */
    double depth = fmin(ball->radius, ball->body) - run->tolerance;
    expect(run, depth > ball->radius - 2 * fmax(ROOM_TOUCH, run->tolerance));
    int idle = 0;
    bool timed = true; /* whether the clock could tell the last segment's end from its beginning */
    for (int segment = 0; segment < PIECES; segment++) {
        seen[ball->mode]++;
        expect(run, ball->end >= ball->begin && isinf(ball->end) == (ball->mode == BALL_REST));
        ball_motion_state(ball, ball->begin, now);
        expect(run, fabs(now[0] - last[0]) + fabs(now[1] - last[1]) < 1000 * run->tolerance || !timed);
        bool borne = ball->mode != BALL_FLIGHT && ball->gravity > 0;
        planar centre = {now[0], now[1]};
        expect(run, !(borne || ball->hit) || clearance_of(run, centre) < ball->body + run->tolerance);
        expect(run, !(borne && ball->mode == BALL_REST) || is_held_up(run, centre));
        expect(run, ball->mode != BALL_FLIGHT || !passes_through_a_wall(run, now, ball->duration));
        for (int sample = 0; sample < 2; sample++) {
            double length = ball->mode == BALL_REST ? 1 : ball->end - ball->begin;
            ball_motion_state(ball, sample == 0 ? ball->begin + between(run, 0, 1) * length : ball->end, now);
            expect(run, clearance_of(run, (planar){now[0], now[1]}) >= depth);
            expect(run, energy_of(run, now) <= least_energy + allowance);
            least_energy = fmin(least_energy, energy_of(run, now));
        }
        if (ball->mode == BALL_REST)
            break;
        memcpy(last, now, sizeof last);
        timed = ball->end > ball->begin || ball->duration == 0;
        idle = ball->hit || ball->duration > 0 ? 0 : idle + 1;
        expect(run, idle < 200);
        expect(run, ball_motion_next(ball, NULL) == PND_OK);
    }
}

TEST(ball_stays_inside_and_never_gains_energy) {
    long tried = 0, seen[BALL_REST + 1] = {0};
    for (long seed = first_seed; seed < first_seed + room_count; seed++) {
        trial run = {.seed = seed, .random = {(uint64_t)seed * 1000003}};
        if (set_up(&run)) {
            tried++;
            watch(&run, seen);
        }
        ball_motion_free(&run.ball);
    }
    assert_true(tried > room_count * 9 / 10);
    for (int mode = BALL_FLIGHT; mode <= BALL_REST; mode++)
        assert_true(mode == BALL_SWING || seen[mode] >= room_count / 10);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        room_count = strtol(argv[1], NULL, 10);
        first_seed = strtol(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(ball_stays_inside_and_never_gains_energy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
