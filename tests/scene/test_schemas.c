/* A system that the scene's code has never heard of, with keys whose names come from the scene. */
#include "support/check.h"

#include "analysis/map/map.h"
#include "numeric/elementary.h"
#include "scene/formats.h"
#include "scene/key_rows.h"
#include "systems/chain/keys.h"
#include "systems/list.h"

static pnd_error error;

/* clang-format off */
static const key_info KEY_BEADS[] = {{"wire.beads", "Beads", "", "how many",
    &GROUP_WORLD, ROLE_PLANT, OF(INTEGER), RANGE(0, 2, 1, 10, 1, 10)}};
static const key_info KEY_CHARGE[] = {{"wire.charge", "Charge", "C", "of a bead",
    &GROUP_WORLD, ROLE_PLANT, PER_PART(PLAIN), RANGE(0, 1, -BIG, BIG, -1, 1)}};
static const key_info KEY_VALUE[] = {{"value.NAME", "NAME", "", "a number",
    &GROUP_WORLD, ROLE_PLANT, NUMBER(ANY), RANGE(KEY_DECLARED, 0, -BIG, BIG, 0, 0)}};
static const key_info KEY_BEGIN[] = {{"begin.NAME", "Start of NAME", "", "at t = 0",
    &GROUP_START, ROLE_START, NUMBER(ANY), RANGE(0, 0, -BIG, BIG, 0, 0)}};
static const key_info KEY_BEAD_X[] = {{"bead.NAME.x", "x", "", "a formula", NULL, ROLE_PLANT, OF(TEXT)}};
static const key_info KEY_BEAD_Y[] = {{"bead.NAME.y", "y", "", "a formula", NULL, ROLE_PLANT, OF(TEXT)}};
static const key_id wire_keys[] = {KEY_BEADS, KEY_CHARGE, KEY_VALUE, KEY_BEGIN, KEY_BEAD_X, KEY_BEAD_Y, NULL};
/* clang-format on */

static int bead_count(const pnd_scene *scene) {
    return scene_int(scene, KEY_BEADS);
}

static int state_size(const pnd_scene *scene) {
    return 2 * bead_count(scene);
}

static bool implies(const pnd_scene *scene, key_id id) {
    (void)scene;
    return id->pattern == KEY_BEGIN && strcmp(id->given_name, "s") == 0;
}

static pnd_status check(const pnd_scene *scene, pnd_error *cause) {
    if (scene_item(scene, KEY_CHARGE, 0) != 0)
        return PND_OK;
    error_set(cause, PND_BAD_SCENE, "the first bead has no charge");
    scene_locate(scene, KEY_CHARGE, cause);
    return PND_BAD_SCENE;
}

static const scene_schema wire_schema = {
    .name = "wire",
    .tables = {world_keys, wire_keys, control_keys, ensemble_keys, view_keys},
    .size_key = KEY_BEADS,
    .part_name = "bead",
    .part_count = bead_count,
    .state_size = state_size,
    .implies = implies,
    .check = check,
};

#define WIRE                                                                          \
    "[value]\nM = 2 kg\nm = 250 g\nθ = 90deg\n[bead.right]\nx = l*sin(θ)\ny = -l\n" \
    "[BEAD.Left]\nY = 1\n[world]\nsystem = wire\n"

static pnd_scene *wire_from(const char *contents) {
    pnd_scene *scene;
    assert_ok(scene_read(contents, "wire.ini", &scene, &error));
    return scene;
}

static key_ref key_of(const char *name) {
    key_ref key;
    assert_ok(key_find(name, &key, &error));
    return key;
}

static void assert_walk_has(key_walk key, const char *run_of_names) {
    text names = {0};
    while (key_next(&key))
        text_printf(&names, "%s ", key.id->name);
    assert_contains(names.data, run_of_names);
    text_free(&names);
}

