/* Balls in seeded random rooms, watched by brute force. Arguments: how many rooms, and the first seed. */
#include "numeric/polynomial.h"
#include "random_rooms.h"

#include <stdlib.h>

#define PIECES 250

static long room_count = 3000, first_seed = 1;

static planar turned(planar p, double angle) {
    return planar_moved(planar_times(p, own_cos(angle)), own_sin(angle), planar_left(p));
}

typedef struct {
    planar middle, across; /* of the chord; `across` is a unit vector to its left */
    double half, to_centre, radius;
} circle;

static circle circle_of(const trial *run, int wall) {
    planar a = run->corners[wall], span = planar_minus(run->corners[after(run, wall)], a);
    double bulge = run->bulges[wall], half = planar_length(span) / 2;
    return (circle){planar_moved(a, 0.5, span), planar_left(planar_unit(span)), half, half * (1 / bulge - bulge) / 2,
                    half * fabs(1 / bulge + bulge) / 2};
}

/* Also says whether the point lies between the arc and its chord, where `side` is that of the chord. */
static double distance_to_arc(const trial *run, int wall, planar p, int side, bool *is_between) {
    circle arc = circle_of(run, wall);
    planar offset = planar_minus(p, arc.middle);
    double x = planar_cross(offset, arc.across), y = planar_dot(offset, arc.across);
    double power = (x - arc.half) * (x + arc.half) + y * (y - 2 * arc.to_centre), way = copysign(1, run->bulges[wall]);
    *is_between = power < 0 && side * way < 0;
    double from_centre = sqrt(x * x + (y - arc.to_centre) * (y - arc.to_centre));
    if (way * (arc.to_centre - y) * arc.half >= way * arc.to_centre * fabs(x))
        return fabs(power) / (from_centre + arc.radius);
    return planar_length((planar){fabs(x) - arc.half, y});
}

