/* From the words of a command line to a scene and a list of options. */
#include "cli/cli.h"

#include "cli/catalogue.h"
#include "cli/files.h"
#include "io/process.h"
#include "livecode/livecode.h"
#include "scene/formats.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

const cli_option cli_trust_option = {"--trust", NULL, "run the C controller that a scene file or link names"};

static bool is_option(const char *word) {
    return word[0] == '-' && word[1];
}

static bool is_assignment(const char *word) {
    return strchr(word, '=') && !scene_is_link(word) && access(word, F_OK) != 0;
}

static pnd_status find_option(const command *which, const char *word, const cli_option **found, pnd_error *error) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const char *wanted = strcmp(name, "-o") == 0 ? "--output" : name, *nearest = NULL;
    *found = &cli_trust_option;
    if (which->takes_scene && text_equal_fold(wanted, cli_trust_option.name))
        return PND_OK;
    for (int nth = 0; (*found = catalogue_option(which, nth)); nth++) {
        if (text_distance(wanted, (*found)->name) == 0)
            return PND_OK;
        nearest = text_nearer(wanted, nearest, (*found)->name);
    }
    key_ref key;
    if (which->takes_scene && key_find(name + strspn(name, "-"), &key, NULL) == PND_OK)
        return FAIL(error, PND_BAD_ARGUMENT, "a key takes no dashes: write %s=VALUE", name + strspn(name, "-"));
    if (nearest)
        return FAIL(error, PND_BAD_ARGUMENT, "%s has no option %s; did you mean %s?", which->name, name, nearest);
    return FAIL(error, PND_BAD_ARGUMENT, "%s has no option %s; see 'pendula %s --help'", which->name, name,
                which->name);
}

static bool has_flag(const void *which, const char *flag) {
    const cli_option *option;
    for (int nth = 0; (option = catalogue_option(which, nth)); nth++)
        if (strcmp(option->name, flag) == 0)
            return true;
    return false;
}

/* Takes the option at words[*at], and moves on to its value if that is a word of its own. */
static pnd_status take_option(cli_call *call, int count, char **words, int *at, pnd_error *error) {
    const cli_option *option;
    TRY(find_option(call->command, words[*at], &option, error));
    const char *equals = strchr(words[*at], '='), *value = equals ? equals + 1 : "";
    if (!option->value && equals)
        return FAIL(error, PND_BAD_ARGUMENT, "%s takes no value", option->name);
    if (option->value && !equals && *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0)
        value = words[++*at];
    if (option->value && !*value)
        return FAIL(error, PND_BAD_ARGUMENT, "%s needs a value: %s %s", option->name, option->name, option->value);
    if (call->options->count == CLI_MAX_GIVEN)
        return FAIL(error, PND_TOO_LARGE, "a command takes at most %d options", CLI_MAX_GIVEN);
    return options_append(call->options, option->name + strlen("--"), option->value ? value : "true", error);
}

static pnd_status open_scene(const char *source, pnd_scene **scene, pnd_error *error) {
    pnd_status status = pnd_scene_open(source, scene, error);
    bool bare_word = status == PND_BAD_FILE && source && !strpbrk(source, "./#") && access(source, F_OK) != 0;
    if (bare_word && !builtin_scene_nearest(source))
        error_set(error, status, "%s; 'pendula scenes' lists the built-in scenes", error->text);
    return status;
}

static pnd_status build_scene(cli_call *call, const char *source, char **assignments, int count, pnd_error *error) {
    source = source || count ? source : call->command->bare_scene;
    call->scene_name = !source ? "" : scene_is_link(source) ? "link" : source;
    if (source && !builtin_scene_find(source) && !scene_is_link(source))
        TRY(cli_protect_input(call, source, "the scene", error));
    if (!call->scene)
        TRY(open_scene(source, &call->scene, error));
    TRY(cli_protect_scene_files(call, error));
    for (int i = 0; i < count; i++)
        TRY(scene_assign(call->scene, assignments[i], error));
    TRY(cli_protect_scene_files(call, error));
    TRY(scene_check(call->scene, error));
    if (cli_flag(call, "--trust"))
        scene_trust_law(call->scene);
    if (scene_law_is_trusted(call->scene) || call->command->never_runs_law)
        return PND_OK;
    const char *path = scene_text(call->scene, KEY_CONTROL_LAW);
    return FAIL(error, PND_UNTRUSTED,
                "the scene names the controller %.150s, which would run as native code with your rights; read it, then "
                "add --trust or control.law=%.150s",
                path, path);
}

pnd_status cli_open_other_scene(const cli_call *call, char **words, int count, pnd_scene **scene, pnd_error *error) {
    cli_call other = {call->command, .options = call->options};
    bool named = !is_assignment(words[0]);
    pnd_status status = named ? PND_OK : pnd_scene_copy(call->scene, &other.scene, error);
    if (other.scene)
        scene_rebase(other.scene);
    if (status == PND_OK)
        status = build_scene(&other, named ? words[0] : NULL, words + named, count - named, error);
    *scene = other.scene;
    return status;
}

pnd_status cli_parse(const command *which, int count, char **words, cli_call *call, pnd_error *error) {
    *call = (cli_call){.command = which, .scene_name = ""};
    process_know_flags(has_flag, which);
    TRY(pnd_options_create(&call->options, error));
    call->options->vetted = true;
    call->options->loader = &livecode_loader;
    const char *source = NULL;
    int assignments = 0; /* gathered at the front of `words` */
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        char *word = words[at];
        if (!options_ended && strcmp(word, "--") == 0)
            options_ended = true;
        else if (!options_ended && is_option(word))
            TRY(take_option(call, count, words, &at, error));
        else if (!which->takes_scene)
            return FAIL(error, PND_BAD_ARGUMENT, "%s does not take '%s'; see 'pendula %s --help'", which->name, word,
                        which->name);
        else if (*word != '=' && is_assignment(word))
            words[assignments++] = word;
        else if (source || *word == '=')
            return FAIL(error, PND_BAD_ARGUMENT,
                        "'%s' is neither a key=value nor the only scene; a value with spaces needs quotes", word);
        else
            source = word;
    }
    TRY(cli_protect_option_files(call, error));
    return which->takes_scene ? build_scene(call, source, words, assignments, error) : PND_OK;
}

void cli_call_free(cli_call *call) {
    pnd_scene_free(call->scene);
    pnd_options_free(call->options);
}
