/* Bending walls, and adding, moving, resizing and deleting obstacles. */
#include "drive.h"

#include "lab/systems/ball/editor.h"
#include "numeric/curve.h"

#define PIXEL 0.015 /* m, with rounding */
#define SQUARE ROOM " ball.x=2.6 ball.y=0.8"

static pnd_error error;

static lab *open_path(const char *path, const char *discs) {
    lab *self = open_lab(SQUARE);
    assert_ok(lab_set(self, "room.path", path, &error));
    if (discs)
        assert_ok(lab_set(self, "room.discs", discs, &error));
    return self;
}

static const plane_outline *outline_of(const lab *self, int index) {
    const outline_list *all = scene_outlines(lab_scene(self), KEY_ROOM_PATH);
    require(all && index < all->count);
    return &all->at[index];
}

static plane_curve wall_of(const lab *self, int edge) {
    return curve_of_edge(outline_of(self, 0), edge);
}

static void assert_middle(plane_curve wall, double x, double y) {
    assert_near(planar_distance(curve_at(&wall, 0.5).at, (planar){x, y}), 0, PIXEL);
}

static int disc_count(const lab *self) {
    int count = 0;
    scene_points(lab_scene(self), KEY_ROOM_DISCS, &count);
    return count;
}

static void assert_disc(const lab *self, int index, double x, double y, double radius) {
    require(index < disc_count(self));
    const double *disc = scene_points(lab_scene(self), KEY_ROOM_DISCS, &(int){0}) + 3 * index;
    assert_near(planar_distance(planar_at(disc, 0), (planar){x, y}), 0, PIXEL);
    assert_near(disc[2], radius, PIXEL);
}

static int red_shapes(lab *self) {
    return shapes_in_colour(self, theme_get(THEME_DARK)->error);
}

static void press_button(lab *self, const char *label) {
    int count = 0, found = 0;
    const lab_action *actions = lab_actions(self, &count);
    while (found < count && strcmp(actions[found].label, label) != 0)
        found++;
    require(found < count && !(actions[found].flags & LAB_ACTION_DISABLED));
    lab_act(self, actions[found].id);
}

/* Drags the selected obstacle's corner up and to the right, by so much each way. */
static void drag_corner(lab *self, double by) {
    const room_editor *editor = self->experiment.own;
    lab_draw(self, &SCREEN);
    framing around = handle_box(&editor->layout, editor->selected, &self->stage);
    planar corner = planar_moved(around.centre, 1, around.half);
    drag(self, corner.x, corner.y, corner.x + by, corner.y + by);
}

TEST(a_wall_bends_into_the_arc_through_the_pointer_and_snaps_back) {
    lab *self = open_lab(SQUARE);
    drag(self, 2, 3, 2.3, 2.5);
    assert_middle(wall_of(self, 2), 2, 2.5);
    assert_near(wall_of(self, 2).radius, -(2 * 2 + 0.5 * 0.5) / (2 * 0.5), 0.1);
    drag(self, 2, 2.5, 2, 2.98);
    assert_false(scene_is_set(lab_scene(self), KEY_ROOM_PATH));
    assert_false(lab_is_edited(self));
    lab_key(self, 'z');
    assert_middle(wall_of(self, 2), 2, 2.5);
    lab_use_finger(self, true);
    click(self, LAB_BUTTON_LEFT, 2, 2.38);
    assert_near(value_of(self, "ball.y"), 2.38, PIXEL);
    lab_free(self);
}

TEST(two_drags_make_an_exact_stadium_that_stays_in_sight) {
    lab *self = open_lab(SQUARE);
    drag(self, 4, 1.5, 5.48, 1.5);
    drag(self, 0, 1.5, -1.52, 1.5);
    assert_contains(lab_link(self), "A+1.5+1.5+0+0+1+4+3");
    ball_room *room = NULL;
    assert_ok(room_of_scene(lab_scene(self), &room, &error));
    assert_near(room_perimeter(room), 8 + 3 * PI, 1e-14);
    room_release(room);
    lab_draw(self, &SCREEN);
    assert_between(stage_point(&self->stage, (planar){-1.5, 0}).x, 20, 100);

    drag(self, 4, 3, 3.7, 2.61);
    assert_near(wall_of(self, 1).turn, PI, 0);
    lab_free(self);
}

