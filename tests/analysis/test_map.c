#include "analysis/map/map.h"
#include "numeric/elementary.h"
#include "support/check.h"

#define RODS "chain.com=0.5 chain.inertia=1/12"
#define MOST_SAMPLES 1024

static pnd_error error;

static key_ref key_called(const char *name) {
    key_ref key;
    assert_ok(key_find(name, &key, &error));
    return key;
}

/* A map of flips over the first two angles; the scene is the map's, for `finish` to free. */
static map map_of(const char *words, int width, int height, double time) {
    map grid = map_usual(scene_from("%s", words), &map_flip);
    grid.width = width;
    grid.height = height;
    grid.question.time = time;
    return grid;
}

static void set_axes(map *grid, const char *x, map_range x_range, const char *y, map_range y_range) {
    grid->question.x = key_called(x);
    grid->question.y = key_called(y);
    grid->x = x_range;
    grid->y = y_range;
}

static void finish(map *grid) {
    pnd_scene_free((pnd_scene *)grid->question.scene);
}

/* Every pixel at its own point, with no mirror. */
static void compute(map *grid, double *values) {
    assert_ok(map_plan(grid, &error));
    int count = grid->width * grid->height;
    require(count <= MOST_SAMPLES);
    map_point points[MOST_SAMPLES];
    for (int pixel = 0; pixel < count; pixel++)
        points[pixel] = map_sample_point(grid, pixel, 0);
    map_sampler sampler;
    assert_ok(map_sampler_open(&sampler, &grid->question, NULL, &error));
    assert_ok(map_sample(&sampler, points, count, NULL, values, &error));
    map_sampler_close(&sampler);
}

static void assert_alike(double got, double want, double tolerance) {
    if (isfinite(want))
        assert_near(got, want, tolerance);
    else
        assert_true(isnan(want) ? isnan(got) : got == want);
}

TEST(pixels_sample_their_middles_from_the_top_left) {
    map grid = map_of("double", 4, 2, 1);
    set_axes(&grid, "chain.mass.2", (map_range){1, 3}, "world.gravity", (map_range){2, 10});
    assert_ok(map_plan(&grid, &error));
    assert_true(map_sample_point(&grid, 0, 0).x == 1.25 && map_sample_point(&grid, 0, 0).y == 8);
    assert_true(map_sample_point(&grid, 7, 0).x == 2.75 && map_sample_point(&grid, 7, 0).y == 4);
    grid.supersample = 2;
    assert_true(map_sample_point(&grid, 0, 1).x == 1.375 && map_sample_point(&grid, 0, 1).y == 9);
    assert_true(map_sample_point(&grid, 0, 2).x == 1.125 && map_sample_point(&grid, 0, 2).y == 7);
    finish(&grid);
}

TEST(tiles_cover_every_sample_once_in_order) {
    map grid = map_of("double chain.rate=1", 37, 23, 1);
    grid.supersample = 3;
    assert_ok(map_plan(&grid, &error));
    assert_true(grid.tiles > 10 && map_tile_samples(&grid, 0) <= MOST_SAMPLES);
    size_t seen = 0;
    for (uint32_t tile = 0; tile < grid.tiles; tile++) {
        map_point points[MOST_SAMPLES];
        size_t count = map_tile_points(&grid, tile, points);
        for (size_t i = 0; i < count; i++, seen++) {
            map_point wanted = map_sample_point(&grid, seen / 9, seen % 9);
            assert_true(points[i].x == wanted.x && points[i].y == wanted.y);
        }
    }
    assert_int_equal(seen, 37 * 23 * 9);
    finish(&grid);
}

TEST(the_largest_map_has_small_tiles_and_a_larger_is_refused) {
    map grid = map_of("double chain.rate=1", MAP_MAX_SIDE, MAP_MAX_SIDE, 1);
    grid.supersample = 2;
    assert_ok(map_plan(&grid, &error));
    assert_true(grid.tiles <= 1U << 20 && map_tile_samples(&grid, 0) <= 1U << 14);
    grid.supersample = 3;
    assert_fails(map_plan(&grid, &error), PND_TOO_LARGE, "supersample");
    grid.width++;
    assert_fails(map_plan(&grid, &error), PND_TOO_LARGE, "65536");
    finish(&grid);
}

