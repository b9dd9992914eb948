/* A ball and a room on a grid, a byte a number, where exact corners, seams and slots abound: the ball never leaves. */
#include "support/fuzz.h"
#include "systems/ball/motion.h"

#define SETTINGS 7
#define MOST_CORNERS 40

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < SETTINGS + 6 || size > SETTINGS + 2 * MOST_CORNERS)
        return 0;
    double xy[2 * MOST_CORNERS];
    int count = (int)(size - SETTINGS) / 2;
    for (int i = 0; i < 2 * count; i++)
        xy[i] = data[SETTINGS + i] % 16;
    ball_motion ball = {.gravity = data[0] % 4 * 4, .radius = data[1] % 8 / 4.0, .restitution = data[2] % 5 / 4.0};
    double state[] = {data[3] % 64 / 4.0, data[4] % 64 / 4.0, data[5] % 16 - 8, data[6] % 16 - 8};
    if (room_create(xy, count, &ball.room, NULL) == PND_OK && ball_motion_place(&ball, 0, state, NULL) == PND_OK) {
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
