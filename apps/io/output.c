#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pnd_status write_failure(const output *out, int cause, pnd_error *error) {
    if (cause == EPIPE)
        return FAIL(error, PND_CANCELLED, "%s", "");
    return FAIL(error, PND_WRITE_FAILED, "cannot write %s: %s", out->path, strerror(cause ? cause : EIO));
}

static void remove_file(void *path) {
    unlink(path);
}

/* Gives the file a hidden name beside its target, since a rename cannot cross file systems. With no file yet, it
 * creates one and returns its descriptor. Returns -1 on failure. */
static int name_temporary(output *out) {
    const char *slash = strrchr(out->target, '/'), *name = slash ? slash + 1 : out->target;
    out->cleanup = malloc(sizeof *out->cleanup);
    for (int attempt = 0; attempt < 100 && out->cleanup; attempt++) {
        char *path;
        if (asprintf(&path, "%.*s.%.100s.%ld-%d.part", (int)(name - out->target), out->target, name, (long)getpid(),
                     attempt) < 0)
            return -1;
        process_add_cleanup(out->cleanup, remove_file, path);
        int result = out->nameless ? linkat(AT_FDCWD, out->temporary, AT_FDCWD, path, AT_SYMLINK_FOLLOW)
                                   : open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        int cause = errno;
        if (result >= 0) {
            free(out->temporary);
            out->temporary = path;
            out->nameless = false;
            return result;
        }
        process_remove_cleanup(out->cleanup);
        free(path);
        errno = cause;
        if (cause != EEXIST)
            break;
    }
    return -1;
}

/* Where the file system allows, the file has no name until it is whole, so even a killed process leaves nothing. */
static int create_temporary(output *out) {
    const char *slash = strrchr(out->target, '/');
    char *folder = slash ? strndup(out->target, (size_t)(slash + 1 - out->target)) : strdup("."), handle[64];
    int descriptor = folder ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666) : -1;
    free(folder);
    snprintf(handle, sizeof handle, "/proc/%ld/fd/%d", (long)getpid(), descriptor);
    out->temporary = descriptor >= 0 && access(handle, W_OK) == 0 ? strdup(handle) : NULL;
    out->nameless = out->temporary != NULL;
    if (descriptor >= 0 && !out->nameless)
        close(descriptor);
    return out->nameless ? descriptor : name_temporary(out);
}

static int open_descriptor(output *out) {
    struct stat old;
    bool exists = stat(out->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return open(out->path, O_WRONLY | O_CLOEXEC);
    if (exists ? access(out->path, W_OK) != 0 : errno != ENOENT || !*out->path)
        return -1;
    out->target = exists ? realpath(out->path, NULL) : strdup(out->path);
    int descriptor = out->target ? create_temporary(out) : -1;
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

bool output_is_standard(const char *path) {
    static const char *const names[] = {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"};
    for (int i = 0; path && i < COUNT_OF(names); i++)
        if (strcmp(path, names[i]) == 0)
            return true;
    return !path;
}

pnd_status output_open(output *out, const char *path, pnd_error *error) {
    if (output_is_standard(path)) {
        *out = (output){.file = stdout, .path = "standard output"};
        return PND_OK;
    }
    *out = (output){.path = path};
    int descriptor = open_descriptor(out);
    out->file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (out->file)
        return PND_OK;
    pnd_status status = write_failure(out, errno, error);
    if (descriptor >= 0)
        close(descriptor);
    return output_close(out, status, error);
}

pnd_status output_check(output *out, pnd_error *error) {
    return ferror(out->file) ? write_failure(out, errno, error) : PND_OK;
}

static pnd_status unless_interrupted(const output *out, pnd_status status, pnd_error *error) {
    bool late = status == PND_OK && out->temporary && process_stop_signal();
    return late ? FAIL(error, PND_CANCELLED, "interrupted") : status;
}

pnd_status output_close(output *out, pnd_status status, pnd_error *error) {
    status = unless_interrupted(out, status, error);
    if (out->file) {
        bool written = fflush(out->file) == 0 && !ferror(out->file);
        if (status == PND_OK && (!written || (out->temporary && fsync(fileno(out->file)) != 0 && errno != EINVAL)))
            status = write_failure(out, errno, error);
        if (status == PND_OK && out->nameless && name_temporary(out) < 0)
            status = write_failure(out, errno, error);
        if (out->file != stdout && fclose(out->file) != 0 && status == PND_OK)
            status = write_failure(out, errno, error);
    }
    status = unless_interrupted(out, status, error);
    if (out->temporary && status == PND_OK && rename(out->temporary, out->target) != 0)
        status = write_failure(out, errno, error);
    if (out->temporary && !out->nameless && status != PND_OK)
        unlink(out->temporary);
    process_remove_cleanup(out->cleanup);
    free(out->cleanup);
    free(out->temporary);
    free(out->target);
    *out = (output){.path = out->path};
    return status;
}

pnd_status output_save(const char *path, const void *bytes, size_t size, pnd_error *error) {
    output out;
    TRY(output_open(&out, path, error));
    fwrite(bytes, 1, size, out.file);
    return output_close(&out, PND_OK, error);
}
