#include "lab/core/trajectory.h"

#include "lab/core/system.h"
#include "numeric/elementary.h"

#include <string.h>

#define MOST_IMPACTS 2048
#define MOST_CROSSINGS 8192

static void sample(track *of) {
    double now = sim_time(of->sim);
    if (of->system->at_sample)
        of->system->at_sample(of);
    trail_add(&of->path, now, of->system->tip(of), of->size);
    trail_forget(&of->path, now - of->memory);
    history_record(&of->rows, of->sim);
    of->sampled = now;
    of->next_sample = now + of->system->pace(of);
}

pnd_status track_start(track *of, const lab_system *system, const pnd_scene *scene, law *outside, bool film,
                       pnd_error *error) {
    *of = (track){.system = system,
                  .path = {.most = film ? TRAIL_FILM_POINTS : TRAIL_LIVE_POINTS, .whole = film},
                  .impacts = {.most = MOST_IMPACTS},
                  .crossings = {.most = MOST_CROSSINGS},
                  .memory = INFINITY};
    TRY(sim_create(scene, outside, &of->sim, error));
    track_resume(of);
    return PND_OK;
}

void track_free(track *of) {
    pnd_sim_free(of->sim);
    trail_free(&of->path);
    trail_free(&of->impacts);
    trail_free(&of->crossings);
    section_free(of->cut);
    history_free(&of->rows);
    *of = (track){0};
}

void track_resume(track *of) {
    of->size = of->system->size(sim_scene(of->sim));
    of->energy = track_energy(of);
    section_free(of->cut);
    if (section_create(of->sim, section_usual_rule(of->sim), &of->cut, NULL) != PND_OK)
        of->cut = NULL;
    trail_clear(&of->crossings);
    sample(of);
}

static double section_value(const track *of, const double *row, int column) {
    return strcmp(section_column_unit(of->sim, column), "rad") == 0 ? wrap_angle(row[column]) : row[column];
}

static void note_crossings(track *of) {
    for (const double *row; of->cut && (row = section_next(of->cut, of->sim));) {
        int x = 0, y = 0;
        section_usual_axes(of->cut, of->sim, &x, &y);
        trail_add(&of->crossings, row[0], (planar){section_value(of, row, x), section_value(of, row, y)}, 0);
    }
}

pnd_status track_step(track *of, double t) {
    pnd_error cause = {0};
    pnd_status status = sim_step(of->sim, fmin(t, of->next_sample), &cause);
    if (status != PND_OK && status != PND_BUSY)
        of->failure = cause;
    TRY(status);
    note_crossings(of);
    if (of->system->after_piece)
        of->system->after_piece(of);
    if (sim_time(of->sim) >= of->next_sample)
        sample(of);
    return PND_OK;
}

double track_energy(const track *of) {
    return pnd_sim_row(of->sim)[pnd_sim_column(of->sim, "energy")];
}
