#include "support/check.h"

#include "numeric/elementary.h"
#include "numeric/random.h"
#include "scene/formats.h"
#include "scene/value.h"

static pnd_error error;

static double get(const pnd_scene *scene, const char *key) {
    double value = NAN;
    assert_ok(pnd_scene_get(scene, key, &value, &error));
    return value;
}

/* Opens and checks a file with these contents. */
static pnd_status open_text(const char *contents, pnd_scene **scene) {
    TRY(pnd_scene_open(scratch_file("rig.ini", contents), scene, &error));
    pnd_status status = scene_check(*scene, &error);
    if (status != PND_OK)
        pnd_scene_free(*scene);
    return status;
}

TEST(values_read_as_people_write_them) {
    static const struct {
        const char *key, *written;
        double value;
    } cases[] = {
        {"chain.angle", "120deg", 120 * DEGREE},
        {"chain.angle", "120 °", 120 * DEGREE},
        {"chain.angle", "2.1RAD", 2.1},
        {"chain.angle", "pi/2", PI / 2},
        {"chain.angle", "−3pi/4", -3 * PI / 4},
        {"chain.angle", "3/4 * π rad", 0.75 * PI},
        {"chain.angle", "0", 0},
        {"chain.rate", "90deg/s", 90 * DEGREE},
        {"chain.rate", "1/2 rad/s", 0.5},
        {"chain.length", "80\u00a0cm", 0.8},
        {"chain.length", "1mm", 0.001},
        {"chain.mass", "250 g", 0.25},
        {"chain.mass.2", "1,5", 1.5},
        {"chain.inertia", "1/12 kg*m^2", 1.0 / 12},
        {"WORLD.Gravity ", " 9,81 m/s² ", 9.81},
        {"solver.step", "1e−3", 0.001},
        {"drive.omega", "1 Hz", TAU},
        {"control.limit", "INF", INFINITY},
        {"chain.links", "1e3", 1000},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_scene *scene = scene_from("chain.links=2");
        assert_ok(pnd_scene_set(scene, cases[i].key, cases[i].written, &error));
        assert_near(get(scene, cases[i].key), cases[i].value, 0);
        pnd_scene_free(scene);
    }
}

TEST(bad_values_are_refused_by_name_and_change_nothing) {
    static const struct {
        const char *assignment;
        pnd_status status;
        const char *words;
    } cases[] = {
        {"chain.lenght=2", PND_UNKNOWN_KEY, "chain.length"},
        {"gravity=2", PND_UNKNOWN_KEY, "world.gravity"},
        {"chain.mass.0=2", PND_UNKNOWN_KEY, "from 1"},
        {"world.gravity.2=2", PND_UNKNOWN_KEY, "only one value"},
        {"chain.angle=120", PND_BAD_VALUE, "120deg (2.094 rad) or 120rad"},
        {"chain.angle=10deg,20", PND_BAD_VALUE, "chain.angle.2"},
        {"chain.angle=1/2pi", PND_BAD_VALUE, "chain.angle"},
        {"chain.mass=1,-2", PND_BAD_VALUE, "chain.mass.2 is -2 kg; it must be above zero"},
        {"chain.mass=2cm", PND_BAD_VALUE, "kg or g"},
        {"chain.mass=nan", PND_BAD_VALUE, "not a number"},
        {"chain.mass=inf", PND_BAD_VALUE, "at most"},
        {"chain.mass=1/0", PND_BAD_VALUE, "not a finite"},
        {"chain.mass=1 2", PND_BAD_VALUE, "not one number"},
        {"chain.mass=", PND_BAD_VALUE, "no value"},
        {"chain.links=2.5", PND_BAD_VALUE, "whole"},
        {"chain.links=1,000", PND_BAD_VALUE, "no separators"},
        {"chain.links=1001", PND_TOO_LARGE, "at most 1000"},
        {"solver.method=rk5", PND_BAD_VALUE, "taylor, rk4, semi-euler, euler or implicit"},
        {"control.law=lqq", PND_BAD_VALUE, "C file"},
    };
    pnd_scene *scene = scene_from("double"), *untouched = scene_from("double");
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_fails(scene_assign(scene, cases[i].assignment, &error), cases[i].status, cases[i].words);
    for (key_walk key = all_keys(); key_next(&key);)
        assert_true(scene_same_value(scene, untouched, key.id));
    pnd_scene_free(scene);
    pnd_scene_free(untouched);
}

