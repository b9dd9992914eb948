#include "analysis/measure/sweep.h"
#include "analysis/chaos/poise.h"
#include "api/call.h"
#include "scene/value.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define USUAL_COUNT 60
#define USUAL_ORBITS 8
#define MOST_TRIED 400         /* values checked for a start that rounding tips over; a longer sweep checks its ends */
#define USUAL_TIME 30          /* s */
#define USUAL_AVERAGE_TIME 200 /* s, for an exponent */

/* "energy" is LO:HI or two numbers. So is the rest of an "x" that begins with "energy=". */
static pnd_status read_energies(const option_entry *given, const char *range, sweep_request *request,
                                pnd_error *error) {
    char low[128], name[16];
    snprintf(low, sizeof low, "%s", range);
    snprintf(name, sizeof name, "`%s`", given->name);
    char *colon = strchr(low, ':');
    if (given->count == 2) {
        request->low = given->numbers[0];
        request->high = given->numbers[1];
    } else if (colon) {
        *colon = '\0';
        TRY(value_parse(low, QUANTITY_PLAIN, name, &request->low, error));
        TRY(value_parse(colon + 1, QUANTITY_PLAIN, name, &request->high, error));
    }
    if ((given->count != 2 && !colon) || !isfinite(request->high - request->low))
        return FAIL(error, PND_BAD_ARGUMENT, "%s is '%.60s'; the energies must be LO:HI in J, such as -25:10", name,
                    given->text);
    return PND_OK;
}

static pnd_status read_axis(const pnd_options *options, sweep_request *request, pnd_error *error) {
    const option_entry *x = option_find(options, "x"), *energy = option_find(options, "energy");
    if (!x == !energy)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "sweep needs either `x` KEY=LO:HI, such as `x` chain.angle=5deg:175deg, or `energy` LO:HI");
    if (energy)
        return read_energies(energy, energy->text, request, error);
    if (text_starts_fold(x->text, "energy="))
        return read_energies(x, x->text + strlen("energy="), request, error);
    return option_axis(options, "x", request->scene, &request->key, &request->low, &request->high, error);
}

static pnd_status read_measures(const char *names, measure_plan *plan, pnd_error *error) {
    do {
        char name[64];
        size_t length = strcspn(names, ",");
        snprintf(name, sizeof name, "%.*s", (int)(length < sizeof name ? length : sizeof name), names);
        measure_choice found;
        TRY(measure_find(text_trim(name), &found, error));
        for (int i = 0; i < plan->count; i++)
            if (plan->chosen[i].measure == found.measure && plan->chosen[i].link == found.link)
                return FAIL(error, PND_BAD_ARGUMENT, "`measure` has %s twice", text_trim(name));
        if (plan->count == MOST_MEASURES)
            return FAIL(error, PND_TOO_LARGE, "`measure` takes at most %d names", MOST_MEASURES);
        plan->chosen[plan->count++] = found;
        names += length;
    } while (*names++);
    return PND_OK;
}

/* What the options leave to the scene: the measures, and how many starts an energy needs. */
static const char *choose_usual(sweep_request *request, bool has_column) {
    system_model *model;
    bool compiles = model_create(request->scene, NULL, &model, NULL) == PND_OK;
    key_id id = request->key.id;
    bool driven = (id && id->roles & ROLE_DRIVE) || (compiles && model->driven && model->drive_frequency != 0);
    bool simple = compiles && model->size <= 2;
    model_release(model);
    request->orbits = id || simple ? 1 : USUAL_ORBITS;
    request->count =
        id && id->form == FORM_INTEGER ? (int)fmin(fabs(request->high - request->low) + 1, USUAL_COUNT) : USUAL_COUNT;
    return !id && !simple && !has_column ? "lyapunov" : driven ? "amplitude,phase" : "period,amplitude";
}

static pnd_status read_options(const pnd_options *options, sweep_request *request, pnd_error *error) {
    measure_plan *plan = &request->plan;
    TRY(read_axis(options, request, error));
    const char *of = option_text(options, "of"), *usual = choose_usual(request, of);
    TRY(read_measures(option_text(options, "measure") ? option_text(options, "measure") : usual, plan, error));
    snprintf(plan->of, sizeof plan->of, "%s", of ? of : "");
    plan->time = USUAL_TIME;
    for (int i = 0; i < plan->count; i++)
        plan->time = plan->chosen[i].measure->estimated ? USUAL_AVERAGE_TIME : plan->time;
    if (request->key.id && option_find(options, "orbits"))
        return FAIL(error, PND_BAD_ARGUMENT, "`orbits` is for a sweep of `energy`");
    TRY(option_integer(options, "orbits", 1, SWEEP_MAX_ORBITS, &request->orbits, error));
    TRY(option_integer(options, "count", 1, SWEEP_MAX_VALUES, &request->count, error));
    TRY(option_switch(options, "carry", &request->carry, error));
    TRY(option_seconds(options, "skip", &plan->skip, error));
    return option_seconds(options, "time", &plan->time, error);
}

static void add_axis(api_call *call, const sweep_request *request) {
    if (request->key.id) {
        call_add_axis(call, "x", request->key, request->low, request->high);
        return;
    }
    pnd_result *axis = result_add_record(call->result, "x");
    result_add_text(axis, "key", "energy");
    result_add_text(axis, "unit", "J");
    result_add_number(axis, "low", request->low);
    result_add_number(axis, "high", request->high);
}

