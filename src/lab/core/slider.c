#include "lab/core/slider.h"

#include "numeric/elementary.h"
#include "scene/value.h"

#include <stdio.h>

double law_derived_value(const experiment *of, key_id id) {
    const law *acting = of->trial.main.sim ? sim_law(of->trial.main.sim) : NULL;
    return acting && acting->derived ? acting->derived(acting, id) : NAN;
}

slider slider_of(const experiment *of, key_id id) {
    slider range = {id->slider_low, id->slider_high, id->quantity == QUANTITY_ANGLE ? DEGREE : 1,
                    .logarithmic = id->flags & KEY_LOG_SLIDER};
    /* Gains scale with the rig. One that is derived as zero takes its range from kp. */
    double derived = law_derived_value(of, id), usual = derived == 0 ? law_derived_value(of, KEY_CONTROL_KP) : derived;
    if (!range.logarithmic && fabs(usual) > 0) {
        range.high = round_step_above(2 * fabs(usual));
        range.low = usual < 0 ? -range.high : 0;
    }
    if (of->system->fit_slider)
        of->system->fit_slider(of->scene, id, &range);
    if (of->system->tune_slider)
        of->system->tune_slider(of, id, &range);
    return range;
}

double slider_round(slider range, key_id id, double value, double fineness) {
    value =
        round_to_power(value / range.unit, id->form == FORM_INTEGER ? 1 : power_of_ten_below(fineness / range.unit));
    char typed[2 * VALUE_TEXT_SIZE]; /* so that it has the bits that it would have in a file */
    snprintf(typed, sizeof typed, "%.15g %s", value, range.unit_name ? range.unit_name : "");
    if (!range.unit_name || value_parse_for((key_ref){id, KEY_ALL}, typed, &value, NULL) != PND_OK)
        value *= range.unit;
    return clamp(value, id->low, id->high);
}
