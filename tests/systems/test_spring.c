/* The proof that a system needs nothing but its descriptor. A mass on a spring is defined here and nowhere else, and
 * gets every instrument through the public calls. Each is checked against its closed form.
 *
 *     mass·x'' = -stiffness·x - damping·x' + u,  with an elastic wall at x = spring.wall */
#include "support/check.h"

#include "integrate/recurrence.h"
#include "numeric/polynomial.h"
#include "scene/key_rows.h"
#include "systems/list.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
static const key_info KEY_MASS[] = {{"spring.mass", "Mass", "kg", "the mass",
    &GROUP_WORLD, ROLE_PLANT, NUMBER(MASS), RANGE(POSITIVE, 2, 0, BIG, 0.1, 10)}};
static const key_info KEY_STIFFNESS[] = {{"spring.stiffness", "Stiffness", "N/m", "below zero, it pushes away",
    &GROUP_WORLD, ROLE_PLANT, NUMBER(PLAIN), RANGE(0, 18, -BIG, BIG, 1, 100)}};
static const key_info KEY_DAMPING[] = {{"spring.damping", "Damping", "N s/m", "friction on the velocity",
    &GROUP_WORLD, ROLE_PLANT, NUMBER(PLAIN), RANGE(0, 0, 0, BIG, 0, 10)}};
static const key_info KEY_WALL[] = {{"spring.wall", "Wall", "m", "where the mass bounces back",
    &GROUP_WORLD, ROLE_PLANT, NUMBER(LENGTH), RANGE(INF, INFINITY, -BIG, BIG, 0, 1)}};
static const key_info KEY_X[] = {{"spring.x", "Start x", "m", "the stretch at t = 0",
    &GROUP_START, ROLE_START, NUMBER(LENGTH), RANGE(0, -0.5, -BIG, BIG, -1, 1)}};
static const key_info KEY_V[] = {{"spring.v", "Start v", "m/s", "the velocity at t = 0",
    &GROUP_START, ROLE_START, NUMBER(PLAIN), RANGE(0, 0, -BIG, BIG, -1, 1)}};
static const key_id spring_keys[] = {KEY_MASS, KEY_STIFFNESS, KEY_DAMPING, KEY_WALL, KEY_X, KEY_V, NULL};
/* clang-format on */

static int state_size(const pnd_scene *scene) {
    (void)scene;
    return 2;
}

static const scene_schema spring_schema = {
    .name = "spring",
    .tables = {world_keys, spring_keys, control_keys, ensemble_keys, solver_keys, view_keys},
    .state_size = state_size,
};

typedef struct {
    double mass, stiffness, damping, wall;
} spring;

enum { X, V, RESIDUE, AUGMENTED }; /* and the columns are x, v and energy */

/* The equation is linear, so a tangent obeys it too: in dual numbers there are simply two series. */
typedef struct {
    spring of;
    int parts, degree;
    double x[2][SERIES_TERMS];
} spring_series;

static size_t series_bytes(const system_model *model) {
    (void)model;
    return sizeof(spring_series);
}

static void open_values(void *series, const system_model *model) {
    *(spring_series *)series = (spring_series){*(const spring *)model->constants, .parts = 1};
}

static void open_duals(void *series, const system_model *model) {
    *(spring_series *)series = (spring_series){*(const spring *)model->constants, .parts = 2};
}

static void add_order(spring_series *s, int k, const double *u) {
    for (int part = 0; part < s->parts; part++) {
        double *x = s->x[part], force = (u ? u[part] : 0) - s->of.stiffness * x[k] - s->of.damping * (k + 1) * x[k + 1];
        x[k + 2] = force / s->of.mass / ((k + 1) * (k + 2));
    }
    s->degree = k + 2;
}

static void begin(void *series, double t, const double *augmented, const double *u) {
    (void)t;
    spring_series *s = series;
    for (int part = 0; part < s->parts; part++)
        memcpy(s->x[part], augmented + part * AUGMENTED, 2 * sizeof *augmented);
    add_order(s, 0, u);
}

static void extend(void *series, int degree, truncation *early) {
    (void)early;
    for (spring_series *s = series; s->degree < degree;)
        add_order(s, s->degree - 1, NULL);
}

static term_size size(const void *series, int degree) {
    const spring_series *s = series;
    return (term_size){fabs(s->x[0][degree]), fabs(s->x[1][degree])};
}

