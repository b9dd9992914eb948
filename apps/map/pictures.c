#include "map/png_stream.h"
#include "map/writers.h"
#include "picture/picture.h"

#include <stdlib.h>
#include <string.h>

static pnd_status write_drawing(const map_subject *shown, map_shading *shading, output *out, pnd_error *error) {
    const map *grid = shown->grid;
    size_t row_size = (size_t)4 * grid->width;
    uint8_t *rgba = malloc(row_size * grid->height);
    if (!rgba)
        return FAIL_NO_MEMORY(error);
    memset(rgba, 0xFF, row_size * grid->height);
    pnd_status status = PND_OK;
    for (int row = 0; row < grid->height && status == PND_OK; row++)
        status = map_shading_row(shading, row, rgba + row * row_size, 4, error);
    map_sheet sheet = {0};
    if (status == PND_OK)
        status = map_sheet_draw(&sheet, shown, &(shape_image){rgba, grid->width, grid->height}, error);
    if (status == PND_OK)
        status = picture_write(out, &sheet.list, sheet.width, sheet.height, sheet.scale, error);
    shapes_free(&sheet.list);
    free(rgba);
    return status;
}

pnd_status map_write_picture(const map_request *request, map_reader *reader, bool any_failed, output *out,
                             const watcher *progress, pnd_error *error) {
    map_shading shading;
    TRY(map_shading_begin(&shading, request, reader, error));
    map_subject shown = {&request->grid, request->words, &shading.colours, request->bare, any_failed};
#if PENDULA_PICTURES
    if (request->form == MAP_AS_PNG) {
        map_sheet sheet;
        pnd_status status = map_sheet_draw(&sheet, &shown, NULL, error);
        if (status == PND_OK)
            status = map_write_png(&sheet, &shading, out, progress, error);
        shapes_free(&sheet.list);
        return status;
    }
#endif
    TRY(watcher_report(progress, 0, error));
    return write_drawing(&shown, &shading, out, error);
}
