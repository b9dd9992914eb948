#include "drive.h"

#include "scene/formats.h"

static const lab_viewport VIEWS[] = {
    {800, 600, 1, 0, 0}, {360, 640, 3, 0, 0}, {1920, 1080, 1, 0, LAB_FILM}, {160, 80, 1, 0, LAB_COARSE}};

TEST(the_whole_chain_stays_in_view) {
    static const char *const scenes[] = {"chain.angle=90deg chain.rate=9 chain.mass=1,50",
                                         "chain.links=1 chain.rate=12 drive.x=0.3 drive.omega=5",
                                         CART " cart.v=40 chain.rate=10", "chain.links=1 chain.com=3 chain.rate=9"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        lab *self = open_lab(scenes[i]);
        double largest = 0;
        for (int frame = 0; frame < 200; frame++) {
            const lab_viewport *view = &VIEWS[frame % COUNT_OF(VIEWS)];
            lab_tick(self, 1.0 / 64);
            const shapes *list = lab_draw(self, view);
            for (const shape *item = list->items; item < list->items + list->count; item++) {
                if (item->kind != SHAPE_BOX)
                    continue;
                box at = item->area;
                assert_between(at.x, 0, view->width - at.width);
                assert_between(at.y, 0, view->height - at.height);
                largest = fmax(largest, (at.y + at.height) / view->height);
            }
        }
        assert_between(largest, 0.85, 1);
        lab_free(self);
    }
}

TEST(the_trail_is_smooth_and_on_the_path_at_a_low_frame_rate) {
    lab *self = open_lab("chain.links=1 chain.rate=40 view.trail=stay");
    for (int frame = 0; frame < 4; frame++)
        lab_tick(self, 0.25);
    const trail *path = &self->experiment.trial.main.path;
    assert_between(path->count, 500, 2500);
    for (int i = 1; i < path->count; i++) {
        trail_sample a = path->points[i - 1], b = path->points[i];
        assert_near(hypot((a.x + b.x) / 2.0, (a.y + b.y) / 2.0), 1, 5e-4);
    }
    lab_free(self);
}

TEST(a_full_trail_thins_to_stay_whole_or_drops_its_oldest) {
    for (int whole = 0; whole < 2; whole++) {
        trail path = {.most = 1024, .whole = whole};
        for (int i = 0; i < 30000; i++)
            trail_add(&path, i, (planar){cos(i * 0.01), sin(i * 0.01)}, 1);
        assert_between(path.count, 400, 1024);
        assert_true(whole ? path.points[0].t == 0 : path.points[0].t > 10000);
        assert_near(path.points[path.count - 1].t, 29999, 0);
        trail_free(&path);
    }
}

static double light_in(const shape_image *image) {
    double sum = 0;
    for (int i = 0; i < image->width * image->height; i++)
        sum += image->rgba[4 * i + 3] / 255.0;
    return sum / (image->width * image->height);
}

TEST(an_ensemble_is_about_as_bright_whatever_its_count) {
    static const lab_viewport small = {200, 200, 1, 0, LAB_FILM};
    pnd_error error;
    lab *self = open_lab("chain.links=1 ensemble.spread=6.28 ensemble.count=5000");
    double fewer = light_in(&lab_draw(self, &small)->images[0]);
    assert_ok(lab_set(self, "ensemble.count", "100000", &error));
    const shapes *list = lab_draw(self, &small);
    assert_between(fewer, 0.1, 0.6);
    assert_near(light_in(&list->images[0]), fewer, 0.02);
    assert_between(list->count, 3, 100);
    lab_free(self);
}

TEST(the_horizon_is_shown_and_then_passed) {
    lab *self = open_lab(DOUBLE " view.speed=16");
    play(self, 0.125);
    assert_contains(readout(self, "Horizon"), "accurate to 1e-1");
    play(self, 8);
    assert_contains(readout(self, "Horizon"), "past the horizon");
    lab_key(self, 'r');
    play(self, 0.125);
    assert_contains(readout(self, "Horizon"), "accurate to");
    lab_free(self);
}

TEST(eulers_ghost_gains_energy_from_the_same_start) {
    lab *self = open_lab("chain.links=1 chain.angle=0.01rad");
    play(self, 1);
    lab_key(self, 'c');
    play(self, 10);
    /* Each step multiplies a small swing's energy by 1 + (omega·step)². */
    double swing = 9.81 * (1 - cos(0.01)), gain = swing * (pow(1 + 9.81 * 0.002 * 0.002, 5000) - 1);
    assert_near(strtod(readout(self, "Ghost's error"), NULL), gain, 0.05 * gain);
    assert_true(shows_text(self, "ghost: euler"));
    lab_key(self, 'c');
    assert_null(readout(self, "Ghost's error"));
    lab_free(self);
}