static int terms_of(const spring_series *s, int part, int variable, double *terms) {
    for (int k = 0; k <= s->degree - variable; k++)
        terms[k] = variable == X ? s->x[part][k] : (k + 1) * s->x[part][k + 1];
    return s->degree - variable;
}

static int polynomial(const void *series, int variable, double *terms) {
    return terms_of(series, 0, variable, terms);
}

static void evaluate(const void *series, double after, double *augmented) {
    const spring_series *s = series;
    double terms[SERIES_TERMS] = {0};
    for (int part = 0; part < s->parts; part++)
        for (int variable = X; variable <= V; variable++) {
            int degree = terms_of(s, part, variable, terms);
            augmented[part * AUGMENTED + variable] = polynomial_at(terms, degree, after);
        }
}

static void derivative(const void *series, double *slopes) {
    const spring_series *s = series;
    for (int part = 0; part < s->parts; part++) {
        slopes[2 * part + X] = s->x[part][1];
        slopes[2 * part + V] = 2 * s->x[part][2];
    }
}

/* wall - x */
static int guard(const void *series, int index, double *terms) {
    (void)index;
    const spring_series *s = series;
    for (int part = 0; part < s->parts; part++)
        for (int k = 0; k <= s->degree; k++)
            terms[part * SERIES_TERMS + k] = (part == 0 && k == 0 ? s->of.wall : 0) - s->x[part][k];
    return s->degree;
}

static bool bounce(const system_model *model, int index, double *augmented) {
    (void)index;
    augmented[X] = ((const spring *)model->constants)->wall;
    augmented[V] = -augmented[V];
    return true;
}

static bool bounce_duals(const system_model *model, int index, double *augmented) {
    augmented[AUGMENTED + V] = -augmented[AUGMENTED + V];
    return bounce(model, index, augmented);
}

static pnd_status compile(const pnd_scene *scene, const model_options *options, system_model *model, pnd_error *error) {
    spring *of = model->constants = malloc(sizeof *of);
    if (!of)
        return FAIL_NO_MEMORY(error);
    *of = (spring){scene_number(scene, KEY_MASS) * (1 + options->plant_error), scene_number(scene, KEY_STIFFNESS),
                   scene_number(scene, KEY_DAMPING), scene_number(scene, KEY_WALL)};
    model->point_count = 1;
    model->guard_count = isfinite(of->wall);
    model->units = (natural_units){1, sqrt(of->mass / (fabs(of->stiffness) + 1e-9)), fabs(of->stiffness) + 1e-9};
    model->input_unit = "N";
    snprintf(model->input_name, sizeof model->input_name, "a force on the mass");
    model->conservative = of->damping == 0;
    TRY(model_reserve(model, 2, 0, 3, error));
    model_name_column(model, X, "x", 0, "m", X);
    model_name_column(model, V, "v", 0, "m/s", X);
    model_name_column(model, 2, "energy", 0, "J", -1);
    model_add_coordinate(model, (state_variable){X, V, .start = {KEY_X, KEY_ALL}}, X, V, (key_ref){KEY_V, KEY_ALL});
    return PND_OK;
}

static energy_parts energy(const system_model *model, double t, const double *state) {
    (void)t;
    const spring *of = model->constants;
    return (energy_parts){of->mass * state[V] * state[V] / 2, of->stiffness * state[X] * state[X] / 2, 0};
}

static void row(const system_model *model, double t, const double *state, double *columns) {
    memcpy(columns, state, 2 * sizeof *state);
    columns[2] = energy(model, t, state).kinetic + energy(model, t, state).potential;
}

static void points(const system_model *model, double t, const double *state, double *xy) {
    (void)model, (void)t;
    xy[0] = state[X];
    xy[1] = 0;
}

static const recurrence values = {series_bytes, open_values, NULL,       begin, extend,        size,
                                  evaluate,     polynomial,  derivative, guard, .jump = bounce};
static const recurrence duals = {
    series_bytes, open_duals, NULL, begin, extend, size, evaluate, polynomial, derivative, guard, .jump = bounce_duals};
static const smooth_ops smooth = {.values = &values, .duals = &duals};
static const system_info spring_system = {&spring_schema, compile, free, row, energy, points, .smooth = &smooth};

/* That is all of the system. By default ω = 3 rad/s, and x = -0.5·cos(ωt). */

#define OMEGA 3.0
#define MOST_NUMBERS 4096

typedef pnd_status computation(const pnd_scene *, const pnd_options *, pnd_result **, pnd_error *);
typedef pnd_status tabulation(const pnd_scene *, const pnd_options *, pnd_rows **, pnd_error *);

