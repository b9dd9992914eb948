#include "map/checkpoint.h"

#include "io/process.h"
#include "map/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MAGIC "pendula map\n"
#define WORTH_KEEPING 60 /* s of work */

typedef struct {
    char magic[sizeof MAGIC - 1];
    uint32_t version;
    uint64_t settings;
    int64_t began; /* s since 1970 */
} header;

_Static_assert(sizeof(header) == 32, "the header has no padding");

static pnd_status fail_on(const checkpoint *store, const char *verb, pnd_error *error) {
    return FAIL(error, PND_WRITE_FAILED, "cannot %s %s: %s", verb, store->path ? store->path : "a temporary file",
                strerror(errno));
}

static bool write_at(int file, const void *bytes, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool read_header(int file, header *head) {
    return pread(file, head, sizeof *head, 0) == sizeof *head && memcmp(head->magic, MAGIC, sizeof head->magic) == 0;
}

static bool is_ours(const checkpoint *store, int file) {
    header head;
    return read_header(file, &head) && head.version == CHECKPOINT_VERSION && head.settings == store->settings;
}

static pnd_status begin_empty(checkpoint *store, pnd_error *error) {
    header head = {.version = CHECKPOINT_VERSION, .settings = store->settings, .began = time(NULL)};
    memcpy(head.magic, MAGIC, sizeof head.magic);
    store->inherited = false;
    if (ftruncate(store->file, 0) != 0 || !write_at(store->file, &head, sizeof head, 0))
        return fail_on(store, "write", error);
    return PND_OK;
}

/* Opens the file at store->path in place of the present one. Where a file system has no locks, it goes without. */
static pnd_status open_and_lock(checkpoint *store, pnd_error *error) {
    int file = open(store->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file < 0)
        return fail_on(store, "open", error);
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file);
        return FAIL(error, PND_WRITE_FAILED, "another map is being written to the same file: %s is in use",
                    store->path);
    }
    if (store->file >= 0)
        close(store->file);
    store->file = file;
    return PND_OK;
}

static char *with_ending(const char *path, const char *ending) {
    char *joined = NULL;
    return asprintf(&joined, "%s%s", path, ending) < 0 ? NULL : joined;
}

/* What cannot be understood, and what took long, is not thrown away. */
static bool is_worth_keeping(int file) {
    header head;
    struct stat about;
    if (fstat(file, &about) != 0 || !read_header(file, &head) || head.version != CHECKPOINT_VERSION)
        return true;
    return head.began <= about.st_mtime - WORTH_KEEPING;
}

pnd_status checkpoint_make_way(checkpoint *store, const char *whom, pnd_error *error) {
    if (!is_worth_keeping(store->file)) {
        process_say("%s was left by %s; starting afresh", store->path, whom);
        return begin_empty(store, error);
    }
    char *spare = with_ending(store->path, CHECKPOINT_SPARE_ENDING);
    if (!spare)
        return FAIL_NO_MEMORY(error);
    pnd_status status = rename(store->path, spare) == 0 ? open_and_lock(store, error) : fail_on(store, "rename", error);
    if (status == PND_OK)
        process_say("%s was left by %s; keeping it as %s and starting afresh", store->path, whom, spare);
    free(spare);
    return status == PND_OK ? begin_empty(store, error) : status;
}

