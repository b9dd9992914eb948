#include "cli/cli.h"
#include "control/outside.h"
#include "film/film.h"
#include "io/process.h"
#include "io/progress.h"
#include "picture/picture.h"
#include "sim/ensemble.h"
#include "sim/sim.h"

typedef struct {
    const char *ending;
    encoder_begin *begin; /* NULL for one picture */
    film_settings usual;
    int longest_side;
} format;

static const format FORMATS[] = {
    {".gif", gif_begin, {.width = 480, .height = 480, .time = 10, .fps = 25}, FILM_MAX_SIDE},
    {".mp4", mp4_begin, {.width = 1280, .height = 720, .time = 10, .fps = 30}, FILM_MAX_SIDE},
    {"", NULL, {.width = 1200, .height = 1200, .time = 10, .fps = 1}, PICTURE_MAX_SIDE}};

static pnd_status read_settings(const cli_call *call, const format *kind, film_settings *settings, pnd_error *error) {
    const double slowest = 0.01, fastest = 1000;
    *settings = kind->usual;
    TRY(option_seconds(call->options, "time", &settings->time, error));
    TRY(option_seconds(call->options, "skip", &settings->skip, error));
    TRY(option_number(call->options, "fps", QUANTITY_PLAIN, &settings->fps, error));
    TRY(option_size(call->options, kind->longest_side, &settings->width, &settings->height, error));
    if (!(settings->fps >= slowest && settings->fps <= fastest))
        return FAIL(error, PND_BAD_ARGUMENT, "--fps is %g; it must be from %g to %g", settings->fps, slowest, fastest);
    settings->transparent = cli_flag(call, "--transparent");
    if (settings->transparent && kind->begin)
        return FAIL(error, PND_BAD_ARGUMENT, "--transparent is for a png, svg or pdf; a film needs a background");
    if (kind->begin == mp4_begin && (settings->width % 2 || settings->height % 2)) {
        settings->width += settings->width % 2;
        settings->height += settings->height % 2;
        process_say("an mp4 needs even sides, so this one is %dx%d", settings->width, settings->height);
    }
    return option_threads(call->options, &settings->threads, error);
}

static pnd_status lend_law(void *context, const pnd_scene *scene, law **given, pnd_error *error) {
    *given = context;
    return context && (*given)->retune ? (*given)->retune(*given, scene, error) : PND_OK;
}

static pnd_status shoot(const cli_call *call, const format *kind, const film_settings *settings, law *outside,
                        pnd_error *error) {
    /* The lab bears with a scene that cannot start, such as a ball outside its room; a command refuses it. */
    pnd_sim *trial;
    TRY(sim_create(call->scene, outside, &trial, error));
    pnd_sim_free(trial);
    TRY(ensemble_scout(call->scene, settings->skip + settings->time, error));
    output out;
    TRY(output_open(&out, cli_text(call, "--output"), error));
    lab *source;
    pnd_status status = lab_create(call->scene, call->scene_name,
                                   &(lab_host){outside, NULL, settings->threads, lend_law}, &source, error);
    if (status == PND_OK) {
        progress bar;
        progress_begin(&bar, "render");
        status = kind->begin ? film_record(source, settings, kind->begin, &out, &bar.watcher, error)
                             : film_expose(source, settings, &out, &bar.watcher, error);
        progress_erase(&bar);
        lab_free(source);
    }
    return output_close(&out, status, error);
}

static pnd_status render_scene(cli_call *call, pnd_error *error) {
    const char *path = cli_text(call, "--output");
    TRY(cli_require_ending(call, "png svg pdf gif mp4", error));
    const format *kind = FORMATS;
    while (path && !text_ends_fold(path, kind->ending))
        kind++;
    if (!path || (!kind->begin && !picture_is_named(path)))
        return FAIL(error, PND_BAD_ARGUMENT, "render needs -o FILE, ending in .png, .svg, .pdf, .gif or .mp4");
    film_settings settings;
    TRY(read_settings(call, kind, &settings, error));
    if (!kind->begin && !scene_is_typed(call->scene, KEY_VIEW_TRAIL) &&
        scene_int(call->scene, KEY_VIEW_TRAIL) == TRAIL_FADE)
        TRY(scene_set_number(call->scene, (key_ref){KEY_VIEW_TRAIL, KEY_ALL}, TRAIL_STAY, error));
    law *outside;
    TRY(outside_law_open(call->options, call->scene, &outside, error));
    pnd_status status = shoot(call, kind, &settings, outside, error);
    outside_law_close(outside);
    return status;
}

const command render_command = {
    .name = "render",
    .rank = 20,
    .summary = "draw a long exposure or a film, with no display",
    .about = "Draws what the lab shows. A png, svg or pdf is a long exposure: the moment T with the whole trail behind "
             "it, unless view.trail is given as an argument. A gif or mp4 plays from 0 to T at view.speed; mp4 needs "
             "ffmpeg. Large ensembles blend into glowing sheets.",
    .options = (const cli_option[]){{"--output", "FILE", "a .png, .svg, .pdf, .gif or .mp4"},
                                    {"--time", "T", "seconds to show; it does not include --skip (10)"},
                                    {"--skip", "S", "seconds to simulate first, which leave no trail (0)"},
                                    {"--size", "WxH", "in pixels (1200x1200; gif 480x480; mp4 1280x720)"},
                                    {"--transparent", NULL,
                                     "no background, in a png, svg or pdf; view.theme=light suits paper"},
                                    {"--fps", "N", "frames a second (gif 25; mp4 30)"},
                                    {"--threads", "N", "for ensembles and painting (every core)"},
                                    {0}},
    .examples = "pendula render sketch --time 60 -o exposure.png\n"
                "pendula render cartpole --time 8 --size 640x360 -o swing-up.gif\n"
                "pendula render butterfly ensemble.count=100000 --time 20 --fps 60 -o sheets.mp4\n",
    .takes_scene = true,
    .bare_scene = "double",
    .run = render_scene,
};
