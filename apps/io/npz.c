/* An .npz is a zip archive of .npy files, here without compression. Rows arrive across the columns, so they wait in
 * blocks that are each stored by column: the last in memory, and any before it in a temporary file. */
#include "io/npz.h"

#include "base/text.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_NUMBERS (1 << 20)
#define MOST_BYTES 4e9 /* what a zip's 32-bit sizes reach */
#define MOST_COLUMNS 65535

struct npz_archive {
    text names; /* each ends in a NUL */
    int columns;
    size_t block_rows, rows;
    FILE *spool;
    uint32_t remainders[256]; /* of CRC-32 */
    double block[];           /* and then room for one column of another */
};

void npy_header(long long rows, int columns, char header[NPY_HEADER_BYTES]) {
    static const char magic[10] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_BYTES - 10, 0};
    memset(header, ' ', NPY_HEADER_BYTES);
    memcpy(header, magic, sizeof magic);
    int length = snprintf(header + sizeof magic, NPY_HEADER_BYTES - sizeof magic,
                          "{'descr': '%cf8', 'fortran_order': False, 'shape': (%lld, %.0d), }",
                          __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', rows, columns);
    header[sizeof magic + (size_t)length] = ' ';
    header[NPY_HEADER_BYTES - 1] = '\n';
}

npz_archive *npz_create(const char *const *names, int columns) {
    size_t block_rows = BLOCK_NUMBERS / (size_t)columns + 1;
    npz_archive *archive = malloc(sizeof *archive + block_rows * ((size_t)columns + 1) * sizeof(double));
    if (!archive)
        return NULL;
    *archive = (npz_archive){.columns = columns, .block_rows = block_rows};
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t *remainder = &archive->remainders[byte];
        *remainder = byte;
        for (int bit = 0; bit < 8; bit++)
            *remainder = *remainder >> 1 ^ (*remainder & 1 ? 0xEDB88320 : 0);
    }
    for (int i = 0; i < columns; i++) {
        text_append(&archive->names, names[i]);
        text_append_bytes(&archive->names, ".npy", sizeof ".npy");
    }
    return archive;
}

void npz_free(npz_archive *archive) {
    if (!archive)
        return;
    if (archive->spool)
        fclose(archive->spool);
    text_free(&archive->names);
    free(archive);
}

static pnd_status fail_to_spool(pnd_error *error) {
    return FAIL(error, PND_WRITE_FAILED, "cannot keep an npz's rows in a temporary file: %s", strerror(errno));
}

pnd_status npz_add_row(npz_archive *archive, const double *values, pnd_error *error) {
    size_t columns = (size_t)archive->columns, numbers = archive->block_rows * columns;
    if ((double)archive->rows * (double)(columns * sizeof(double)) > MOST_BYTES || columns > MOST_COLUMNS)
        return FAIL(error, PND_TOO_LARGE, "an npz holds at most 4 GB; write an npy, or fewer columns with `select`");
    for (size_t i = 0; i < columns; i++)
        archive->block[i * archive->block_rows + archive->rows % archive->block_rows] = values[i];
    if (++archive->rows % archive->block_rows)
        return PND_OK;
    if (!archive->spool)
        archive->spool = tmpfile();
    bool kept = archive->spool && fwrite(archive->block, sizeof(double), numbers, archive->spool) == numbers;
    return kept ? PND_OK : fail_to_spool(error);
}

static void pass_bytes(const npz_archive *archive, const void *bytes, size_t size, FILE *file, uint32_t *crc) {
    if (file)
        fwrite(bytes, 1, size, file);
    for (const uint8_t *byte = bytes; !file && size-- > 0; byte++)
        *crc = *crc >> 8 ^ archive->remainders[(*crc ^ *byte) & 0xFF];
}

/* Writes a column's .npy to `file`, or if that is NULL works out its checksum. */
static pnd_status pass_column(npz_archive *archive, int column, FILE *file, uint32_t *crc, pnd_error *error) {
    char header[NPY_HEADER_BYTES];
    npy_header((long long)archive->rows, 0, header);
    pass_bytes(archive, header, sizeof header, file, crc);
    size_t rows = archive->block_rows, columns = (size_t)archive->columns;
    double *spare = archive->block + rows * columns;
    for (size_t block = 0; block < archive->rows / rows; block++) {
        if (process_stop_signal())
            return FAIL(error, PND_CANCELLED, "interrupted");
        if (fseeko(archive->spool, (off_t)((block * columns + (size_t)column) * rows * sizeof *spare), SEEK_SET) != 0 ||
            fread(spare, sizeof *spare, rows, archive->spool) != rows)
            return fail_to_spool(error);
        pass_bytes(archive, spare, rows * sizeof *spare, file, crc);
    }
    pass_bytes(archive, archive->block + (size_t)column * rows, archive->rows % rows * sizeof *spare, file, crc);
    return PND_OK;
}

/* Little-endian, in as many bytes as each digit of `widths` says. */
static void append_fields(text *to, const char *widths, const uint32_t *values) {
    for (; *widths; widths++, values++)
        for (int byte = 0; byte < *widths - '0'; byte++)
            text_append_bytes(to, &(uint8_t){(uint8_t)(*values >> 8 * byte)}, 1);
}

/* What an entry's two headers share. The name is in UTF-8, and the date is the first that a zip can have. */
static void append_facts(text *to, const char *name, uint32_t crc, uint32_t size) {
    append_fields(to, "2222244422",
                  (uint32_t[]){20, 1 << 11, 0, 0, 1 << 5 | 1, crc, size, size, (uint32_t)strlen(name), 0});
}

static pnd_status write_entries(npz_archive *archive, output *out, text *header, text *directory, pnd_error *error) {
    uint32_t size = (uint32_t)(NPY_HEADER_BYTES + archive->rows * sizeof(double)), offset = 0;
    const char *name = text_string(&archive->names);
    for (int column = 0; column < archive->columns; column++, name += strlen(name) + 1) {
        uint32_t crc = UINT32_MAX;
        TRY(pass_column(archive, column, NULL, &crc, error));
        text_clear(header);
        text_append(header, "PK\3\4");
        append_facts(header, name, ~crc, size);
        text_append(header, name);
        fwrite(text_string(header), 1, header->size, out->file);
        TRY(pass_column(archive, column, out->file, &crc, error));
        TRY(output_check(out, error));
        append_fields(directory, "42", (uint32_t[]){0x02014B50, 20});
        append_facts(directory, name, ~crc, size);
        append_fields(directory, "22244", (uint32_t[]){0, 0, 0, 0, offset});
        text_append(directory, name);
        offset += (uint32_t)header->size + size;
    }
    uint32_t count = (uint32_t)archive->columns;
    append_fields(directory, "42222442",
                  (uint32_t[]){0x06054B50, 0, 0, count, count, (uint32_t)directory->size, offset, 0});
    fwrite(text_string(directory), 1, directory->size, out->file);
    return header->failed || directory->failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

pnd_status npz_write(npz_archive *archive, output *out, pnd_error *error) {
    text header = {0}, directory = {0};
    pnd_status status =
        archive->names.failed ? FAIL_NO_MEMORY(error) : write_entries(archive, out, &header, &directory, error);
    text_free(&header);
    text_free(&directory);
    return status;
}
