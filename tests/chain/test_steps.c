/* Steps, limits, cuts, polynomials and failures. */
#include "chain/rig.h"

#include "integrate/dynamics.h"
#include "numeric/polynomial.h"

static const char *const SCENES[] = {"double",
                                     "double solver.tolerance=1e-7",
                                     RIG_TRIPLE RIG_FRICTION RIG_DRIVE,
                                     RIG_RODS RIG_CART,
                                     RIG_RODS RIG_CART " solver.method=rk4",
                                     RIG_RODS RIG_CART " solver.method=implicit",
                                     "double solver.method=semi-euler",
                                     "double solver.method=euler"};

TEST(the_start_is_read_back_to_the_bit) {
    for (int scene = 0; scene < COUNT_OF(SCENES); scene++) {
        rig r = rig_open(scene_from("%s", SCENES[scene]));
        assert_memory_equal(rig_run(&r, 0, 0), r.start, sizeof r.start);
        rig_run(&r, 1e-9, 0);
        assert_memory_equal(rig_run(&r, 0, 0), r.start, sizeof r.start);
        rig_close(&r);
    }
}

TEST(reading_does_not_disturb_the_trajectory) {
    for (int scene = 0; scene < COUNT_OF(SCENES); scene++) {
        rig watched = rig_open(scene_from("%s", SCENES[scene])), alone = rig_open(scene_from("%s", SCENES[scene]));
        for (int i = 0; i < 300; i++)
            rig_energy(&watched, i * 0.01, 0);
        assert_memory_equal(rig_run(&watched, 3, 0), rig_run(&alone, 3, 0), sizeof alone.state);
        rig_close(&watched);
        rig_close(&alone);
    }
}

TEST(polynomials_points_and_energy_agree_with_the_state) {
    for (int scene = 0; scene < COUNT_OF(SCENES); scene++) {
        rig r = rig_open(scene_from("%s", SCENES[scene]));
        rig_run(&r, 0.7, 0);
        double begin = r.motion->begin, end = r.motion->end, slack = 1e3 * r.model->solver.tolerance;
        const double times[] = {begin, (begin + end) / 2, end};
        for (int i = 0; i < COUNT_OF(times); i++) {
            double terms[SEGMENT_MAX_DEGREE + 1], points[2][8], energy = rig_energy(&r, times[i], 0);
            for (int component = 0; component < r.model->size; component++) {
                int degree = motion_polynomial(r.motion, component, terms);
                assert_near(polynomial_at(terms, degree, times[i] - begin), r.state[component], i == 1 ? slack : 4e-15);
            }
            r.compiled->system->points(r.compiled, times[i], motion_read(r.motion, times[i]), points[0]);
            double afresh[RIG_MOST_STATES];
            model_augment(r.compiled, r.state, afresh);
            r.compiled->system->points(r.compiled, times[i], afresh, points[1]);
            assert_between(largest_difference(points[0], points[1], 2 * r.model->links + 2), 0, slack);
            energy_parts plain = r.compiled->system->energy(r.compiled, times[i], afresh);
            assert_near(plain.kinetic + plain.potential, energy, slack);
        }
        rig_close(&r);
    }
}

TEST(short_steps_use_fewer_orders_and_lose_nothing) {
    pnd_error error;
    rig ticked = rig_open(scene_from(RIG_RODS RIG_CART)), loose = rig_open(scene_from(RIG_RODS RIG_CART));
    for (int tick = 1; tick <= 500; tick++) {
        assert_ok(motion_step(ticked.motion, 3, tick / 500.0, &error));
        assert_true(ticked.motion->end == tick / 500.0);
    }
    double terms[SEGMENT_MAX_DEGREE + 1];
    assert_between(motion_polynomial(ticked.motion, 2, terms), 5, 13);
    assert_between(largest_difference(rig_run(&ticked, 1, 3), rig_run(&loose, 1, 3), 6), 0, 1e-12);
    assert_fails(motion_step(ticked.motion, 0, 1, &error), PND_BAD_ARGUMENT, "cannot end");
    rig_close(&ticked);
    rig_close(&loose);
}

TEST(a_tick_cuts_one_fixed_step_short_and_leaves_no_slivers) {
    pnd_error error;
    const struct {
        double period;
        int steps;
    } cases[] = {{0.01, 5000}, {0.005, 6000}, {0.0025, 8000}, {0.0005, 20000}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        rig r = rig_open(scene_from("chain.links=1 solver.method=semi-euler solver.step=0.002"));
        for (int tick = 1; r.motion->end < 10 - 1e-9; r.steps++) {
            assert_ok(motion_step(r.motion, 0, tick * cases[i].period, &error));
            assert_between(r.motion->end - r.motion->begin, 0.000499, 0.002001);
            tick += r.motion->end == tick * cases[i].period;
        }
        assert_int_equal(r.steps, cases[i].steps);
        rig_close(&r);
    }
}

TEST(rest_stays_exact_and_cheap) {
    const char *const resting[] = {"chain.links=2", ("chain.links=5" RIG_FRICTION), "world.system=cart",
                                   "world.gravity=0"};
    for (int i = 0; i < COUNT_OF(resting); i++) {
        rig r = rig_open(scene_from("%s", resting[i]));
        assert_true(largest_difference(rig_run(&r, 100, 0), r.start, r.model->size) == 0);
        assert_between(r.steps, 1, 100);
        rig_close(&r);
    }
}

