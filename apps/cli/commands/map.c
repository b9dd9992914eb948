#include "cli/commands/map.h"

#include "cli/map_zoom.h"
#include "io/process.h"
#include "map/job.h"
#include "picture/picture.h"
#include "scene/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pnd_status read_range(const char *given, map_request *request, pnd_error *error) {
    bool times = request->grid.question.measure->values == MAP_TIMES;
    key_quantity quantity = times ? QUANTITY_TIME : QUANTITY_PLAIN;
    map_range *range = &request->range;
    const char *colon = strchr(given, ':');
    if (!colon)
        return FAIL(error, PND_BAD_ARGUMENT, "--range is '%s'; write it as LO:HI, such as 0.5:20", given);
    char *low = strndup(given, (size_t)(colon - given));
    pnd_status status = low ? value_parse(low, quantity, "--range", &range->low, error) : FAIL_NO_MEMORY(error);
    free(low);
    TRY(status);
    TRY(value_parse(colon + 1, quantity, "--range", &range->high, error));
    if (!isfinite(range->high - range->low) || range->low == range->high)
        return FAIL(error, PND_BAD_ARGUMENT, "--range needs two different finite values");
    if (times && !(range->low > 0 && range->high > 0))
        return FAIL(error, PND_BAD_ARGUMENT, "--range must be above zero, since flip times have a logarithmic scale");
    request->has_range = true;
    return PND_OK;
}

static pnd_status choose_form(map_request *request, pnd_error *error) {
    if (!picture_is_named(request->path))
        return PND_OK;
    request->form = text_ends_fold(request->path, ".png") ? MAP_AS_PNG : MAP_AS_DRAWING;
    if (request->form == MAP_AS_DRAWING &&
        (request->grid.width > MAP_MAX_DRAWING_SIDE || request->grid.height > MAP_MAX_DRAWING_SIDE))
        return FAIL(error, PND_TOO_LARGE, "an svg or pdf map has at most %d pixels a side; a png may have %d",
                    MAP_MAX_DRAWING_SIDE, MAP_MAX_SIDE);
    return picture_check_support(error);
}

static pnd_status read_map(const cli_call *call, map_request *request, pnd_error *error) {
    *request =
        (map_request){.path = cli_text(call, "--output"),
                      .words = {cli_text(call, "--title"), cli_text(call, "--xlabel"), cli_text(call, "--ylabel")},
                      .laws = call->options,
                      .bare = cli_flag(call, "--bare")};
    TRY(map_read_options(call->scene, call->options, &request->grid, error));
    map_note_usual_axis(&request->grid, call->options, request->note);
    TRY(option_threads(call->options, &request->threads, error));
    if (cli_text(call, "--range"))
        TRY(read_range(cli_text(call, "--range"), request, error));
    return choose_form(request, error);
}

static bool wants_film(const cli_call *call) {
    const char *path = cli_text(call, "--output");
    return path && (text_ends_fold(path, ".gif") || text_ends_fold(path, ".mp4"));
}

pnd_status map_read_request(const cli_call *call, map_request *request, pnd_error *error) {
    static const char *const film_flags[] = {"--zoom", "--towards", "--duration", "--fps"};
    for (int i = 0; i < COUNT_OF(film_flags); i++)
        if (cli_flag(call, film_flags[i]))
            return FAIL(error, PND_BAD_ARGUMENT, "%s is for a film, made on one machine: add -o zoom.mp4 or zoom.gif",
                        film_flags[i]);
    TRY(cli_require_ending(call, "png svg pdf npy csv", error));
    return read_map(call, request, error);
}

static pnd_status film_map(const cli_call *call, pnd_error *error) {
    map_request request;
    TRY(picture_check_support(error));
    TRY(read_map(call, &request, error));
#if PENDULA_PICTURES
    TRY(map_zoom(call, &request, error));
#endif
    return PND_OK;
}

