#include "lab/core/sweep_setup.h"

#include "lab/core/slider.h"
#include "numeric/elementary.h"

#include <stdio.h>

#define VALUES 81
#define PLANNED_VALUES 21
#define LARGEST_FOR_EXPONENT 8 /* state variables; with more it is too slow to be the usual measure */

static const system_model *model_of(const experiment *of) {
    return sim_model(of->trial.main.sim);
}

static bool is_driven(const system_model *model) {
    return model->driven && model->drive_frequency != 0;
}

/* The error in its model that a law can take, a drive's frequency, or else the start of the first coordinate. */
key_ref sweep_setup_key(const experiment *of) {
    const system_model *model = model_of(of);
    key_ref key;
    if (*scene_text(of->scene, KEY_VIEW_SWEEP_KEY) && scene_swept_key(of->scene, &key, NULL) == PND_OK)
        return key;
    if (law_has(of->scene, LAW_ACTS))
        return (key_ref){KEY_CONTROL_PLANT_ERROR, KEY_ALL};
    for (key_walk each = scene_keys(of->scene); is_driven(model) && key_next(&each);)
        if (each.id->roles & ROLE_DRIVE && each.id->quantity == QUANTITY_RATE)
            return (key_ref){each.id, KEY_ALL};
    return (key_ref){model->variables[model_first_coordinate(model)].start.id, KEY_ALL};
}

static const map_measure *usual_measure(const experiment *of) {
    const system_model *model = model_of(of);
    if (law_has(of->scene, LAW_ACTS))
        return &map_balanced;
    if (is_driven(model) || sweep_setup_key(of).id->roles & ROLE_DRIVE)
        return &map_amplitude;
    return model->size > 2 && model->size <= LARGEST_FOR_EXPONENT && model->conservative ? &map_lyapunov : &map_period;
}

measure_choice sweep_setup_measure(const experiment *of) {
    measure_choice found;
    if (measure_find(KEY_VIEW_SWEEP_MEASURE->choices[scene_int(of->scene, KEY_VIEW_SWEEP_MEASURE)], &found, NULL))
        found = (measure_choice){usual_measure(of), FLIP_ANY_ANGLE};
    return found;
}

/* It does not depend on the key's present value, so that it stays when a click sets that. */
static slider usual_range(const experiment *of) {
    key_id id = sweep_setup_key(of).id;
    slider range = slider_of(of, id);
    if (id->roles & ROLE_START && id->quantity == QUANTITY_ANGLE && !law_has(of->scene, LAW_ACTS)) {
        range.low = 5 * DEGREE;
        range.high = 175 * DEGREE;
    } else if (id->roles & ROLE_DRIVE && id->quantity == QUANTITY_RATE) { /* round the natural frequency */
        double unit = power_of_ten_below(1 / model_of(of)->units.time) / 2;
        range.low = unit * rint(0.3 / model_of(of)->units.time / unit + 0.3);
        range.high = unit * rint(2 / model_of(of)->units.time / unit);
    } else if (range.low == range.high) {
        range.low = fmax(id->low, 0);
        range.high = fmin(id->high, 10);
    }
    return range;
}

double sweep_setup_number(const experiment *of, key_id id) {
    double given = scene_number(of->scene, id), unit = model_of(of)->units.time;
    if (!isnan(given))
        return given;
    if (id == KEY_VIEW_SWEEP_FROM || id == KEY_VIEW_SWEEP_TO)
        return id == KEY_VIEW_SWEEP_FROM ? usual_range(of).low : usual_range(of).high;
    const map_measure *measure = sweep_setup_measure(of).measure;
    bool settles = (is_driven(model_of(of)) || sweep_setup_key(of).id->roles & ROLE_DRIVE) && measure->tallies;
    double time = round_step_above(clamp((measure->estimated ? 200 : 50) * unit, 1e-9, 1e8));
    return id == KEY_VIEW_SWEEP_TIME ? time : settles ? 2 * time : 0;
}

sweep_request sweep_setup_request(const experiment *of) {
    sweep_request request = {of->scene,
                             sweep_setup_key(of),
                             sweep_setup_number(of, KEY_VIEW_SWEEP_FROM),
                             sweep_setup_number(of, KEY_VIEW_SWEEP_TO),
                             .count = sweep_setup_plans(of->scene) ? PLANNED_VALUES : VALUES,
                             .orbits = 1,
                             .plan = {{sweep_setup_measure(of)},
                                      .count = 1,
                                      .skip = sweep_setup_number(of, KEY_VIEW_SWEEP_SKIP),
                                      .time = sweep_setup_number(of, KEY_VIEW_SWEEP_TIME)}};
    if (request.key.id->form == FORM_INTEGER)
        request.count = (int)fmin(fabs(request.high - request.low) + 1, request.count);
    if (request.plan.chosen->measure->tallies)
        snprintf(request.plan.of, sizeof request.plan.of, "%s", scene_text(of->scene, KEY_VIEW_SWEEP_OF));
    return request;
}
