#include "cli/cli.h"
#include "scene/formats.h"

static pnd_status write_equations(const cli_call *call, text *report, pnd_error *error) {
    pnd_result *result;
    TRY(pnd_equations(call->scene, NULL, &result, error));
    const char *path = cli_text(call, "--output");
    text_append(report,
                pnd_result_text(result, cli_flag(call, "--latex") || (path && text_ends_fold(path, ".tex")) ? "latex"
                                                                                                            : "text"));
    pnd_result_free(result);
    return PND_OK;
}

static pnd_status show_scene(cli_call *call, pnd_error *error) {
    text report = {0};
    bool equations = cli_flag(call, "--equations") || cli_flag(call, "--latex");
    if (equations && cli_flag(call, "--link"))
        return FAIL(error, PND_BAD_ARGUMENT, "show prints a link or the equations, not both");
    if (equations) {
        TRY(write_equations(call, &report, error));
    } else if (cli_flag(call, "--link")) {
        text_append(&report, "#");
        scene_write_link(call->scene, &report);
    } else {
        scene_write(call->scene, cli_text(call, "--output"), &report);
    }
    return cli_deliver(call, &report, error);
}

const command show_command = {
    .name = "show",
    .rank = 920,
    .summary = "print a scene as a file, as a link, or as its equations",
    .about = "Prints the scene that the arguments add up to, as a file that any command reads back to the same bits.",
    .options = (const cli_option[]){{"--link", NULL, "print it as the end of a link, to put after a page's address"},
                                    {"--equations", NULL, "print its Lagrangian and its equations of motion"},
                                    {"--latex", NULL, "print those as LaTeX, for amsmath"},
                                    {"--output", "FILE", "where to write it (standard output)"},
                                    {0}},
    .examples = "pendula show double chain.mass.2=3 -o rig.ini\n"
                "pendula show room --link\n"
                "pendula show elastic --equations\n",
    .takes_scene = true,
    .never_runs_law = true,
    .run = show_scene,
};
