/* Seeded random rooms, about 4 m across, that are hard on a ball. */
#pragma once

#include "numeric/elementary.h"
#include "numeric/random.h"
#include "support/check.h"
#include "systems/ball/motion.h"

#define MOST_CORNERS 400

typedef struct {
    long seed;
    random_stream random;
    planar corners[MOST_CORNERS];
    double bulges[MOST_CORNERS]; /* tan(turn / 4) of the wall from each corner */
    bool closes[MOST_CORNERS];   /* whether that wall is the last of its outline */
    int count;
    bool followed; /* its arcs are turned into Béziers or ellipses */
    bool on_grid;  /* so that balls hit corners, seams and slots exactly */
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

static int after(const trial *run, int corner) {
    if (corner + 1 < run->count && !run->closes[corner])
        return corner + 1;
    while (corner > 0 && !run->closes[corner - 1])
        corner--;
    return corner;
}

static void add_arc(trial *run, double x, double y, double bulge) {
    run->bulges[run->count] = bulge;
    add(run, x, y);
}

static void add_disc(trial *run, planar centre, double radius) {
    if (run->count > 0)
        run->closes[run->count - 1] = true;
    add_arc(run, centre.x + radius, centre.y, 1);
    add_arc(run, centre.x - radius, centre.y, 1);
}

/* About the radius of one of the balls. */
static double snug(trial *run) {
    return 0.25 * (1 + PICK(run, 0, 0, 1e-15, -1e-15, 1e-13, 1e-12, 3e-12, -1e-12, 1e-9, 1e-4, -1e-4, 0.1, -0.1));
}

static double tangent_of(double angle) {
    return own_sin(angle) / own_cos(angle);
}

static void round_corners(trial *run) {
    planar sharp[MOST_CORNERS];
    int count = run->count;
    double radius = PICK(run, 1e-9, 1e-5, 0.01, 0.1, 0, 0, 0);
    radius = radius > 0 ? radius : snug(run);
    memcpy(sharp, run->corners, sizeof sharp);
    run->count = 0;
    for (int i = 0; i < count; i++) {
        planar in = planar_minus(sharp[i], sharp[(i + count - 1) % count]);
        planar out = planar_minus(sharp[(i + 1) % count], sharp[i]);
        double turn = own_atan2(planar_cross(in, out), planar_dot(in, out)), cut = radius * fabs(tangent_of(turn / 2));
        if (fabs(turn) < 0.01 || fabs(turn) > 3 || cut > fmin(planar_length(in), planar_length(out)) / 2) {
            add(run, sharp[i].x, sharp[i].y);
            continue;
        }
        planar from = planar_moved(sharp[i], -cut, planar_unit(in)), to = planar_moved(sharp[i], cut, planar_unit(out));
        add_arc(run, from.x, from.y, tangent_of(turn / 4));
        add(run, to.x, to.y);
    }
}

static void bend_walls(trial *run) {
    for (int i = 0; i < run->count; i++)
        if (below(run, run->count) < 4 && !planar_equal(run->corners[i], run->corners[after(run, i)]))
            run->bulges[i] = PICK(run, 1e-3, 0.03, 0.1, 0.2, sqrt(2) - 1, 1, 1, 2) * (below(run, 3) ? 1 : -1);
}

/* A mushroom whose stem, about as wide as a ball, has a round end. */
static void draw_mushroom(trial *run) {
    double half = snug(run);
    add_arc(run, 2, 0, 1);
    add(run, -2, 0);
    add(run, -half, 0);
    add_arc(run, -half, -1, PICK(run, 1, 1, 0.5, -0.5));
    add(run, half, -1);
    add(run, half, 0);
}

/* Quarter circles that meet in cusps: crevices if they bend inward, and spikes if they are an obstacle's. */
static void draw_cusps(trial *run, double size) {
    planar corner = {size, 0};
    for (int i = 0; i < 4; i++, corner = planar_left(corner))
        add_arc(run, corner.x, corner.y, 1 - sqrt(2));
}

static void add_obstacles(trial *run) {
    for (int left = 1 + below(run, 3); left > 0; left--) {
        planar at = {below(run, 9) / 4.0 - 1, 0};
        at.y = below(run, 7) / 4.0 - 0.75;
        if (below(run, 3) > 0) {
            add_disc(run, at, PICK(run, 1e-9, 1e-4, 0.05, 0.125, 0.25, 0.25));
            continue;
        }
        run->closes[run->count - 1] = true;
        add_arc(run, at.x, at.y, PICK(run, 0, 0, 0.2));
        add_arc(run, at.x + 0.25, at.y, PICK(run, 0, 0, 1));
        add_arc(run, at.x, at.y + PICK(run, 0.25, 1e-3), 0);
    }
}

static void draw_curved_room(trial *run) {
    int kind = below(run, 12);
    run->on_grid = kind >= 6;
    if (kind < 6) {
        do {
            run->count = 0;
            draw_room(run);
        } while (run->count > 100);
        (kind < 3 ? round_corners : bend_walls)(run);
    } else if (kind < 7) {
        draw_mushroom(run);
    } else if (kind < 8) {
        draw_cusps(run, 2);
    } else if (kind < 10) { /* a stadium */
        add(run, -1, -1);
        add_arc(run, 1, -1, 1);
        add(run, 1, 1);
        add_arc(run, -1, 1, 1);
    } else {
        add_disc(run, (planar){0, 0}, 2);
        int inner = below(run, 4);
        run->closes[1] = true;
        double drop = PICK(run, 0, 0, 0.5);
        if (inner == 0) /* a ring that a ball just fills, all round or in one place */
            add_disc(run, (planar){0, -drop}, 2 - drop - 2 * snug(run));
        else if (inner == 1)
            draw_cusps(run, 1);
    }
    if (below(run, 3) == 0)
        add_obstacles(run);
    run->followed = below(run, 12) == 0;
}