static void check_failure(const char *words, pnd_status status, const char *cause) {
    pnd_error error;
    rig r = rig_open(scene_from("%s", words));
    assert_fails(rig_try(&r, 100, 0, &error), status, cause);
    assert_contains(error.text, "at t = ");
    assert_true(r.motion->begin == r.motion->end);
    assert_true(isfinite(rig_energy(&r, r.motion->end, 0)));
    rig_close(&r);
}

TEST(failures_name_the_time_and_the_cause) {
    check_failure("double solver.method=euler solver.step=0.2", PND_BLEW_UP,
                  "solver.step = 0.2 s is too long for euler");
    check_failure("double solver.method=rk4 chain.damping=1e4", PND_BLEW_UP, "this much chain.damping");
    check_failure("double chain.damping=1e9", PND_STALLED, "chain.damping makes the equations stiff");
    check_failure("double chain.drag=1e9", PND_STALLED, "chain.drag makes the equations stiff");
    check_failure(RIG_RODS RIG_CART " cart.damping=1e10", PND_STALLED, "cart.damping makes the equations stiff");
    check_failure("chain.rate=1e9,-1e9", PND_STALLED, "so fast");
    check_failure("double chain.length=1e-60", PND_BLEW_UP, "too large");
}

static const char *stiffness_of(const char *words) {
    rig r = rig_open(scene_from("%s", words));
    rig_run(&r, 0.02, 0);
    const char *key = motion_stiff_key(r.motion);
    rig_close(&r);
    return key ? key : "";
}

TEST(stiffness_is_blamed_only_when_it_is_the_cause) {
    assert_string_equal(stiffness_of("rope chain.damping=0.1"), "chain.damping");
    assert_string_equal(stiffness_of("double chain.drag=1e5"), "chain.drag");
    assert_string_equal(stiffness_of("rope"), "");
    assert_string_equal(stiffness_of("double chain.damping=2"), "");
    assert_string_equal(stiffness_of("chain.rate=1e4,-1e4 chain.damping=0.1"), "");
}

TEST(a_model_reloads_or_refuses_by_key) {
    pnd_error error;
    rig r = rig_open(scene_from("double"));
    pnd_scene *heavy = scene_from("chain.mass=3"), *hollow = scene_from("chain.com=1,0"),
              *longer = scene_from("triple");
    chain_model *model = r.compiled->constants;
    assert_ok(chain_model_load(model, heavy, &(model_options){0}, &error));
    assert_fails(chain_model_load(model, hollow, &(model_options){0}, &error), PND_BAD_SCENE,
                 "chain.com.2 and chain.inertia.2");
    assert_fails(chain_model_load(model, longer, &(model_options){0}, &error), PND_BAD_SCENE, "chain.links");
    assert_true(r.model->link[1].mass == 3 && r.model->link[1].com == 1);
    pnd_scene_free(heavy);
    pnd_scene_free(hollow);
    pnd_scene_free(longer);
    rig_close(&r);
}

/* Scaling every mass changes nothing, and scaling every length by 4 doubles every time. */
TEST(a_plant_error_scales_the_whole_rig) {
    rig plain = rig_open(scene_from(RIG_RODS " world.system=cart")),
        large = rig_open(scene_from(RIG_RODS " world.system=cart control.plant_error=3"));
    assert_near(rig_run(&large, 2, 0)[4], rig_run(&plain, 1, 0)[4], 1e-13);
    assert_near(large.state[0], 4 * plain.state[0], 1e-13);
    rig_close(&plain);
    rig_close(&large);
}

static volatile long allocations;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZER_OWNS_MALLOC
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZER_OWNS_MALLOC
#endif
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier): these are the names under which allocations can be seen. */
#ifdef SANITIZER_OWNS_MALLOC
void __sanitizer_malloc_hook(const volatile void *memory, size_t size);

__attribute__((visibility("default"))) void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    allocations++;
}
#else
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);

void *malloc(size_t size) {
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    allocations++;
    return __libc_calloc(nmemb, size);
}
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

TEST(only_creating_allocates) {
    pnd_error error;
    for (int scene = 0; scene < COUNT_OF(SCENES); scene++) {
        rig r = rig_open(scene_from("%s", SCENES[scene]));
        long before = allocations;
        dynamics *equations = dynamics_create(r.compiled);
        double a[36] = {1}, b[6] = {0};
        tangent_set one = {a, 1, .stride = 6};
        rig_run(&r, 1e-9, 0);
        assert_ok(motion_carry(r.motion, 0, 1e-9, &one, &error));
        assert_true(allocations > before);

        before = allocations;
        motion_place(r.motion, 0, r.start, NULL);
        rig_energy(&r, 1, 0);
        assert_ok(motion_carry(r.motion, r.motion->begin, 1, &one, &error));
        dynamics_jacobians(equations, 1, r.state, 0, a, b);
        assert_int_equal(allocations, before);
        free(equations);
        rig_close(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_start_is_read_back_to_the_bit),
        cmocka_unit_test(reading_does_not_disturb_the_trajectory),
        cmocka_unit_test(polynomials_points_and_energy_agree_with_the_state),
        cmocka_unit_test(short_steps_use_fewer_orders_and_lose_nothing),
        cmocka_unit_test(a_tick_cuts_one_fixed_step_short_and_leaves_no_slivers),
        cmocka_unit_test(rest_stays_exact_and_cheap),
        cmocka_unit_test(failures_name_the_time_and_the_cause),
        cmocka_unit_test(stiffness_is_blamed_only_when_it_is_the_cause),
        cmocka_unit_test(a_model_reloads_or_refuses_by_key),
        cmocka_unit_test(a_plant_error_scales_the_whole_rig),
        cmocka_unit_test(only_creating_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