TEST(files_read_as_people_save_them) {
    static const char *const files[] = {
        "[world]\ngravity = 9.8\n[chain]\nlength = 0.8, 0.5\n",
        "\xef\xbb\xbf; rig\r\n [ WORLD ] #\r\n\tGravity=9,8 ; m/s²\r\n[Chain]\r\nLENGTH\u00a0=\u202f80 cm, 500mm",
        "world.gravity: \"9.8\"\nchain.length.1 = 0,8\n[chain]\nlength.2 = 1/2\n",
        "[chain]\nlength = 0.8,\n\n  0.5, # the lower one\nmass = 1\n[world]\ngravity = 1\ngravity = 9.8\r",
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        pnd_scene *scene;
        assert_ok(open_text(files[i], &scene));
        assert_true(get(scene, "world.gravity") == 9.8 && get(scene, "chain.length.1") == 0.8);
        assert_true(get(scene, "chain.com.2") == 0.5);
        pnd_scene_free(scene);
    }
}

TEST(bad_files_are_refused_by_line) {
    pnd_scene *scene;
    assert_fails(open_text("[chain]\nlength = 1,5\n", &scene), PND_BAD_VALUE, "rig.ini:2: ");
    assert_true(strstr(error.text, "'1.5'") && strstr(error.text, "'1, 5'"));
    assert_fails(open_text("[chain]\nlength = 0,6, 0,4\n", &scene), PND_BAD_VALUE, "'0.6, 0.4'");
    assert_fails(open_text("[chain]\n\nlength = 1, 2, 3\n", &scene), PND_BAD_SCENE, "rig.ini:3: chain.length has 3");
    assert_fails(open_text("[chain]\nmass.3 = 1\n", &scene), PND_BAD_SCENE, "chain.mass.3");
    assert_fails(open_text("[ball]\nradius = 1\n", &scene), PND_BAD_SCENE, "rig.ini:2: ball.radius");
    assert_fails(open_text("[control]\njoint = 0\n", &scene), PND_BAD_SCENE, "no cart");
    assert_fails(open_text("[chain\n", &scene), PND_BAD_FILE, "rig.ini:1: ");
    assert_fails(open_text("[chain]\nlength 2\n", &scene), PND_BAD_FILE, "rig.ini:2: ");
    assert_fails(open_text("[control]\nlaw = \"a.c\n", &scene), PND_BAD_FILE, "must end");
    assert_fails(open_text("[scene]\nformat = 2\n", &scene), PND_UNSUPPORTED, "newer");
    assert_fails(pnd_scene_open("dubble", &scene, &error), PND_BAD_FILE, "built-in scene double");
}

TEST(opened_values_give_way_to_typed_links_and_systems) {
    pnd_scene *scene = scene_from("double chain.links=3");
    assert_near(get(scene, "chain.angle.3"), -10 * DEGREE, 0);
    assert_ok(scene_assign(scene, "chain.mass=1,2", &error));
    assert_fails(scene_check(scene, &error), PND_BAD_SCENE, "2 values for 3 links");
    scene_rebase(scene);
    assert_ok(scene_check(scene, &error));
    pnd_scene_free(scene);

    scene = scene_from("double world.system=ball");
    assert_ok(scene_assign(scene, "chain.mass=2", &error));
    assert_fails(scene_check(scene, &error), PND_BAD_SCENE, "chain.mass is not used by a ball");
    pnd_scene_free(scene);
}

