#include "chain/rig.h"

#include "numeric/polynomial.h"
#include "numeric/random.h"
#include "systems/chain/flips.h"

#define STARTS 75
#define MOST_STATES 8

typedef struct {
    const chain_model *model[STARTS];
    double state[STARTS][MOST_STATES];
    size_t offset;
} starts;

static const chain_model *give_start(void *context, size_t index, const double **state) {
    const starts *all = context;
    *state = all->state[all->offset + index];
    return all->model[all->offset + index];
}

static void scatter(starts *all, const chain_model *model, double fastest) {
    random_stream random = {7};
    for (int i = 0; i < STARTS; i++) {
        all->model[i] = model;
        for (int j = 0; j < MOST_STATES; j++)
            all->state[i][j] = j % 2 ? random_between(&random, -fastest, fastest) : random_between(&random, -10, 10);
    }
    all->offset = 0;
}

static flip_batch batch_of(starts *all, double time) {
    return (flip_batch){.count = STARTS, .start = give_start, .context = all, .time = time, .link = FLIP_ANY_ANGLE};
}

static void find(const flip_batch *batch, double *times) {
    pnd_error error;
    assert_ok(chain_flip_times(batch, times, &error));
}

/* The same question put to a single trajectory. */
static double scalar_flip(const rig *r, const double *start, int watched, double time) {
    pnd_error error;
    const chain_model *model = r->model;
    system_motion *motion = r->motion;
    motion_place(motion, 0, start, NULL);
    double first = INFINITY, terms[SEGMENT_MAX_DEGREE + 1];
    while (first == INFINITY && motion->end < time) {
        assert_ok(motion_step(motion, 0, INFINITY, &error));
        for (int i = 0; i < 2 * model->links; i++) {
            int index = chain_angle_index(model, i / 2), degree = motion_polynomial(motion, index, terms);
            double top = start[index] - wrap_angle(start[index]) + (i % 2 ? PI : -PI);
            crossing found[SEGMENT_MAX_DEGREE];
            if ((watched < 0 || watched == i / 2) &&
                polynomial_crossings(terms, degree, top, 0, motion->end - motion->begin, found))
                first = fmin(first, motion->begin + found[0].x);
        }
    }
    return first <= time ? first : INFINITY;
}

static bool agree(double got, double want, double tolerance) {
    return got == want || fabs(got - want) <= tolerance;
}

static void check_against_scalar(const char *words, int link) {
    rig r = rig_open(scene_from("%s", words));
    starts all;
    scatter(&all, r.model, 1);
    flip_batch batch = batch_of(&all, 1.5);
    batch.link = link;
    batch.one_model = true;
    double want[STARTS], got[STARTS];
    int flips = 0;
    for (int i = 0; i < STARTS; i++)
        flips += (want[i] = scalar_flip(&r, all.state[i], link, batch.time)) < INFINITY;
    assert_between(flips, 1, STARTS - 1);
    for (batch.lanes = INSTRUCTIONS_BASELINE; batch.lanes < INSTRUCTIONS_COUNT; batch.lanes++)
        for (int draft = 0; draft < 2 && instructions_available(batch.lanes); draft++) {
            batch.draft = draft;
            find(&batch, got);
            int wrong = 0;
            for (int i = 0; i < STARTS; i++)
                wrong += !agree(got[i], want[i], draft ? 1e-3 : 1e-10);
            assert_between(wrong, 0, draft ? 2 : 0);
        }
    rig_close(&r);
}

TEST(lanes_agree_with_single_trajectories) {
    check_against_scalar("double", FLIP_ANY_ANGLE);
    check_against_scalar("double", 0);
    check_against_scalar(RIG_RODS, 1);
    check_against_scalar("chain.com=1,-0.4 chain.mass=0.1,3", 0);
    check_against_scalar("chain.links=1" RIG_DRIVE, FLIP_ANY_ANGLE);
    check_against_scalar(RIG_TRIPLE RIG_FRICTION RIG_DRIVE, 1);
    check_against_scalar("chain.links=2" RIG_CART RIG_FRICTION " cart.damping=0.4", FLIP_ANY_ANGLE);
}

TEST(fixed_step_methods_are_honoured) {
    check_against_scalar("solver.method=rk4 solver.step=0.02", FLIP_ANY_ANGLE);
    check_against_scalar("solver.method=euler solver.step=0.01", FLIP_ANY_ANGLE);
    check_against_scalar("solver.method=semi-euler solver.step=0.01" RIG_CART, 1);
}

TEST(a_weightless_rotor_flips_on_time) {
    rig r = rig_open(scene_from("world.gravity=0"));
    starts all = {.model = {r.model, r.model}, .state = {{1, 2, 1, 2}, {1 + TAU, -2, 1, -2}}};
    flip_batch batch = batch_of(&all, 5);
    batch.count = 2;
    double times[2];
    find(&batch, times);
    assert_near(times[0], (PI - 1) / 2, 1e-14);
    assert_near(times[1], (PI + 1) / 2, 1e-14);
    rig_close(&r);
}

