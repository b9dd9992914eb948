/* Mechanisms in the lab: the camera, the frame, posing, sliders, editing and basins. */
#include "drive.h"

#include "lab/instruments/explorer_survey.h"
#include "lab/systems/mechanism/mechanism.h"
#include "scene/formats.h"

#include <stdio.h>

static lab *open_builtin(const char *name, const char *key, const char *value) {
    pnd_error error;
    pnd_scene *scene = NULL;
    lab *made = NULL;
    assert_ok(pnd_scene_open(name, &scene, &error));
    if (key)
        assert_ok(pnd_scene_set(scene, key, value, &error));
    assert_ok(lab_create(scene, name, NULL, &made, &error));
    pnd_scene_free(scene);
    lab_draw(made, &SCREEN);
    return made;
}

static spatial tip_of(lab *self) {
    return trajectory_head(&self->experiment.trial.main, 0);
}

static void drag_pixels(lab *self, point from, point to, lab_pointer_kind last) {
    lab_pointer(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, from.x, from.y);
    lab_pointer(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, (from.x + to.x) / 2, (from.y + to.y) / 2);
    lab_pointer(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, to.x, to.y);
    lab_pointer(self, last, LAB_BUTTON_LEFT, to.x, to.y);
}

static void overtype(char *at, const char *typed) {
    require(at);
    while (*typed)
        *at++ = *typed++;
}

TEST(the_camera_projects_by_similar_triangles) {
    viewpoint side = camera_aim((spatial){0, 1, 0}, 4, PI / 2, 0), above = camera_aim((spatial){0, 0, 0}, 4, 0, PI / 2);
    planar seen = camera_project(&side, (spatial){2, 1.5, -1}); /* half way to the eye */
    assert_near(seen.x, 2, 1e-14);
    assert_near(seen.y, 1, 1e-14);
    seen = camera_project(&above, (spatial){1, -4, 3});
    assert_near(seen.x, 0.5, 1e-14);
    assert_near(seen.y, -1.5, 1e-14);
    assert_true(isfinite(camera_project(&side, (spatial){4, 2, 2}).x));
}

TEST(every_built_in_mechanism_stays_in_a_still_frame) {
    int seen = 0;
    for (int index = 0; index < builtin_scene_count(); index++) {
        if (!strstr(builtin_scene_at(index)->contents, "system = mechanism"))
            continue;
        lab *self = open_builtin(builtin_scene_at(index)->name, NULL, NULL);
        const trajectory *main = &self->experiment.trial.main;
        double scale = self->stage.scale;
        for (int frame = 0; frame < 40; frame++) {
            lab_tick(self, 0.23);
            lab_draw(self, &SCREEN);
            const double *xyz = trajectory_points(main);
            for (int body = 1; body < main->point_count; body++) {
                point at = stage_project(&self->stage, spatial_at(xyz, body));
                float radius = bodies_pixels(main, &self->stage, xyz, body);
                assert_between(at.x, radius, SCREEN.width - radius);
                assert_between(at.y, radius, SCREEN.height - radius);
            }
        }
        assert_between(self->stage.scale / scale, 0.95, 1.001);
        lab_free(self);
        seen++;
    }
    assert_true(seen >= 10);
}

TEST(a_drag_brings_a_body_under_the_pointer_and_is_undone) {
    lab *self = open_builtin("elastic", NULL, NULL);
    double before = value_of(self, "start.r");
    drag(self, tip_of(self).x, tip_of(self).y, 0.3, -0.4);
    assert_near(value_of(self, "start.r"), 0.5, 5e-3);
    assert_near(value_of(self, "start.a"), atan2(0.3, 0.4), 1e-2);
    lab_act(self, LAB_UNDO);
    assert_near(value_of(self, "start.r"), before, 0);
    lab_free(self);

    self = open_builtin("spherical2", NULL, NULL);
    stage was = self->stage;
    point goal = stage_project(&was, (spatial){-0.6, -0.9, 0.5});
    drag_pixels(self, stage_project(&was, tip_of(self)), goal, LAB_POINTER_UP);
    assert_near(stage_project(&was, tip_of(self)).x, goal.x, 1.5);
    assert_near(stage_project(&was, tip_of(self)).y, goal.y, 1.5);
    lab_free(self);
}

TEST(the_camera_moves_without_touching_the_motion_and_a_link_keeps_it) {
    pnd_error error;
    lab *self = open_builtin("spherical", NULL, NULL), *still = open_builtin("spherical", NULL, NULL);
    double azimuth = value_of(self, "camera.azimuth"), elevation = value_of(self, "camera.elevation");
    play(self, 1);
    drag_pixels(self, (point){10, 10}, (point){160, 40}, LAB_POINTER_CANCEL);
    assert_near(value_of(self, "camera.azimuth"), azimuth, 0);
    drag_pixels(self, (point){10, 10}, (point){160, 40}, LAB_POINTER_UP);
    assert_near(value_of(self, "camera.azimuth"), azimuth - 1, 1e-3);
    assert_near(value_of(self, "camera.elevation"), elevation + 0.2, 1e-3);
    assert_true(lab_wheel(self, 2, 400, 300) && lab_key(self, LAB_KEY_UP));
    assert_true(value_of(self, "camera.zoom") > 1.2);
    play(self, 1);
    play(still, 2);
    assert_memory_equal(state_of(self), state_of(still), 4 * sizeof(double));

    const char *link = lab_link(self);
    assert_ok(lab_open_text(still, link, strlen(link), "", &error));
    assert_false(scene_differs(lab_scene(self), lab_scene(still), ~0U));
    lab_key(self, '0');
    assert_false(lab_is_edited(self));
    lab_free(self);
    lab_free(still);
}