TEST(plots_take_any_column_and_the_section_builds_up) {
    pnd_error error;
    lab *self = open_lab("chain.angle=5deg,7deg");
    lab_key(self, 'g');
    assert_ok(lab_set(self, "view.plot_y", "y2", &error));
    play(self, 27);
    assert_true(shows_text(self, "y2") && shows_text(self, "angle1") && shows_text(self, "kinetic"));
    assert_fails(lab_set(self, "view.plot_x", "angle9", &error), PND_BAD_VALUE, "no such column");
    lab_key(self, 'v');
    assert_true(shows_text(self, "angle2"));
    double slow_mode = sqrt(9.81 * (2 - sqrt(2)));
    assert_near(self->experiment.trial.main.poincare.crossings.count, 27 * slow_mode / TAU, 1);
    assert_ok(lab_set(self, "chain.links", "1", &error));
    assert_string_equal(setting(self, "view.plot_y").text, "rate1");
    lab_free(self);
}

TEST(a_click_on_the_explorer_starts_that_pendulum) {
    lab *self = open_lab(DOUBLE);
    lab_key(self, ' ');
    lab_key(self, 'x');
    lab_draw(self, &SCREEN);
    assert_false(lab_is_idle(self));
    box area = self->explorer.area;
    point middle = {area.x + area.width / 2, area.y + area.height / 2};
    assert_false(lab_wheel(self, 1, 5, 5));
    lab_pointer(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, middle.x - 80, middle.y - 80);
    lab_pointer(self, LAB_POINTER_UP, LAB_BUTTON_LEFT, middle.x - 80, middle.y - 80);
    assert_between(state_of(self)[0], -PI, -0.5);
    assert_between(state_of(self)[2], 0.5, PI);
    assert_string_equal(lab_state(self)->mode, "Running");
    assert_true(lab_wheel(self, 1, middle.x, middle.y));
    lab_free(self);
}

TEST(a_recording_plays_as_a_ghost) {
    pnd_error error;
    lab *self = open_lab("chain.links=1");
    const double times[] = {10, 11, 12}, angles[] = {3, -3, NAN};
    assert_ok(lab_show_recording(self, times, angles, 3, 1, &error));
    play(self, 0.5);
    const shapes *list = lab_draw(self, &SCREEN);
    point top = stage_point(&self->stage, (planar){0, 1}); /* the short way from 3 to -3 */
    double nearest = INFINITY;
    for (uint32_t i = 0; i < list->point_count; i++)
        nearest = fmin(nearest, hypotf(list->points[i].x - top.x, list->points[i].y - top.y));
    assert_near(nearest, 0, 0.01);
    play(self, 2);
    assert_true(shows_text(self, "recording (ended)"));
    lab_free(self);
}

TEST(planning_keeps_the_lab_answering_and_shows_the_plan) {
    double now = 0;
    lab *self = open_with("acrobot", &(lab_host){&now, slow_clock, 1, NULL});
    lab_tick(self, 1.0 / 64);
    assert_contains(lab_state(self)->notice, "Planning");
    for (int frame = 0; frame < 100000 && lab_time(self) == 0; frame++)
        lab_tick(self, 1.0 / 64);
    assert_between(lab_time(self), 1e-9, 0.05);
    assert_true(shows_text(self, "plan"));
    lab_free(self);
}

TEST(a_long_exposure_shows_all_the_ground_that_a_cart_covered) {
    pnd_error error;
    lab *self = open_lab(CART " chain.length=1 cart.v=1 cart.damping=0 view.trail=stay");
    assert_ok(lab_advance(self, 2.5, NULL, &error));
    lab_draw(self, &(lab_viewport){400, 400, 1, 0, LAB_FILM});
    const trail *path = &self->experiment.trial.main.path;
    assert_between(state_of(self)[0], 2, 3);
    for (int i = 0; i < path->count; i++)
        assert_true(
            box_holds(self->stage.area, stage_point(&self->stage, (planar){path->points[i].x, path->points[i].y})));
    lab_free(self);
}

static const lab_viewport FRAME = {240, 240, 1, 0, LAB_FILM | LAB_MOVING};

/* A frame each second. Returns the points of all the strokes and the lines added to the exposure. */
static double film_work(lab *self, int seconds) {
    double strokes = 0;
    for (int t = 1; t <= seconds; t++) {
        require(lab_advance(self, t, NULL, NULL) == PND_OK);
        const shapes *list = lab_draw(self, &FRAME);
        for (const shape *item = list->items; item < list->items + list->count; item++)
            strokes += item->kind == SHAPE_PATH ? item->count : 0;
    }
    return strokes + (double)self->exposures[0].lines;
}

TEST(a_film_draws_each_line_of_a_staying_trail_a_bounded_number_of_times) {
    static const char *const scenes[] = {DOUBLE " view.trail=stay",
                                         ROOM " world.gravity=0 ball.vx=9 ball.vy=3.3 view.trail=stay"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        lab *self = open_lab(scenes[i]);
        double work = film_work(self, 800);
        assert_true(self->exposures[0].lines > self->experiment.trial.main.path.count);
        assert_true(work < 160.0 * self->experiment.trial.main.path.count); /* redrawing every frame would be 400 */
        lab_free(self);
    }
}

