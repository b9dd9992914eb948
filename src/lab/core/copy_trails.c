#include "lab/core/copy_trails.h"

#include <stdlib.h>

#define STRIDE 0.02           /* of the scene's size, that the fastest tip moves between samples */
#define LEAST_INTERVAL 5e-4   /* s */
#define LONGEST_INTERVAL 0.02 /* s */

const double *copy_points(ensemble *copies, const trajectory *like, int copy) {
    if (like->system->locate) {
        ensemble_state(copies, copy, like->state);
        return trajectory_points_of(like, ensemble_time(copies), like->state);
    }
    ensemble_points(copies, copy, 1, like->xy);
    return like->xy;
}

spatial copy_tip(ensemble *copies, const trajectory *like, int copy) {
    return trajectory_point(like, copy_points(copies, like, copy), like->traced[0]);
}

static void sample(copy_trails *of, ensemble *copies, const trajectory *like) {
    double now = ensemble_time(copies), furthest = 0;
    for (int copy = 0; copy < of->count; copy++) {
        spatial tip = copy_tip(copies, like, copy);
        furthest = fmax(furthest, spatial_distance(tip, of->tips[copy]));
        trail_add_in_depth(&of->paths[copy], now, of->tips[copy] = tip, like->size);
        trail_forget(&of->paths[copy], now - like->memory);
    }
    double interval = STRIDE * like->size * (now - of->sampled) / (furthest + 1e-300);
    of->next_sample = now + clamp(interval, LEAST_INTERVAL, LONGEST_INTERVAL);
    of->sampled = now;
}

void copy_trails_start(copy_trails *of, ensemble *copies, const trajectory *like) {
    copy_trails_free(of);
    int count = copies ? ensemble_count(copies) : 0;
    if (count == 0 || count > MOST_COPY_TRAILS)
        return;
    of->paths = calloc((size_t)count, sizeof *of->paths);
    of->tips = calloc((size_t)count, sizeof *of->tips);
    for (; of->paths && of->tips && of->count < count; of->count++)
        of->paths[of->count] = (trail){.most = like->path.most / count, .whole = like->path.whole};
    of->sampled = ensemble_time(copies);
    sample(of, copies, like);
}

void copy_trails_free(copy_trails *of) {
    for (int copy = 0; copy < of->count; copy++)
        trail_free(&of->paths[copy]);
    free(of->paths);
    free(of->tips);
    *of = (copy_trails){0};
}

pnd_status copy_trails_advance(copy_trails *of, ensemble *copies, const trajectory *like, double t, long *budget,
                               pnd_error *error) {
    while (of->count && of->next_sample <= t) {
        TRY(ensemble_advance_within(copies, of->next_sample, budget, error));
        sample(of, copies, like);
        *budget -= of->count;
    }
    return ensemble_advance_within(copies, t, budget, error);
}