TEST(a_slider_keeps_its_range_and_its_unit) {
    pnd_error error;
    lab *self = open_builtin("foucault", NULL, NULL);
    assert_string_equal(setting(self, "param.m").unit, "kg");
    assert_string_equal(setting(self, "param.latitude").text, "49");
    assert_ok(lab_setting_slide(self, row_of(self, "param.spin"), 1, &error));
    assert_near(setting(self, "param.spin").position, 1, 1e-6);
    assert_ok(lab_setting_type(self, row_of(self, "param.latitude"), "-30", &error));
    assert_non_null(strstr(lab_text(self), "spin = 10 rpm\nlatitude = -30deg\n"));
    assert_int_not_equal(lab_set(self, "param.l", "0.5", NULL), PND_OK); /* shorter than its swing is wide */
    assert_near(tip_of(self).y, -sqrt(8), 1e-14);
    assert_true(row_of(self, "rate.south") >= 0 && row_of(self, "control.law") < 0);
    assert_true(row_of(self, "disturbance.force") < 0);
    lab_free(self);
}

TEST(formulas_change_while_it_runs_and_a_slip_is_marked) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    assert_ok(lab_open_starter(self, &error));
    assert_ok(lab_set(self, "ensemble.count", "9", &error));
    assert_ok(lab_set(self, "view.plots", "on", &error));
    play(self, 1);
    char words[2048];
    snprintf(words, sizeof words, "%s[body.far]\nmass = 1\nx = 2*bob.x\ny = 2*bob.y\nz = abs(bob.x)\n", lab_text(self));
    assert_ok(lab_type_text(self, words, &error));
    play(self, 1);
    lab_draw(self, &SCREEN);
    assert_near(lab_time(self), 1, 0); /* other bodies are another start */
    overtype(strstr(words, "z = abs(bob.x)"), "z = abs(a - 1)");
    assert_ok(lab_type_text(self, words, &error));
    play(self, 1);
    assert_near(lab_time(self), 2, 0);
    assert_near(tip_of(self).z, fabs(state_of(self)[0] - 1), 1e-14);
    assert_near(hypot(tip_of(self).x, tip_of(self).y), 2, 1e-14);
    assert_true(self->stage.camera.distance > 0);

    overtype(strstr(words, "abs("), "asb");
    assert_int_not_equal(lab_type_text(self, words, NULL), PND_OK);
    assert_non_null(strstr(lab_state(self)->notice, "»asb«(a - 1)"));
    lab_free(self);
}

/* Each pixel's basin must be the magnet where an exact run from there ends. */
TEST(the_explorer_finds_the_magnets_basins) {
    pnd_error error;
    pnd_scene *scene = NULL;
    survey plan = {0};
    map_question question = {0};
    assert_ok(pnd_scene_open("magnets", &scene, &error));
    assert_ok(survey_plan(&plan, scene, &question, &error));
    assert_int_equal(plan.kind, SURVEY_REST);
    assert_int_equal(plan.rest_count, 3);
    assert_ok(survey_set_draft(&plan, scene, false, &error));
    const map_point starts[] = {{1.1, 0.1}, {-0.6, 0.9}, {-0.4, -1}, {1.9, 1.3}, {-1.7, 0.4}};
    uint8_t shades[COUNT_OF(starts)];
    assert_int_equal(survey_sample(&plan, starts, COUNT_OF(starts), NULL, shades), PND_OK);
    for (int i = 0; i < COUNT_OF(starts); i++) {
        pnd_sim *sim = NULL;
        assert_ok(scene_set_number(scene, question.x, starts[i].x, &error));
        assert_ok(scene_set_number(scene, question.y, starts[i].y, &error));
        assert_ok(sim_create(scene, NULL, &sim, &error));
        assert_ok(sim_advance_within(sim, 80, &(long){100000}, &error));
        require(shades[i] / REST_SHADES < 3);
        assert_near(plan.rests[shades[i] / REST_SHADES][0], sim_state(sim)[0], 0.01);
        assert_near(plan.rests[shades[i] / REST_SHADES][2], sim_state(sim)[2], 0.01);
        pnd_sim_free(sim);
    }
    survey_close(&plan);
    pnd_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_projects_by_similar_triangles),
        cmocka_unit_test(every_built_in_mechanism_stays_in_a_still_frame),
        cmocka_unit_test(a_drag_brings_a_body_under_the_pointer_and_is_undone),
        cmocka_unit_test(the_camera_moves_without_touching_the_motion_and_a_link_keeps_it),
        cmocka_unit_test(a_slider_keeps_its_range_and_its_unit),
        cmocka_unit_test(formulas_change_while_it_runs_and_a_slip_is_marked),
        cmocka_unit_test(the_explorer_finds_the_magnets_basins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
