/* Any text, as each of a room's keys and as each kind of room file, is refused or gives outlines that can be checked
 * and that read back as they are written. */
#include "formats/svg_path.h"
#include "scene/points.h"
#include "support/fuzz.h"
#include "systems/ball/room.h"

#define MOST_CURVES 12 /* that are followed: each may take thousands of arcs */

static void use_outlines(const outline_list *list, const double *discs, int disc_count) {
    int edges = 0, curves = 0;
    for (int i = 0; i < list->count; i++) {
        insist(list->at[i].count > 0 && outline_is_within(&list->at[i], INFINITY));
        for (int k = 0; k < list->at[i].count; k++, edges++)
            curves += list->at[i].edges[k].kind != EDGE_LINE;
    }
    insist(edges <= MAX_VERTICES);
    ball_room *room = NULL;
    if (curves > MOST_CURVES || room_build(list, discs, disc_count, &room, NULL, NULL) != PND_OK)
        return;
    insist(fabs(room_clearance(room, room_vertex(room, 0))) == 0);
    text written = {0};
    outline_list again = {0};
    svg_path_write(list, &written);
    insist(points_parse_path(text_string(&written), "room.path", &again, NULL) == PND_OK);
    insist(outlines_equal(list, &again));
    outlines_free(&again);
    text_free(&written);
    room_release(room);
}

static void use_value(const char *value) {
    double *xy;
    int count;
    pnd_error error;
    outline_list list = {0};
    if (points_parse(value, "room.vertices", &xy, &count, &error) == PND_OK) {
        insist(count >= 3);
        outlines_add_polygon(&list, xy, count);
        use_outlines(&list, NULL, 0);
        outlines_free(&list);
        free(xy);
    }
    if (points_parse_discs(value, "room.discs", &xy, &count, &error) == PND_OK) {
        outlines_add_ellipse(&list, (planar){0, 0}, (planar){9, 9});
        use_outlines(&list, xy, count);
        outlines_free(&list);
        free(xy);
    }
    if (points_parse_path(value, "room.path", &list, &error) == PND_OK)
        use_outlines(&list, NULL, 0);
    outlines_free(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *value = fuzz_string(data, size);
    use_value(value);
    free(value);
    pnd_error error;
    text contents = {0};
    outline_list list = {0};
    text_append_bytes(&contents, data, size);
    if (text_decode(&contents, "room", &error) == PND_OK &&
        points_read_text(&contents, "room", &list, &error) == PND_OK)
        use_outlines(&list, NULL, 0);
    outlines_free(&list);
    text_free(&contents);
    return 0;
}