TEST(an_arc_snaps_to_the_tangent_of_either_neighbour) {
    for (int side = 0; side < 2; side++) {
        lab *self = open_path("M 0 0 H 5 L 3 2 H 1 Z", NULL);
        double height = side ? (sqrt(5) - 1) / 2 : sqrt(2) - 1; /* tan of half the neighbour's slope */
        drag(self, 2, 2, 2, 2.02 + height);
        plane_curve arc = wall_of(self, 2);
        planar heading = planar_unit(curve_at(&arc, side).velocity);
        assert_near(planar_cross(heading, side ? (planar){-1, -2} : (planar){-1, 1}), 0, 1e-14);
        lab_free(self);
    }
}

TEST(ellipses_and_beziers_outlast_edits_and_bend_as_what_they_are) {
    lab *self = open_path("M 0 0 Q 2 -1 4 0 A 0.7 1.5 0 0 1 4 3 C 3 3.5 1 3.5 0 3 L -0.5 1.5 Z", NULL);
    outline_edge before[3];
    memcpy(before, outline_of(self, 0)->edges, sizeof before);
    drag(self, -0.5, 1.5, 0.5, 1.5);
    lab_key(self, 'd');
    click(self, LAB_BUTTON_LEFT, 2, 2);
    assert_near(outline_of(self, 0)->edges[4].start.x, 0.5, PIXEL);
    assert_true(outlines_equal(&(outline_list){&(plane_outline){before, 3, 3}, .count = 1},
                               &(outline_list){&(plane_outline){outline_of(self, 0)->edges, 3, 3}, .count = 1}));

    drag(self, 2, -0.5, 2, 0.3);
    drag(self, 4.7, 1.5, 4.35, 1.5);
    drag(self, 2, 3.375, 2, 2.7);
    assert_middle(wall_of(self, 0), 2, 0.3);
    assert_middle(wall_of(self, 1), 4.35, 1.5);
    assert_middle(wall_of(self, 2), 2, 2.7);
    for (int i = 0; i < 3; i++)
        assert_int_equal(outline_of(self, 0)->edges[i].kind, before[i].kind);
    assert_near(outline_of(self, 0)->edges[1].radii.y, 1.5, 0);
    lab_free(self);

    self = open_path("M 5 1 A 3 1.5 0 0 1 -1 1 A 3 1.5 0 0 1 5 1 Z", NULL);
    drag(self, 5, 1, 4, 1);
    assert_middle(wall_of(self, 0), 1.5, 2.25);
    assert_middle(wall_of(self, 1), 1.5, -0.25);
    lab_free(self);
}

TEST(a_finger_adds_moves_resizes_and_deletes_discs) {
    lab *self = open_lab(SQUARE);
    lab_use_finger(self, true);
    press_button(self, "Add disc");
    play(self, 0.1);
    assert_near(lab_time(self), 0, 0);
    drag(self, 1, 2, 1.5, 2);
    assert_disc(self, 0, 1, 2, 0.5);
    press_button(self, "Add disc");
    click(self, LAB_BUTTON_LEFT, 3.6, 2);
    assert_disc(self, 1, 3.6, 2, 0.25); /* half the last, to fit */
    drag(self, 1.1, 2, 1.4, 1.8);
    assert_disc(self, 0, 1.3, 1.8, 0.5);
    drag(self, 0.8, 1.8, 0.6, 1.8);
    assert_disc(self, 0, 1.3, 1.8, 0.7);
    drag_corner(self, -0.2);
    assert_disc(self, 0, 1.3, 1.8, 0.7 - 0.2 * sqrt(2));
    press_button(self, "Delete");
    press_button(self, "Delete");
    assert_contains(lab_state(self)->notice, "Tap an obstacle");
    assert_disc(self, 0, 3.6, 2, 0.25);
    click(self, LAB_BUTTON_LEFT, 3.6, 2);
    press_button(self, "Delete");
    assert_false(lab_is_edited(self));
    play(self, 0.25);
    assert_between(lab_time(self), 0.2, 0.25);
    lab_free(self);
}

