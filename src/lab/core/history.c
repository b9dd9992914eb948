#include "lab/core/history.h"

#include "sim/sim.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ROWS 4096
#define MOST_VALUES (1 << 19)

void history_record(history *rows, pnd_sim *sim) {
    int columns = pnd_sim_column_count(sim);
    if (columns != rows->columns) {
        history_free(rows);
        int capacity = MOST_VALUES / columns < MOST_ROWS ? MOST_VALUES / columns : MOST_ROWS;
        double *values = malloc((size_t)capacity * (size_t)columns * sizeof *values);
        if (!values)
            return;
        *rows = (history){values, columns, capacity, 0, 0};
    }
    if (rows->count && sim_time(sim) - history_row(rows, rows->count - 1)[0] < (double)HISTORY_SECONDS / rows->capacity)
        return;
    if (rows->count < rows->capacity)
        rows->count++;
    else
        rows->oldest = (rows->oldest + 1) % rows->capacity;
    memcpy((double *)history_row(rows, rows->count - 1), pnd_sim_row(sim), (size_t)columns * sizeof(double));
}

void history_free(history *rows) {
    free(rows->values);
    *rows = (history){0};
}