static pnd_scene *spring_with(const char *keys) {
    return scene_from("world.system=spring %s", keys);
}

/* From words such as "time=2 every=0.5". */
static pnd_options *options_from(const char *words) {
    pnd_error error;
    pnd_options *options;
    assert_ok(pnd_options_create(&options, &error));
    char name[32], value[200];
    for (int used; sscanf(words, " %31[^=]=%199s%n", name, value, &used) == 2; words += used)
        assert_ok(pnd_options_set(options, name, value, &error));
    return options;
}

static pnd_status try_call(computation *call, const char *keys, const char *words, pnd_result **result,
                           pnd_error *error) {
    pnd_scene *scene = spring_with(keys);
    pnd_options *options = options_from(words);
    pnd_status status = call(scene, options, result, error);
    pnd_options_free(options);
    pnd_scene_free(scene);
    return status;
}

/* The result holds until the next call. */
static const pnd_result *computed(computation *call, const char *keys, const char *words) {
    static pnd_result *result;
    pnd_error error;
    pnd_result_free(result);
    assert_ok(try_call(call, keys, words, &result, &error));
    return result;
}

static const double *numbers(const pnd_result *result, const char *name, size_t wanted) {
    size_t count;
    const double *found = pnd_result_numbers(result, name, &count);
    require(found && count == wanted);
    return found;
}

/* Exactly `wanted` rows of `width` numbers, which hold until the next call. */
static const double *tabulated(tabulation *call, const char *keys, const char *words, size_t wanted, int width) {
    static double table[MOST_NUMBERS];
    pnd_error error;
    pnd_scene *scene = spring_with(keys);
    pnd_options *options = options_from(words);
    pnd_rows *rows;
    size_t count;
    assert_ok(call(scene, options, &rows, &error));
    assert_int_equal(pnd_result_count(pnd_result_field(pnd_rows_about(rows), "columns")), width);
    assert_ok(pnd_rows_read(rows, table, MOST_NUMBERS / width, &count, &error));
    assert_int_equal(count, wanted);
    pnd_rows_free(rows);
    pnd_options_free(options);
    pnd_scene_free(scene);
    return table;
}

/* From rest at -0.5 m, with decay rate γ = damping / (2·mass). */
static double damped_x(double gamma, double t) {
    double omega = sqrt(OMEGA * OMEGA - gamma * gamma);
    return -0.5 * exp(-gamma * t) * (cos(omega * t) + gamma / omega * sin(omega * t));
}

TEST(it_runs) {
    const double *rows = tabulated(pnd_run, "", "time=20 every=0.5", 41, 4);
    for (int i = 0; i <= 40; i++) {
        assert_near(rows[4 * i + 1], -0.5 * cos(OMEGA * i / 2), 1e-14);
        assert_near(rows[4 * i + 2], 1.5 * sin(OMEGA * i / 2), 3e-14);
        assert_near(rows[4 * i + 3], 2.25, 1e-14);
    }
    assert_near(tabulated(pnd_run, "spring.damping=0.8", "time=5 every=5", 2, 4)[5], damped_x(0.2, 5), 1e-15);
    /* Four times the mass halves the frequency. */
    assert_near(tabulated(pnd_run, "control.plant_error=3", "time=5 every=5", 2, 4)[5], -0.5 * cos(7.5), 1e-14);
}

/* Each of Euler's steps multiplies the energy by 1 + (ωh)², and each of RK4's by 1 - (ωh)⁶/72 + (ωh)⁸/576. */
TEST(it_has_the_fixed_step_methods) {
    const char *words = "time=10 every=10";
    assert_near(tabulated(pnd_run, "solver.method=euler solver.step=0.01", words, 2, 4)[7], 2.25 * pow(1.0009, 1000),
                1e-11);
    assert_near(tabulated(pnd_run, "solver.method=rk4 solver.step=0.1", words, 2, 4)[7],
                2.25 * pow(1 - pow(0.3, 6) / 72 + pow(0.3, 8) / 576, 100), 1e-13);
}

/* A wall at half the amplitude cuts a third out of every period. */
static double bouncing_x(double t) {
    double period = 2 * M_PI / OMEGA * 2 / 3;
    return -0.5 * cos(OMEGA * remainder(t, period));
}

