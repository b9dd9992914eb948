/* The files that a command reads and writes. No output may be an input or another output, by any name. */
#pragma once

#include "cli/cli.h"

/* These refuse a file that one of the call's outputs would overwrite. `role` is for the message: "the scene". */
pnd_status cli_protect_input(const cli_call *call, const char *path, const char *role, pnd_error *error);
/* The room and the C controller that the call's scene now names. */
pnd_status cli_protect_scene_files(const cli_call *call, pnd_error *error);
/* The files that options name, and each output from the others. */
pnd_status cli_protect_option_files(const cli_call *call, pnd_error *error);
