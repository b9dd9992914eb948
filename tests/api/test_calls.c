/* What every public call that computes has in common: progress, cancelling, controllers and refusals. */
#include "api/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static pnd_status drain(rows_call *call, const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                        pnd_error *error) {
    pnd_rows *rows = NULL;
    pnd_status status = call(scene, options, result ? &rows : NULL, error);
    double row[64];
    for (size_t count = 1; status == PND_OK && count > 0;)
        status = pnd_rows_read(rows, row, 1, &count, error);
    if (rows)
        assert_int_equal(pnd_rows_read(rows, row, 1, &(size_t){0}, NULL), status);
    pnd_rows_free(rows);
    if (result)
        *result = NULL;
    return status;
}

static pnd_status run(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    return drain(pnd_run, scene, options, result, error);
}

static pnd_status poincare(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    return drain(pnd_poincare, scene, options, result, error);
}

/* Left alone, most of these would take hours. */
static const struct {
    result_call *call;
    const char *words;
    int reports; /* after which it is cancelled */
} CALLS[] = {{run, "double --time=1e8 --every=1e8", 3},
             {run, "double ensemble.count=64 --time=1e6", 3},
             {poincare, "double --time=1e8", 3},
             {poincare, "double --time=1e8 --energy=-15", 3},
             {pnd_lyapunov, "double --time=1e8", 3},
             {pnd_horizon, "single --time=1e8", 3},
             {pnd_bifurcation, "driven --x=drive.torque=1:2 --skip=1e8 --threads=3", 3},
             {pnd_map, "double --measure=lyapunov --time=1e8 --threads=3", 3},
             {pnd_map, "double --size=4000 --threads=3", 3},
             {pnd_score, "cartpole --time=5000", 3},
             {pnd_fit, "single --free=chain.length", 2},
             {pnd_linearize, "double", 1},
             {pnd_lqr, "cartpole", 1}};

static request request_of_call(int index) {
    enum { ROWS = 100 };
    request asked = request_from(CALLS[index].words);
    double t[ROWS], angle[ROWS];
    for (int i = 0; i < ROWS; i++)
        angle[i] = 0.1 * cos(3 * (t[i] = i / 20.0));
    pnd_error error;
    if (CALLS[index].call == pnd_fit) {
        assert_ok(pnd_options_set_numbers(asked.options, "data.t", t, ROWS, &error));
        assert_ok(pnd_options_set_numbers(asked.options, "data.angle1", angle, ROWS, &error));
    }
    return asked;
}

typedef struct {
    pthread_t caller;
    int left;
    bool strayed; /* a call came on another thread, or with a fraction out of range */
} onlooker;

/* It waits out the least time between reports, so that the next is not skipped. */
static int count_down(void *user, double fraction) {
    onlooker *self = user;
    self->strayed |= !pthread_equal(self->caller, pthread_self()) || !(fraction >= 0 && fraction <= 1);
    nanosleep(&(struct timespec){.tv_nsec = 12000000}, NULL);
    return --self->left > 0;
}

TEST(each_call_can_be_cancelled) {
    for (int i = 0; i < COUNT_OF(CALLS); i++) {
        pnd_error error;
        onlooker watching = {pthread_self(), CALLS[i].reports, false};
        request asked = request_of_call(i);
        pnd_result *result;
        assert_ok(pnd_options_progress(asked.options, count_down, &watching, &error));
        assert_fails(CALLS[i].call(asked.scene, asked.options, &result, &error), PND_CANCELLED, "interrupted");
        assert_null(result);
        assert_int_equal(watching.left, 0);
        assert_false(watching.strayed);
        request_free(&asked);
    }
}

TEST(each_call_refuses_nulls_and_unknown_options) {
    for (int i = 0; i < COUNT_OF(CALLS); i++) {
        pnd_error error;
        request asked = request_of_call(i);
        pnd_result *result;
        assert_fails(CALLS[i].call(NULL, asked.options, &result, &error), PND_BAD_ARGUMENT, "needs a scene");
        assert_null(result);
        assert_fails(CALLS[i].call(asked.scene, asked.options, NULL, &error), PND_BAD_ARGUMENT, "needs a place");
        assert_ok(pnd_options_set(asked.options, "tim", "1", &error));
        assert_fails(CALLS[i].call(asked.scene, asked.options, &result, &error), PND_BAD_ARGUMENT,
                     "has no option `tim`");
        assert_int_equal(CALLS[i].call(asked.scene, asked.options, &result, NULL), PND_BAD_ARGUMENT);
        assert_ok(pnd_options_set(asked.options, "tim", NULL, &error));
        assert_ok(pnd_scene_set(asked.scene, "chain.mass", "1,2,3,4,5", &error));
        assert_fails(CALLS[i].call(asked.scene, asked.options, &result, &error), PND_BAD_SCENE, "chain.mass");
        request_free(&asked);
    }
}

