#include "web/web.h"
#include "base/file.h"
#include "cli/cli.h"
#include "scene/formats.h"
#include "sim/sim.h"

#include <string.h>
#include <sys/stat.h>

static pnd_status check_scene(const pnd_scene *scene, pnd_error *error) {
    if (scene_has_law_file(scene))
        return FAIL(error, PND_UNSUPPORTED,
                    "control.law is the C file %s, which a page cannot run; choose a built-in law, or "
                    "control.law=script for JavaScript",
                    scene_text(scene, KEY_CONTROL_LAW));
    /* Better refused here than in the hands of whoever is sent the page. */
    law stand_in = {0};
    pnd_sim *trial;
    TRY(sim_create(scene, scene_int(scene, KEY_CONTROL_LAW) == LAW_SCRIPT ? &stand_in : NULL, &trial, error));
    pnd_sim_free(trial);
    return PND_OK;
}

/* A mechanism's file goes with it, for the page's box. */
static void read_words(const cli_call *call, text *words) {
    struct stat about;
    text contents = {0};
    if (strcmp(scene_schema_of(call->scene)->name, "mechanism") == 0 && !builtin_scene_find(call->scene_name) &&
        stat(call->scene_name, &about) == 0 && S_ISREG(about.st_mode) &&
        file_read_text(call->scene_name, MAX_SCENE_BYTES, &contents, NULL) == PND_OK)
        scene_rewrite(text_string(&contents), call->scene, words);
    text_free(&contents);
}

static pnd_status write_page(cli_call *call, pnd_error *error) {
    TRY(cli_require_ending(call, "html htm", error));
    if (!cli_flag(call, "--output"))
        return FAIL(error, PND_BAD_ARGUMENT, "web needs -o FILE.html");
    TRY(check_scene(call->scene, error));
    const char *slash = strrchr(call->scene_name, '/');
    text page = {0}, words = {0};
    read_words(call, &words);
    web_write(call->scene, slash ? slash + 1 : call->scene_name, text_string(&words), &page);
    text_free(&words);
    return cli_deliver(call, &page, error);
}

const command web_command = {
    .name = "web",
    .rank = 25,
    .summary = "write the whole lab as one HTML file",
    .about = "Writes one self-contained page that opens on this scene. It holds the same engine and lab, compiled to "
             "WebAssembly, and works from a disk or any web server with no network.",
    .options = (const cli_option[]){{"--output", "FILE", "the page, ending in .html"}, {0}},
    .examples = "pendula web double -o lab.html\n"
                "pendula web cartpole control.law=script 'control.script=u = 20 * sin(2 * t)' -o exercise.html\n",
    .takes_scene = true,
    .never_runs_law = true,
    .bare_scene = "double",
    .run = write_page,
};
