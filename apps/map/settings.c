#include "map/settings.h"

#include "io/includes.h"
#include "livecode/livecode.h"

#include <string.h>

static uint64_t mix(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
    return sum ^ sum >> 29;
}

uint64_t map_digest(uint64_t seed, const void *bytes, size_t size) {
    uint64_t sum = mix(seed, size), word;
    const char *next = bytes;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        sum = mix(sum, word);
    }
    word = 0;
    memcpy(&word, next, size);
    return mix(sum, word);
}

static void describe_source(void *out, const char *path, const char *contents) {
    (void)path;
    text_append(out, contents);
}

static pnd_status describe_controller(const pnd_scene *scene, text *out, pnd_error *error) {
    if (!law_has(scene, LAW_ACTS) || scene_int(scene, KEY_CONTROL_LAW) != LAW_FILE)
        return PND_OK;
    return includes_visit(scene_text(scene, KEY_CONTROL_LAW), LIVECODE_MAX_BYTES, describe_source, out, error);
}

pnd_status map_settings(const map_request *request, uint64_t *settings, pnd_error *error) {
    const map *grid = &request->grid;
    text all = {0};
    map_describe(&grid->question, &all);
    const double numbers[] = {
        grid->x.low,  grid->x.high,      grid->y.low,    grid->y.high,      grid->width,
        grid->height, grid->supersample, grid->mirrored, grid->tile_pixels, request->form != MAP_AS_NUMBERS};
    text_append_bytes(&all, numbers, sizeof numbers);
    if (map_uses_kernel(&grid->question))
        text_append(&all, instructions_name(INSTRUCTIONS_BEST));
    pnd_status status = describe_controller(grid->question.scene, &all, error);
    if (status == PND_OK && all.failed)
        status = FAIL_NO_MEMORY(error);
    *settings = map_digest(0, text_string(&all), all.size);
    text_free(&all);
    return status;
}