TEST(a_named_controller_is_found_beside_its_scene_and_is_not_trusted) {
    pnd_scene *scene;
    assert_ok(open_text("[control]\nlaw = \"My #1.c\"\n", &scene));
    assert_string_equal(scene_text(scene, KEY_CONTROL_LAW), scratch_file("My #1.c", NULL));
    assert_false(scene_law_is_trusted(scene));
    text written = {0};
    scene_write(scene, scratch_file("copy.ini", NULL), &written);
    assert_contains(written.data, "law = \"My #1.c\"\n");
    assert_ok(scene_assign(scene, "control.law=mine.c", &error));
    assert_true(scene_law_is_trusted(scene));
    text_free(&written);
    pnd_scene_free(scene);

    assert_ok(pnd_scene_open("lab.html#v=1&control.law=x.c", &scene, &error));
    assert_false(scene_law_is_trusted(scene));
    pnd_scene_free(scene);
    assert_fails(pnd_scene_open("#world.system=ball&room.file=a.csv", &scene, &error), PND_UNTRUSTED, "room.file");
    assert_fails(pnd_scene_open("#v=1&chain.mass=1%2", &scene, &error), PND_BAD_FILE, "cut short");
    assert_fails(pnd_scene_open("file:///lab.html", &scene, &error), PND_BAD_FILE, "no scene");
}

static void randomise(pnd_scene *scene, random_stream *stream) {
    for (key_walk key = all_keys(); key_next(&key);) {
        key_id id = key.id;
        if (!key_is_numeric(id) || key_is_pattern(id) || !scene_uses(scene, id) || id->form == FORM_INTEGER)
            continue;
        for (int item = 0; item < scene_item_count(scene, id); item++) {
            double value = random_between(stream, id->slider_low, id->slider_high);
            if (random_bits(stream) % 2)
                assert_ok(scene_set_number(scene, (key_ref){id, item}, value, &error));
        }
    }
    if (scene_uses(scene, KEY_CONTROL_SCRIPT))
        assert_ok(scene_assign(scene, "control.script= // \"é\" \\n & 100% #1;\nu = 1 + 2; ", &error));
}

TEST(random_scenes_survive_a_file_and_a_link_to_the_bit) {
    random_stream stream = {1};
    for (int trial = 0; trial < 20 * builtin_scene_count(); trial++) {
        const builtin_scene *builtin = builtin_scene_at(trial % builtin_scene_count());
        assert_true(strlen(builtin->summary) > 10);
        pnd_scene *scene = scene_from("%s", builtin->name), *from_file, *from_link;
        if (trial >= builtin_scene_count())
            randomise(scene, &stream);
        text file = {0}, link = {0};
        scene_write(scene, NULL, &file);
        text_append(&link, "lab.html#");
        scene_write_link(scene, &link);
        assert_ok(scene_read(file.data, "file", &from_file, &error));
        assert_ok(pnd_scene_open(link.data, &from_link, &error));
        assert_ok(scene_check(from_file, &error));
        for (key_walk key = all_keys(); key_next(&key);)
            if (!scene_same_value(scene, from_file, key.id) || !scene_same_value(scene, from_link, key.id))
                fail_msg("%s changes in %s", key.id->name, builtin->name);
        text_free(&file);
        text_free(&link);
        pnd_scene_free(scene);
        pnd_scene_free(from_file);
        pnd_scene_free(from_link);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_read_as_people_write_them),
        cmocka_unit_test(bad_values_are_refused_by_name_and_change_nothing),
        cmocka_unit_test(files_read_as_people_save_them),
        cmocka_unit_test(bad_files_are_refused_by_line),
        cmocka_unit_test(opened_values_give_way_to_typed_links_and_systems),
        cmocka_unit_test(a_named_controller_is_found_beside_its_scene_and_is_not_trusted),
        cmocka_unit_test(random_scenes_survive_a_file_and_a_link_to_the_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
