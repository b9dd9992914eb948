#include "cli/files.h"

#include "cli/figure_options.h"
#include "io/includes.h"
#include "io/output.h"
#include "livecode/livecode.h"
#include "map/checkpoint.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* in a row, as the kernel follows them */

/* A file is known by its inode, or by its folder's and its own name if it does not exist yet. */
typedef struct {
    dev_t device;
    ino_t inode;
    char name[NAME_MAX + 1];
} identity;

/* Where an output's name comes from. The first is standard output. */
static const struct {
    const char *option, *ending, *role;
} OUTPUTS[] = {{NULL, "", "standard output"},
               {"--output", "", "-o"},
               {"--save", "", "--save"},
               {"--output", CHECKPOINT_ENDING, "the checkpoint"},
               {"--output", CHECKPOINT_ENDING CHECKPOINT_SPARE_ENDING, "the checkpoint"}};

/* A pipe, a terminal or a device holds nothing that could be lost, so it has no identity. */
static bool identify_existing(const struct stat *facts, identity *found) {
    *found = (identity){.device = facts->st_dev, .inode = facts->st_ino};
    return S_ISREG(facts->st_mode);
}

static bool identify(const char *path, const char *ending, identity *found) {
    char place[2 * PATH_MAX], target[PATH_MAX];
    snprintf(place, PATH_MAX, "%s%s", path, ending);
    struct stat facts;
    if (stat(place, &facts) == 0)
        return identify_existing(&facts, found);
    for (int links = 0; links < MOST_LINKS; links++) {
        char *slash = strrchr(place, '/'), *name = slash ? slash + 1 : place;
        ssize_t length = readlink(place, target, sizeof target - 1);
        if (length < 0) {
            snprintf(found->name, sizeof found->name, "%.*s", NAME_MAX, name);
            *name = '\0';
            bool has_folder = stat(slash ? place : ".", &facts) == 0;
            found->device = has_folder ? facts.st_dev : 0;
            found->inode = has_folder ? facts.st_ino : 0;
            return has_folder;
        }
        target[length] = '\0';
        memcpy(*target == '/' ? place : name, target, (size_t)length + 1);
    }
    return false;
}

static bool identify_output(const cli_call *call, int index, identity *found) {
    struct stat facts;
    if (!OUTPUTS[index].option)
        return fstat(STDOUT_FILENO, &facts) == 0 && identify_existing(&facts, found);
    const char *path = cli_text(call, OUTPUTS[index].option), *ending = OUTPUTS[index].ending;
    return !output_is_standard(path) && (!*ending || call->command->keeps_checkpoint) && identify(path, ending, found);
}

/* The role of the first output from `first` on that is this file, or NULL. */
static const char *writer_of(const cli_call *call, int first, const identity *file) {
    identity other;
    for (int i = first; i < COUNT_OF(OUTPUTS); i++)
        if (identify_output(call, i, &other) && other.device == file->device && other.inode == file->inode &&
            strcmp(other.name, file->name) == 0)
            return OUTPUTS[i].role;
    return NULL;
}

pnd_status cli_protect_input(const cli_call *call, const char *path, const char *role, pnd_error *error) {
    identity file;
    const char *writer = path && identify(path, "", &file) ? writer_of(call, 0, &file) : NULL;
    if (!writer)
        return PND_OK;
    return FAIL(error, PND_BAD_ARGUMENT, "%.300s is %s, and would be overwritten by %s; write to another file", path,
                role, writer);
}

typedef struct {
    const cli_call *call;
    pnd_status status;
    pnd_error *error;
} include_check;

static void protect_include(void *context, const char *path, const char *contents) {
    (void)contents;
    include_check *check = context;
    if (check->status == PND_OK)
        check->status = cli_protect_input(check->call, path, "included by the controller", check->error);
}

static pnd_status protect_controller(const cli_call *call, const char *path, pnd_error *error) {
    TRY(cli_protect_input(call, path, "the controller", error));
    include_check check = {call, PND_OK, error};
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode)) /* a pipe can be read only once */
        includes_visit(path, LIVECODE_MAX_BYTES, protect_include, &check, NULL);
    return check.status;
}

pnd_status cli_protect_scene_files(const cli_call *call, pnd_error *error) {
    for (key_walk key = scene_keys(call->scene); key_next(&key);) {
        if (key.id->form != FORM_PATH || !*scene_text(call->scene, key.id))
            continue;
        char role[KEY_NAME_SIZE]; /* "the room", for room.file */
        snprintf(role, sizeof role, "the %.*s", (int)strcspn(key.id->name, "."), key.id->name);
        TRY(cli_protect_input(call, scene_text(call->scene, key.id), role, error));
    }
    const char *controller = scene_text(call->scene, KEY_CONTROL_LAW);
    return scene_int(call->scene, KEY_CONTROL_LAW) == LAW_FILE ? protect_controller(call, controller, error) : PND_OK;
}

pnd_status cli_protect_option_files(const cli_call *call, pnd_error *error) {
    TRY(cli_protect_input(call, cli_text(call, "--data"), "the recording", error));
    const option_entry *name;
    for (int nth = 0; (name = option_nth(call->options, "law", nth)); nth++)
        if (strpbrk(name->text, "./"))
            TRY(protect_controller(call, name->text, error));
    for (int nth = 0; (name = option_nth(call->options, "overlay", nth)); nth++)
        if (overlay_is_table(name->text))
            TRY(cli_protect_input(call, name->text, "the overlay", error));
    identity file;
    for (int i = 0; i < COUNT_OF(OUTPUTS); i++) {
        const char *writer = identify_output(call, i, &file) ? writer_of(call, i + 1, &file) : NULL;
        if (writer)
            return FAIL(error, PND_BAD_ARGUMENT, "%s and %s are the same file, so one would overwrite the other",
                        OUTPUTS[i].role, writer);
    }
    return PND_OK;
}
