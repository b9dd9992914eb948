/* Editing a scene as text while it runs. */
#include "drive.h"

#include "numeric/random.h"
#include "scene/formats.h"

#include <stdio.h>

static const char RIG[] = "# My rig\n"
                          "[chain]\n"
                          "links = 2\n"
                          "length = 0.5,   # upper\n"
                          "         0.25\n"
                          "angle = 30deg   ; held there\n"
                          "\n"
                          "[world]\n"
                          "gravity=1.62    # the Moon\n"
                          "[view]\n"
                          "fade = 2500 ms";

static lab *open_rig(void) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    assert_ok(lab_open_text(self, RIG, strlen(RIG), "rig.ini", &error));
    return self;
}

/* The text with one part replaced. It holds until the next call. */
static const char *with(const char *whole, const char *old, const char *replacement) {
    static char edited[2][1024];
    static int turn;
    const char *at = strstr(whole, old);
    require(at != NULL);
    snprintf(edited[turn ^= 1], sizeof edited[0], "%.*s%s%s", (int)(at - whole), whole, replacement, at + strlen(old));
    return edited[turn];
}

TEST(a_setting_changes_only_its_own_value_in_the_text) {
    pnd_error error;
    lab *self = open_rig();
    assert_string_equal(lab_text(self), RIG);
    assert_ok(lab_set(self, "world.gravity", "3.7", &error));
    assert_string_equal(lab_text(self), with(RIG, "1.62    #", "3.7     #"));
    lab_act(self, LAB_UNDO);
    assert_ok(lab_set(self, "view.fade", "3", &error));
    assert_string_equal(lab_text(self), with(RIG, "2500 ms", "3000 ms\n"));
    lab_act(self, LAB_UNDO);
    assert_ok(lab_set(self, "chain.length.2", "2", &error));
    assert_string_equal(lab_text(self), with(RIG, "0.5,   # upper\n         0.25", "0.5, 2 # upper"));
    lab_act(self, LAB_UNDO);
    assert_ok(lab_set(self, "chain.mass", "2", &error));
    assert_ok(lab_set(self, "solver.method", "rk4", &error));
    assert_string_equal(lab_text(self),
                        with(with(RIG, "there\n", "there\nmass = 2\n"), "ms", "ms\n\n[solver]\nmethod = rk4\n"));
    lab_free(self);
}

TEST(the_text_means_the_scene_after_any_settings) {
    pnd_error error;
    random_stream random = {17};
    for (int index = 0; index < builtin_scene_count(); index++) {
        pnd_scene *scene = NULL, *read = NULL;
        const builtin_scene *builtin = builtin_scene_at(index);
        assert_ok(scene_read(builtin->contents, builtin->name, &scene, &error));
        pnd_scene *edited = scene_clone(scene);
        for (key_walk key = scene_keys(scene); key_next(&key);)
            if (key.id->form == FORM_NUMBER && random_between(&random, 0, 1) < 0.3)
                scene_set_number(edited, (key_ref){key.id, KEY_ALL}, random_between(&random, 0.1, 1), NULL);
        text words = {0};
        scene_rewrite(builtin->contents, edited, &words);
        assert_ok(scene_read(text_string(&words), "text", &read, &error));
        assert_false(scene_differs(read, edited, ~0U));
        assert_true(scene_check(edited, NULL) != PND_OK || strstr(words.data, builtin->summary));
        text_free(&words);
        pnd_scene_free(scene);
        pnd_scene_free(edited);
        pnd_scene_free(read);
    }
}

TEST(typing_goes_on_from_the_present_state_unless_the_start_changes) {
    pnd_error error;
    lab *self = open_rig();
    play(self, 1);
    double angle = state_of(self)[0];
    assert_ok(lab_type_text(self, with(RIG, "1.62", "9"), &error));
    assert_near(value_of(self, "world.gravity"), 9, 0);
    assert_near(state_of(self)[0], angle, 0);
    assert_ok(lab_type_text(self, with(RIG, "30deg", "45deg"), &error));
    assert_near(lab_time(self), 0, 0);
    lab_act(self, LAB_UNDO); /* all of that was one change */
    assert_string_equal(lab_text(self), RIG);
    lab_free(self);
}

TEST(a_mistake_is_kept_and_named_while_the_last_good_version_goes_on) {
    pnd_error error;
    lab *self = open_rig(), *other = open_lab(ROOM);
    const char *broken = with(RIG, "gravity=", "gravty=");
    assert_int_not_equal(lab_type_text(self, broken, NULL), PND_OK);
    play(self, 10);
    assert_near(lab_time(self), 10, 0);
    assert_non_null(strstr(lab_state(self)->notice, "Line 9: "));
    assert_true(lab_is_edited(self));

    const char *link = lab_link(self);
    assert_ok(lab_open_text(other, link, strlen(link), "", &error));
    assert_string_equal(lab_text(other), broken);
    assert_string_equal(lab_text_problem(other), lab_text_problem(self));
    assert_near(value_of(other, "world.gravity"), 1.62, 0);

    lab_act(self, LAB_REVERT);
    assert_string_equal(lab_text(self), RIG);
    assert_string_equal(lab_text_problem(self), "");
    assert_null(strstr(lab_link(self), "Moon")); /* a file's comments are not shared unasked */
    lab_act(self, LAB_UNDO);
    assert_string_equal(lab_text(self), broken);
    lab_free(self);
    lab_free(other);
}

TEST(a_save_keeps_the_values_that_it_did_not_change) {
    pnd_error error;
    lab *self = open_rig();
    assert_ok(lab_set(self, "view.speed", "2", &error));
    assert_ok(lab_set(self, "world.gravity", "5", &error));
    play(self, 1);
    assert_ok(lab_reload(self, with(RIG, "1.62", "3"), "rig.ini", false, &error));
    assert_near(value_of(self, "view.speed"), 2, 0);
    assert_near(value_of(self, "world.gravity"), 3, 0);
    assert_near(lab_time(self), 2, 0);

    assert_int_not_equal(lab_reload(self, with(RIG, "links = 2", "links = 3"), "rig.ini", false, &error), PND_OK);
    assert_non_null(strstr(error.text, "rig.ini:4: "));
    assert_int_not_equal(lab_reload(self, " \n", "rig.ini", false, &error), PND_OK);
    assert_near(value_of(self, "world.gravity"), 3, 0);
    lab_free(self);
}

TEST(a_save_brings_in_a_controller_only_with_trust) {
    pnd_error error;
    lab *self = open_rig();
    const char *steered = with(RIG, "[view]", "[control]\njoint = 1\nlaw = mine.c\n[view]");
    for (int saves = 0; saves < 2; saves++) {
        assert_ok(lab_reload(self, steered, "rig.ini", false, &error));
        assert_false(scene_law_is_trusted(lab_scene(self)));
    }
    assert_ok(lab_reload(self, steered, "rig.ini", true, &error));
    assert_true(scene_law_is_trusted(lab_scene(self)));
    assert_ok(lab_reload(self, with(steered, "mine.c", "other.c"), "rig.ini", false, &error));
    assert_false(scene_law_is_trusted(lab_scene(self)));
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_changes_only_its_own_value_in_the_text),
        cmocka_unit_test(the_text_means_the_scene_after_any_settings),
        cmocka_unit_test(typing_goes_on_from_the_present_state_unless_the_start_changes),
        cmocka_unit_test(a_mistake_is_kept_and_named_while_the_last_good_version_goes_on),
        cmocka_unit_test(a_save_keeps_the_values_that_it_did_not_change),
        cmocka_unit_test(a_save_brings_in_a_controller_only_with_trust),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
