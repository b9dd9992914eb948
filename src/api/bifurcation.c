#include "analysis/chaos/bifurcation.h"
#include "api/call.h"

#include <math.h>

#define USUAL_COUNT 600

static pnd_status read_options(const pnd_options *options, const pnd_scene *scene, bifurcation_request *request,
                               pnd_error *error) {
    if (!option_find(options, "x"))
        return FAIL(error, PND_BAD_ARGUMENT, "bifurcation needs `x` KEY=LO:HI, such as `x` drive.torque=1.06:1.087");
    TRY(option_axis(options, "x", scene, &request->key, &request->low, &request->high, error));
    if (request->key.id->form == FORM_INTEGER)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "`x`: %s takes whole numbers, and an orbit diagram needs a key that varies smoothly",
                    request->key.id->name);
    TRY(option_integer(options, "count", 1, BIFURCATION_MAX_VALUES, &request->count, error));
    TRY(option_seconds(options, "skip", &request->skip, error));
    TRY(option_seconds(options, "time", &request->time, error));
    return option_threads(options, &request->threads, error);
}

/* The usual section depends on whether there is a drive, which the axis itself may bring. */
static pnd_status open_example(const api_call *call, const bifurcation_request *request, pnd_sim **sim,
                               pnd_error *error) {
    pnd_scene *scene = scene_clone(call->scene);
    if (!scene)
        return FAIL_NO_MEMORY(error);
    double far = fabs(request->high) > fabs(request->low) ? request->high : request->low;
    if (request->key.id->roles & ROLE_DRIVE)
        scene_set_number(scene, request->key, far, NULL);
    pnd_status status = sim_create(scene, call->outside, sim, error);
    pnd_scene_free(scene);
    return status;
}

static pnd_status choose_section(api_call *call, const pnd_options *options, pnd_sim *sim, bifurcation_request *request,
                                 pnd_error *error) {
    const char *rule = option_text(options, "when"), *name = option_text(options, "y");
    request->rule = section_usual_rule(sim);
    if (rule)
        TRY(section_parse_rule(sim, rule, "`when`", &request->rule, error));
    section *cut;
    TRY(section_create(sim, request->rule, &cut, error));
    char when[80];
    section_describe(cut, sim, when, sizeof when);
    result_add_text(call->result, "when", "%s", when);
    int x, y;
    section_usual_axes(cut, sim, &x, &y);
    request->column = x == 0 || request->rule.kind == SECTION_IMPACT ? y : x;
    pnd_status status = name ? section_find_column(cut, sim, name, "`y`", &request->column, error) : PND_OK;
    section_free(cut);
    return status;
}

static void describe(api_call *call, const pnd_sim *sim, const bifurcation_request *request,
                     const bifurcation *diagram) {
    pnd_result *names = result_add_list(call->result, "columns"), *units = result_add_list(call->result, "units");
    result_add_text(names, NULL, "%s", key_name(request->key, (char[KEY_NAME_SIZE]){0}));
    result_add_text(units, NULL, "%s", request->key.id->unit);
    result_add_text(names, NULL, "%s", section_column_name(sim, request->column));
    result_add_text(units, NULL, "%s", section_column_unit(sim, request->column));
    call_add_axis(call, "x", request->key, request->low, request->high);
    result_add_number(call->result, "count", request->count);
    size_t count = 0;
    for (int i = 0; i < diagram->count; i++)
        count += (size_t)diagram->slices[i].count;
    double *row = result_add_matrix(call->result, "rows", NULL, count, 2);
    for (int i = 0; row && i < diagram->count; i++)
        for (int k = 0; k < diagram->slices[i].count; k++, row += 2) {
            row[0] = diagram->slices[i].value;
            row[1] = diagram->slices[i].points[k];
        }
    if (diagram->failures)
        CALL_NOTE(call, "%d of %d values are left out; the first, %s", diagram->failures, request->count,
                  diagram->failure.text);
    if (count == 0)
        CALL_NOTE(call, "the settled motion never meets the section; try another `when`, or a shorter `skip`");
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    bifurcation_request request = {.count = USUAL_COUNT, .skip = NAN, .time = NAN, .watcher = &call->watcher};
    TRY(read_options(options, call->scene, &request, error));
    TRY(call_open_law(call, error));
    request.outside = call->outside;
    pnd_sim *sim;
    TRY(open_example(call, &request, &sim, error));
    bifurcation diagram = {0};
    pnd_status status = choose_section(call, options, sim, &request, error);
    if (status == PND_OK)
        status = bifurcation_find(call->scene, &request, &diagram, error);
    if (status == PND_OK)
        describe(call, sim, &request, &diagram);
    bifurcation_free(&diagram);
    pnd_sim_free(sim);
    return status;
}

pnd_status pnd_bifurcation(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"bifurcation", "x count y when skip time threads", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
