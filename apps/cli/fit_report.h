/* A fit's result in words. */
#pragma once

#include "cli/cli.h"

void fit_report(const cli_call *call, const pnd_result *result, text *out);