TEST(a_polygon_is_drawn_kept_in_links_moved_scaled_bent_and_deleted) {
    lab *self = open_lab(SQUARE " room.discs=3.5,2.5,0.2"), *other = open_lab(DOUBLE);
    lab_key(self, 'n');
    click(self, LAB_BUTTON_LEFT, 3.5, 2.5);
    assert_contains(lab_state(self)->notice, "free space");
    click(self, LAB_BUTTON_LEFT, 1, 1);
    click(self, LAB_BUTTON_LEFT, 2, 1);
    click(self, LAB_BUTTON_LEFT, 2, 3.1);
    assert_int_equal(red_shapes(self), 2);
    click(self, LAB_BUTTON_LEFT, 2, 2);
    const char *link = lab_link(self);
    assert_ok(lab_open_text(other, link, strlen(link), "", &error));
    assert_string_equal(lab_state(other)->mode, "Drawing an obstacle");
    click(other, LAB_BUTTON_RIGHT, 1, 2);
    click(self, LAB_BUTTON_RIGHT, 1, 2);
    assert_string_equal(lab_link(other), lab_link(self));

    drag(self, 1.5, 1.5, 1.2, 1.8);
    drag_corner(self, 0.25);
    assert_near(planar_distance(outline_of(self, 1)->edges[0].start, (planar){0.45, 1.05}), 0, 2 * PIXEL);
    drag(self, 1.2, 1.05, 1.2, 0.7);
    assert_middle(curve_of_edge(outline_of(self, 1), 0), 1.2, 0.7);
    link = lab_link(self);
    assert_ok(lab_open_text(other, link, strlen(link), "", &error));
    assert_true(scene_same_value(lab_scene(other), lab_scene(self), KEY_ROOM_PATH));
    click(self, LAB_BUTTON_MIDDLE, 1.2, 1.8);
    assert_false(lab_is_edited(self));
    lab_free(self);
    lab_free(other);
}

TEST(a_clash_shows_both_walls_in_red_and_loses_nothing) {
    lab *self = open_lab(SQUARE " room.discs=2,2,0.3");
    const double drags[][4] = {{2, 3, 2, 2.1}, {2, 2, 3.9, 2}};
    for (int i = 0; i < COUNT_OF(drags); i++) {
        point_at(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, drags[i][0], drags[i][1]);
        assert_int_equal(red_shapes(self), 0);
        point_at(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, drags[i][2], drags[i][3]);
        assert_int_equal(red_shapes(self), 2);
        point_at(self, LAB_POINTER_UP, LAB_BUTTON_LEFT, drags[i][2], drags[i][3]);
        assert_int_equal(red_shapes(self), 2);
        assert_contains(lab_state(self)->notice, "disc 1");
        assert_false(lab_is_edited(self));
    }
    lab_key(self, 'n');
    click(self, LAB_BUTTON_LEFT, 1, 1.5);
    click(self, LAB_BUTTON_LEFT, 3, 1.5);
    click(self, LAB_BUTTON_LEFT, 2, 2.9);
    lab_key(self, 'a');
    assert_contains(lab_state(self)->notice, "inside obstacle 1. Finish the obstacle first");
    assert_int_equal(((const room_editor *)self->experiment.own)->count, 3);
    lab_key(self, LAB_KEY_ESCAPE);
    assert_int_equal(red_shapes(self), 0);

    point_at(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, 2, 2);
    point_at(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, 3.9, 2);
    point_at(self, LAB_POINTER_CANCEL, LAB_BUTTON_LEFT, 3.9, 2);
    assert_int_equal(red_shapes(self), 0);
    assert_false(lab_is_edited(self));
    lab_free(self);
}

TEST(a_new_room_has_no_obstacles_until_it_is_undone) {
    lab *self = open_path("M 0 0 H 4 V 3 H 0 Z M 1 1 H 1.5 V 2 Z", "3 2 0.2");
    lab_key(self, 'p');
    lab_key(self, 'd');
    assert_contains(lab_state(self)->notice, "no room");
    lab_key(self, 'p');
    click(self, LAB_BUTTON_LEFT, 0, 0);
    click(self, LAB_BUTTON_LEFT, 4, 0);
    click(self, LAB_BUTTON_RIGHT, 3, 2);
    assert_true(disc_count(self) == 0 && !scene_is_set(lab_scene(self), KEY_ROOM_PATH));
    lab_key(self, 'z');
    lab_key(self, LAB_KEY_ESCAPE);
    assert_true(disc_count(self) == 1 && outline_of(self, 1)->count == 3);
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_bends_into_the_arc_through_the_pointer_and_snaps_back),
        cmocka_unit_test(two_drags_make_an_exact_stadium_that_stays_in_sight),
        cmocka_unit_test(an_arc_snaps_to_the_tangent_of_either_neighbour),
        cmocka_unit_test(ellipses_and_beziers_outlast_edits_and_bend_as_what_they_are),
        cmocka_unit_test(a_finger_adds_moves_resizes_and_deletes_discs),
        cmocka_unit_test(a_polygon_is_drawn_kept_in_links_moved_scaled_bent_and_deleted),
        cmocka_unit_test(a_clash_shows_both_walls_in_red_and_loses_nothing),
        cmocka_unit_test(a_new_room_has_no_obstacles_until_it_is_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
