#include "api/support.h"

static const pnd_result *value_of(const pnd_result *keys, const char *key) {
    return pnd_result_field(pnd_result_field(keys, key), "value");
}

TEST(numbers_are_kept_to_the_bit_through_a_copy_a_text_and_a_link) {
    pnd_error error;
    const double angles[] = {0.1 + 0.2, -1e-300};
    pnd_scene *scene, *others[3];
    assert_ok(pnd_scene_open("double", &scene, &error));
    assert_ok(pnd_scene_set_numbers(scene, "chain.angle", angles, 2, &error));
    assert_ok(pnd_scene_set_numbers(scene, "chain.mass.2", &(double){1.0 / 3}, 1, &error));
    assert_ok(pnd_scene_set_numbers(scene, "control.limit", &(double){INFINITY}, 1, &error));
    assert_ok(pnd_scene_set_numbers(scene, "ensemble.count", &(double){1e6}, 1, &error));
    pnd_result *written, *keys;
    assert_ok(pnd_scene_write(scene, &written, &error));
    assert_ok(pnd_scene_copy(scene, &others[0], &error));
    assert_ok(pnd_scene_read(pnd_result_text(written, "text"), &others[1], &error));
    assert_ok(pnd_scene_open(pnd_result_text(written, "link"), &others[2], &error));
    assert_ok(pnd_scene_set(scene, "chain.angle", "0", &error));
    for (int i = 0; i < 3; i++) {
        assert_ok(pnd_scene_keys(others[i], &keys, &error));
        assert_memory_equal(pnd_result_numbers(value_of(keys, "chain.angle"), NULL, NULL), angles, sizeof angles);
        assert_near(pnd_result_numbers(value_of(keys, "chain.mass"), NULL, NULL)[1], 1.0 / 3, 0);
        assert_near(pnd_result_number(value_of(keys, "ensemble.count"), NULL), 1e6, 0);
        assert_string_equal(pnd_result_text(value_of(keys, "solver.method"), NULL), "taylor");
        assert_null(value_of(keys, "ball.x"));
        pnd_result_free(keys);
        pnd_scene_free(others[i]);
    }
    pnd_result_free(written);
    pnd_scene_free(scene);
}

TEST(a_room_is_set_from_pairs) {
    pnd_error error;
    const double triangle[] = {-3, -1, 5, -1, -3, 5};
    request asked = request_from("room ball.radius=0 ball.x=0 ball.y=0 --time=0");
    assert_ok(pnd_scene_set_numbers(asked.scene, "room.vertices", triangle, 6, &error));
    pnd_rows *rows = rows_of(pnd_run, asked);
    size_t count;
    assert_memory_equal(pnd_result_numbers(pnd_rows_about(rows), "outline", &count), triangle, sizeof triangle);
    assert_int_equal(count, 8);
    assert_near(pnd_result_number(pnd_rows_about(rows), "perimeter"), 6 + 8 + 10, 1e-14);
    pnd_rows_free(rows);
}

TEST(every_listed_scene_opens_and_its_keys_are_listed) {
    pnd_error error;
    pnd_result *scenes, *all;
    assert_ok(pnd_scene_list(&scenes, &error));
    assert_ok(pnd_scene_keys(NULL, &all, &error));
    assert_non_null(pnd_result_text(scenes, "double"));
    assert_string_equal(pnd_result_text(pnd_result_field(all, "chain.mass"), "unit"), "kg");
    assert_string_equal(text_at(pnd_result_field(all, "world.system"), "choices", 0), "chain");
    for (int i = 0; i < pnd_result_count(scenes); i++) {
        pnd_scene *scene;
        pnd_result *keys;
        assert_ok(pnd_scene_open(pnd_result_name(pnd_result_item(scenes, i)), &scene, &error));
        assert_ok(pnd_scene_keys(scene, &keys, &error));
        assert_between(pnd_result_count(keys), 10, pnd_result_count(all) - 1);
        pnd_result_free(keys);
        pnd_scene_free(scene);
    }
    pnd_result_free(all);
    pnd_result_free(scenes);
}

TEST(misuse_is_refused_and_changes_nothing) {
    pnd_error error;
    pnd_scene *scene, *other;
    pnd_result *result;
    double mass;
    assert_ok(pnd_scene_open("double", &scene, &error));
    assert_fails(pnd_scene_set_numbers(scene, "chain.mass", (double[]){2, NAN}, 2, &error), PND_BAD_VALUE, "nan");
    assert_fails(pnd_scene_set_numbers(scene, "chain.mass", (double[]){2, -1}, 2, &error), PND_BAD_VALUE, "chain.mass");
    assert_fails(pnd_scene_set_numbers(scene, "chain.mass.1", (double[]){2, 5}, 2, &error), PND_BAD_VALUE, "at most 1");
    assert_fails(pnd_scene_set_numbers(scene, "chain.links", &(double){2.5}, 1, &error), PND_BAD_VALUE, "whole");
    assert_fails(pnd_scene_set_numbers(scene, "solver.method", &(double){99}, 1, &error), PND_BAD_VALUE, "text");
    assert_fails(pnd_scene_set_numbers(scene, "chain.mas", &(double){2}, 1, &error), PND_UNKNOWN_KEY, "chain.mass");
    assert_fails(pnd_scene_set_numbers(scene, "chain.mass", NULL, 1, &error), PND_BAD_ARGUMENT, "needs");
    assert_ok(pnd_scene_get(scene, "chain.mass", &mass, &error));
    assert_near(mass, 1, 0);
    assert_fails(pnd_scene_read("[chain]\nmass = x", &other, &error), PND_BAD_VALUE, "scene:2");
    assert_null(other);
    assert_fails(pnd_scene_read(NULL, &other, &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_scene_copy(NULL, &other, &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_scene_copy(scene, NULL, &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_scene_write(NULL, &result, &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_scene_keys(scene, NULL, &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_scene_list(NULL, &error), PND_BAD_ARGUMENT, "needs");
    assert_ok(pnd_scene_set(scene, "chain.mass", "1,2,3", &error));
    assert_fails(pnd_scene_write(scene, &result, &error), PND_BAD_SCENE, "chain.mass");
    assert_null(result);
    assert_ok(pnd_scene_keys(scene, &result, &error));
    pnd_result_free(result);
    pnd_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_kept_to_the_bit_through_a_copy_a_text_and_a_link),
        cmocka_unit_test(a_room_is_set_from_pairs),
        cmocka_unit_test(every_listed_scene_opens_and_its_keys_are_listed),
        cmocka_unit_test(misuse_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
