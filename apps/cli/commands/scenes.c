#include "cli/catalogue.h"
#include "io/json.h"

static pnd_status list_scenes(cli_call *call, pnd_error *error) {
    pnd_result *scenes;
    TRY(pnd_scene_list(&scenes, error));
    text report = {0};
    if (cli_flag(call, "--json"))
        json_write(scenes, &report);
    for (int i = 0; !cli_flag(call, "--json") && i < pnd_result_count(scenes); i++) {
        const pnd_result *scene = pnd_result_item(scenes, i);
        text_printf(&report, "%-13s", pnd_result_name(scene));
        help_wrap(&report, 13, pnd_result_text(scene, NULL));
    }
    pnd_result_free(scenes);
    return cli_deliver(call, &report, error);
}

const command scenes_command = {
    .name = "scenes",
    .rank = 900,
    .summary = "list the built-in scenes",
    .about = "Lists the built-in scenes. Any command takes one by name, and 'pendula show NAME' prints it as a file.",
    .options = (const cli_option[]){{"--json", NULL, "one JSON object, from name to summary"}, {0}},
    .examples = "pendula scenes\n",
    .run = list_scenes,
};
