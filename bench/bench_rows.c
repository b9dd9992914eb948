/* How fast `run` writes rows, and where the time goes. */
#include "bench.h"

#include "analysis/measure/rows.h"
#include "io/table.h"

enum { ROWS = 1000000 };

static void pour(void *context) {
    bool written = *(bool *)context;
    pnd_error error;
    pnd_scene *scene;
    rows *source;
    bench_require(pnd_scene_open("double", &scene, &error), &error);
    bench_require(rows_open(scene, &(rows_request){.time = ROWS / 1000.0, .every = 0.001}, &source, &error), &error);
    int columns;
    const char *const *names = rows_columns(source, &columns);
    output out;
    table *csv;
    bench_require(output_open(&out, "/dev/null", &error), &error);
    bench_require(table_begin(&out, names, columns, &csv, &error), &error);
    for (const double *row; rows_next(source, &row, &error) == PND_OK && row;)
        if (written)
            bench_require(table_row(csv, row, &error), &error);
    bench_require(output_close(&out, table_end(csv, PND_OK, &error), &error), &error);
    rows_close(source);
    pnd_scene_free(scene);
}

int main(void) {
    double whole = bench_best(5, pour, &(bool){true}), computing = bench_best(5, pour, &(bool){false});
    bench_table("Rows of `double`, ten columns each");
    bench_at_least("Written as CSV, leaving out the disk", ROWS / whole / 1e6, "million rows/s", 1);
    bench_figure("Of that time, turning numbers into text", 100 * (1 - computing / whole), "%");
    return 0;
}
