/* Nothing that a user does is lost: undo, links, opened text, and presses that are taken back. */
#include "drive.h"

#include "numeric/random.h"
#include "scene/formats.h"
#include "systems/ball/keys.h"

#include <stdio.h>

#define MOST_ACTIONS 60

static pnd_error error;

static pnd_status open_text(lab *self, const char *words, const char *name) {
    return lab_open_text(self, words, strlen(words), name, &error);
}

static bool is_enabled(lab *self, lab_action_id id) {
    int count = 0;
    const lab_action *found = lab_actions(self, &count);
    while (found->id != id)
        found++;
    return !(found->flags & LAB_ACTION_DISABLED);
}

/* The name, every value and the mode of any edit. The caller frees it. */
static char *describe(lab *self) {
    text all = {0};
    text_printf(&all, "%s, edited: %d\n", lab_scene_name(self), lab_is_edited(self));
    scene_write(lab_scene(self), NULL, &all);
    const char *draft = strstr(lab_link(self), "&draft=");
    text_append(&all, draft ? draft : "");
    return all.data;
}

static void assert_described(lab *self, const char *wanted) {
    char *got = describe(self);
    size_t same = 0;
    while (got[same] && got[same] == wanted[same])
        same++;
    if (got[same] != wanted[same])
        fail_msg("'%.80s' is not '%.80s'", got + (same > 40 ? same - 40 : 0), wanted + (same > 40 ? same - 40 : 0));
    free(got);
}

static int below(random_stream *random, int count) {
    return (int)(random_bits(random) % (uint64_t)count);
}

static void slide_at_random(lab *self, random_stream *random) {
    int count = 0;
    const lab_setting *rows = lab_settings(self, &count);
    int row = below(random, count);
    if (rows[row].kind == LAB_CHOICE) {
        lab_setting_choose(self, row, below(random, rows[row].choice_count), NULL);
        return;
    }
    char key[KEY_NAME_SIZE];
    snprintf(key, sizeof key, "%s", rows[row].key);
    bool sized = strcmp(key, "ensemble.count") == 0 || strcmp(key, "chain.links") == 0; /* large ones are only slow */
    for (int i = 0; i < 3; i++)
        lab_setting_slide(self, row_of(self, key), (float)random_between(random, 0, sized ? 0.2 : 1), NULL);
    lab_end_change(self);
}

static void drag_at_random(lab *self, random_stream *random) {
    const trajectory *main = &self->experiment.trial.main;
    lab_draw(self, &SCREEN);
    point from = {(float)below(random, 800), (float)below(random, 600)};
    if (below(random, 3) == 0 && main->sim)
        from = stage_point(&self->stage, trajectory_tip(main));
    else if (below(random, 3) == 0 && scene_uses(lab_scene(self), KEY_ROOM_VERTICES))
        from = stage_point(&self->stage, planar_at(scene_vertices(lab_scene(self), &(int){0}), 1));
    lab_pointer(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, from.x, from.y);
    for (int moves = below(random, 3); moves > 0; moves--) {
        from = (point){from.x + (float)below(random, 81) - 40, from.y + (float)below(random, 81) - 40};
        lab_pointer(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, from.x, from.y);
    }
    lab_pointer(self, LAB_POINTER_UP, LAB_BUTTON_LEFT, from.x, from.y);
}

/* One thing that a user would want to undo as one. */
static void act_at_random(lab *self, random_stream *random) {
    static const char keys[] = "pppppbasr \r\r\b\033tklgvc+-dnu<";
    static const char *const scenes[] = {"room", "wedge", "double", "single", "driven", "rope"};
    int roll = below(random, 20);
    if (roll < 8)
        drag_at_random(self, random);
    else if (roll < 13)
        lab_key(self, (unsigned)keys[below(random, COUNT_OF(keys) - 1)]);
    else if (roll < 17)
        slide_at_random(self, random);
    else if (roll < 18)
        lab_open_builtin(self, (int)(builtin_scene_find(scenes[below(random, COUNT_OF(scenes))]) - builtin_scene_at(0)),
                         NULL);
    else if (roll < 19)
        open_text(self, below(random, 2) ? "0,0\n5,0\n2,4\n" : "#v=1&world.system=cart&chain.links=1", "");
    else
        lab_tick(self, 0.01);
}

