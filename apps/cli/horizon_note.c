#include "cli/horizon_note.h"

#include "analysis/chaos/horizon.h"
#include "io/process.h"

#include <math.h>

static bool not_interrupted(void *context, double fraction) {
    (void)context, (void)fraction;
    return !process_stop_signal();
}

double horizon_note(const pnd_scene *scene, double time) {
    horizon_request request = {.time = time, .quick = true, .watcher = &(watcher){not_interrupted, NULL}};
    horizon_reading reading;
    if (horizon_find(scene, &request, &reading, NULL) != PND_OK || !reading.passed)
        return INFINITY;
    process_say(
        "past the horizon after about t = %.3g s: the error may exceed %.3g %s from there on, so later rows are "
        "plausible but no longer a prediction",
        reading.time, reading.limit, reading.unit);
    return reading.time;
}