/* If these settings once had to make way, their checkpoint comes back. */
static pnd_status take_back_spare(checkpoint *store, pnd_error *error) {
    char *spare = with_ending(store->path, CHECKPOINT_SPARE_ENDING);
    int file = spare ? open(spare, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    pnd_status status = PND_OK;
    if (file >= 0 && is_ours(store, file)) {
        bool swapped = lseek(store->file, 0, SEEK_END) > 0 && is_worth_keeping(store->file) &&
                       renameat2(AT_FDCWD, spare, AT_FDCWD, store->path, RENAME_EXCHANGE) == 0;
        status =
            swapped || rename(spare, store->path) == 0 ? open_and_lock(store, error) : fail_on(store, "replace", error);
    }
    if (file >= 0)
        close(file);
    free(spare);
    return status;
}

static pnd_status open_nameless(checkpoint *store, pnd_error *error) {
    const char *folder = getenv("TMPDIR");
    char *name = with_ending(folder && *folder ? folder : "/tmp", "/pendula-map-XXXXXX");
    if (!name)
        return FAIL_NO_MEMORY(error);
    store->file = mkostemp(name, O_CLOEXEC);
    pnd_status status = store->file >= 0 && unlink(name) == 0 ? PND_OK : fail_on(store, "make", error);
    free(name);
    return status == PND_OK ? begin_empty(store, error) : status;
}

pnd_status checkpoint_open(checkpoint *store, const map_request *request, const char *beside, pnd_error *error) {
    *store = (checkpoint){.grid = &request->grid, .single = request->form != MAP_AS_NUMBERS, .file = -1};
    TRY(map_settings(request, &store->settings, error));
    if (!beside)
        return open_nameless(store, error);
    store->path = with_ending(beside, CHECKPOINT_ENDING);
    if (!store->path)
        return FAIL_NO_MEMORY(error);
    TRY(open_and_lock(store, error));
    if (!is_ours(store, store->file))
        TRY(take_back_spare(store, error));
    store->inherited = is_ours(store, store->file);
    if (store->inherited)
        return PND_OK;
    if (lseek(store->file, 0, SEEK_END) <= (off_t)sizeof(header))
        return begin_empty(store, error);
    header head;
    return checkpoint_make_way(store,
                               !read_header(store->file, &head)     ? "something else, or is damaged"
                               : head.version != CHECKPOINT_VERSION ? "another version of Pendula"
                                                                    : "a map of other settings",
                               error);
}

void checkpoint_remove(const checkpoint *store) {
    if (store->file >= 0 && store->path &&
        (is_ours(store, store->file) || lseek(store->file, 0, SEEK_END) < (off_t)sizeof(header)))
        unlink(store->path);
}

void checkpoint_close(checkpoint *store) {
    if (store->file >= 0)
        close(store->file);
    free(store->path);
    *store = (checkpoint){.file = -1};
}

/* A record is a checksum and then the samples. */
static size_t record_size(const checkpoint *store, uint32_t tile) {
    return sizeof(uint64_t) + map_tile_samples(store->grid, tile) * (store->single ? sizeof(float) : sizeof(double));
}

static uint64_t record_offset(const checkpoint *store, uint32_t tile) {
    return sizeof(header) + (uint64_t)tile * record_size(store, 0);
}

static uint64_t record_checksum(const checkpoint *store, uint32_t tile, const uint64_t *record) {
    return map_digest(store->settings + tile, record + 1, record_size(store, tile) - sizeof *record);
}

uint64_t checkpoint_full_size(const checkpoint *store) {
    return record_offset(store, store->grid->tiles - 1) + record_size(store, store->grid->tiles - 1);
}

pnd_status checkpoint_save(const checkpoint *store, uint32_t tile, const double *values, pnd_error *error) {
    size_t count = map_tile_samples(store->grid, tile), size = record_size(store, tile);
    uint64_t *record = malloc(size);
    if (!record)
        return FAIL_NO_MEMORY(error);
    if (store->single)
        for (size_t i = 0; i < count; i++)
            ((float *)(record + 1))[i] = (float)values[i];
    else
        memcpy(record + 1, values, count * sizeof *values);
    *record = record_checksum(store, tile, record);
    pnd_status status =
        write_at(store->file, record, size, record_offset(store, tile)) ? PND_OK : fail_on(store, "write", error);
    free(record);
    return status;
}

pnd_status checkpoint_load(const checkpoint *store, uint32_t tile, double *values, pnd_error *error) {
    size_t count = map_tile_samples(store->grid, tile), size = record_size(store, tile);
    uint64_t *record = malloc(size);
    if (!record)
        return FAIL_NO_MEMORY(error);
    bool whole = pread(store->file, record, size, (off_t)record_offset(store, tile)) == (ssize_t)size &&
                 *record == record_checksum(store, tile, record);
    if (whole && store->single)
        for (size_t i = 0; i < count; i++)
            values[i] = ((const float *)(record + 1))[i];
    else if (whole)
        memcpy(values, record + 1, count * sizeof *values);
    free(record);
    return whole ? PND_OK : PND_BAD_FILE;
}

bool checkpoint_agrees(const checkpoint *store, const double *loaded, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (loaded[i] != (store->single ? (float)values[i] : values[i]) && !(isnan(loaded[i]) && isnan(values[i])))
            return false;
    return true;
}
