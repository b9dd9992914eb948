/* A table's columns as curves over a figure. */
#include "figures/handout.h"

#include "base/file.h"
#include "fit/recording/headings.h"
#include "formats/table_reader.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_BYTES ((size_t)64 << 20)
#define MOST_CURVES 8
#define MOST_MARKED 300 /* rows; a longer table is a line */

typedef struct {
    int column;
    double scale; /* to SI */
    int curve;    /* among the handout's */
} series;

typedef struct {
    handout *page;
    table_reader table;
    series x, y[MOST_CURVES];
    int count;
} overlay;

static header_match match_header(const cell_row *row) {
    for (int i = 0; i < row->count; i++)
        if (heading_read(cells_at(row, i)).role != COLUMN_NONE)
            return HEADER_LIKELY;
    return HEADER_UNKNOWN;
}

static bool same_name(const char *heading, const char *name) {
    column_meaning a = heading_read(heading), b = heading_read(name);
    if (a.role != COLUMN_NONE && a.role == b.role && a.role != COLUMN_VARIABLE)
        return (a.part == NO_PART ? 1 : a.part) == (b.part == NO_PART ? 1 : b.part);
    return *a.name && strcmp(a.name, b.name) == 0;
}

/* The first column but x's that has this name, or -1. */
static int column_named(const overlay *self, const char *name) {
    for (int column = 0; column < self->table.columns; column++)
        if (column != self->x.column && same_name(self->table.headings[column].text, name))
            return column;
    return -1;
}

/* Pendula's own heading, or the words on the axis. */
static int column_along(const overlay *self, const axis_facts *along) {
    int column = column_named(self, along->column);
    return column >= 0 ? column : column_named(self, along->name);
}

/* A column with no unit is in SI if it has Pendula's own heading, and otherwise in the unit that the axis shows. */
static pnd_status take_column(const overlay *self, int column, const axis_facts *along, series *taken,
                              pnd_error *error) {
    const char *heading = self->table.headings[column].text;
    column_meaning meaning = heading_read(heading);
    *taken = (series){column, .scale = 1};
    char label[LABEL_SIZE], wanted[HANDOUT_NAME_SIZE + 8];
    snprintf(wanted, sizeof wanted, "value (%s)", along->unit);
    column_role role = heading_read(wanted).unit_for;
    if (!*meaning.unit)
        taken->scale = along->kind == AXIS_DEGREES && !strchr(heading, '.') ? DEGREE : 1;
    else if (meaning_has_unit(&meaning, "hz") && strcmp(along->unit, "rad/s") == 0)
        taken->scale = TAU;
    else if (meaning.unit_for != COLUMN_NONE && meaning.unit_for == role)
        taken->scale = meaning.scale;
    else if (*along->unit && !meaning_has_unit(&meaning, along->unit))
        return FAIL(error, PND_BAD_FILE, "%s:%d: %s cannot go on the axis of %s, which is in %s", self->table.name,
                    self->table.header.line, table_label(&self->table, column, label), along->name, along->unit);
    return PND_OK;
}

static pnd_status add_series(overlay *self, int column, int panel, const char *name, pnd_error *error) {
    for (int i = 0; i < self->count; i++)
        column = self->y[i].column == column ? -1 : column;
    if (column < 0 || panel >= HANDOUT_PANELS || self->count == MOST_CURVES)
        return PND_OK;
    series *added = &self->y[self->count++];
    TRY(take_column(self, column, &self->page->y_facts[panel], added, error));
    added->curve = self->page->curve_count;
    return handout_add_curve(self->page, panel, name) ? PND_OK : FAIL_NO_MEMORY(error);
}

static pnd_status choose_columns(overlay *self, pnd_error *error) {
    handout *page = self->page;
    self->x.column = -1;
    int x = column_along(self, &page->x_facts);
    TRY(take_column(self, x < 0 ? column_along(self, &page->y_facts[0]) == 0 : x, &page->x_facts, &self->x, error));
    for (int i = 0; i < page->curve_count && page->curves[i].source == 0; i++) {
        handout_curve own = page->curves[i];
        int column = *own.name || own.panel >= HANDOUT_PANELS ? column_named(self, own.name)
                                                              : column_along(self, &page->y_facts[own.panel]);
        TRY(add_series(self, column, own.panel, own.name, error));
    }
    return self->count > 0 ? PND_OK : add_series(self, self->x.column == 0, 0, "", error);
}

static pnd_status read_cell(const overlay *self, const series *of, double *value, pnd_error *error) {
    const char *cell = cells_at(self->table.row, of->column);
    char label[LABEL_SIZE];
    if (cell_read(cell, value) == CELL_TEXT && !text_ends_fold(cell, "inf"))
        return FAIL(error, PND_BAD_FILE, "%s:%d: '%.40s' in %s is not a number", self->table.name,
                    self->table.row->start.line, cell, table_label(&self->table, of->column, label));
    *value *= of->scale;
    return PND_OK;
}

static pnd_status read_rows(overlay *self, pnd_error *error) {
    handout_curve *curves = self->page->curves;
    int rows = 0;
    for (text_cursor cursor = self->table.first_row; table_next_row(&self->table, &cursor);) {
        double x, y;
        /* A row with only words for its x is a remark, or a mean under the data. */
        if (self->table.row->is_comment || !strpbrk(cells_at(self->table.row, self->x.column), "0123456789"))
            continue;
        TRY(read_cell(self, &self->x, &x, error));
        rows++;
        for (const series *of = self->y; of < self->y + self->count; of++) {
            TRY(read_cell(self, of, &y, error));
            if (!trace_add(&curves[of->curve].points, x, y))
                return FAIL_NO_MEMORY(error);
        }
    }
    for (const series *of = self->y; of < self->y + self->count; of++) {
        handout_curve *curve = &curves[of->curve];
        /* What goes over a cloud of points is one too. */
        curve->dots = rows <= MOST_MARKED || (curves[0].dots && curves[0].points.count > MOST_MARKED);
        curve->size = 1.4F;
    }
    return PND_OK;
}

static pnd_status read_table(overlay *self, const char *contents, const char *path, pnd_error *error) {
    static const table_vocabulary words = {match_header, heading_is_unit, NULL, false};
    TRY(table_open(&self->table, (text_cursor){contents, 1}, path, &words, error));
    if (!self->table.delimiter || self->table.columns < 2)
        return FAIL(error, PND_BAD_FILE, "%s: found no rows of two numbers to lay over the figure", path);
    TRY(choose_columns(self, error));
    return read_rows(self, error);
}

pnd_status handout_add_table(handout *self, const char *path, pnd_error *error) {
    char name[HANDOUT_NAME_SIZE];
    handout_add_source(self, figure_file_name(path, name, sizeof name));
    text contents = {0};
    overlay reading = {.page = self};
    pnd_status status = file_read_text(path, MOST_BYTES, &contents, error);
    if (status == PND_OK && contents.data)
        cells_plain_text(contents.data);
    if (status == PND_OK)
        status = table_close(&reading.table, read_table(&reading, text_string(&contents), path, error), error);
    text_free(&contents);
    return status;
}
