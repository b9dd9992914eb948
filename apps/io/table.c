#include "io/table.h"

#include "base/number.h"
#include "base/text.h"
#include "io/npz.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16 };

struct table {
    output *out;
    bool npy;
    npz_archive *archive; /* or NULL */
    int columns;
    long long rows;
    size_t used;
    char block[]; /* BLOCK_BYTES, and room for one more row */
};

static void write_npy_header(const table *to) {
    char header[NPY_HEADER_BYTES];
    npy_header(to->rows, to->columns, header);
    fwrite(header, 1, sizeof header, to->out->file);
}

pnd_status table_begin(output *out, const char *const *names, int columns, table **made, pnd_error *error) {
    bool npy = text_ends_fold(out->path, ".npy");
    *made = NULL;
    if (npy && ftell(out->file) < 0)
        return FAIL(error, PND_BAD_ARGUMENT, "%s is a pipe; an npy array needs a file", out->path);
    table *to = malloc(sizeof *to + BLOCK_BYTES + (size_t)columns * NUMBER_TEXT_SIZE);
    if (!to)
        return FAIL_NO_MEMORY(error);
    *to = (table){.out = out, .npy = npy, .columns = columns};
    bool npz = names && text_ends_fold(out->path, ".npz");
    if (npz && !(to->archive = npz_create(names, columns))) {
        free(to);
        return FAIL_NO_MEMORY(error);
    }
    if (npy)
        write_npy_header(to);
    else if (names && !npz)
        for (int i = 0; i < columns; i++)
            fprintf(out->file, "%s%c", names[i], i + 1 < columns ? ',' : '\n');
    *made = to;
    return PND_OK;
}

static void write_block(table *to) {
    fwrite(to->block, 1, to->used, to->out->file);
    to->used = 0;
}

pnd_status table_row(table *to, const double *values, pnd_error *error) {
    if (to->archive)
        return npz_add_row(to->archive, values, error);
    char *at = to->block + to->used;
    if (to->npy) {
        memcpy(at, values, (size_t)to->columns * sizeof *values);
        at += (size_t)to->columns * sizeof *values;
    } else {
        for (int i = 0; i < to->columns; i++) {
            at += number_format(values[i], at);
            *at++ = i + 1 < to->columns ? ',' : '\n';
        }
    }
    to->used = (size_t)(at - to->block);
    to->rows++;
    if (to->used < BLOCK_BYTES)
        return PND_OK;
    write_block(to);
    return output_check(to->out, error);
}

pnd_status table_end(table *to, pnd_status status, pnd_error *error) {
    if (!to)
        return status;
    write_block(to);
    if (to->npy && fseek(to->out->file, 0, SEEK_SET) == 0)
        write_npy_header(to);
    if (status == PND_OK && to->archive)
        status = npz_write(to->archive, to->out, error);
    npz_free(to->archive);
    if (status == PND_OK)
        status = output_check(to->out, error);
    free(to);
    return status;
}