TEST(a_mirrored_map_is_its_own_mirror_image_to_the_bit) {
    static const char *const scenes[] = {"double", "double chain.damping=0.1 drive.y=0.1 drive.omega=5",
                                         "world.system=cart"};
    for (int i = 0; i < 2 * COUNT_OF(scenes); i++) {
        map grid = map_of(scenes[i / 2], 13, 11, 6);
        grid.question.draft = i % 2;
        double values[13 * 11];
        compute(&grid, values);
        assert_true(grid.mirrored);
        int flips = 0;
        for (int pixel = 0; pixel < 13 * 11; pixel++) {
            assert_true(values[pixel] == values[map_source_pixel(&grid, pixel)]);
            flips += isfinite(values[pixel]);
        }
        assert_between(flips, 30, 130);
        finish(&grid);
    }
}

TEST(exponents_are_the_same_in_a_mirror_and_nearly_so_in_a_draft) {
    map grid = map_of("double chain.damping=0.01", 4, 3, 2);
    grid.question.measure = &map_lyapunov;
    double exact[12], draft[12];
    compute(&grid, exact);
    assert_true(grid.mirrored);
    grid.question.draft = true;
    compute(&grid, draft);
    for (int pixel = 0; pixel < 12; pixel++) {
        assert_true(exact[pixel] == exact[11 - pixel]);
        assert_between(fabs(draft[pixel] - exact[pixel]), 1e-15, 1e-3);
    }
    finish(&grid);
}

TEST(whatever_favours_one_side_stops_the_mirror) {
    static const char *const scenes[] = {
        "double chain.rate.2=0.1",          "chain.links=3 chain.angle.3=1deg",          "double drive.torque=1",
        "double drive.x=0.1 drive.omega=1", "world.system=cart cart.v=1 cart.damping=1", "double control.law=pid"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        map grid = map_of(scenes[i], 8, 8, 1);
        assert_ok(map_plan(&grid, &error));
        assert_false(grid.mirrored);
        finish(&grid);
    }
    map grid = map_of("chain.links=2", 8, 8, 1);
    grid.x.high = 3;
    assert_ok(map_plan(&grid, &error));
    assert_false(grid.mirrored);
    set_axes(&grid, "chain.angle.1", (map_range){-1, 1}, "drive.y", (map_range){-1, 1});
    assert_ok(map_plan(&grid, &error));
    assert_false(grid.mirrored);
    finish(&grid);
}

/* Each start is really run here: map_sample_one knows nothing of the energy that a flip needs. */
TEST(uniform_rods_never_flip_inside_the_energy_bound) {
    map grid = map_of(RODS, 30, 30, 8);
    assert_ok(map_plan(&grid, &error));
    map_sampler sampler;
    assert_ok(map_sampler_open(&sampler, &grid.question, NULL, &error));
    int inside = 0, flips_just_outside = 0;
    for (int pixel = 0; pixel < 450; pixel++) {
        map_point at = map_sample_point(&grid, pixel, 0);
        double height = 3 * cos(at.x) + cos(at.y), time = 0;
        if (height < 0.5)
            continue;
        assert_ok(map_sample_one(&sampler, at, NULL, &time, &error));
        inside += height > 2;
        flips_just_outside += isfinite(time);
        assert_true(height <= 2 || isinf(time));
    }
    assert_true(inside > 100 && flips_just_outside > 10);
    map_sampler_close(&sampler);
    finish(&grid);
}

TEST(a_link_without_gravity_flips_when_it_has_turned_to_the_top) {
    map grid = map_of("chain.links=1 world.gravity=0", 9, 6, 3);
    set_axes(&grid, "chain.angle.1", (map_range){-8, 10}, "chain.rate.1", (map_range){-3, 3});
    double values[9 * 6];
    compute(&grid, values);
    for (int pixel = 0; pixel < 9 * 6; pixel++) {
        map_point at = map_sample_point(&grid, pixel, 0);
        double time = (copysign(PI, at.y) - remainder(at.x, TAU)) / at.y;
        assert_alike(values[pixel], time <= 3 ? time : INFINITY, 1e-13);
    }
    finish(&grid);
}