TEST(its_events_are_found_by_every_method) {
    const char *const keys[] = {"spring.wall=0.25", "spring.wall=0.25 solver.method=rk4 solver.step=0.001",
                                "spring.wall=0.25 solver.method=implicit"};
    const double allowed[] = {1e-13, 1e-10, 1e-8};
    for (int method = 0; method < COUNT_OF(keys); method++) {
        const double *rows = tabulated(pnd_run, keys[method], "time=20 every=0.1", 201, 4);
        for (int i = 0; i <= 200; i++)
            assert_near(rows[4 * i + 1], bouncing_x(i * 0.1), allowed[method]);
    }
}

TEST(it_makes_an_ensemble_with_and_without_a_law) {
    const double *rows = tabulated(pnd_run, "ensemble.count=5 ensemble.spread=0.4", "time=2 every=2", 10, 5);
    for (int copy = 0; copy < 5; copy++)
        assert_near(rows[5 * (5 + copy) + 1], (-0.7 + 0.1 * copy) * cos(2 * OMEGA), 1e-14);
    /* The closed loop is linear too, so each copy is the first one scaled. */
    rows = tabulated(pnd_run, "ensemble.count=5 ensemble.spread=0.4 control.law=lqr", "time=2 every=2", 10, 6);
    double first = rows[6 * 5 + 1];
    assert_between(fabs(first), 1e-3, 0.5);
    for (int copy = 1; copy < 5; copy++)
        assert_near(rows[6 * (5 + copy) + 1], first * (7 - copy) / 7, 1e-14);
}

TEST(it_steps_with_an_action_alone_and_in_a_batch) {
    pnd_error error;
    pnd_scene *scene = spring_with("");
    pnd_sim *sim;
    pnd_batch *batch;
    double states[4];
    assert_ok(pnd_sim_create(scene, &sim, &error));
    assert_ok(pnd_batch_create(scene, 2, NULL, &batch, &error));
    assert_ok(pnd_batch_set(batch, "spring.stiffness", (double[]){18, 2}, &error));
    assert_ok(pnd_sim_step(sim, 9, 1, &error));
    assert_ok(pnd_batch_step(batch, (double[]){9, 4}, 1, &error));
    assert_ok(pnd_batch_states(batch, 0, 2, states, &error));
    assert_near(pnd_sim_state(sim)[X], 0.5 - cos(OMEGA), 1e-15);
    assert_near(states[0], 0.5 - cos(OMEGA), 1e-15);
    assert_near(states[2], 2 - 2.5 * cos(1), 1e-15);
    pnd_batch_free(batch);
    pnd_sim_free(sim);
    pnd_scene_free(scene);
}

/* Euler's error is 0.5·(exp(ω²ht/2) - 1) at each turning point, and reaches 0.01 m at 4.4 s. */
TEST(it_has_a_horizon) {
    double envelope = 2 * log(1.02) / (OMEGA * OMEGA * 0.001);
    double horizon =
        pnd_result_number(computed(pnd_horizon, "solver.method=euler solver.step=0.001", "time=20"), "horizon");
    assert_between(horizon, 0.98 * envelope, envelope + M_PI / OMEGA);
    const pnd_result *exact = computed(pnd_horizon, "", "time=100");
    assert_true(pnd_result_number(exact, "horizon") == 100);
    assert_between(pnd_result_number(exact, "error"), 1e-16, 1e-12);
}

/* The roots of 2s² + 2e9·s + 18 are -9e-9 and -1e9, which no Taylor step could follow. */
TEST(it_has_the_implicit_method) {
    assert_near(tabulated(pnd_run, "spring.damping=2e9 solver.method=implicit", "time=1000 every=1000", 2, 4)[5],
                -0.5 * exp(-9e-6), 1e-11);
    const double *found =
        numbers(computed(pnd_lyapunov, "spring.damping=20 solver.method=implicit", "time=50 skip=10"), "exponents", 2);
    assert_near(found[0], -1, 1e-7);
    assert_near(found[1], -9, 1e-7);
}

TEST(it_has_exponents) {
    /* Overdamped: the roots of 2s² + 20s + 18. */
    const double *found = numbers(computed(pnd_lyapunov, "spring.damping=20", "time=50 skip=10"), "exponents", 2);
    assert_near(found[0], -1, 1e-9);
    assert_near(found[1], -9, 1e-9);
    /* Bounces keep phase area, so the sum is -damping / mass. Against a wall at 0 the swing is only folded over. */
    found = numbers(computed(pnd_lyapunov, "spring.damping=0.04 spring.wall=0", "time=500"), "exponents", 2);
    assert_near(found[0] + found[1], -0.02, 1e-9);
    assert_near(found[0], -0.01, 3e-3);
}

