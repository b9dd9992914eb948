#include "lab/core/history.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ROWS 4096
#define MOST_VALUES (1 << 19)

void history_follow(history *rows, const pnd_sim *sim) {
    int columns = 0;
    bool whole = true;
    for (named_column each; whole && column_nth(sim, columns, &each); columns++) {
        if (columns < rows->named.count) /* in place, since the settings point to the names */
            rows->named.columns[columns] = each;
        else
            whole = column_list_add(&rows->named, each, NULL) == PND_OK;
    }
    rows->named.count = columns;
    if (whole && columns > 0 && columns != rows->columns) {
        int capacity = MOST_VALUES / columns < MOST_ROWS ? MOST_VALUES / columns : MOST_ROWS;
        free(rows->values);
        *rows = (history){malloc((size_t)(capacity + 1) * (size_t)columns * sizeof(double)), columns, capacity,
                          .named = rows->named};
    }
    if (!whole || !rows->values)
        history_free(rows);
}

const double *history_present(const history *rows, pnd_sim *sim) {
    double *row = rows->values + (size_t)rows->capacity * (size_t)rows->columns;
    const double *usual = pnd_sim_row(sim);
    column_moment now = sim_moment(sim, sim_time(sim));
    for (int i = 0; i < rows->columns; i++)
        row[i] = column_value(&rows->named.columns[i], usual, &now);
    return row;
}

void history_record(history *rows, pnd_sim *sim) {
    if (!rows->values)
        return;
    if (rows->count && sim_time(sim) - history_row(rows, rows->count - 1)[0] < (double)HISTORY_SECONDS / rows->capacity)
        return;
    if (rows->count < rows->capacity)
        rows->count++;
    else
        rows->oldest = (rows->oldest + 1) % rows->capacity;
    memcpy((double *)history_row(rows, rows->count - 1), history_present(rows, sim),
           (size_t)rows->columns * sizeof(double));
}

void history_free(history *rows) {
    free(rows->values);
    column_list_free(&rows->named);
    *rows = (history){0};
}

int history_column(const history *rows, const char *name) {
    int found = -1;
    for (int i = 0; name && *name && i < rows->columns; i++) {
        const char *own = rows->named.columns[i].name;
        if (strcmp(name, own) == 0 || (found < 0 && text_equal_fold(name, own)))
            found = i;
    }
    return found;
}
