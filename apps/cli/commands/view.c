#include "cli/cli.h"
#include "host/host.h"
#include "io/process.h"
#include "terminal/terminal.h"
#include "window/window.h"

#if PENDULA_FIT
#include "cli/recording_options.h"
#endif

#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_SIDE = 8192 };

typedef struct {
    bool window, terminal; /* which to try */
    int width, height;
} placement;

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static pnd_status choose_front_end(const cli_call *call, placement *place, pnd_error *error) {
    bool in_window = cli_flag(call, "--window"), terminal = cli_flag(call, "--terminal");
    bool has_display = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    bool has_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (in_window && terminal)
        return FAIL(error, PND_BAD_ARGUMENT, "choose one of --window and --terminal");
    if (in_window ? !PENDULA_WINDOW : terminal && !PENDULA_TERMINAL)
        return FAIL(error, PND_UNSUPPORTED, "this build lacks that front end; build it with -DPENDULA_%s=ON",
                    in_window ? "WINDOW" : "TERMINAL");
    place->window = PENDULA_WINDOW && !terminal && has_display;
    place->terminal = PENDULA_TERMINAL && !in_window && has_terminal;
    if (place->window || place->terminal)
        return option_size(call->options, LONGEST_SIDE, &place->width, &place->height, error);
    return FAIL(error, PND_UNSUPPORTED,
                "there is %s to show the lab in. These need neither:\n"
                "  pendula run double --time 10 --every 0.1      the numbers\n"
                "  pendula render double --time 10 -o double.gif a picture or a film\n"
                "  pendula web double -o lab.html                the lab as a web page",
                in_window  ? "no display"
                : terminal ? "no terminal"
                           : "no display and no terminal");
}

static pnd_status show(host *session, const placement *place, pnd_error *error) {
    pnd_status status = PND_UNSUPPORTED;
#if PENDULA_WINDOW
    if (place->window) {
        window *opened;
        status = window_open(session, place->width, place->height, &opened, error);
        if (status == PND_OK)
            window_run(opened);
        window_close(opened);
    }
#endif
#if PENDULA_TERMINAL
    if (place->terminal && status == PND_UNSUPPORTED) {
        if (place->window)
            process_say("%s; using the terminal", error->text);
        status = terminal_run(session, error);
    }
#endif
    (void)session, (void)place, (void)error; /* in a build with neither */
    return status;
}

/* Opens the lab, with the recording of --data as a ghost. */
static pnd_status open_session(cli_call *call, int threads, host **session, pnd_error *error) {
#if PENDULA_FIT
    cli_ghost ghost;
    pnd_status status = cli_ghost_open(call, &ghost, error);
    if (status == PND_OK)
        status = host_open(call->scene, call->scene_name, threads, session, error);
    if (status == PND_OK && ghost.rows)
        status = lab_show_recording(host_lab(*session), ghost.times, ghost.angles, (int)ghost.rows, ghost.links, error);
    cli_ghost_free(&ghost);
    return status;
#else
    return host_open(call->scene, call->scene_name, threads, session, error);
#endif
}

static pnd_status view_scene(cli_call *call, pnd_error *error) {
    placement place = {.width = 1280, .height = 800};
    int threads;
    TRY(option_threads(call->options, &threads, error));
    TRY(choose_front_end(call, &place, error));
    host *session = NULL;
    pnd_status status = open_session(call, threads, &session, error);
    if (status == PND_OK)
        host_follow_file(session, call->scene_name, cli_flag(call, "--trust"));
    if (status == PND_OK && cli_flag(call, "--paused"))
        lab_act(host_lab(session), LAB_PAUSE);
    if (status == PND_OK)
        status = show(session, &place, error);
    host_close(session);
    return status;
}

const command view_command = {
    .name = "view",
    .rank = 0,
    .summary = "open the live lab, in a window or the terminal (the default)",
    .about = "Opens the live lab: in a window where there is a display, and otherwise in the terminal. With no scene "
             "and no keys it opens double. Press ? for the keys, and q to quit. With --data, a recording plays as a "
             "ghost beside the simulation.",
    .options = (const cli_option[]){{"--window", NULL, "insist on a window"},
                                    {"--terminal", NULL, "use the terminal, even with a display"},
                                    {"--paused", NULL, "wait at t = 0"},
                                    {"--size", "WxH", "of the window (1280x800)"},
                                    {"--threads", "N", "for ensembles and the explorer (every core)"},
#if PENDULA_FIT
                                    RECORDING_OPTIONS,
#endif
                                    {0}},
    .examples = "pendula view butterfly\n"
                "pendula view triple chain.mass.3=5 view.theme=light\n"
                "pendula view cartpole control.law=control.c --terminal\n",
    .takes_scene = true,
    .bare_scene = "double",
    .run = view_scene,
};