TEST(it_has_sections_and_an_orbit_diagram) {
    const double *rows = tabulated(pnd_poincare, "", "time=20", 10, 4);
    for (int i = 0; i < 10; i++) {
        assert_near(rows[4 * i], (i + 0.25) * 2 * M_PI / OMEGA, 1e-13);
        assert_near(rows[4 * i + 2], 1.5, 1e-13);
    }
    const pnd_result *diagram = computed(pnd_bifurcation, "", "x=spring.stiffness=2:8 count=2 skip=1 time=7 y=v");
    size_t count;
    const double *speeds = pnd_result_numbers(diagram, "rows", &count);
    require(speeds && count >= 4);
    for (size_t i = 0; i < count; i += 2)
        assert_near(speeds[i + 1], 0.5 * sqrt(speeds[i] / 2), 1e-13);
}

TEST(it_has_maps) {
    const double *values_at = numbers(
        computed(pnd_map, "", "x=spring.damping=20:28 y=spring.stiffness=10:18 size=2 time=400 measure=lyapunov"),
        "values", 4);
    for (int pixel = 0; pixel < 4; pixel++) {
        double damping = pixel % 2 ? 26 : 22, stiffness = pixel < 2 ? 16 : 12;
        assert_near(values_at[pixel], (sqrt(damping * damping - 8 * stiffness) - damping) / 4, 0.01);
    }
    /* With a limit of 9 N, a spring that pushes away with 18 N/m can be held only from within 0.5 m. */
    values_at = numbers(computed(pnd_map, "spring.stiffness=-18 control.law=lqr control.limit=9",
                                 "x=spring.x=-1:1 y=spring.v=-1e-9:1e-9 size=4x1"),
                        "values", 4);
    assert_memory_equal(values_at, ((double[]){0, 1, 1, 0}), 4 * sizeof(double));
}

/* With Q = 1 and R = r, the Riccati equation gives K1 = √(k² + 1/r) - k, and K2 = √(2·m·K1 + 1/r). */
TEST(it_has_a_linear_model_and_gains) {
    assert_memory_equal(numbers(computed(pnd_linearize, "spring.damping=1", ""), "A", 4) + 2, ((double[]){-9, -0.5}),
                        2 * sizeof(double));
    const double *gains = numbers(computed(pnd_lqr, "control.r=0.01", ""), "K", 2);
    assert_near(gains[0], sqrt(424) - 18, 1e-12);
    assert_near(gains[1], sqrt(4 * (sqrt(424) - 18) + 100), 1e-12);
}

TEST(it_is_fitted_to_a_recording) {
    text csv = {0};
    text_append(&csv, "t,x\n");
    for (int i = 0; i < 400; i++)
        text_printf(&csv, "%.2f,%.9f\n", i * 0.02, damped_x(0.2, i * 0.02));
    char words[300];
    snprintf(words, sizeof words, "free=spring.stiffness,spring.damping data=%s", scratch_file("x.csv", csv.data));
    text_free(&csv);
    const pnd_result *found = pnd_result_field(computed(pnd_fit, "spring.stiffness=12 spring.x=0", words), "values");
    assert_near(pnd_result_number(found, "spring.stiffness"), 18, 1e-7);
    assert_near(pnd_result_number(found, "spring.damping"), 0.8, 1e-7);
}

/* Writes 8 s of curve(t)·scale with noise of a thousandth of that scale, and gives the options that fit it. */
static const char *recorded(const char *header, double (*curve)(double), double scale, const char *more) {
    static char words[400];
    random_stream random = {1};
    text csv = {0};
    text_append(&csv, header);
    for (int i = 0; i < 400; i++)
        text_printf(&csv, "%.2f,%.9g\n", i * 0.02, scale * (curve(i * 0.02) + 1e-3 * random_normal(&random)));
    snprintf(words, sizeof words, "%s data=%s", more, scratch_file("x.csv", csv.data));
    text_free(&csv);
    return words;
}

static void check_fitted(const pnd_result *fit, const char *key, double truth) {
    double error = pnd_result_number(pnd_result_field(fit, "errors"), key);
    assert_near(pnd_result_number(pnd_result_field(fit, "values"), key), truth, 4 * error);
    assert_between(error / truth, 1e-6, 0.01);
    assert_int_equal(pnd_result_count(pnd_result_field(fit, "warnings")), 0);
}

static double decaying_x(double t) {
    return damped_x(0.2, t);
}

