#include "cli/catalogue.h"
#include "io/json.h"
#include "scene/formats.h"
#include "scene/schema.h"

#include <string.h>

static void describe_key(const pnd_scene *defaults, key_id id, key_id previous, text *out) {
    size_t section_length = strcspn(id->name, ".");
    if (!previous || strncmp(id->name, previous->name, section_length + 1) != 0) {
        text_printf(out, "\n[%.*s] for", (int)section_length, id->name);
        for (int system = 0; schema_at(system); system++)
            if (schema_uses(schema_at(system), id))
                text_printf(out, " %s,", schema_at(system)->name);
        out->size -= !out->failed;
        text_append(out, "\n");
    }
    text preset = {0}, meaning = {0};
    scene_write_value(defaults, (key_ref){id, KEY_ALL}, &preset);
    text_printf(&meaning, "%s%s%s", id->unit, *id->unit ? ": " : "", id->help);
    for (int i = 0; id->choices && id->choices[i]; i++)
        text_printf(&meaning, "%s%s%s", i ? ", " : " (", id->choices[i], id->choices[i + 1] ? "" : ")");
    enum { NAME_WIDTH = 20, PRESET_WIDTH = 8, MARGIN = NAME_WIDTH + PRESET_WIDTH + 4 };
    text_printf(out, "  %-*s %-*s ", NAME_WIDTH, id->name, PRESET_WIDTH, text_string(&preset));
    if (preset.size > PRESET_WIDTH)
        text_printf(out, "\n%*s", MARGIN, "");
    help_wrap(out, MARGIN, text_string(&meaning));
    text_free(&preset);
    text_free(&meaning);
}

static void describe_key_as_json(const pnd_scene *defaults, key_id id, json *report) {
    text preset = {0};
    scene_write_value(defaults, (key_ref){id, KEY_ALL}, &preset);
    json_open(report, id->name, '{');
    json_string(report, "default", text_string(&preset));
    json_string(report, "unit", id->unit);
    json_string(report, "help", id->help);
    json_open(report, "choices", '[');
    for (int i = 0; id->choices && id->choices[i]; i++)
        json_string(report, NULL, id->choices[i]);
    json_close(report, ']');
    json_close(report, '}');
    text_free(&preset);
}

static pnd_status list_keys(cli_call *call, pnd_error *error) {
    pnd_scene *defaults;
    TRY(pnd_scene_open(NULL, &defaults, error));
    json report = {0};
    if (cli_flag(call, "--json")) {
        json_open(&report, NULL, '{');
        for (key_walk key = all_keys(); key_next(&key);)
            describe_key_as_json(defaults, key.id, &report);
        json_close(&report, '}');
    } else {
        help_wrap(&report.out, 0,
                  "Each key with its default. A chain key takes one value for all links or one for each "
                  "(chain.mass=1,2), and chain.mass.2 names one link's.");
        key_id previous = NULL;
        for (key_walk key = all_keys(); key_next(&key); previous = key.id)
            describe_key(defaults, key.id, previous, &report.out);
    }
    pnd_scene_free(defaults);
    return cli_deliver(call, &report.out, error);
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
