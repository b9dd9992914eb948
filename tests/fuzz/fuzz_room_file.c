/* Any text, as a room.vertices value and as each kind of room file, is refused or gives finite vertices. */
#include "scene/points.h"
#include "support/fuzz.h"
#include "systems/ball/room.h"

static void use_points(double *xy, int count) {
    insist(count >= 3 && count <= MAX_VERTICES);
    for (int i = 0; i < 2 * count; i++)
        insist(isfinite(xy[i]));
    ball_room *room;
    if (room_create(xy, count, &room, NULL) == PND_OK)
        insist(fabs(room_clearance(room, room_vertex(room, 0))) == 0);
    room_release(room);
    free(xy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    double *xy;
    int count;
    pnd_error error;
    char *value = fuzz_string(data, size);
    if (points_parse(value, "room.vertices", &xy, &count, &error) == PND_OK)
        use_points(xy, count);
    free(value);
    text contents = {0};
    text_append_bytes(&contents, data, size);
    if (text_decode(&contents, "room", &error) == PND_OK &&
        points_read_text(&contents, "room", &xy, &count, &error) == PND_OK)
        use_points(xy, count);
    text_free(&contents);
    return 0;
}