static void assert_matches_single_runs(map *grid, int least_flips) {
    double values[MOST_SAMPLES];
    compute(grid, values);
    map_sampler sampler;
    int flips = 0;
    /* Backwards, so that nothing can be left over from the same neighbour. */
    assert_ok(map_sampler_open(&sampler, &grid->question, NULL, &error));
    for (int pixel = grid->width * grid->height - 1; pixel >= 0; pixel--) {
        double alone = NAN;
        map_sample_one(&sampler, map_sample_point(grid, pixel, 0), NULL, &alone, &error);
        assert_alike(values[pixel], alone, 1e-8);
        flips += isfinite(alone);
    }
    assert_between(flips, least_flips, MOST_SAMPLES);
    map_sampler_close(&sampler);
}

TEST(any_numeric_key_is_an_axis) {
    static const struct {
        const char *scene, *key;
        map_range range;
    } cases[] = {{"double", "chain.mass.2", {-1, 3}},
                 {"double", "chain.length", {0.2, 2}},
                 {"double", "chain.links", {-0.5, 5.5}},
                 {"double", "chain.angle", {1, 3}},
                 {"double", "chain.damping.2", {0, 0.2}},
                 {"double", "chain.friction.2", {-0.1, 1.1}},
                 {"double chain.friction=0.1 chain.quadratic_drag=0.05", "chain.angle.2", {-3, 3}},
                 {"double", "control.plant_error", {-0.5, 0.5}},
                 {"double drive.omega=3", "drive.x", {0, 1}},
                 {"double solver.method=rk4", "solver.step", {0.001, 0.02}},
                 {"double world.system=cart cart.damping=2", "cart.v", {-5, 5}}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        map grid = map_of(cases[i].scene, 6, 5, 4);
        set_axes(&grid, cases[i].key, cases[i].range, "chain.rate.1", (map_range){3, 9});
        assert_matches_single_runs(&grid, 8);
        finish(&grid);
    }
}

TEST(a_pixel_that_lacks_the_watched_link_is_nan) {
    map grid = map_of("double", 3, 1, 1);
    set_axes(&grid, "chain.links", (map_range){1, 4}, "world.gravity", (map_range){9, 10});
    assert_ok(map_choose_measure(&grid.question, "FLIP3", &error));
    double values[3];
    compute(&grid, values);
    assert_true(isnan(values[0]) && isnan(values[1]) && !isnan(values[2]));
    finish(&grid);
}

TEST(whole_keys_take_the_nearest_number_with_halves_down) {
    key_ref delay = key_called("control.delay");
    assert_true(map_key_value(delay, 2.5) == 2 && map_key_value(delay, 2.51) == 3);
    assert_true(map_key_value(delay, 2.5000000000000004) == 2 && map_key_value(delay, 2.9999999999999996) == 3);
    assert_false(signbit(map_key_value(delay, 0.25)));
    assert_true(map_key_value(key_called("control.noise"), 2.5) == 2.5);
}

TEST(a_law_is_felt_by_the_flip_measure) {
    /* A limited torque lifts a link of 1 kg m straight to the top only if it outdoes gravity. */
    map grid = map_of("chain.links=1 chain.angle=10deg control.law=pid control.kp=1000 control.kd=0", 2, 1, 1.5);
    set_axes(&grid, "control.limit", (map_range){-5, 25}, "chain.mass", (map_range){0.9, 1.1});
    double values[2];
    compute(&grid, values);
    assert_true(isinf(values[0]));
    assert_between(values[1], sqrt(2 * 2.96 / 17.5), sqrt(2 * 2.97 / (17.5 - 9.81)));
    finish(&grid);
}

TEST(a_link_at_rest_on_top_has_the_exponent_of_its_fall) {
    map grid = map_of("chain.links=1 chain.angle=180deg", 3, 2, 3);
    grid.question.measure = &map_lyapunov;
    set_axes(&grid, "world.gravity", (map_range){10, 40}, "chain.length", (map_range){-1, 1});
    double values[6];
    compute(&grid, values);
    for (int column = 0; column < 3; column++) {
        assert_near(values[column] / sqrt((15 + 10 * column) / 0.5), 1, 0.12);
        assert_true(isnan(values[3 + column]));
    }
    finish(&grid);
}

TEST(a_limited_torque_balances_only_what_it_can_lift) {
    /* 5 N m holds a link of 1 kg m up to asin(5/9.81) = 0.535 rad from upright. */
    map grid = map_of("chain.links=1 control.law=lqr control.q=100 control.limit=5", 8, 1, 4);
    grid.question.measure = &map_balanced;
    set_axes(&grid, "chain.angle.1", (map_range){PI - 0.8, PI + 0.8}, "chain.damping", (map_range){0, 2});
    double values[8];
    compute(&grid, values);
    assert_memory_equal(values, ((const double[]){0, 1, 1, 1, 1, 1, 1, 0}), sizeof values);
    finish(&grid);
}