static double decaying_v(double t) {
    double omega = sqrt(OMEGA * OMEGA - 0.04);
    return 0.5 * OMEGA * OMEGA / omega * exp(-0.2 * t) * sin(omega * t);
}

TEST(it_is_fitted_at_any_size_by_either_variable) {
    static const struct {
        const char *header;
        double (*curve)(double);
        double scale, metres;
        const char *options;
    } files[] = {{"t,x\n", decaying_x, 1e-4, 1e-4, ""},
                 {"", decaying_x, 300, 300, ""},
                 {"Time (s),X (cm)\n", decaying_x, 100, 1, ""},
                 {"t,stretch (mm)\n", decaying_x, -1000, 1, "columns=t,-x"},
                 {"t,v (m/s)\n", decaying_v, 1, 1, ""}};
    for (int i = 0; i < COUNT_OF(files); i++) {
        char options[80];
        snprintf(options, sizeof options, "free=spring.stiffness,spring.damping %s", files[i].options);
        const pnd_result *fit = computed(pnd_fit, "spring.stiffness=36",
                                         recorded(files[i].header, files[i].curve, files[i].scale, options));
        check_fitted(fit, "spring.stiffness", 18);
        check_fitted(fit, "spring.damping", 0.8);
        assert_near(pnd_result_number(pnd_result_field(fit, "start"), "x") / files[i].metres, -0.5, 1e-3);
    }
}

TEST(its_fit_has_the_events_and_the_plant_error_of_a_run) {
    const pnd_result *fit = computed(pnd_fit, "spring.stiffness=14 spring.wall=0.3",
                                     recorded("t,x\n", bouncing_x, 1, "free=spring.stiffness,spring.wall"));
    check_fitted(fit, "spring.stiffness", 18);
    check_fitted(fit, "spring.wall", 0.25);
    fit = computed(pnd_fit, "control.plant_error=0.5 spring.damping=1.2",
                   recorded("t,x\n", decaying_x, 1, "free=spring.stiffness"));
    check_fitted(fit, "spring.stiffness", 27);
}

TEST(its_fit_says_what_the_recording_leaves_open) {
    const char *all = recorded("t,x\n", decaying_x, 1, "free=spring.mass,spring.stiffness,spring.damping");
    assert_int_equal(pnd_result_count(pnd_result_field(computed(pnd_fit, "", all), "undetermined")), 1);
    pnd_error error;
    pnd_result *result;
    assert_fails(try_call(pnd_fit, "", recorded("t,x (px)\n", decaying_x, 1, ""), &result, &error), PND_BAD_FILE,
                 "the unit \"px\" does not suit");
    assert_fails(try_call(pnd_fit, "", recorded("t,angle\n", decaying_x, 1, ""), &result, &error), PND_BAD_FILE,
                 "as in `columns` t,x");
    assert_fails(try_call(pnd_fit, "", recorded("t,x\n", decaying_x, 1, "free=spring.wall"), &result, &error),
                 PND_BAD_ARGUMENT, "finite first guess");
}

TEST(what_it_cannot_do_is_refused_with_a_reason) {
    pnd_error error;
    pnd_result *result;
    assert_fails(try_call(pnd_map, "", "measure=flip", &result, &error), PND_BAD_ARGUMENT, "a spring has no link");
    assert_fails(try_call(pnd_score, "", "law=swingup", &result, &error), PND_UNSUPPORTED, "needs a pendulum");
}

int main(void) {
    if (!systems_add(&spring_system))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_runs),
        cmocka_unit_test(it_has_the_fixed_step_methods),
        cmocka_unit_test(its_events_are_found_by_every_method),
        cmocka_unit_test(it_makes_an_ensemble_with_and_without_a_law),
        cmocka_unit_test(it_steps_with_an_action_alone_and_in_a_batch),
        cmocka_unit_test(it_has_a_horizon),
        cmocka_unit_test(it_has_the_implicit_method),
        cmocka_unit_test(it_has_exponents),
        cmocka_unit_test(it_has_sections_and_an_orbit_diagram),
        cmocka_unit_test(it_has_maps),
        cmocka_unit_test(it_has_a_linear_model_and_gains),
        cmocka_unit_test(it_is_fitted_to_a_recording),
        cmocka_unit_test(it_is_fitted_at_any_size_by_either_variable),
        cmocka_unit_test(its_fit_has_the_events_and_the_plant_error_of_a_run),
        cmocka_unit_test(its_fit_says_what_the_recording_leaves_open),
        cmocka_unit_test(what_it_cannot_do_is_refused_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
