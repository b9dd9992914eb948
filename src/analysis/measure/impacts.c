#include "analysis/measure/impacts.h"

#include <stdlib.h>

static bool comes_first(const impact_queue *queue, int copy, int other) {
    double t = queue->balls[copy].end, other_t = queue->balls[other].end;
    return t < other_t || (t == other_t && copy < other);
}

static void sink(impact_queue *queue, int place) {
    int *order = queue->order, copy = order[place];
    for (int child; (child = 2 * place + 1) < queue->count; place = child) {
        child += child + 1 < queue->count && comes_first(queue, order[child + 1], order[child]);
        if (!comes_first(queue, order[child], copy))
            break;
        order[place] = order[child];
    }
    order[place] = copy;
}

pnd_status impact_queue_init(impact_queue *queue, const ball_motion *pattern, int count,
                             void (*start)(void *context, int copy, double *state), void *context, pnd_error *error) {
    *queue = (impact_queue){calloc((size_t)count, sizeof *queue->balls), calloc((size_t)count, sizeof(int)), 0};
    if (!queue->balls || !queue->order)
        return FAIL_NO_MEMORY(error);
    for (int copy = 0; copy < count; copy++) {
        double state[BALL_STATE_SIZE];
        start(context, copy, state);
        ball_motion_copy(&queue->balls[copy], pattern);
        queue->order[queue->count++] = copy;
        TRY(ball_motion_place(&queue->balls[copy], 0, state, error));
    }
    for (int place = count / 2 - 1; place >= 0; place--)
        sink(queue, place);
    return PND_OK;
}

void impact_queue_free(impact_queue *queue) {
    for (int copy = 0; copy < queue->count; copy++)
        ball_motion_free(&queue->balls[copy]);
    free(queue->balls);
    free(queue->order);
    *queue = (impact_queue){0};
}

double impact_queue_time(const impact_queue *queue) {
    return queue->balls[queue->order[0]].end;
}

pnd_status impact_queue_next(impact_queue *queue, int *copy, pnd_error *error) {
    *copy = queue->order[0];
    TRY(ball_motion_next(&queue->balls[*copy], error));
    sink(queue, 0);
    return PND_OK;
}