TEST(questions_with_no_answer_are_refused) {
    map grid = map_of("double", 2, 2, 1);
    assert_fails(map_choose_measure(&grid.question, "flip0", &error), PND_BAD_ARGUMENT, "lyapunov or balanced");
    assert_fails(map_choose_measure(&grid.question, "flip2x", &error), PND_BAD_ARGUMENT, "flip2x");
    assert_ok(map_choose_measure(&grid.question, "flip3", &error));
    assert_fails(map_plan(&grid, &error), PND_BAD_ARGUMENT, "chain.links is 2");
    grid.question.y = grid.question.x;
    assert_fails(map_plan(&grid, &error), PND_BAD_ARGUMENT, "both axes");
    grid.question.y = key_called("chain.mass.3");
    assert_fails(map_plan(&grid, &error), PND_BAD_ARGUMENT, "chain.mass.3");
    grid.question.y = key_called("solver.method");
    assert_fails(map_plan(&grid, &error), PND_BAD_ARGUMENT, "not a number");
    finish(&grid);
    grid = map_of("world.system=ball", 2, 2, 1);
    assert_fails(map_plan(&grid, &error), PND_BAD_ARGUMENT, "a ball");
    finish(&grid);
}

static bool described_alike(const char *one, const char *other) {
    map grids[] = {map_of(one, 1, 1, 1), map_of(other, 1, 1, 1)};
    text texts[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        map_describe(&grids[i].question, &texts[i]);
        finish(&grids[i]);
    }
    bool alike = strcmp(text_string(&texts[0]), text_string(&texts[1])) == 0;
    text_free(&texts[0]);
    text_free(&texts[1]);
    return alike;
}

TEST(a_description_changes_just_when_the_values_can) {
    assert_true(described_alike("double", "double chain.angle=5deg view.colours=ink ensemble.count=3"));
    assert_false(described_alike("double", "double chain.mass.2=1.0000000000000002"));
    assert_false(described_alike("double chain.rate.1=1", "double chain.rate.2=1"));
    assert_false(described_alike("double", "double solver.method=rk4"));
    assert_false(described_alike("world.system=ball", "world.system=ball room.vertices=0,0,4,0,4,3,0,4"));
}

TEST(a_pixel_sums_up_its_samples) {
    assert_true(map_pixel_value((const double[]){1, 2, INFINITY, NAN}, 4) == 1.5);
    assert_true(map_pixel_value((const double[]){1, INFINITY, INFINITY, NAN}, 4) == INFINITY);
    assert_true(map_pixel_value((const double[]){-INFINITY}, 1) == -INFINITY);
    assert_true(isnan(map_pixel_value((const double[]){NAN, NAN}, 2)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_sample_their_middles_from_the_top_left),
        cmocka_unit_test(tiles_cover_every_sample_once_in_order),
        cmocka_unit_test(the_largest_map_has_small_tiles_and_a_larger_is_refused),
        cmocka_unit_test(a_mirrored_map_is_its_own_mirror_image_to_the_bit),
        cmocka_unit_test(exponents_are_the_same_in_a_mirror_and_nearly_so_in_a_draft),
        cmocka_unit_test(whatever_favours_one_side_stops_the_mirror),
        cmocka_unit_test(uniform_rods_never_flip_inside_the_energy_bound),
        cmocka_unit_test(a_link_without_gravity_flips_when_it_has_turned_to_the_top),
        cmocka_unit_test(any_numeric_key_is_an_axis),
        cmocka_unit_test(a_pixel_that_lacks_the_watched_link_is_nan),
        cmocka_unit_test(whole_keys_take_the_nearest_number_with_halves_down),
        cmocka_unit_test(a_law_is_felt_by_the_flip_measure),
        cmocka_unit_test(a_link_at_rest_on_top_has_the_exponent_of_its_fall),
        cmocka_unit_test(a_limited_torque_balances_only_what_it_can_lift),
        cmocka_unit_test(questions_with_no_answer_are_refused),
        cmocka_unit_test(a_description_changes_just_when_the_values_can),
        cmocka_unit_test(a_pixel_sums_up_its_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