/* No option takes any of these, whatever its type. */
TEST(each_option_refuses_nonsense) {
    static const char *const names[] = {"time",        "every", "skip",     "count",   "threads", "size",    "x",
                                        "y",           "when",  "energy",   "orbits",  "draft",   "impacts", "measure",
                                        "supersample", "about", "discrete", "law",     "free",    "zero",    "pivot",
                                        "from",        "to",    "y-axis",   "columns", "data",    "data.t"};
    for (int i = 0; i < COUNT_OF(CALLS); i++)
        for (int k = 0; k < 5 * COUNT_OF(names); k++) {
            pnd_error error;
            request asked = request_of_call(i);
            const char *name = names[k / 5];
            assert_ok(k % 5 == 0   ? pnd_options_set_numbers(asked.options, name, &(double){NAN}, 1, &error)
                      : k % 5 == 1 ? pnd_options_set_numbers(asked.options, name, &(double){-INFINITY}, 1, &error)
                      : k % 5 == 2 ? pnd_options_set_numbers(asked.options, name, (double[]){-1, 0, 1}, 3, &error)
                      : k % 5 == 3 ? pnd_options_set_axis(asked.options, name, "world.gravity", 0, NAN, &error)
                                   : pnd_options_set(asked.options, name, "%s\xff", &error));
            pnd_result *result;
            pnd_status status = CALLS[i].call(asked.scene, asked.options, &result, &error);
            if (status == PND_OK || status >= PND_NO_MEMORY || strstr(error.text, "--"))
                check_failed(__FILE__, __LINE__, "%s with %s (%d) gave %d: %s", CALLS[i].words, name, k % 5, status,
                             error.text);
            request_free(&asked);
        }
}