TEST(a_frame_built_on_earlier_ones_matches_one_drawn_afresh) {
    static const char *const scenes[] = {DOUBLE " view.trail=stay", DOUBLE " view.trail=stay view.theme=light"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        lab *self = open_lab(scenes[i]);
        film_work(self, 300);
        int64_t lines;
        int t = 300;
        do { /* to a frame that only adds */
            lines = self->exposures[0].lines;
            require(t < 310 && lab_advance(self, ++t, NULL, NULL) == PND_OK);
            lab_draw(self, &FRAME);
        } while (self->exposures[0].lines - lines > 1000);
        const glow *image = &self->exposures[0].image;
        int bytes = 4 * image->width * image->height;
        uint8_t *built = malloc((size_t)bytes);
        require(built);
        memcpy(built, image->rgba, (size_t)bytes);
        lab_draw(self, &SCREEN);
        lab_draw(self, &FRAME);
        require(4 * image->width * image->height == bytes);
        int most = 0, brightest = 0;
        for (int k = 0; k < bytes; k++) {
            most = (int)fmax(most, abs(built[k] - image->rgba[k]));
            brightest = k % 4 == 3 ? brightest : (int)fmax(brightest, built[k]);
        }
        assert_between(most, 0, 8);
        assert_between(brightest, 128, 255);
        free(built);
        lab_free(self);
    }
}

TEST(readouts_that_belong_together_share_a_row) {
    static const char *const scenes[][2] = {
        {DOUBLE, "|Time|Angle 1,Rate 1|Angle 2,Rate 2|Period|Energy error|Kinetic,Potential|Horizon"},
        {"cartpole view.speed=2", "|Time,Playback|x,ẋ|Angle,Rate|u,Law|Period|Energy change|Kinetic,Potential|Horizon"},
        {ROOM, "|Time|x,y|Speed|Period|Energy error|Kinetic,Potential|Horizon"}};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        lab *self = open_lab(scenes[i][0]);
        int count = 0;
        const lab_readout *all = lab_readouts(self, &count);
        text rows = {0};
        for (int k = 0; k < count; k++)
            text_printf(&rows, "%c%s", all[k].flags & LAB_READOUT_BESIDE ? ',' : '|', all[k].label);
        assert_string_equal(text_string(&rows), scenes[i][1]);
        assert_true(all[count - 1].flags & LAB_READOUT_PHRASE);
        text_free(&rows);
        lab_free(self);
    }
}

TEST(every_built_in_scene_suggests_something_and_follows_its_topic) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    assert_string_equal(lab_scene_suggestion(self), "");
    for (int i = 0; i < builtin_scene_count(); i++) {
        assert_ok(lab_open_builtin(self, i, &error));
        const char *sentence = lab_scene_suggestion(self), *topic = builtin_scene_at(i)->topic;
        assert_between(strlen(sentence), 30, 120);
        assert_contains(builtin_scene_at(i)->contents, sentence);
        for (int k = 1; k < i; k++)
            if (strcmp(builtin_scene_at(k - 1)->topic, topic) == 0)
                assert_string_equal(builtin_scene_at(k)->topic, topic);
    }
    assert_ok(lab_open_builtin(self, 0, &error));
    assert_ok(lab_set(self, "world.system", "ball", &error));
    assert_string_equal(lab_scene_suggestion(self), "");
    lab_free(self);
}

TEST(the_explorers_key_says_why_it_does_nothing) {
    lab *self = open_lab(ROOM);
    lab_key(self, 'x');
    assert_contains(lab_state(self)->notice, "needs a pendulum");
    lab_draw(self, &VIEWS[3]);
    lab_key(self, 'x');
    assert_contains(lab_state(self)->notice, "the window or the page");
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_chain_stays_in_view),
        cmocka_unit_test(the_trail_is_smooth_and_on_the_path_at_a_low_frame_rate),
        cmocka_unit_test(a_full_trail_thins_to_stay_whole_or_drops_its_oldest),
        cmocka_unit_test(an_ensemble_is_about_as_bright_whatever_its_count),
        cmocka_unit_test(the_horizon_is_shown_and_then_passed),
        cmocka_unit_test(eulers_ghost_gains_energy_from_the_same_start),
        cmocka_unit_test(plots_take_any_column_and_the_section_builds_up),
        cmocka_unit_test(a_click_on_the_explorer_starts_that_pendulum),
        cmocka_unit_test(a_long_exposure_shows_all_the_ground_that_a_cart_covered),
        cmocka_unit_test(a_film_draws_each_line_of_a_staying_trail_a_bounded_number_of_times),
        cmocka_unit_test(a_frame_built_on_earlier_ones_matches_one_drawn_afresh),
        cmocka_unit_test(readouts_that_belong_together_share_a_row),
        cmocka_unit_test(every_built_in_scene_suggests_something_and_follows_its_topic),
        cmocka_unit_test(the_explorers_key_says_why_it_does_nothing),
        cmocka_unit_test(a_recording_plays_as_a_ghost),
        cmocka_unit_test(planning_keeps_the_lab_answering_and_shows_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
