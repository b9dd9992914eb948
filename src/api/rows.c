#include "api/rows.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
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

/* Closes each outline from `first` to `last`, and puts a row of NaN between one and the next. */
static void add_outlines(pnd_rows *self, const char *name, int first, int last) {
    const system_model *model = sim_model(self->sim);
    double perimeter;
    size_t rows = 0;
    for (int i = first, count; i <= last && (count = model->system->outline(model, i, NULL, &perimeter)) > 0; i++)
        rows += (size_t)count + 1 + (i > first);
    double *xy = rows ? result_add_matrix(self->call.result, name, NULL, rows, 2) : NULL;
    for (size_t row = 0; xy && row < rows; row++) {
        double *start = xy + 2 * row;
        row += (size_t)model->system->outline(model, first++, start, &perimeter);
        memcpy(xy + 2 * row++, start, 2 * sizeof *xy);
        if (row < rows)
            xy[2 * row] = xy[2 * row + 1] = NAN;
    }
}

static void add_outline(pnd_rows *self) {
    const system_model *model = sim_model(self->sim);
    if (!model->system->outline)
        return;
    double perimeter;
    model->system->outline(model, 0, NULL, &perimeter);
    add_outlines(self, "outline", 0, 0);
    add_outlines(self, "obstacles", 1, INT_MAX);
    result_add_number(self->call.result, "perimeter", perimeter);
}

static pnd_status list_usual(const pnd_rows *self, int own, const char *const *more, int more_count, column_list *usual,
                             pnd_error *error) {
    for (int i = 0; i < own + more_count; i++) {
        named_column column = {.unit = i < own ? section_column_unit(self->sim, i) : more[2 * (i - own) + 1],
                               .index = i};
        snprintf(column.name, sizeof column.name, "%s",
                 i < own ? section_column_name(self->sim, i) : more[2 * (i - own)]);
        TRY(column_list_add(usual, column, error));
    }
    return PND_OK;
}

/* A plot finds the time in the first column, and the copy in the last. */
static pnd_status choose(pnd_rows *self, const pnd_options *options, const column_list *usual, pnd_error *error) {
    const char *select = option_text(options, "select"), *plot = option_text(options, "plot");
    column_list *chosen = &self->chosen;
    if (!plot)
        return select ? column_list_choose(chosen, usual, self->sim, select, "`select`", error) : PND_OK;
    TRY(column_list_choose(chosen, usual, self->sim, "t", "`plot`", error));
    TRY(column_list_choose(chosen, usual, self->sim, plot, "`plot`", error));
    return self->groups > 1 && usual->count > 0 ? column_list_add(chosen, usual->columns[usual->count - 1], error)
                                                : PND_OK;
}

pnd_status cursor_describe(pnd_rows *self, const pnd_options *options, int own, const char *const *more, int more_count,
                           pnd_error *error) {
    pnd_result *about = self->call.result, *names = result_add_list(about, "columns"),
               *units = result_add_list(about, "units");
    column_list usual = {0};
    pnd_status status = list_usual(self, own, more, more_count, &usual, error);
    if (status == PND_OK)
        status = choose(self, options, &usual, error);
    const column_list *shown = self->chosen.count ? &self->chosen : &usual;
    self->width = shown->count;
    for (int i = 0; i < shown->count; i++) {
        result_add_text(names, NULL, "%s", shown->columns[i].name);
        result_add_text(units, NULL, "%s", shown->columns[i].unit);
    }
    column_list_free(&usual);
    add_outline(self);
    return status;
}

void pnd_rows_free(pnd_rows *rows) {
    if (!rows)
        return;
    if (rows->reading) {
        rows->freed = rows->call.cancelled = true;
        return;
    }
    rows->kind->close(rows);
    column_list_free(&rows->chosen);
    call_end(&rows->call);
    free(rows);
}

const pnd_result *pnd_rows_about(const pnd_rows *rows) {
    return rows ? rows->call.result : NULL;
}

static void write_row(pnd_rows *self, const double *row, double *to) {
    if (!self->chosen.count)
        memcpy(to, row, (size_t)self->width * sizeof *row);
    column_moment at = {0};
    for (int i = 0; i < self->chosen.count; i++) {
        if (self->chosen.columns[i].read && !at.model)
            at = self->kind->moment(self, row);
        to[i] = column_value(&self->chosen.columns[i], row, &at);
    }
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
            write_row(rows, row, values + (*count)++ * width);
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
