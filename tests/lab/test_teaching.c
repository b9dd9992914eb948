/* What a class sees: instruments on a small screen, the drift of energy, the scale, and a law that lets go. */
#include "drive.h"

static const lab_viewport PHONE = {390, 376, 3, 0, 0}, SIDEWAYS = {490, 340, 3, 0, 0}, DESKTOP = {1400, 900, 1, 0, 0};

static lab *open_live(const char *words) {
    return open_with(words, &(lab_host){NULL, stopped_clock, 1, NULL});
}

/* The first text that starts with these words, or NULL. */
static const shape *find_text(const shapes *list, const char *words) {
    for (const shape *item = list->items; item < list->items + list->count; item++)
        if (item->kind == SHAPE_TEXT && strncmp(list->strings.data + item->first, words, strlen(words)) == 0)
            return item;
    return NULL;
}

/* Each pane and plot clips to its data, and the stage comes first. */
static float least_plot_height(const shapes *list) {
    float least = INFINITY;
    int clips = 0;
    for (const shape *item = list->items; item < list->items + list->count; item++)
        if (item->kind == SHAPE_CLIP && item->area.height > 0 && clips++ > 0)
            least = fminf(least, item->area.height);
    return least;
}

TEST(every_instrument_has_room_on_a_phone) {
    static const char *const tabs_and_titles[][2] = {
        {"Explorer", NULL}, {"Section", "angle2"}, {"Drift", "energy change"}, {"Time", "t (s)"}, {"Phase", "angle1"}};
    lab *self = open_live(DOUBLE " view.plots=on view.section=on view.compare=euler");
    play(self, 1);
    lab_key(self, 'x');
    for (const lab_viewport *view = &PHONE; view; view = view == &PHONE ? &SIDEWAYS : NULL) {
        for (int i = 0; i < COUNT_OF(tabs_and_titles); i++) {
            const shape *tab = find_text(lab_draw(self, view), tabs_and_titles[i][0]);
            require(tab);
            point at = {tab->area.x, tab->area.y};
            lab_pointer(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, at.x, at.y);
            lab_pointer(self, LAB_POINTER_UP, LAB_BUTTON_LEFT, at.x, at.y);
            const shapes *list = lab_draw(self, view);
            assert_int_equal(self->explorer.area.height > 150, i == 0);
            if (i == 0)
                continue;
            assert_non_null(find_text(list, tabs_and_titles[i][1]));
            assert_between(least_plot_height(list), 70, view->height);
        }
    }
    assert_near(value_of(self, "chain.angle.1"), 120 * DEGREE, 1e-12);
    assert_true(lab_key(self, 'j'));
    lab_draw(self, &PHONE);
    assert_true(self->explorer.area.width > 0);
    assert_null(find_text(lab_draw(self, &DESKTOP), "Phase"));
    assert_false(lab_key(self, 'j'));
    lab_free(self);
}

TEST(the_explorer_is_large_enough_to_tap_on_a_small_phone) {
    static const lab_viewport small[] = {{360, 326, 2, 0, 0}, {353, 310, 2, 0, 0}};
    for (int i = 0; i < 4; i++) {
        lab *self = open_live(i < 2 ? DOUBLE " view.explorer=on" : DOUBLE " view.explorer=on view.plots=on");
        assert_between(least_plot_height(lab_draw(self, &small[i % 2])), 150, 326);
        lab_free(self);
    }
}

TEST(a_projector_enlarges_every_label) {
    lab *self = open_live(DOUBLE " view.explorer=on view.plots=on");
    const shapes *list = lab_draw(self, &(lab_viewport){1900, 900, 1, 24, 0});
    require(find_text(list, "Start angle 2"));
    for (const shape *item = list->items; item < list->items + list->count; item++)
        assert_true(item->kind != SHAPE_TEXT || item->size >= 20);
    lab_free(self);
}

TEST(tabs_come_only_when_a_plot_is_left_out) {
    lab *self = open_live(DOUBLE " view.plots=on view.section=on view.spectrum=on");
    play(self, 1);
    int with_tabs = 0;
    for (int width = 300; width <= 1100; width += 40) {
        const shapes *list = lab_draw(self, &(lab_viewport){(float)width, 400, 1, 0, 0});
        bool all_show = find_text(list, "ω") && find_text(list, "angle2") && find_text(list, "angle1");
        with_tabs += self->tabs.row.width > 0;
        assert_int_equal(self->tabs.row.width > 0, !all_show);
    }
    assert_between(with_tabs, 1, 20);
    lab_free(self);
}

TEST(readings_keep_to_five_digits_and_zero_has_no_sign) {
    lab *self = open_lab(ROOM " world.gravity=0 ball.vx=250 ball.vy=0 ball.x=0 ball.y=-0.5 view.plots=on "
                              "room.vertices=-1,-1,1,-1,1,1,-1,1");
    assert_string_equal(readout(self, "Kinetic"), "31250 J");
    assert_string_equal(readout(self, "Speed"), "250.00 m/s");
    assert_true(shows_text(self, "potential 0 J"));
    lab_free(self);
    self = open_lab("elastic");
    assert_string_equal(readout(self, "r"), "1.300 m");
    lab_free(self);
}

