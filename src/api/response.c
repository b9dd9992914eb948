#include "analysis/measure/response.h"
#include "api/call.h"

#include <math.h>
#include <stdlib.h>

#define SAMPLES 2000      /* intervals, for the plot */
#define LEAST_STEP 1e-9   /* of a coordinate's scale; less is rounding */
#define SHORTEST_STAY 0.2 /* of the time, after settling, that passes without a note */
#define SEGMENTS_A_REPORT 32

typedef struct {
    api_call *call;
    pnd_sim *sim;
    const system_model *model;
    double time; /* s */
    int count;   /* coordinates */
    step_response *ways;
    double peak;  /* of u */
    double *rows; /* t, each coordinate and u */
    int sampled;
} step_test;

static void sample_until(step_test *test, double to) {
    for (double t; test->sampled <= SAMPLES && (t = test->time * ((double)test->sampled / SAMPLES)) <= to;) {
        const double *all = sim_row_at(test->sim, t);
        double *row = test->rows + (size_t)test->sampled++ * (test->count + 2);
        row[0] = t;
        for (int i = 0; i < test->count; i++)
            row[1 + i] = all[1 + test->model->variables[2 * i].column];
        row[1 + test->count] = sim_motion(test->sim)->u;
    }
}

static pnd_status run(step_test *test, pnd_error *error) {
    pnd_sim *sim = test->sim;
    balance_tally start;
    balance_tally_begin(&start, sim);
    for (unsigned segments = 1; sim_time(sim) < test->time; segments++) {
        double from = sim_time(sim);
        pnd_status status = sim_step(sim, test->time, error);
        if (status != PND_BUSY)
            TRY(status);
        if (sim_time(sim) > from) {
            for (int i = 0; i < test->count; i++)
                response_follow(&test->ways[i], sim_motion(sim), from, sim_time(sim));
            test->peak = fmax(test->peak, fabs(sim_motion(sim)->u));
            sample_until(test, sim_time(sim));
        }
        if (status == PND_BUSY || segments % SEGMENTS_A_REPORT == 0)
            TRY(watcher_report(&test->call->watcher, from / test->time, error));
        if (balance_ran_away(&start, sim))
            return FAIL(
                error, PND_BLEW_UP,
                "the law has driven the motion out of all bounds by t = %.4g s, so there is no response to measure",
                sim_time(sim));
    }
    return PND_OK;
}

static double share_of_scale(const step_test *test, const step_response *way) {
    return way->largest / test->model->variables[way->variable].scale;
}

/* The angle that strays furthest; or where there are none, the coordinate. */
static const step_response *furthest(const step_test *test) {
    const step_response *found = &test->ways[test->model->cart];
    for (const step_response *way = found; way < test->ways + test->count; way++) {
        int rank = test->model->variables[way->variable].periodic - test->model->variables[found->variable].periodic;
        if (rank > 0 || (rank == 0 && share_of_scale(test, way) > share_of_scale(test, found)))
            found = way;
    }
    return found;
}

static void add_columns(const step_test *test) {
    pnd_result *result = test->call->result, *names = result_add_list(result, "columns"),
               *units = result_add_list(result, "units");
    for (int i = -1; i <= test->count; i++) {
        int column =
            i < 0 ? 0 : 1 + (i < test->count ? test->model->variables[2 * i].column : test->model->column_count);
        result_add_text(names, NULL, "%s", pnd_sim_column_name(test->sim, column));
        result_add_text(units, NULL, "%s", sim_column_unit(test->sim, column));
    }
    result_add_matrix(result, "rows", test->rows, SAMPLES + 1, (size_t)test->count + 2);
}

static void add_notes(const step_test *test, const step_response *way) {
    const char *name = model_variable_column(test->model, way->variable)->name;
    if (model_lean(test->model, sim_state(test->sim)) > BALANCE_LEAN)
        CALL_NOTE(test->call, "the law is not holding it %s at the end, after %g s", model_goal_name(test->model),
                  test->time);
    else if (isinf(way->settled))
        CALL_NOTE(test->call, "%s has not settled by %g s: it needs a longer `time`, or has a steady error", name,
                  test->time);
    else if (way->settled > (1 - SHORTEST_STAY) * test->time)
        CALL_NOTE(test->call, "the run ends soon after %s settles, so it may stray again; try a longer `time`", name);
    for (int i = 0; test->model->cart && i <= SAMPLES; i++) {
        const double *row = test->rows + (size_t)i * (test->count + 2);
        if (fabs(row[1]) > test->model->track) {
            CALL_NOTE(test->call, "the cart had left the track (cart.track=%g) by %.3g s", test->model->track, row[0]);
            break;
        }
    }
}