/* The columns so far, each of which is also a field. */
typedef struct {
    int count;
    struct {
        char name[KEY_NAME_SIZE];
        const char *unit;
        const double *values;
    } at[1 + 2 * MOST_MEASURES];
} sweep_table;

static void add_measures(api_call *call, const sweep_request *request, const sweep *done, bool errors,
                         sweep_table *table) {
    const measure_plan *plan = sweep_plan(done);
    for (int i = 0; i < plan->count; i++) {
        const map_measure *measure = plan->chosen[i].measure;
        if (errors && !measure->estimated && request->orbits == 1)
            continue;
        char *name = table->at[table->count].name;
        snprintf(name, KEY_NAME_SIZE, "%s%s", measure_name(plan->chosen[i], (char[COLUMN_NAME_SIZE]){0}),
                 errors ? "_error" : "");
        double *values = result_add_vector(call->result, name, NULL, (size_t)request->count);
        int missing = 0;
        for (int row = 0; values && row < request->count; row++) {
            measured found = sweep_result(done, row, i);
            values[row] = errors ? found.error : found.value;
            missing += isnan(found.value) && !isnan(found.error);
        }
        if (missing && !errors && measure->missing)
            CALL_NOTE(call, "%s is nan at %d of %d values: %s", name, missing, request->count, measure->missing);
        table->at[table->count].unit = sweep_unit(done, i);
        table->at[table->count++].values = values;
    }
}

static void add_table(pnd_result *result, const sweep_table *table, int count) {
    pnd_result *names = result_add_list(result, "columns"), *units = result_add_list(result, "units");
    result_set_extras(result, true);
    double *rows = result_add_matrix(result, "rows", NULL, (size_t)count, (size_t)table->count);
    for (int i = 0; i < table->count && !result_failed(result); i++) {
        result_add_text(names, NULL, "%s", table->at[i].name);
        result_add_text(units, NULL, "%s", table->at[i].unit);
        for (int row = 0; row < count; row++)
            rows[row * table->count + i] = table->at[i].values[row];
    }
}

static void describe(api_call *call, const sweep_request *request, const sweep *done) {
    pnd_result *result = call->result;
    const measure_plan *plan = sweep_plan(done);
    add_axis(call, request);
    if (*plan->of)
        result_add_text(result, "of", "%s", plan->of);
    result_add_number(result, "skip", plan->skip);
    result_add_number(result, "time", plan->time);
    result_add_boolean(result, "carry", request->carry);
    result_add_number(result, "orbits", request->orbits);
    double *values = result_add_vector(result, "values", NULL, (size_t)request->count);
    for (int i = 0; values && i < request->count; i++)
        values[i] = sweep_value(done, i);
    sweep_table table = {1, {{"energy", request->key.id ? request->key.id->unit : "J", values}}};
    if (request->key.id)
        key_name(request->key, table.at[0].name);
    add_measures(call, request, done, false, &table);
    add_measures(call, request, done, true, &table);
    add_table(result, &table, request->count);
    const run_failures *failures = sweep_failures(done);
    if (failures->count)
        CALL_NOTE(call, "%d of %d runs are impossible or failed; the first, %s", failures->count,
                  request->count * request->orbits, failures->cause.text);
}

static pnd_status note_tipping(api_call *call, const sweep_request *request, const sweep *done, pnd_error *error) {
    pnd_scene *scene = scene_clone(call->scene);
    pnd_status status = scene ? PND_OK : FAIL_NO_MEMORY(error);
    int count = request->carry ? 1 : request->count, stride = count > MOST_TRIED ? count - 1 : 1;
    bool tipped = false;
    for (int i = 0; status == PND_OK && !tipped && i < count; i += stride) {
        if (scene_set_number(scene, request->key, sweep_value(done, i), NULL) == PND_OK &&
            scene_check(scene, NULL) == PND_OK)
            status = poise_try(scene, request->plan.skip + request->plan.time, &call->watcher, &tipped, error);
        if (status == PND_OK)
            status = watcher_report(&call->watcher, 1, error);
        if (tipped)
            CALL_NOTE(call,
                      "at %s = %.6g the start is an unstable equilibrium, and only rounding tips it over, so rounding "
                      "sets the measures; move the start a little",
                      key_name(request->key, (char[KEY_NAME_SIZE]){0}), sweep_value(done, i));
    }
    pnd_scene_free(scene);
    return status;
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    sweep_request request = {call->scene, .make_law = call_make_law, .law_context = call};
    int threads;
    TRY(read_options(options, &request, error));
    TRY(option_threads(options, &threads, error));
    sweep *made;
    pnd_status status = sweep_open(&request, &made, error);
    if (status == PND_OK)
        status = sweep_run(made, threads, &call->watcher, error);
    if (status == PND_OK && request.key.id)
        status = note_tipping(call, &request, made, error);
    if (status == PND_OK)
        describe(call, &request, made);
    for (int i = 0; status == PND_OK && i < request.plan.count && !option_find(options, "skip"); i++)
        if (request.plan.chosen[i].measure == &map_phase)
            CALL_NOTE(call, "the measures include the start; for the steady response, add `skip` until that dies away");
    sweep_close(made);
    return status;
}

pnd_status pnd_sweep(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"sweep", "x energy orbits count measure of skip time carry threads", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
