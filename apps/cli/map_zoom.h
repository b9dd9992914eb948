/* A film that zooms into a map. */
#pragma once

#include "cli/cli.h"
#include "map/request.h"

/* Takes --zoom, --towards, --duration and --fps from the call, and changes its axes and size. */
pnd_status map_zoom(const cli_call *call, const map_request *request, pnd_error *error);
