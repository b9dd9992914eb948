#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static pnd_status too_large(const char *path, size_t limit, pnd_error *error) {
    bool in_mebibytes = limit >> 20;
    return FAIL(error, PND_TOO_LARGE, "%s is larger than the limit of %zu %s", path, limit >> (in_mebibytes ? 20 : 10),
                in_mebibytes ? "MiB" : "KiB");
}

/* No text has a NUL character, and even in UTF-16 only that one is an aligned pair of zeros. */
static bool is_binary(const char *block, size_t size) {
    if (memchr(block, 0, size))
        for (size_t i = 0; i + 1 < size; i += 2)
            if (!block[i] && !block[i + 1])
                return true;
    return false;
}

static pnd_status read_all(FILE *file, const char *path, size_t limit, const file_check *check, text *contents,
                           pnd_error *error) {
    struct stat facts;
    if (fstat(fileno(file), &facts) == 0 && (unsigned long long)facts.st_size > limit && S_ISREG(facts.st_mode))
        return too_large(path, limit, error);
    char block[16384];
    for (size_t got = sizeof block; got == sizeof block && !contents->failed;) {
        got = fread(block, 1, sizeof block, file);
        if (contents->size + got > limit)
            return too_large(path, limit, error);
        if (is_binary(block, got))
            return text_refuse_binary(block, contents->size ? 0 : got, path, error);
        if (check)
            TRY(check->see(check->context, block, got, error));
        text_append_bytes(contents, block, got);
    }
    if (ferror(file))
        return FAIL(error, PND_BAD_FILE, "cannot read %s: %s", path, strerror(errno));
    return PND_OK;
}

pnd_status file_read_text(const char *path, size_t limit, text *contents, pnd_error *error) {
    return file_read_checked(path, limit, NULL, contents, error);
}

pnd_status file_read_checked(const char *path, size_t limit, const file_check *check, text *contents,
                             pnd_error *error) {
#ifdef __wasm__
    /* Known at compile time, so that the page carries no file code. */
    const bool has_files = false;
#else
    const bool has_files = true;
#endif
    if (!has_files)
        return FAIL(error, PND_UNSUPPORTED, "the page cannot read the file %s", path);
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL(error, PND_BAD_FILE, "cannot read %s: %s", path, strerror(errno));
    pnd_status status = read_all(file, path, limit, check, contents, error);
    fclose(file);
    return status == PND_OK ? text_decode(contents, path, error) : status;
}
