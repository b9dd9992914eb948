#include "cli/recording_options.h"

#include "io/process.h"
#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pnd_status read_zero(const char *where, recording_options *options, pnd_error *error) {
    static const struct {
        const char *word;
        double hanging;
    } directions[] = {{"down", 0}, {"up", PI}, {"left", PI / 2}, {"right", -PI / 2}};
    options->zero = text_equal_fold(where, "auto") ? ZERO_AUTO : ZERO_GIVEN;
    if (options->zero == ZERO_AUTO)
        return PND_OK;
    for (int i = 0; i < COUNT_OF(directions); i++)
        if (text_equal_fold(where, directions[i].word)) {
            options->hanging = directions[i].hanging;
            return PND_OK;
        }
    if (value_parse(where, QUANTITY_ANGLE, "--zero", &options->hanging, NULL) == PND_OK && fabs(options->hanging) < 1e6)
        return PND_OK;
    return FAIL(error, PND_BAD_ARGUMENT,
                "--zero is \"%.60s\"; it must be down, up, left, right, auto, or an angle with its unit, such as 90deg",
                where);
}

static pnd_status read_pivot(const char *pair, recording_options *options, pnd_error *error) {
    char x[128];
    snprintf(x, sizeof x, "%s", pair);
    char *y = strchr(x, ',');
    if (!y || strchr(y + 1, ','))
        return FAIL(error, PND_BAD_ARGUMENT, "--pivot is \"%.60s\"; it must be X,Y, such as 0.4,1.3", pair);
    *y++ = '\0';
    options->has_pivot = true;
    TRY(value_parse(x, QUANTITY_PLAIN, "--pivot", &options->pivot[0], error));
    return value_parse(y, QUANTITY_PLAIN, "--pivot", &options->pivot[1], error);
}

static pnd_status read_options(const cli_call *call, recording_options *options, pnd_error *error) {
    static const char *const ways[] = {"up", "down", NULL};
    *options = recording_defaults(scene_int(call->scene, KEY_CHAIN_LINKS));
    options->driven = scene_number(call->scene, KEY_DRIVE_TORQUE) != 0 || scene_number(call->scene, KEY_DRIVE_X) != 0 ||
                      scene_number(call->scene, KEY_DRIVE_Y) != 0;
    options->columns = cli_text(call, "--columns");
    int way = -1;
    TRY(cli_choice(call, "--y-axis", ways, &way, error));
    options->y = way < 0 ? Y_UNSAID : way == 0 ? Y_UP : Y_DOWN;
    if (cli_text(call, "--zero"))
        TRY(read_zero(cli_text(call, "--zero"), options, error));
    if (cli_text(call, "--pivot"))
        TRY(read_pivot(cli_text(call, "--pivot"), options, error));
    TRY(cli_number(call, "--from", QUANTITY_TIME, &options->from, error));
    return cli_number(call, "--to", QUANTITY_TIME, &options->to, error);
}

pnd_status cli_recording(const cli_call *call, recording *data, pnd_error *error) {
    static const cli_option own[] = {RECORDING_OPTIONS};
    *data = (recording){0};
    const char *path = cli_text(call, "--data");
    for (int i = 0; !path && i < COUNT_OF(own); i++)
        if (cli_text(call, own[i].name))
            return FAIL(error, PND_BAD_ARGUMENT, "%s describes a recording, so it needs --data FILE", own[i].name);
    if (!path)
        return PND_OK;
    recording_options options;
    TRY(fit_check_scene(call->scene, error));
    TRY(read_options(call, &options, error));
    return recording_read(path, &options, data, error);
}

static pnd_status fill_ghost(const recording *data, cli_ghost *ghost, pnd_error *error) {
    while (ghost->links < data->channel_count && data->channels[ghost->links].link == ghost->links &&
           !data->channels[ghost->links].is_rate)
        ghost->links++;
    if (ghost->links == 0)
        return FAIL(error, PND_BAD_FILE,
                    "the recording has no angles of link 1 to draw; use fit with --save, and view the saved scene");
    ghost->times = calloc(data->rows, sizeof(double));
    ghost->angles = calloc(data->rows * (size_t)ghost->links, sizeof(double));
    if (!ghost->times || !ghost->angles)
        return FAIL_NO_MEMORY(error);
    for (; ghost->rows < data->rows; ghost->rows++) {
        ghost->times[ghost->rows] = data->times[ghost->rows];
        for (int link = 0; link < ghost->links; link++)
            ghost->angles[ghost->rows * (size_t)ghost->links + (size_t)link] = data->channels[link].values[ghost->rows];
    }
    return PND_OK;
}

static pnd_status take_ghost(cli_call *call, recording *data, cli_ghost *ghost, pnd_error *error) {
    TRY(cli_recording(call, data, error));
    if (data->rows == 0)
        return PND_OK;
    for (char *rest = data->account.data; rest && *rest;)
        process_say("%s: %s", cli_text(call, "--data"), strsep(&rest, "\n"));
    TRY(fill_ghost(data, ghost, error));
    return fit_start_state(call->scene, data, error);
}

pnd_status cli_ghost_open(cli_call *call, cli_ghost *ghost, pnd_error *error) {
    *ghost = (cli_ghost){0};
    recording data;
    pnd_status status = take_ghost(call, &data, ghost, error);
    recording_free(&data);
    return status;
}

void cli_ghost_free(cli_ghost *ghost) {
    free(ghost->times);
    free(ghost->angles);
    *ghost = (cli_ghost){0};
}
