#include "cli/catalogue.h"
#include "io/output.h"
#include "io/process.h"
#include "numeric/instruction_set.h"
#include "scene/formats.h"

#include <string.h>
#include <sys/stat.h>

/* Commands that a build may lack, and the CMake option that adds each. */
static const char *const OPTIONAL[][2] = {{"render", "PENDULA_PICTURES"},
                                          {"web", "PENDULA_WEB"},
                                          {"linearize", "PENDULA_LAPACK"},
                                          {"lqr", "PENDULA_LAPACK"},
                                          {"fit", "PENDULA_FIT"}};

static bool has_word(int count, char **words, const char *word) {
    for (int i = 0; i < count; i++)
        if (strcmp(words[i], word) == 0)
            return true;
    return false;
}

/* Writes what was asked about the program itself, if anything was. */
static bool describe(int count, char **words, text *out) {
    const char *first = count ? words[0] : "";
    if (strcmp(first, "--complete") == 0)
        completion_write(count - 1, words + 1, out);
    else if (strcmp(first, "--man") == 0)
        manual_write(out);
    else if (strcmp(first, "help") == 0)
        help_write(count > 1 ? catalogue_find(words[1]) : NULL, out);
    else if (has_word(count, words, "--help") || has_word(count, words, "-h"))
        help_write(catalogue_find(first), out);
    else if (has_word(count, words, "--version"))
        text_printf(out, "pendula %s\nvector unit: %s\n", pnd_version(), instructions_name(INSTRUCTIONS_BEST));
    else
        return false;
    return true;
}

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

/* The first word is not a command, so it should be something that `view` takes. */
static pnd_status check_not_a_command(const char *word, pnd_error *error) {
    for (int i = 0; i < COUNT_OF(OPTIONAL); i++)
        if (strcmp(word, OPTIONAL[i][0]) == 0)
            return FAIL(error, PND_UNSUPPORTED, "this build has no %s; build it with -D%s=ON", word, OPTIONAL[i][1]);
    if (strpbrk(word, "-=./#") || builtin_scene_find(word) || scene_is_link(word) || is_file(word))
        return PND_OK;
    const char *nearest = builtin_scene_nearest(word);
    for (int i = 0; i < catalogue_count(); i++)
        nearest = text_nearer(word, nearest, catalogue_at(i)->name);
    if (nearest)
        return FAIL(error, PND_BAD_ARGUMENT, "'%.100s' is neither a command nor a scene; did you mean %s?", word,
                    nearest);
    return FAIL(error, PND_BAD_ARGUMENT,
                "'%.100s' is neither a command nor a scene; 'pendula --help' and 'pendula scenes' list them", word);
}

static pnd_status dispatch(int count, char **words, pnd_error *error) {
    text description = {0};
    if (describe(count, words, &description)) {
        pnd_status status = output_save(NULL, text_string(&description), description.size, error);
        text_free(&description);
        return status;
    }
    const command *named = count ? catalogue_find(words[0]) : NULL;
    if (count && !named)
        TRY(check_not_a_command(words[0], error));
    cli_call call;
    int skipped = named != NULL;
    pnd_status status =
        cli_parse(named ? named : catalogue_find("view"), count - skipped, words + skipped, &call, error);
    if (status == PND_OK)
        status = call.command->run(&call, error);
    cli_call_free(&call);
    return status;
}

int main(int count, char **words) {
    process_catch_signals();
    pnd_error error = {0};
    pnd_status status = dispatch(count > 0 ? count - 1 : 0, words + 1, &error);
    return process_finish(status, &error);
}
