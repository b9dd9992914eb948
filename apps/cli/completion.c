/* What bash and zsh offer: commands, scenes, keys, choices and options. The shell adds file names. */
#include "cli/catalogue.h"

#include "scene/formats.h"

#include <string.h>

static void offer(text *out, const char *typed, const char *start, const char *middle, const char *end) {
    text word = {0};
    text_printf(&word, "%s%s%s", start, middle, end);
    if (strncmp(text_string(&word), typed, strlen(typed)) == 0)
        text_printf(out, "%s\n", text_string(&word));
    text_free(&word);
}

static void offer_keys(text *out, const char *typed) {
    for (key_walk key = all_keys(); key_next(&key);) {
        key_id id = key.id;
        if (!strchr(typed, '='))
            offer(out, typed, id->name, "=", "");
        else
            for (const char *const *choice = id->choices; choice && *choice; choice++)
                offer(out, typed, id->name, "=", *choice);
    }
}

static const cli_option *option_named(const command *which, const char *name) {
    const cli_option *option;
    for (int nth = 0; (option = catalogue_option(which, nth)); nth++)
        if (strcmp(option->name, strcmp(name, "-o") == 0 ? "--output" : name) == 0)
            break;
    return option;
}

void completion_write(int count, char **words, text *out) {
    const char *typed = count ? words[count - 1] : "";
    const command *named = count > 1 ? catalogue_find(words[0]) : NULL, *which = named ? named : catalogue_find("view");
    const cli_option *option = count > 1 ? option_named(which, words[count - 2]) : NULL;
    if (option && option->value) {
        if (strncmp(option->value, "KEY", 3) == 0)
            offer_keys(out, typed);
        return;
    }
    if (*typed == '-') {
        for (int nth = 0; (option = catalogue_option(which, nth)); nth++)
            offer(out, typed, option->name, "", "");
        offer(out, typed, "--help", "", "");
        return;
    }
    for (int i = 0; count <= 1 && i < catalogue_count(); i++)
        offer(out, typed, catalogue_at(i)->name, "", "");
    bool scene_next = count <= (named ? 2 : 1);
    for (int i = 0; which->takes_scene && scene_next && i < builtin_scene_count(); i++)
        offer(out, typed, builtin_scene_at(i)->name, "", "");
    if (which->takes_scene && (*typed || !scene_next))
        offer_keys(out, typed);
}
