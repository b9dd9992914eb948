#include "cli/recording_options.h"

#include "fit/fit.h"
#include "fit/recording/options.h"
#include "io/process.h"

#include <stdlib.h>
#include <string.h>

static pnd_status fill_ghost(const recording *data, cli_ghost *ghost, pnd_error *error) {
    while (ghost->links < data->channel_count && data->channels[ghost->links].variable == 2 * ghost->links &&
           data->channels[ghost->links].periodic)
        ghost->links++;
    if (ghost->links == 0)
        return FAIL(error, PND_BAD_FILE,
                    "the recording has no angles of a link 1 on a pivot to draw; use fit with --save, and view the "
                    "saved scene");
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
    static const cli_option own[] = {RECORDING_OPTIONS};
    for (int i = 0; !cli_flag(call, "--data") && i < COUNT_OF(own); i++)
        if (cli_flag(call, own[i].name))
            return FAIL(error, PND_BAD_ARGUMENT, "%s describes a recording, so it needs --data FILE", own[i].name);
    TRY(recording_from_options(call->scene, call->options, data, error));
    if (data->rows == 0)
        return PND_OK;
    for (char *rest = data->account.data; rest && *rest;)
        process_say("%s: %s", cli_text(call, "--data"), strsep(&rest, "\n"));
    TRY(fill_ghost(data, ghost, error));
    return fit_start_state(call->scene, data, error);
}

pnd_status cli_ghost_open(cli_call *call, cli_ghost *ghost, pnd_error *error) {
    *ghost = (cli_ghost){0};
    recording data = {0};
    pnd_status status = take_ghost(call, &data, ghost, error);
    recording_free(&data);
    return status;
}

void cli_ghost_free(cli_ghost *ghost) {
    free(ghost->times);
    free(ghost->angles);
    *ghost = (cli_ghost){0};
}
