/* Whatever is found where a checkpoint should be, a map can start, and gets back every tile that it saves.
 * An input that starts with '^' is laid over a good checkpoint by exclusive or; any other is the file itself. */
#include "map/checkpoint.h"
#include "support/fuzz.h"

#include <stdio.h>
#include <unistd.h>

#define MOST_BYTES 8192
#define TILE_SAMPLES 256

static void save_and_load_all(const checkpoint *store) {
    double values[TILE_SAMPLES], loaded[TILE_SAMPLES];
    for (uint32_t tile = 0; tile < store->grid->tiles; tile++) {
        size_t count = map_tile_samples(store->grid, tile);
        insist(count <= TILE_SAMPLES);
        for (size_t i = 0; i < count; i++)
            values[i] = (double)(i + tile) / 3;
        insist(checkpoint_load(store, tile, loaded, NULL) != PND_OK || store->inherited);
        insist(checkpoint_save(store, tile, values, NULL) == PND_OK);
        insist(checkpoint_load(store, tile, loaded, NULL) == PND_OK);
        insist(checkpoint_agrees(store, loaded, values, count));
    }
}

static void spoil(int file, const uint8_t *data, size_t size) {
    uint8_t bytes[MOST_BYTES] = {0};
    bool overlay = size > 0 && data[0] == '^';
    ssize_t good = overlay ? pread(file, bytes, sizeof bytes, 0) : 0;
    size_t given = size - overlay < sizeof bytes ? size - overlay : sizeof bytes;
    for (size_t i = 0; i < given; i++)
        bytes[i] ^= data[i + overlay];
    size_t length = good > (ssize_t)given ? (size_t)good : given;
    insist(ftruncate(file, 0) == 0 && pwrite(file, bytes, length, 0) == (ssize_t)length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char folder[] = "/tmp/fuzz-checkpoint-XXXXXX", path[64], spare[96];
    insist(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/map", folder);
    snprintf(spare, sizeof spare, "%s" CHECKPOINT_ENDING ".old", path);
    pnd_scene *scene = scene_create();
    insist(scene);
    map_request request = {.grid = map_usual(scene, &map_flip), .form = size % 2 ? MAP_AS_PNG : MAP_AS_NUMBERS};
    request.grid.width = request.grid.height = 33;
    insist(map_plan(&request.grid, NULL) == PND_OK);

    for (int round = 0; round < 2; round++) {
        checkpoint store;
        insist(checkpoint_open(&store, &request, path, NULL) == PND_OK);
        save_and_load_all(&store);
        if (round == 0)
            spoil(store.file, data, size);
        if (round > 0)
            checkpoint_remove(&store);
        checkpoint_close(&store);
    }
    unlink(spare);
    insist(rmdir(folder) == 0);
    pnd_scene_free(scene);
    return 0;
}
