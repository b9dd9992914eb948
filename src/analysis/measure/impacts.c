#include "analysis/measure/impacts.h"

#include <math.h>
#include <stdlib.h>

static bool comes_first(const impact_queue *queue, int copy, int other) {
    double t = queue->motions[copy]->end, other_t = queue->motions[other]->end;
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

pnd_status impact_queue_init(impact_queue *queue, const system_model *model, int count,
                             void (*start)(void *context, int copy, double *state), void *context, pnd_error *error) {
    *queue = (impact_queue){calloc((size_t)count, sizeof(system_motion *)), calloc((size_t)count, sizeof(int)), 0};
    double *state = calloc((size_t)model->size, sizeof *state);
    pnd_status status = queue->motions && queue->order && state ? PND_OK : FAIL_NO_MEMORY(error);
    for (int copy = 0; status == PND_OK && copy < count; copy++) {
        start(context, copy, state);
        system_motion *motion = queue->motions[copy] = motion_create(model);
        queue->order[queue->count++] = copy;
        status = motion ? motion_place(motion, 0, state, error) : FAIL_NO_MEMORY(error);
    }
    free(state);
    for (int place = count / 2 - 1; status == PND_OK && place >= 0; place--)
        sink(queue, place);
    return status;
}

void impact_queue_free(impact_queue *queue) {
    for (int copy = 0; copy < queue->count; copy++)
        motion_free(queue->motions[copy]);
    free((void *)queue->motions);
    free(queue->order);
    *queue = (impact_queue){0};
}

double impact_queue_time(const impact_queue *queue) {
    return queue->motions[queue->order[0]]->end;
}

pnd_status impact_queue_next(impact_queue *queue, int *copy, pnd_error *error) {
    *copy = queue->order[0];
    TRY(motion_step(queue->motions[*copy], 0, INFINITY, error));
    sink(queue, 0);
    return PND_OK;
}
