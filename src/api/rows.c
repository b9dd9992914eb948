#include "api/rows.h"

#include <stdlib.h>
#include <string.h>

pnd_status cursor_open(const cursor_kind *kind, const pnd_scene *scene, const pnd_options *options, pnd_rows **made,
                       pnd_error *error) {
    if (!made)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_%s needs a place for the rows", kind->call.name);
    pnd_rows *self = *made = calloc(1, kind->bytes);
    if (!self)
        return FAIL_NO_MEMORY(error);
    self->kind = kind;
    pnd_status status = call_begin(&self->call, &kind->call, self, scene, options, error);
    if (status != PND_OK) {
        pnd_rows_free(self);
        *made = NULL;
    }
    return status;
}

static void add_outline(pnd_rows *self) {
    const system_model *model = sim_model(self->sim);
    if (!model->system->outline)
        return;
    double perimeter;
    int walls = model->system->outline(model, NULL, &perimeter);
    double *xy = result_add_matrix(self->call.result, "outline", NULL, (size_t)walls + 1, 2);
    if (xy) {
        model->system->outline(model, xy, &perimeter);
        xy[2 * walls] = xy[0];
        xy[2 * walls + 1] = xy[1];
    }
    result_add_number(self->call.result, "perimeter", perimeter);
}

void cursor_describe(pnd_rows *self, int own, const char *const *more, int more_count) {
    pnd_result *about = self->call.result, *names = result_add_list(about, "columns"),
               *units = result_add_list(about, "units");
    self->width = own + more_count;
    for (int i = 0; i < self->width; i++) {
        result_add_text(names, NULL, "%s", i < own ? section_column_name(self->sim, i) : more[2 * (i - own)]);
        result_add_text(units, NULL, "%s", i < own ? section_column_unit(self->sim, i) : more[2 * (i - own) + 1]);
    }
    add_outline(self);
}

void pnd_rows_free(pnd_rows *rows) {
    if (!rows)
        return;
    if (rows->reading) {
        rows->freed = rows->call.cancelled = true;
        return;
    }
    rows->kind->close(rows);
    call_end(&rows->call);
    free(rows);
}

const pnd_result *pnd_rows_about(const pnd_rows *rows) {
    return rows ? rows->call.result : NULL;
}

pnd_status pnd_rows_read(pnd_rows *rows, double *values, size_t capacity, size_t *count, pnd_error *error) {
    if (count)
        *count = 0;
    if (!rows || !values || !count)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_rows_read needs rows, and places for the values and their count");
    if (rows->reading)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_rows_read cannot be called from the rows' own callback");
    size_t width = (size_t)rows->width;
    rows->reading = true;
    while (*count < capacity && !rows->ended) {
        const double *row = NULL;
        pnd_status status = rows->kind->next(rows, &row, &rows->failure);
        if (status == PND_OK && row) {
            memcpy(values + (*count)++ * width, row, width * sizeof *row);
        } else if (status != PND_BUSY) {
            rows->ended = true;
            rows->failure.status =
                status == PND_OK && result_failed(rows->call.result) ? FAIL_NO_MEMORY(&rows->failure) : status;
        }
    }
    rows->reading = false;
    pnd_status status = rows->ended ? rows->failure.status : PND_OK;
    if (status != PND_OK)
        error_set(error, status, "%s", rows->failure.text);
    if (rows->freed)
        pnd_rows_free(rows);
    return status;
}