/* Here link 2 crosses the top and comes back within one step. */
TEST(a_grazing_flip_is_found) {
    for (int dragged = 0; dragged < 2; dragged++) {
        rig r = rig_open(scene_from("chain.drag=%g", dragged * 1e-12));
        starts all = {.model = {r.model}, .state = {{1.8611968994140624, 0, 3.1, 0}}};
        flip_batch batch = batch_of(&all, 5);
        batch.count = 1;
        double time;
        find(&batch, &time);
        assert_near(time, 0.24392572989586242, 1e-7);
        rig_close(&r);
    }
}

TEST(a_start_depends_on_nothing_else_in_the_batch) {
    rig kinds[] = {rig_open(scene_from("double")), rig_open(scene_from(RIG_RODS)), rig_open(scene_from(RIG_TRIPLE)),
                   rig_open(scene_from("chain.drag=0.1")), rig_open(scene_from("solver.tolerance=1e-9"))};
    starts all;
    scatter(&all, NULL, 1);
    for (int i = 0; i < STARTS; i++)
        all.model[i] = kinds[i < 50 ? i % 2 : i / 3 % COUNT_OF(kinds)].model;
    for (int draft = 0; draft < 2; draft++) {
        double together[STARTS], alone[STARTS];
        flip_batch batch = batch_of(&all, 6);
        batch.draft = draft;
        all.offset = 0;
        find(&batch, together);
        batch.count = 1;
        batch.one_model = true;
        for (; all.offset < STARTS; all.offset++)
            find(&batch, &alone[all.offset]);
        assert_memory_equal(together, alone, sizeof alone);
    }
    for (int i = 0; i < COUNT_OF(kinds); i++)
        rig_close(&kinds[i]);
}

/* Equal uniform rods at rest lack the energy to flip where 3 cos a1 + cos a2 > 2. */
TEST(skipping_by_energy_changes_no_answer) {
    rig r = rig_open(scene_from(RIG_RODS));
    starts all;
    scatter(&all, r.model, 0);
    flip_batch batch = batch_of(&all, 10);
    double skipping[STARTS], running[STARTS];
    find(&batch, skipping);
    batch.run_all = true;
    find(&batch, running);
    assert_memory_equal(skipping, running, sizeof running);

    batch.run_all = false;
    batch.time = 1e9;
    int trapped = 0;
    for (int i = 0; i < STARTS; i++)
        if (3 * cos(all.state[i][0]) + cos(all.state[i][2]) > 2)
            trapped++;
        else
            all.model[i] = NULL;
    assert_between(trapped, 10, 40);
    find(&batch, skipping);
    for (int i = 0; i < STARTS; i++)
        assert_true(all.model[i] ? skipping[i] == INFINITY : isnan(skipping[i]));
    rig_close(&r);
}

TEST(odd_starts_get_their_own_answers) {
    rig pair = rig_open(scene_from("double")), single = rig_open(scene_from("single"));
    rig stiff = rig_open(scene_from("chain.damping=1e9"));
    starts all = {.model = {pair.model, pair.model, single.model, stiff.model, pair.model, pair.model},
                  .state = {{0, 0, -3 * PI, 0}, {0, 1e200, 0, 1e200}, {3, 0}, {3, 0, 2, 1}, {0, 1e5, 0, 1e5}, {0}}};
    flip_batch batch = batch_of(&all, 1);
    batch.count = 6;
    batch.link = 1;
    batch.run_all = true;
    for (int draft = 0; draft < 2; draft++) {
        double times[6];
        batch.draft = draft;
        find(&batch, times);
        assert_true(times[0] == 0 && isnan(times[1]) && isnan(times[2]) && isnan(times[3]) && times[5] == INFINITY);
        assert_near(times[4], PI / 1e5, 1e-9);
    }
    rig_close(&pair);
    rig_close(&single);
    rig_close(&stiff);
}

static bool stop_at_third(void *context, double fraction) {
    assert_between(fraction, 0, 1);
    return ++*(int *)context < 3;
}

TEST(a_long_batch_can_be_cancelled) {
    pnd_error error;
    rig r = rig_open(scene_from("double"));
    starts all = {.model = {r.model}, .state = {{0.1, 0, 0.1, 0}}};
    int reports = 0;
    watcher stopper = {stop_at_third, &reports};
    flip_batch batch = batch_of(&all, 1e9);
    batch.count = 1;
    batch.run_all = true;
    batch.watcher = &stopper;
    double time;
    assert_fails(chain_flip_times(&batch, &time, &error), PND_CANCELLED, "interrupted");
    rig_close(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_agree_with_single_trajectories),
        cmocka_unit_test(fixed_step_methods_are_honoured),
        cmocka_unit_test(a_weightless_rotor_flips_on_time),
        cmocka_unit_test(a_grazing_flip_is_found),
        cmocka_unit_test(a_start_depends_on_nothing_else_in_the_batch),
        cmocka_unit_test(skipping_by_energy_changes_no_answer),
        cmocka_unit_test(odd_starts_get_their_own_answers),
        cmocka_unit_test(a_long_batch_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
