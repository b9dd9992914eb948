#include "cli/catalogue.h"
#include "io/output.h"
#include "io/process.h"
#include "systems/chain/lanes.h"

#include <string.h>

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
        text_printf(out, "pendula %s\nvector unit: %s\n", pnd_version(), lanes_name(LANES_BEST));
    else
        return false;
    return true;
}

/* The first word is not a command, so it should be something that `view` takes. */
static pnd_status check_not_a_command(const char *word, pnd_error *error) {
    for (int i = 0; i < COUNT_OF(OPTIONAL); i++)
        if (strcmp(word, OPTIONAL[i][0]) == 0)
            return FAIL(error, PND_UNSUPPORTED, "this build has no %s; build it with -D%s=ON", word, OPTIONAL[i][1]);
    pnd_scene *scene = NULL;
    bool for_view = strpbrk(word, "-=./#") || pnd_scene_open(word, &scene, error) == PND_OK;
    pnd_scene_free(scene);
    for (int i = 0; !for_view && i < catalogue_count(); i++)
        if (text_distance(word, catalogue_at(i)->name) <= (strlen(word) > 4 ? 2 : 1))
            return FAIL(error, PND_BAD_ARGUMENT, "'%s' is not a command or a scene; did you mean %s?", word,
                        catalogue_at(i)->name);
    return for_view ? PND_OK : error->status;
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
    pnd_scene_free(call.scene);
    return status;
}

int main(int count, char **words) {
    process_catch_signals();
    pnd_error error = {0};
    pnd_status status = dispatch(count > 0 ? count - 1 : 0, words + 1, &error);
    return process_finish(status, &error);
}