TEST(undoing_random_actions_passes_through_every_state_and_redoing_comes_back) {
    static const char *const starts[] = {DOUBLE, ROOM, CART, ROOM " ball.vx=2"};
    int changes = 0, drafts = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_stream random = {seed};
        double now = 0;
        lab *self = open_with(starts[seed % COUNT_OF(starts)], &(lab_host){&now, slow_clock, 1, NULL});
        char *states[MOST_ACTIONS + 1] = {describe(self)};
        int last = 0;
        for (int i = 0; i < MOST_ACTIONS; i++) {
            uint32_t revision = lab_revision(self);
            act_at_random(self, &random);
            char *state = describe(self);
            if (strcmp(state, states[last]) == 0) {
                free(state);
                continue;
            }
            assert_int_not_equal(lab_revision(self), revision);
            states[++last] = state;
            drafts += strstr(state, "outline,") != NULL;
        }
        for (int i = last - 1; i >= 0; i--) {
            lab_key(self, 'z');
            assert_described(self, states[i]);
        }
        assert_false(is_enabled(self, LAB_UNDO));
        for (int i = 1; i <= last; i++) {
            lab_key(self, 'y');
            assert_described(self, states[i]);
        }
        for (int i = 0; i <= last; i++)
            free(states[i]);
        changes += last;
        lab_free(self);
    }
    assert_between(changes, 1500, 60 * MOST_ACTIONS);
    assert_between(drafts, 100, changes);
}

TEST(undo_goes_on_from_the_running_state_and_a_new_change_ends_redo) {
    lab *self = open_lab(DOUBLE);
    assert_false(lab_is_edited(self) || is_enabled(self, LAB_REVERT));
    assert_ok(lab_set(self, "world.gravity", "3", &error));
    play(self, 1);
    assert_true(lab_is_edited(self));
    lab_act(self, LAB_UNDO);
    assert_near(lab_time(self), 1, 0);
    assert_true(!lab_is_edited(self) && is_enabled(self, LAB_REDO));
    lab_key(self, 'l');
    assert_false(lab_is_edited(self) || is_enabled(self, LAB_REDO));
    assert_ok(lab_set(self, "chain.links", "3", &error));
    lab_act(self, LAB_REVERT);
    assert_near(value_of(self, "chain.links"), 2, 0);
    assert_int_equal(lab_state(self)->theme, THEME_LIGHT);
    lab_act(self, LAB_UNDO);
    assert_near(value_of(self, "chain.links"), 3, 0);
    lab_free(self);
}

TEST(typing_a_script_is_one_change_and_only_the_oldest_changes_are_dropped) {
    lab *self = open_lab(CART);
    assert_ok(lab_set(self, "control.script", "u =", &error));
    assert_ok(lab_set(self, "control.script", "u = 1", &error));
    lab_act(self, LAB_UNDO);
    assert_string_equal(scene_text(lab_scene(self), KEY_CONTROL_SCRIPT), "");
    for (int i = 1; i <= MOST_UNDOS + 5; i++) {
        char typed[16];
        snprintf(typed, sizeof typed, "%d", i);
        assert_ok(lab_set(self, "view.fade", typed, &error));
    }
    while (is_enabled(self, LAB_UNDO))
        lab_act(self, LAB_UNDO);
    assert_near(value_of(self, "view.fade"), 5, 0);
    lab_forget_changes(self);
    assert_false(is_enabled(self, LAB_REDO));
    lab_free(self);
}

static lab *open_sketch(void) {
    lab *self = open_lab(ROOM);
    lab_key(self, 'p');
    click(self, LAB_BUTTON_LEFT, 0, 0.5);
    click(self, LAB_BUTTON_LEFT, 4, 0.5);
    return self;
}