/* A million numbers are no use on a terminal, so they become a picture, under a name that overwrites nothing. */
static pnd_status draw_unasked(map_request request, pnd_error *error) {
    char name[64];
    const char *measure = request.grid.question.measure->name;
    snprintf(name, sizeof name, "%s.png", measure);
    for (int number = 2; access(name, F_OK) == 0; number++)
        snprintf(name, sizeof name, "%s-%d.png", measure, number);
    request.path = name;
    TRY(choose_form(&request, error));
    TRY(map_job_run(&request, error));
    process_say("wrote %s", name);
    return PND_OK;
}

static pnd_status run_map(cli_call *call, pnd_error *error) {
    if (wants_film(call))
        return film_map(call, error);
    map_request request;
    TRY(map_read_request(call, &request, error));
    bool fits_a_screen = request.grid.width <= 32 && request.grid.height <= 100;
    if (!request.path && isatty(STDOUT_FILENO) && !fits_a_screen && PENDULA_PICTURES)
        return draw_unasked(request, error);
    return map_job_run(&request, error);
}

static const cli_option options[] = {
    {"--x", "KEY=LO:HI", "the key along the picture (default chain.angle.1=-180deg:180deg)"},
    {"--y", "KEY=LO:HI", "the key up the picture (default the second angle, or else the first rate)"},
    {"--measure", "M", "flip, lyapunov, balanced, or any other of sweep's (default what suits the scene)"},
    {"--of", "COLUMN", "for period, amplitude, min, max, mean, final and phase (default the first angle)"},
    {"--skip", "S", "seconds to run each pixel before it is measured (default 0)"},
    {"--size", "WxH", "pixels, up to 65536 a side (default 1024 for flips, less for slower work)"},
    {"--time", "T", "seconds to measure, not including --skip (default 20 for double, 10 for balanced)"},
    {"--draft", NULL, "about seven digits in place of sixteen, and faster"},
    {"--supersample", "N", "average N by N samples in each pixel (default 1)"},
    {"--range", "LO:HI", "the ends of the colour scale (default fitted to the values)"},
    {"--title", "TEXT", "of a picture"},
    {"--xlabel", "TEXT", "in place of its x axis's name and unit"},
    {"--ylabel", "TEXT", "likewise for y"},
    {"--bare", NULL, "a picture of the pixels alone, with no axes or legend"},
    {"--towards", "X,Y", "the point that a gif or mp4 zooms in on"},
    {"--zoom", "N", "how many times that film magnifies (default 1000)"},
    {"--duration", "S", "of the film (default a second for each doubling)"},
    {"--fps", "N", "its frames a second (default 25)"},
    {"--threads", "N", "threads to use (default every core)"},
    {"--output", "FILE", "png, svg, pdf, npy, csv, gif or mp4 (default csv to a pipe, a new png on a terminal)"},
    {0}};

const command map_command = {
    .name = "map",
    .rank = 40,
    .summary = "draw a value for every pair of two keys, such as the flip fractal",
    .about =
        "Runs the scene once for each pixel, with two numeric keys set by the pixel's place. flip is the first time "
        "that any link points straight up, or inf; flip2 watches link 2. lyapunov is the largest exponent. "
        "balanced is 1 if the links end upright and the cart stays on its track. period, amplitude, min, max, mean, "
        "final and phase are those of one column, as in `sweep`. A pixel whose scene is "
        "impossible or whose run fails is nan.\n\n"
        "Until it is done, a map keeps its work in FILE.checkpoint, and the same command resumes from there.",
    .options = options,
    .examples = "# The fractal of the double pendulum\n"
                "pendula map -o flip.png\n"
                "# A detail, smoothed and in other colours\n"
                "pendula map --x chain.angle.1=95deg:135deg --y chain.angle.2=100deg:140deg --supersample 3 "
                "view.colours=ocean -o detail.png\n"
                "# Numbers, over any two keys\n"
                "pendula map double --x chain.mass.2=0.1:4 --y chain.angle.1=0:180deg --size 200x100 -o mass.npy\n"
                "# The starts from which a controller recovers\n"
                "pendula map cartpole control.law=lqr -o region.png",
    .takes_scene = true,
    .keeps_checkpoint = true,
    .bare_scene = "double",
    .run = run_map};
