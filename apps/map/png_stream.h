/* Streaming a map and its sheet through libpng, a band of rows at a time. */
#pragma once

#include "io/output.h"
#include "map/shading.h"

pnd_status map_write_png(const map_sheet *sheet, map_shading *shading, output *out, const watcher *progress,
                         pnd_error *error);