static void add_figures(const step_test *test, const step_response *way) {
    pnd_result *result = test->call->result;
    const step_response *lean = furthest(test);
    result_add_text(result, "output", "%s", model_variable_column(test->model, way->variable)->name);
    result_add_text(result, "kind", "%s", way->is_move ? "move" : "recovery");
    result_add_number(result, "step", -way->step);
    result_add_number(result, "rise", isfinite(way->nine_tenths) ? way->nine_tenths - way->tenth : NAN);
    result_add_number(result, "settling", isfinite(way->settled) ? way->settled : NAN);
    result_add_number(result, "overshoot", way->beyond);
    result_add_number(result, "error", 0 - way->offset);
    result_add_number(result, "peak_lean", lean->largest);
    result_add_number(result, "peak_u", test->peak);
    result_set_extras(result, true);
    result_add_number(result, "target", way->goal);
    result_add_number(result, "band", SETTLING_BAND * fabs(way->step));
    result_add_number(result, "began", way->began);
    result_add_text(result, "unit", "%s", model_variable_column(test->model, way->variable)->unit);
    result_add_text(result, "leaning", "%s", model_variable_column(test->model, lean->variable)->name);
    result_add_text(result, "lean_unit", "%s", model_variable_column(test->model, lean->variable)->unit);
    result_add_text(result, "input_unit", "%s", test->model->input_unit);
    add_columns(test);
    add_notes(test, way);
}

/* Leaves `way` alone without a name. */
static pnd_status find_output(const step_test *test, const char *name, const step_response **way, pnd_error *error) {
    if (!name)
        return PND_OK;
    int variable = model_column_variable(test->model, pnd_sim_column(test->sim, name) - 1);
    if (variable < 0 || variable % 2)
        return FAIL(error, PND_BAD_ARGUMENT, "`of` is '%.40s'; it must be a coordinate, such as %s", name,
                    model_variable_column(test->model, 0)->name);
    *way = &test->ways[variable / 2];
    return PND_OK;
}

static pnd_status measure(step_test *test, const char *output, pnd_error *error) {
    const system_model *model = test->model = sim_model(test->sim);
    test->count = model->size / 2;
    test->ways = calloc((size_t)test->count, sizeof *test->ways);
    test->rows = calloc((size_t)(SAMPLES + 1) * (test->count + 2), sizeof *test->rows);
    if (!test->ways || !test->rows)
        return FAIL_NO_MEMORY(error);
    const double *start = sim_state(test->sim);
    bool moves = model->cart && fabs(start[0] - model->variables[0].goal) > LEAST_STEP * model->variables[0].scale;
    for (int i = 0; i < test->count; i++)
        test->ways[i] = response_begin(model, 2 * i, start, moves && i == 0);
    const step_response *way = moves ? test->ways : NULL;
    TRY(find_output(test, output, &way, error));
    TRY(run(test, error));
    way = way ? way : furthest(test);
    if (!(share_of_scale(test, way) > LEAST_STEP))
        return FAIL(error, PND_BAD_SCENE,
                    "%s never leaves its goal, so there is no response to measure. Set %sdisturbance.impulse, or start "
                    "elsewhere",
                    model_variable_column(model, way->variable)->name, model->cart ? "control.target or " : "");
    add_figures(test, way);
    return PND_OK;
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    step_test test = {.call = call, .time = 10};
    TRY(system_require_input(call->scene, "a response", error));
    if (!law_has(call->scene, LAW_ACTS))
        return FAIL(error, PND_BAD_SCENE, "a response is that of a law, and control.law is none; try control.law=lqr");
    TRY(option_seconds(options, "time", &test.time, error));
    if (!(test.time > 0))
        return FAIL(error, PND_BAD_ARGUMENT, "`time` must be above zero");
    TRY(call_open_law(call, error));
    TRY(sim_create(call->scene, call->outside, &test.sim, error));
    pnd_status status = measure(&test, option_text(options, "of"), error);
    free(test.rows);
    free(test.ways);
    pnd_sim_free(test.sim);
    return status;
}

pnd_status pnd_response(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"response", "time of", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