TEST(an_outline_is_closed_or_kept_and_never_shared_as_the_old_room) {
    lab *self = open_sketch();
    for (const char *key = "b sar.w"; *key; key++) {
        lab_key(self, (unsigned)*key);
        assert_string_equal(lab_state(self)->mode, "Drawing a room");
        assert_contains(lab_state(self)->notice, "Finish the room first");
    }
    assert_int_equal(lab_take_request(self), LAB_NOTHING);
    assert_true(lab_has_unsaved_room(self));
    click(self, LAB_BUTTON_LEFT, 2, 3);
    assert_true(lab_finish_edit(self));
    int count = 0;
    scene_vertices(lab_scene(self), &count);
    assert_int_equal(count, 3);
    assert_true(lab_has_unsaved_room(self));
    lab_mark_saved(self);
    assert_false(lab_has_unsaved_room(self));
    lab_key(self, 'p');
    assert_false(lab_finish_edit(self));
    lab_free(self);
}

TEST(a_link_brings_back_the_outline_and_what_the_scene_is_an_edit_of) {
    lab *self = open_sketch(), *other = open_lab(DOUBLE);
    assert_ok(open_text(other, lab_link(self), ""));
    assert_string_equal(lab_state(other)->mode, "Drawing a room");
    assert_string_equal(lab_link(other), lab_link(self));

    assert_ok(open_text(self, "file:///lab.html#v=2&name=double&chain.links=4\n&end\n", ""));
    assert_true(lab_is_edited(self));
    lab_act(self, LAB_REVERT);
    assert_near(value_of(self, "chain.angle.1"), 120 * DEGREE, 0);

    pnd_scene *scene = NULL;
    assert_ok(pnd_scene_open(lab_link(other), &scene, &error));
    assert_ok(lab_open(self, scene, "/home/me/rig.ini", &error));
    assert_contains(lab_link(self), "#v=2&name=rig.ini&");
    pnd_scene_free(scene);
    lab_free(self);
    lab_free(other);
}

TEST(a_link_that_is_cut_anywhere_is_refused) {
    lab *self = open_lab(DOUBLE " ensemble.count=20");
    char *link = strdup(lab_link(self));
    for (size_t length = strlen(link) - 1; length > 0; length--) {
        link[length] = '\0';
        assert_fails(open_text(self, link, ""), PND_BAD_FILE, length > 1 ? "cut short" : "no scene");
    }
    assert_false(is_enabled(self, LAB_UNDO));
    free(link);
    lab_free(self);
}

TEST(only_a_chosen_theme_is_passed_on) {
    lab *self = open_lab(DOUBLE);
    lab_prefer_theme(self, THEME_LIGHT);
    assert_ok(lab_open_builtin(self, 1, &error));
    assert_string_equal(setting(self, "view.theme").text, "light");
    char *file = describe(self);
    assert_true(!strstr(lab_link(self), "theme") && !strstr(file, "theme"));
    free(file);
    lab_key(self, 'l');
    assert_contains(lab_link(self), "view.theme=dark");
    lab_key(self, 'z');
    assert_int_equal(lab_state(self)->theme, THEME_LIGHT);
    lab_free(self);
}

TEST(scenes_and_rooms_are_told_apart_by_their_contents) {
    static const char *const rooms[] = {"x,y\n10,10\n50,10\n10,40\n", "[[10,10],[50,10],[10,40]]",
                                        "<svg><polygon points='10,10 50,10 10,40'/></svg>"};
    lab *self = open_lab(DOUBLE);
    assert_ok(open_text(self, "<svg><rect width='9' height='9'/>\n<circle cx='4' cy='4' r='1'/></svg>", "a.svg"));
    assert_contains(lab_state(self)->notice, "a.svg:2: a circle or rectangle is left out");
    for (int i = 0; i < COUNT_OF(rooms); i++) {
        assert_ok(open_text(self, rooms[i], ""));
        int count = 0;
        scene_vertices(lab_scene(self), &count);
        assert_int_equal(count, 3);
        play(self, 0.25);
        assert_near(lab_time(self), 0.25, 0);
        assert_false(lab_has_unsaved_room(self));
        assert_ok(
            open_text(self, i ? "\xEF\xBB\xBF# A rig\r\n[chain]\r\nlinks = 3\r\n" : "chain.links = 3", "rig.txt"));
        assert_near(value_of(self, "chain.links"), 3, 0);
    }
    uint32_t revision = lab_revision(self);
    static const char *const wrong[][3] = {{"Dear all,\nhello", "letter.txt", "letter.txt is not a scene file, a link"},
                                           {"\n[chain]\nlinks = x", "rig.ini", "rig.ini:3"},
                                           {"0,0\n4,3\n4,0\n0,3", "bow.csv", "cross"},
                                           {"\x89PNG\r\n\x1a\n\x01\x02", "photo.png", "photo.png"},
                                           {" \n", "", "empty"}};
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        assert_true(status_blames_input(open_text(self, wrong[i][0], wrong[i][1])));
        assert_contains(lab_state(self)->notice, wrong[i][2]);
    }
    assert_int_equal(lab_revision(self), revision);
    lab_free(self);
}