TEST(a_galton_board_counts_its_balls_in_a_bell) {
    pnd_error error;
    lab *self = open_lab("galton ensemble.count=300");
    assert_ok(lab_advance(self, 8, NULL, &error));
    const shapes *list = lab_draw(self, &DESKTOP);
    long total = 0, middle = 0;
    for (const shape *item = list->items; item < list->items + list->count; item++) {
        char *end = NULL;
        long count = item->kind == SHAPE_TEXT ? strtol(list->strings.data + item->first, &end, 10) : 0;
        count = count && !*end ? count : 0;
        total += count;
        middle += fabs(stage_place(&self->stage, (point){item->area.x, 0}).x) < 0.75 ? count : 0;
    }
    assert_between(total, 295, 300);
    assert_between(middle, 180, 290);
    lab_free(self);
}

TEST(a_fingers_help_begins_with_gestures_and_names_no_button_that_is_missing) {
    lab *self = open_lab(ROOM);
    lab_use_finger(self, true);
    int count = 0;
    const lab_pair *help = lab_help(self, &count);
    assert_string_equal(help[0].label, "Tap");
    for (int i = 0; i < count; i++)
        assert_true(!strstr("Quit Save Screenshot", help[i].label) && !strstr(help[i].text, "click"));
    lab_free(self);
}

TEST(a_ball_that_is_too_large_lets_its_room_show) {
    pnd_error error;
    lab *self = open_lab(ROOM);
    assert_ok(lab_set(self, "ball.radius", "100", &error));
    const shapes *list = lab_draw(self, &SCREEN);
    for (const shape *item = list->items; item < list->items + list->count; item++)
        assert_false(item->kind == SHAPE_BOX && item->area.width > SCREEN.width && !item->outline &&
                     (item->colour & 0xFF) > 0x80);
    assert_int_equal(shapes_in_colour(self, self->stage.theme->error), 1);
    lab_free(self);
}

TEST(compare_brings_up_the_drift_with_a_legend) {
    lab *self = open_live(DOUBLE " view.plots=on");
    assert_null(find_text(lab_draw(self, &PHONE), "energy change"));
    lab_key(self, 'c');
    play(self, 0.25);
    for (const lab_viewport *view = &PHONE; view; view = view == &PHONE ? &DESKTOP : NULL) {
        const shapes *list = lab_draw(self, view);
        assert_true(find_text(list, "energy change") && find_text(list, "euler") && find_text(list, "taylor"));
    }
    lab_free(self);
}

TEST(the_scale_bar_follows_the_length_and_stays_out_of_films) {
    pnd_error error;
    lab *self = open_lab("chain.links=1");
    assert_true(shows_text(self, "20 cm"));
    assert_ok(lab_set(self, "chain.length", "10", &error));
    const shapes *list = lab_draw(self, &SCREEN);
    require(find_text(list, "2 m"));
    assert_near(list->points[2].x - list->points[1].x, 2 * self->stage.scale, 0.01);
    assert_null(find_text(lab_draw(self, &(lab_viewport){800, 600, 1, 0, LAB_FILM}), "2 m"));
    lab_free(self);
}

TEST(a_fall_is_mentioned_with_a_way_back_up) {
    lab *self = open_lab(CART " control.law=lqr control.limit=20 chain.angle=175deg");
    play(self, 1);
    assert_string_equal(lab_state(self)->notice, "");
    for (int i = 0; i < 12; i++)
        lab_key(self, LAB_KEY_RIGHT);
    play(self, 1);
    assert_contains(lab_state(self)->notice, "Near upright");
    assert_true(lab_key(self, 'n'));
    assert_near(state_of(self)[2], 170 * DEGREE, 1e-12);
    play(self, 10);
    assert_near(state_of(self)[2], PI, 0.01);
    assert_string_equal(lab_state(self)->notice, "");
    lab_free(self);

    self = open_lab(CART " chain.angle=175deg");
    play(self, 3);
    assert_string_equal(lab_state(self)->notice, "");
    assert_false(lab_key(self, 'n'));
    lab_free(self);
}

TEST(the_horizon_is_left_out_where_it_is_not_known) {
    lab *self = open_lab(CART " control.law=script");
    assert_null(readout(self, "Horizon"));
    play(self, 0.5);
    assert_null(readout(self, "Horizon"));
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instrument_has_room_on_a_phone),
        cmocka_unit_test(the_explorer_is_large_enough_to_tap_on_a_small_phone),
        cmocka_unit_test(a_projector_enlarges_every_label),
        cmocka_unit_test(tabs_come_only_when_a_plot_is_left_out),
        cmocka_unit_test(readings_keep_to_five_digits_and_zero_has_no_sign),
        cmocka_unit_test(a_galton_board_counts_its_balls_in_a_bell),
        cmocka_unit_test(a_fingers_help_begins_with_gestures_and_names_no_button_that_is_missing),
        cmocka_unit_test(a_ball_that_is_too_large_lets_its_room_show),
        cmocka_unit_test(compare_brings_up_the_drift_with_a_legend),
        cmocka_unit_test(the_scale_bar_follows_the_length_and_stays_out_of_films),
        cmocka_unit_test(a_fall_is_mentioned_with_a_way_back_up),
        cmocka_unit_test(the_horizon_is_left_out_where_it_is_not_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
