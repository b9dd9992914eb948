/* A ball and a room on a grid, a byte a number, where exact corners, seams and slots abound: the ball never leaves. */
#include "support/fuzz.h"
#include "systems/ball/motion.h"

#define SETTINGS 7
#define MOST_CORNERS 40

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < SETTINGS + 6 || size > SETTINGS + 2 * MOST_CORNERS)
        return 0;
    /* The upper halves of a vertex's bytes bend the wall that starts there. */
    outline_edge edges[MOST_CORNERS];
    plane_outline outline = {edges, (int)(size - SETTINGS) / 2, MOST_CORNERS};
    for (int i = 0; i < outline.count; i++) {
        const uint8_t *pair = data + SETTINGS + 2 * i;
        double radius = (1 + (pair[1] >> 4)) / 4.0;
        edges[i] = (outline_edge){{pair[0] % 16, pair[1] % 16},
                                  pair[0] & 128 ? EDGE_ARC : EDGE_LINE,
                                  .large = pair[0] & 64,
                                  .anticlockwise = pair[0] & 32,
                                  .radii = {radius, radius}};
    }
    const double disc[] = {data[0] >> 4, data[1] >> 4, (data[2] >> 5) / 4.0};
    ball_motion ball = {.gravity = data[0] % 4 * 4, .radius = data[1] % 8 / 4.0, .restitution = data[2] % 5 / 4.0};
    double state[] = {data[3] % 64 / 4.0, data[4] % 64 / 4.0, data[5] % 16 - 8, data[6] % 16 - 8};
    if (room_build(&(outline_list){&outline, .count = 1, .capacity = 1}, disc, disc[2] > 0, &ball.room, NULL, NULL) ==
            PND_OK &&
        ball_motion_place(&ball, 0, state, NULL) == PND_OK) {
        double energy = ball_energy(&ball, state);
        for (int piece = 0; piece < 300 && ball.mode != BALL_REST; piece++) {
            ball_motion_state(&ball, (ball.begin + ball.end) / 2, state);
            insist(room_clearance(ball.room, (planar){state[0], state[1]}) > ball.radius - 1e-11);
            insist(ball_energy(&ball, state) < energy + 1e-8);
            insist(ball_motion_next(&ball, NULL) == PND_OK);
        }
    }
    ball_motion_free(&ball);
    return 0;
}