TEST(an_added_system_has_its_own_keys_lists_and_checks) {
    pnd_scene *scene = scene_from("double world.system=wire wire.beads=3 wire.charge=1,2,3");
    assert_ptr_equal(scene_schema_of(scene), &wire_schema);
    assert_true(scene_uses(scene, KEY_CONTROL_Q) && !scene_uses(scene, KEY_CONTROL_JOINT));
    assert_true(scene_is_size_key(scene, KEY_BEADS) && !scene_is_size_key(scene, KEY_CHAIN_LINKS));
    assert_int_equal(scene_item_count(scene, KEY_CONTROL_Q), 6);
    assert_near(scene_item(scene, KEY_CHARGE, 2), 3, 0);
    assert_ok(scene_assign(scene, "wire.beads=4", &error));
    assert_fails(scene_check(scene, &error), PND_BAD_SCENE,
                 "for 4 beads; give one for each or one for all, or set wire.beads");
    assert_ok(scene_assign(scene, "world.system=cart", &error));
    assert_fails(scene_check(scene, &error), PND_BAD_SCENE,
                 "wire.beads is not used by a cart; it needs world.system=wire");
    assert_fails(scene_assign(scene, "world.system=wir", &error), PND_BAD_VALUE, "mechanism or wire");
    pnd_scene_free(scene);

    scene = wire_from("[world]\nsystem = wire\n[wire]\ncharge = 0\n");
    assert_fails(scene_check(scene, &error), PND_BAD_SCENE, "wire.ini:4: the first bead");
    pnd_scene_free(scene);
}

TEST(keys_are_walked_in_the_order_of_files) {
    assert_walk_has(all_keys(), "draw.trails wire.beads wire.charge value.NAME begin.NAME bead.NAME.x bead.NAME.y "
                                "control.law control.joint control.about control.period ");
    assert_walk_has(all_keys(), "control.kd control.kx control.kv control.delay ");
    assert_walk_has(all_keys(), "disturbance.time room.vertices ");
    pnd_scene *scene = wire_from(WIRE);
    assert_walk_has(scene_keys(scene), "world.gravity wire.beads wire.charge value.M value.m value.θ bead.right.x "
                                       "bead.right.y bead.Left.y control.law control.about ");
    pnd_scene_free(scene);
}

TEST(a_scene_names_its_own_keys_and_their_case_counts) {
    pnd_scene *scene = wire_from(WIRE), *copy = scene_clone(scene);
    assert_ok(scene_assign(scene, "VALUE.m=3", &error));
    assert_near(scene_number(scene, key_of("value.m").id), 3, 0);
    pnd_scene_free(scene);
    assert_ok(scene_check(copy, &error));
    assert_near(scene_number(copy, key_of("value.M").id), 2, 0);
    assert_near(scene_number(copy, key_of("value.m").id), 0.25, 0);
    assert_near(scene_number(copy, key_of("value.θ").id), PI / 2, 0);
    assert_string_equal(scene_text(copy, key_of("bead.right.x").id), "l*sin(θ)");
    assert_string_equal(key_of("begin.θ").id->label, "Start of θ");
    key_id made;
    assert_ok(key_from_pattern(KEY_BEAD_X, "right", &made, &error));
    assert_ptr_equal(made, key_of("bead.right.x").id);
    pnd_scene_free(copy);
}

TEST(names_that_the_scene_lacks_are_refused) {
    pnd_scene *scene = wire_from(WIRE "[value]\nrest = 1\n");
    key_ref key;
    double value;
    assert_fails(scene_assign(scene, "value.rst=1", &error), PND_UNKNOWN_KEY, "the nearest is value.rest");
    assert_fails(scene_find_key(scene, "bead.left.y", &key, &error), PND_UNKNOWN_KEY, "bead.left.y");
    assert_fails(pnd_scene_get(scene, "begin.q", &value, &error), PND_UNKNOWN_KEY, "begin.q");
    assert_ok(pnd_scene_get(scene, "begin.s", &value, &error));
    assert_ok(scene_assign(scene, "bead.new.x=1", &error));
    assert_ok(scene_find_key(scene, "bead.new.x", &key, &error));
    pnd_scene_free(scene);

    static const char *const bad[] = {"value.",    "value.a b", "value.1a", "value.a<b", "value.a\xff",
                                      "value.a.b", "bead..x",   "bead.a.w", "bead.x",    "value.k.2"};
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(key_find(bad[i], &key, &error), PND_UNKNOWN_KEY);
    assert_fails(
        scene_read("[bead.a_name_that_is_far_too_long_to_be_kept_whole_in_a_key]\nx = 1\n", "wire.ini", &scene, &error),
        PND_TOO_LARGE, "wire.ini:2: ");
    scene = wire_from("[value]\nk = 1\n");
    assert_fails(scene_check(scene, &error), PND_BAD_SCENE, "wire.ini:2: value.k is not used by a chain");
    pnd_scene_free(scene);
}

