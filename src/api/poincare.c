#include "analysis/chaos/section_fill.h"
#include "api/rows.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_ORBITS 30

typedef struct {
    pnd_rows base;
    double time, skip; /* s */
    double energy;     /* J; NaN for the scene's own orbit */
    pnd_sim *sim;
    section *cut;
    section_fill *fill;
    int own;     /* the section's columns */
    double *row; /* those, then momentum and orbit where there are such */
    bool any;
} section_rows;

static bool has_momentum(const section_rows *self) {
    return self->fill && sim_model(self->sim)->system->smooth;
}

static column_moment moment_of(pnd_rows *base, const double *row) {
    return sim_moment(((section_rows *)base)->sim, row[0]);
}

static pnd_status next_row(pnd_rows *base, const double **row, pnd_error *error) {
    section_rows *self = (section_rows *)base;
    const watcher *progress = &base->call.watcher;
    const double *found;
    int orbit = 0;
    TRY(self->fill ? section_fill_next(self->fill, &found, &orbit, &self->row[self->own], error)
                   : section_advance(self->cut, self->sim, self->time, progress, &found, error));
    if (!found && !self->any)
        CALL_NOTE(&base->call,
                  "the motion does not meet the section in this time; try another `when`, or a longer `time`");
    if (!found)
        return PND_OK;
    if (found[0] < self->skip)
        return PND_BUSY;
    vector_copy(self->own, found, self->row);
    if (self->fill)
        self->row[self->own + has_momentum(self)] = orbit;
    self->any = true;
    *row = self->row;
    return PND_OK;
}

static void close_rows(pnd_rows *base) {
    section_rows *self = (section_rows *)base;
    free(self->row);
    section_fill_free(self->fill);
    section_free(self->cut);
    pnd_sim_free(self->sim);
}

static pnd_status read_options(const pnd_options *options, section_rows *self, pnd_error *error) {
    self->time = 1000;
    self->energy = NAN;
    self->base.groups = option_find(options, "energy") ? USUAL_ORBITS : 1;
    TRY(option_seconds(options, "time", &self->time, error));
    TRY(option_seconds(options, "skip", &self->skip, error));
    TRY(option_number(options, "energy", QUANTITY_PLAIN, &self->energy, error));
    TRY(option_integer(options, "orbits", 1, FILL_MAX_ORBITS, &self->base.groups, error));
    if (self->skip > 0 && self->skip >= self->time)
        return FAIL(error, PND_BAD_ARGUMENT, "`skip` %g s leaves nothing of `time` %g s", self->skip, self->time);
    return PND_OK;
}

static pnd_status describe(section_rows *self, const pnd_options *options, pnd_error *error) {
    pnd_result *about = self->base.call.result;
    int x, y;
    section_usual_axes(self->cut, self->sim, &x, &y);
    const char *more[] = {"momentum", strcmp(section_column_unit(self->sim, x), "m") ? "kg m²/s" : "kg m/s", "orbit",
                          ""};
    TRY(cursor_describe(&self->base, options, self->own, more + (has_momentum(self) ? 0 : 2),
                        self->fill ? 1 + has_momentum(self) : 0, error));
    pnd_result *axes = result_add_list(about, "axes");
    result_add_text(axes, NULL, "%s", section_column_name(self->sim, x));
    result_add_text(axes, NULL, "%s", has_momentum(self) ? more[0] : section_column_name(self->sim, y));
    char when[80];
    section_describe(self->cut, self->sim, when, sizeof when);
    result_add_text(about, "when", "%s", when);
    result_add_number(about, "time", self->time);
    result_add_number(about, "skip", self->skip);
    if (self->fill)
        result_add_number(about, "energy", self->energy);
    return PND_OK;
}

static pnd_status open_rows(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    section_rows *self = context;
    TRY(read_options(options, self, error));
    TRY(call_open_law(call, error));
    TRY(sim_create(call->scene, call->outside, &self->sim, error));
    section_rule rule = section_usual_rule(self->sim);
    if (option_text(options, "when"))
        TRY(section_parse_rule(self->sim, option_text(options, "when"), "`when`", &rule, error));
    TRY(section_create(self->sim, rule, &self->cut, error));
    self->base.sim = self->sim;
    self->base.cut = self->cut;
    self->own = section_column_count(self->cut, self->sim);
    self->row = calloc((size_t)self->own + 2, sizeof *self->row);
    if (!self->row)
        return FAIL_NO_MEMORY(error);
    if (isnan(self->energy) && option_find(options, "orbits"))
        self->energy = pnd_sim_row(self->sim)[pnd_sim_column(self->sim, "energy")];
    if (!isnan(self->energy))
        TRY(section_fill_create(self->sim, rule, self->energy, self->base.groups, self->time, &call->watcher,
                                &self->fill, error));
    return describe(self, options, error);
}

pnd_status pnd_poincare(const pnd_scene *scene, const pnd_options *options, pnd_rows **rows, pnd_error *error) {
    static const cursor_kind kind = {{"poincare", "time when skip energy orbits select", open_rows},
                                     sizeof(section_rows),
                                     next_row,
                                     close_rows,
                                     moment_of};
    return cursor_open(&kind, scene, options, rows, error);
}
