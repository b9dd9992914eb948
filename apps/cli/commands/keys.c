#include "api/result.h"
#include "cli/catalogue.h"
#include "io/json.h"
#include "scene/schema.h"

#include <string.h>

static void describe_section(key_id id, int length, text *out) {
    text_printf(out, "\n[%.*s] for", length, id->name);
    for (int system = 0; schema_at(system); system++)
        if (schema_uses(schema_at(system), id))
            text_printf(out, " %s,", schema_at(system)->name);
    out->size -= !out->failed;
    text_append(out, "\n");
}

static void describe_key(const pnd_result *key, text *out) {
    const char *unit = pnd_result_text(key, "unit"), *preset = pnd_result_text(key, "default"), *choice;
    text meaning = {0};
    text_printf(&meaning, "%s%s%s", unit, *unit ? ": " : "", pnd_result_text(key, "help"));
    for (int i = 0; (choice = result_text_at(key, "choices", i)); i++)
        text_printf(&meaning, "%s%s%s", i ? ", " : " (", choice, result_text_at(key, "choices", i + 1) ? "" : ")");
    enum { NAME_WIDTH = 20, PRESET_WIDTH = 8, MARGIN = NAME_WIDTH + PRESET_WIDTH + 4 };
    text_printf(out, "  %-*s %-*s ", NAME_WIDTH, pnd_result_name(key), PRESET_WIDTH, preset);
    if (strlen(preset) > PRESET_WIDTH)
        text_printf(out, "\n%*s", MARGIN, "");
    help_wrap(out, MARGIN, text_string(&meaning));
    text_free(&meaning);
}

static void describe_keys(const pnd_result *keys, text *out) {
    help_wrap(out, 0,
              "Each key with its default. A chain key takes one value for all links or one for each "
              "(chain.mass=1,2), and chain.mass.2 names one link's.");
    const char *previous = "";
    for (key_walk key = all_keys(); key_next(&key); previous = key.id->name) {
        size_t section_length = strcspn(key.id->name, ".");
        if (strncmp(key.id->name, previous, section_length + 1) != 0)
            describe_section(key.id, (int)section_length, out);
        describe_key(pnd_result_field(keys, key.id->name), out);
    }
}

static pnd_status list_keys(cli_call *call, pnd_error *error) {
    pnd_result *keys;
    TRY(pnd_scene_keys(NULL, &keys, error));
    text report = {0};
    if (cli_flag(call, "--json"))
        json_write(keys, &report);
    else
        describe_keys(keys, &report);
    pnd_result_free(keys);
    return cli_deliver(call, &report, error);
}

const command keys_command = {
    .name = "keys",
    .rank = 910,
    .summary = "list the keys of a scene, with their units and defaults",
    .about = "Lists every key. The same keys stand in scene files, on the command line, on the sliders, in links and "
             "on the axes of a map.",
    .options = (const cli_option[]){{"--json", NULL, "one JSON object, by key"}, {0}},
    .examples = "pendula keys\n",
    .run = list_keys,
};