TEST(options_and_results_bear_with_null) {
    pnd_error error;
    size_t count = 1;
    int rank = 1;
    assert_fails(pnd_options_create(NULL, &error), PND_BAD_ARGUMENT, "pnd_options_create");
    assert_fails(pnd_options_set(NULL, "time", "1", &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_options_progress(NULL, NULL, NULL, &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_options_control(NULL, NULL, NULL, &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_rows_read(NULL, &(double){0}, 1, &count, &error), PND_BAD_ARGUMENT, "needs");
    request asked = request_from("double");
    assert_fails(pnd_options_set(asked.options, NULL, "1", &error), PND_BAD_ARGUMENT, "needs");
    assert_fails(pnd_options_set_numbers(asked.options, "time", NULL, 1, &error), PND_BAD_ARGUMENT, "`time`");
    assert_fails(pnd_options_set_axis(asked.options, "x", NULL, 0, 1, &error), PND_BAD_ARGUMENT, "`x`");
    pnd_result *found;
    assert_ok(pnd_linearize(asked.scene, NULL, &found, NULL));
    const pnd_result *absent[] = {NULL,
                                  pnd_result_field(found, "a"),
                                  pnd_result_field(found, NULL),
                                  pnd_result_item(found, -1),
                                  pnd_result_item(found, pnd_result_count(found)),
                                  pnd_rows_about(NULL)};
    for (int i = 0; i < COUNT_OF(absent); i++) {
        assert_int_equal(pnd_result_kind(absent[i]), PND_ABSENT);
        assert_true(isnan(pnd_result_number(absent[i], "A")));
        assert_true(!pnd_result_numbers(absent[i], NULL, &count) && count == 0 && !pnd_result_count(absent[i]));
        assert_true(!pnd_result_shape(absent[i], NULL, &rank) && rank == 0);
        assert_true(!pnd_result_text(absent[i], NULL) && !pnd_result_name(absent[i]));
    }
    pnd_result_free((pnd_result *)pnd_result_field(found, "A"));
    assert_int_equal(pnd_result_kind(pnd_result_field(found, "A")), PND_NUMBERS);
    assert_true(isnan(pnd_result_number(found, "A")) && !pnd_result_text(found, "A"));
    pnd_result_free(found);
    pnd_result_free(NULL);
    pnd_rows_free(NULL);
    pnd_options_free(NULL);
    request_free(&asked);
}

TEST(an_option_keeps_its_last_value) {
    pnd_error error;
    request asked = request_from("double --time=1e9 --time=oops");
    assert_ok(pnd_options_set_numbers(asked.options, "time", &(double){2}, 1, &error));
    pnd_result *found = result_of(pnd_lyapunov, asked);
    assert_near(pnd_result_number(found, "time"), 2, 0);
    pnd_result_free(found);
}

#define UPRIGHT "single chain.length=1 chain.mass=1 world.gravity=9 chain.angle=175deg control.period=1ms "

/* Upright, it leaves offset'' = -2·offset' - 5·offset, whose exponents are both -1. */
static double hold(void *user, double t, const double *state, size_t size) {
    onlooker *self = user;
    self->strayed |= !pthread_equal(self->caller, pthread_self()) || size != 2 || t < 0;
    return self->left < 0 ? NAN : -14 * remainder(state[0] - M_PI, 2 * M_PI) - 2 * state[1];
}

static request held(const char *words, onlooker *watching) {
    pnd_error error;
    request asked = request_from(words);
    assert_ok(pnd_options_control(asked.options, hold, watching, &error));
    return asked;
}

TEST(a_function_can_be_the_law_of_any_call) {
    onlooker watching = {pthread_self(), 0, false};
    pnd_rows *rows = rows_of(pnd_run, held(UPRIGHT "ensemble.count=3 --time=20 --every=20 --threads=3", &watching));
    size_t count;
    double *values = read_all(rows, &count);
    assert_near(values[count - count / 6 + 1], M_PI, 1e-8);
    free(values);
    pnd_rows_free(rows);

    pnd_result *found = result_of(
        pnd_map,
        held(UPRIGHT "--size=6 --time=8 --threads=3 --x=chain.angle.1=170deg:190deg --y=chain.rate.1=-1:1", &watching));
    assert_string_equal(pnd_result_text(found, "measure"), "balanced");
    for (int i = 0; i < 36; i++)
        assert_near(pnd_result_numbers(found, "values", NULL)[i], 1, 0);
    pnd_result_free(found);

    found = result_of(pnd_score, held(UPRIGHT "control.period=10ms --time=3 --law=pid,lqr", &watching));
    const pnd_result *cards = pnd_result_field(found, "cards");
    assert_int_equal(pnd_result_count(cards), 3);
    assert_string_equal(pnd_result_text(pnd_result_item(cards, 0), "law"), "controller");
    assert_near(pnd_result_number(pnd_result_item(cards, 0), "peak"), 14 * 5 * M_PI / 180, 1e-12);
    assert_string_equal(pnd_result_text(pnd_result_item(cards, 2), "law"), "lqr");
    pnd_result_free(found);

    found = result_of(pnd_horizon, held(UPRIGHT "--time=2", &watching));
    assert_int_equal(pnd_result_kind(pnd_result_field(found, "reached")), PND_BOOLEAN);
    assert_near(pnd_result_number(found, "reached"), 0, 0);
    pnd_result_free(found);

    found = result_of(pnd_lyapunov, held(UPRIGHT "--time=60", &watching));
    assert_near(pnd_result_numbers(found, "exponents", NULL)[0], -1, 0.05);
    pnd_result_free(found);
    assert_false(watching.strayed);
}

static double meddle(void *user, double t, const double *state, size_t size) {
    (void)t, (void)state, (void)size;
    pnd_rows **rows = user;
    if (*rows) {
        assert_int_equal(pnd_rows_read(*rows, &(double){0}, 1, &(size_t){0}, NULL), PND_BAD_ARGUMENT);
        pnd_rows_free(*rows);
        *rows = NULL;
    }
    return 0;
}

TEST(a_callback_may_free_its_own_rows) {
    pnd_error error;
    pnd_rows *rows = NULL;
    request asked = request_from("single --time=1e6 --every=1e6");
    assert_ok(pnd_options_control(asked.options, meddle, (void *)&rows, &error));
    rows = rows_of(pnd_run, asked);
    double values[64];
    assert_fails(pnd_rows_read(rows, values, 2, &(size_t){0}, &error), PND_CANCELLED, "interrupted");
}

TEST(a_law_that_cannot_run_is_an_error) {
    pnd_error error;
    pnd_result *result;
    request asked = held(UPRIGHT, &(onlooker){pthread_self(), -1, false});
    assert_fails(run(asked.scene, asked.options, &result, &error), PND_LAW_FAILED, "t = 0");
    assert_ok(pnd_scene_set(asked.scene, "control.law", "law.c", &error));
    assert_fails(run(asked.scene, NULL, &result, &error), PND_UNSUPPORTED, "law.c");
    assert_fails(pnd_map(asked.scene, NULL, &result, &error), PND_UNSUPPORTED, "law.c");
    request_free(&asked);
    asked = held("room", NULL);
    assert_fails(run(asked.scene, asked.options, &result, &error), PND_UNSUPPORTED, "a ball takes no controller");
    request_free(&asked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_can_be_cancelled),
        cmocka_unit_test(each_call_refuses_nulls_and_unknown_options),
        cmocka_unit_test(each_option_refuses_nonsense),
        cmocka_unit_test(options_and_results_bear_with_null),
        cmocka_unit_test(an_option_keeps_its_last_value),
        cmocka_unit_test(a_function_can_be_the_law_of_any_call),
        cmocka_unit_test(a_law_that_cannot_run_is_an_error),
        cmocka_unit_test(a_callback_may_free_its_own_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