TEST(named_keys_survive_a_file_and_a_link_in_their_order) {
    text contents = {0}, file = {0}, link = {0};
    text_append(&contents, WIRE "[value]\n");
    for (int i = 0; i < 1000; i++)
        text_printf(&contents, "p%d = 1/%d\n", i, i + 1);
    pnd_scene *scene = wire_from(contents.data), *read[2];
    scene_write(scene, NULL, &file);
    assert_contains(file.data, "[bead.right]\nx = \"l*sin(θ)\"\ny = -l\n\n[bead.Left]\ny = 1\n");
    text_append(&link, "#");
    scene_write_link(scene, &link);
    assert_contains(link.data, "&value.M=2&value.m=0.25&value.%CE%B8=");
    read[0] = wire_from(file.data);
    assert_ok(pnd_scene_open(link.data, &read[1], &error));
    for (int i = 0; i < 2; i++) {
        assert_false(scene_differs(scene, read[i], ~0U));
        assert_near(scene_number(read[i], key_of("value.p999").id), 1e-3, 0);
        text_clear(&contents);
        scene_write(read[i], NULL, &contents);
        assert_string_equal(contents.data, file.data);
        pnd_scene_free(read[i]);
    }
    pnd_scene_free(scene);
    text_free(&contents);
    text_free(&file);
    text_free(&link);
}

TEST(named_keys_are_axes_and_a_checkpoint_knows_them) {
    pnd_scene *scene = wire_from(WIRE);
    static const map_measure measure = {.name = "any"};
    map_question question = {.scene = scene, .measure = &measure, .x = key_of("value.m"), .y = key_of("begin.s")};
    assert_ok(map_check_question(&question, &error));
    map_sampler sampler;
    assert_ok(map_sampler_open(&sampler, &question, NULL, &error));
    assert_ok(map_sampler_visit(&sampler, (map_point){7, 8}, &error));
    assert_true(scene_number(sampler.pixel, question.x.id) == 7 && scene_number(sampler.pixel, question.y.id) == 8);
    map_sampler_close(&sampler);

    text description = {0};
    map_describe(&question, &description);
    assert_contains(description.data, "value.M=2\n");
    assert_contains(description.data, "bead.right.y=-l\n");
    assert_null(strstr(description.data, "value.m="));
    question.y = key_of("begin.q");
    assert_fails(map_check_question(&question, &error), PND_BAD_ARGUMENT, "begin.q");
    text_free(&description);
    pnd_scene_free(scene);
}

TEST(scenes_differ_by_role) {
    static const struct {
        const char *change;
        unsigned roles;
    } cases[] = {
        {"world.gravity=9.81", 0},
        {"chain.com=1", 0},
        {"chain.length.2=2", ROLE_PLANT},
        {"drive.torque=1", ROLE_DRIVE},
        {"chain.rate=1", ROLE_START},
        {"ensemble.count=2", ROLE_ENSEMBLE},
        {"control.delay=1", ROLE_LOOP},
        {"control.q.4=2", ROLE_DESIGN},
        {"control.period=1", ROLE_LOOP | ROLE_DESIGN},
        {"solver.step=1", ROLE_SOLVER},
        {"view.plot_y=t", ROLE_VIEW},
        {"chain.links=3", ~0U},
        {"world.system=cart", ~0U},
    };
    pnd_scene *plain = scene_create();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_scene *changed = scene_from("%s", cases[i].change);
        for (unsigned role = ROLE_PLANT; role <= ROLE_VIEW; role *= 2) {
            assert_int_equal(scene_differs(plain, changed, role), (cases[i].roles & role) != 0);
            assert_int_equal(scene_differs(changed, plain, role), (cases[i].roles & role) != 0);
        }
        pnd_scene_free(changed);
    }
    pnd_scene_free(plain);

    pnd_scene *without = wire_from(WIRE), *with = wire_from(WIRE "[value]\nzero = 0\n");
    assert_true(scene_differs(without, with, ROLE_MODEL));
    pnd_scene_free(without);
    pnd_scene_free(with);
}

int main(void) {
    static const system_info wire_system = {.schema = &wire_schema};
    if (!systems_add(&wire_system))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_added_system_has_its_own_keys_lists_and_checks),
        cmocka_unit_test(keys_are_walked_in_the_order_of_files),
        cmocka_unit_test(a_scene_names_its_own_keys_and_their_case_counts),
        cmocka_unit_test(names_that_the_scene_lacks_are_refused),
        cmocka_unit_test(named_keys_survive_a_file_and_a_link_in_their_order),
        cmocka_unit_test(named_keys_are_axes_and_a_checkpoint_knows_them),
        cmocka_unit_test(scenes_differ_by_role),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
