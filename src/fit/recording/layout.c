/* What each column was taken for, for a front end to show. */
#include "fit/recording/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROWS_SHOWN 3

static void show_cells(table_reader *table, column_use *columns) {
    text_cursor cursor = table->first_row;
    for (int row = 0; row < ROWS_SHOWN && table_next_row(table, &cursor); row++)
        for (int i = 0; i < table->columns; i++) {
            char *cells = columns[i].cells;
            size_t used = strlen(cells);
            snprintf(cells + used, sizeof columns[i].cells - used, "%s%.18s", row ? "  " : "", cells_at(table->row, i));
            utf8_clean(cells);
        }
}

static void show_use(const system_model *model, const column_meaning *is, column_use *use) {
    static const char *const stems[COLUMN_VARIABLE + 1] = {
        [COLUMN_TIME] = "t",    [COLUMN_ANGLE] = "angle", [COLUMN_JOINT] = "joint",
        [COLUMN_RATE] = "rate", [COLUMN_X] = "x",         [COLUMN_Y] = "y"};
    int angle = is->role == COLUMN_ANGLE || is->role == COLUMN_RATE ? angle_variable(model, is->part) : -1;
    int variable = is->role == COLUMN_VARIABLE ? is->part : angle < 0 ? -1 : angle + (is->role == COLUMN_RATE);
    const char *stem = variable >= 0 ? measured_column(model, variable)->name : stems[is->role];
    bool has_part = variable < 0 && is->role >= COLUMN_ANGLE && is->role <= COLUMN_Y;
    snprintf(use->name, sizeof use->name, has_part ? "%s%.19s%d" : "%s%.30s", is->scale < 0 ? "-" : "",
             stem ? stem : is->name, is->part);
    memcpy(use->unit, is->unit, sizeof use->unit);
    if (is->role == COLUMN_TIME && strchr(is->unit, '/'))
        snprintf(use->unit, sizeof use->unit, "%gfps", 1 / is->scale);
}

pnd_status reader_describe_columns(recording_reader *from, pnd_error *error) {
    table_reader *table = &from->table;
    recording_layout *layout = &from->data->layout;
    if (!table->headings)
        return PND_OK;
    if (!(layout->columns = calloc((size_t)table->columns + 1, sizeof *layout->columns)))
        return FAIL_NO_MEMORY(error);
    layout->column_count = table->columns;
    for (int i = 0; i < table->columns; i++) {
        const table_heading *named = &table->headings[i];
        snprintf(layout->columns[i].heading, LABEL_SIZE, "%s%s%s", named->text, *named->group ? " of " : "",
                 named->group);
    }
    show_cells(table, layout->columns);
    for (const chosen_column *each = from->choice.at; each < from->choice.at + from->choice.count; each++)
        if (each->column >= 0 && each->is.role != COLUMN_NONE)
            show_use(from->model, &each->is, &layout->columns[each->column]);
    return PND_OK;
}