/* The distance to the nearest wall, negative outside. How closely curves are followed is tested elsewhere. */
static double clearance_of(const trial *run, planar p) {
    if (run->followed)
        return room_clearance(run->ball.room, p);
    double least = INFINITY;
    bool inside = false;
    for (int i = 0; i < run->count; i++) {
        planar a = planar_minus(run->corners[i], p), b = planar_minus(run->corners[after(run, i)], p);
        planar span = planar_minus(b, a);
        double share = planar_is_zero(span) ? 0 : -planar_dot(a, span) / planar_dot(span, span);
        planar nearest = planar_moved(a, share < 0 ? 0 : share > 1 ? 1 : share, span);
        double area = planar_cross(a, b) != 0 ? planar_cross(a, b) : span.y != 0 ? -span.y : span.x;
        bool is_between = false;
        if (run->bulges[i] != 0)
            nearest = (planar){distance_to_arc(run, i, p, area > 0 ? 1 : -1, &is_between), 0};
        if (planar_dot(nearest, nearest) < least)
            least = planar_dot(nearest, nearest);
        inside ^= is_between ^ ((a.y > 0) != (b.y > 0) && (area > 0) == (b.y > 0));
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
    planar a = run->corners[corner], span = planar_minus(run->corners[after(run, corner)], a);
    if (style < 2 && run->bulges[corner] != 0) { /* touching an arc, and perhaps heading all but along it */
        circle arc = circle_of(run, corner);
        double way = copysign(1, run->bulges[corner]), side = PICK(run, 1, -1);
        planar out =
            turned(planar_times(arc.across, -way), PICK(run, 0, 0.6, 2, -2) * own_atan2(run->bulges[corner], 1));
        p = planar_moved(planar_moved(arc.middle, arc.to_centre, arc.across), arc.radius + side * run->ball.radius,
                         out);
        v = style == 0 ? v : planar_times(planar_moved(planar_left(out), PICK(run, 0, 0, 1e-9, 1e-6, 1e-3), out), v.x);
    } else if (style < 2 && !planar_is_zero(span)) { /* touching a wall, perhaps at its very end */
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

/* A followed room has a Bézier or an ellipse in place of each arc. */
static outline_edge edge_of(trial *run, int wall) {
    outline_edge edge = {.start = run->corners[wall]};
    double bulge = run->bulges[wall];
    if (bulge == 0)
        return edge;
    circle arc = circle_of(run, wall);
    edge.kind = run->followed ? EDGE_ARC + below(run, 3) : EDGE_ARC;
    edge.large = fabs(bulge) > 1;
    edge.anticlockwise = bulge > 0;
    edge.radii = (planar){arc.radius, arc.radius * (run->followed ? PICK(run, 0.5, 1.2) : 1)};
    for (int i = 0; i < edge_control_count(&edge); i++)
        edge.control[i] = planar_moved(planar_moved(arc.middle, -bulge * arc.half * 4 / 3, arc.across),
                                       arc.half * PICK(run, 0, 0.5, 1) * (1 - 2 * i), planar_left(arc.across));
    if (edge.kind == EDGE_CUBIC && below(run, 4) == 0)
        edge.control[0] = edge.start;
    return edge;
}

static pnd_status build_room(trial *run) {
    outline_list outlines = {0};
    for (int i = 0; i < run->count; i++) {
        if (i == 0 || run->closes[i - 1])
            outlines_begin(&outlines);
        outlines_add_edge(&outlines, edge_of(run, i));
    }
    pnd_status status = room_build(&outlines, NULL, 0, &run->ball.room, NULL, NULL);
    outlines_free(&outlines);
    return status;
}

static bool set_up(trial *run, bool curved) {
    (curved ? draw_curved_room : draw_room)(run);
    double angle = PICK(run, 0, 0, 0, 1e-9, PI / 4, 1) * (below(run, 2) ? 1 : below(run, 7));
    run->scale = PICK(run, 1, 1, 1, 1, 0.1, 1e-5, 1e6);
    run->offset = planar_times((planar){1, -0.75}, run->scale * PICK(run, 0, 0, 0, 3, 900));
    run->tolerance = 1e-12 * run->scale + 1e-14 * run->offset.x;
    for (int i = 0; i < run->count; i++)
        run->corners[i] = planar_moved(run->offset, run->scale, turned(run->corners[i], angle));
    if (build_room(run) != PND_OK)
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

/* Looks where the path crosses an arc's circle, and where it is nearest to the centre or furthest from it. */
static bool passes_through_an_arc(const trial *run, int wall, const double start[4], double duration) {
    circle arc = circle_of(run, wall);
    planar first = {start[0], start[1]}, v = {start[2], start[3]}, half_pull = {0, -run->ball.gravity / 2};
    planar p = planar_minus(first, planar_moved(arc.middle, arc.to_centre, arc.across));
    double square[] = {planar_dot(p, p), 2 * planar_dot(p, v), planar_dot(v, v) + 2 * planar_dot(p, half_pull),
                       2 * planar_dot(v, half_pull), planar_dot(half_pull, half_pull)};
    crossing found[7];
    int count = polynomial_crossings((double[]){square[1], 2 * square[2], 3 * square[3], 4 * square[4]}, 3, 0, 0,
                                     duration, found);
    count += polynomial_crossings(square, 4, arc.radius * arc.radius, 0, duration, found + count);
    for (int i = 0; i < count; i++)
        for (int later = 0; later < 2; later++) {
            double t = found[i].x + later * 1e-6 * (duration - found[i].x);
            if (clearance_of(run, planar_moved(first, t, planar_moved(v, t, half_pull))) <
                run->ball.body - 2 * run->tolerance)
                return true;
        }
    return false;
}

/* Samples can miss a thin spike; the roots of the centre's height above each wall cannot. */
static bool passes_through_a_wall(const trial *run, const double start[4], double duration) {
    for (int i = 0; i < run->count && !run->followed; i++) {
        if (run->bulges[i] != 0) {
            if (passes_through_an_arc(run, i, start, duration))
                return true;
            continue;
        }
        planar a = run->corners[i], span = planar_minus(run->corners[after(run, i)], a);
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

/* Whether every way down is barred, or the ball balances on a vertex or a dome. */
static bool is_held_up(const trial *run, planar centre) {
    for (int i = 0; i < run->count; i++)
        if (fabs(run->corners[i].x - centre.x) < run->tolerance)
            return true;
    double aside = 1e-3 * (run->ball.radius + run->tolerance);
    if (fabs(clearance_of(run, planar_moved(centre, aside, (planar){1, 0})) -
             clearance_of(run, planar_moved(centre, -aside, (planar){1, 0}))) < run->tolerance)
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
    expect(run, depth > ball->radius -
                            2 * fmax(run->followed ? 1e-8 * run->scale + ROOM_TOUCH : ROOM_TOUCH, run->tolerance));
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

static void watch_rooms(bool curved, long *seen) {
    long tried = 0;
    for (long seed = first_seed; seed < first_seed + room_count; seed++) {
        trial run = {.seed = seed, .random = {(uint64_t)seed * 1000003}};
        if (set_up(&run, curved)) {
            tried++;
            watch(&run, seen);
        }
        ball_motion_free(&run.ball);
    }
    assert_true(tried > room_count * (curved ? 6 : 9) / 10); /* a bend or an obstacle often clashes */
    for (int mode = BALL_FLIGHT; mode <= BALL_REST; mode++)
        assert_true(mode == BALL_SWING && !curved ? seen[mode] == 0 : seen[mode] >= room_count / 20 * (2 - curved));
}

TEST(ball_stays_inside_and_never_gains_energy) {
    watch_rooms(false, (long[BALL_REST + 1]){0});
}

TEST(so_it_does_among_curves_and_obstacles) {
    watch_rooms(true, (long[BALL_REST + 1]){0});
}

int main(int argc, char **argv) {
    if (argc == 3) {
        room_count = strtol(argv[1], NULL, 10);
        first_seed = strtol(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(ball_stays_inside_and_never_gains_energy),
                                       cmocka_unit_test(so_it_does_among_curves_and_obstacles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