TEST(a_throw_outlasts_stop_and_a_click_outside_the_room) {
    lab *self = open_lab(ROOM);
    drag(self, 1, 1, 1.5, 1);
    double thrown[4];
    memcpy(thrown, state_of(self), sizeof thrown);
    assert_true(thrown[2] > 1);
    play(self, 0.5);
    click(self, LAB_BUTTON_LEFT, -0.15, 1);
    assert_contains(lab_state(self)->notice, "inside the room");
    assert_near(lab_time(self), 0.5, 0);
    lab_key(self, 's');
    lab_key(self, 'a');
    assert_memory_equal(state_of(self), thrown, sizeof thrown);
    lab_free(self);
}

static void cancel_a_drag(lab *self, double x, double y) {
    double before[4];
    memcpy(before, state_of(self), sizeof before);
    uint32_t revision = lab_revision(self);
    point_at(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, x, y);
    assert_true(self->experiment.held);
    point_at(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, x + 0.5, y + 0.5);
    point_at(self, LAB_POINTER_CANCEL, LAB_BUTTON_LEFT, 0, 0);
    point_at(self, LAB_POINTER_UP, LAB_BUTTON_LEFT, x, y);
    assert_int_equal(lab_revision(self), revision);
    assert_memory_equal(state_of(self), before, sizeof before);
}

TEST(a_cancelled_press_changes_nothing) {
    lab *chain = open_lab("chain.rate=1"), *room = open_lab(ROOM);
    cancel_a_drag(chain, 0, -2);
    cancel_a_drag(room, 1, 1);
    cancel_a_drag(room, 0, 0);
    lab_key(room, 'p');
    cancel_a_drag(room, 1, 1);
    lab_free(chain);
    lab_free(room);
}

TEST(a_finger_has_larger_targets_and_no_keys) {
    lab *self = open_lab(ROOM);
    double aside = 20 / self->stage.scale;
    point_at(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, aside, 0);
    assert_int_equal(lab_state(self)->cursor, LAB_CURSOR_ARROW);
    lab_use_finger(self, true);
    point_at(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, aside, 0);
    assert_int_equal(lab_state(self)->cursor, LAB_CURSOR_HAND);
    for (const char *key = "aspb"; *key; key++) {
        lab_key(self, (unsigned)*key);
        int count = 0;
        const lab_pair *hints = lab_hints(self, &count);
        assert_true(count > 0);
        for (int i = 0; i < count; i++)
            assert_contains("tap the first, touch, drag, lift", hints[i].label);
    }
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undoing_random_actions_passes_through_every_state_and_redoing_comes_back),
        cmocka_unit_test(undo_goes_on_from_the_running_state_and_a_new_change_ends_redo),
        cmocka_unit_test(typing_a_script_is_one_change_and_only_the_oldest_changes_are_dropped),
        cmocka_unit_test(an_outline_is_closed_or_kept_and_never_shared_as_the_old_room),
        cmocka_unit_test(a_link_brings_back_the_outline_and_what_the_scene_is_an_edit_of),
        cmocka_unit_test(a_link_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(only_a_chosen_theme_is_passed_on),
        cmocka_unit_test(scenes_and_rooms_are_told_apart_by_their_contents),
        cmocka_unit_test(a_throw_outlasts_stop_and_a_click_outside_the_room),
        cmocka_unit_test(a_cancelled_press_changes_nothing),
        cmocka_unit_test(a_finger_has_larger_targets_and_no_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
