#include "lab/instruments/sweep_panel.h"

#include "analysis/map/sampler.h"
#include "lab/core/slider.h"

void sweep_panel_free(sweep_panel *panel) {
    sweep_close(panel->work);
    pnd_scene_free(panel->asked);
    *panel = (sweep_panel){.drawn = panel->drawn};
}

/* The sweep sets its key itself, so that key's present value is no part of the question. */
static pnd_scene *question_of(const pnd_scene *scene, const sweep_request *request) {
    pnd_scene *copy = scene_clone(scene);
    if (copy)
        scene_set_number(copy, request->key, map_key_value(request->key, request->low), NULL);
    return copy;
}

static bool still_holds(const sweep_panel *panel, const experiment *of) {
    key_ref key = sweep_setup_key(of);
    if (!panel->asked || key.id != panel->request.key.id || key.item != panel->request.key.item)
        return false;
    pnd_scene *now = question_of(of->scene, &panel->request);
    bool same = now && !scene_differs(now, panel->asked, ROLE_MOTION | ROLE_START);
    for (key_walk each = scene_keys(of->scene); same && key_next(&each);)
        same = each.id->group != &GROUP_SWEEP || scene_same_value(now, panel->asked, each.id);
    pnd_scene_free(now);
    return same;
}

static pnd_status begin(sweep_panel *panel, const experiment *of, pnd_error *error) {
    panel->request = sweep_setup_request(of);
    if (!(panel->asked = question_of(of->scene, &panel->request)))
        return FAIL_NO_MEMORY(error);
    if (law_has(of->scene, LAW_IS_OUTSIDE))
        return FAIL(error, PND_UNSUPPORTED, "the lab sweeps only under a built-in law");
    /* Its plan would be made all at once, and hold up the picture. */
    if (panel->request.plan.chosen->measure == &map_lyapunov && sweep_setup_plans(of->scene))
        return FAIL(error, PND_UNSUPPORTED, "the lab takes no exponent under this law; choose lqr, or another measure");
    if (panel->request.low == panel->request.high)
        return FAIL(error, PND_BAD_VALUE, "From and To are the same");
    return sweep_open(&panel->request, &panel->work, error);
}

void sweep_panel_follow(sweep_panel *panel, const experiment *of) {
    bool wanted = experiment_shows(of, KEY_VIEW_SWEEP) && of->trial.main.sim;
    if (wanted && still_holds(panel, of))
        return;
    sweep_panel_free(panel);
    panel->busy = wanted && begin(panel, of, &panel->refusal) == PND_OK;
}

bool sweep_panel_work(sweep_panel *panel, long budget) {
    pnd_error cause;
    pnd_status status = panel->busy ? sweep_advance(panel->work, &budget, &cause) : PND_OK;
    if (status != PND_OK && status != PND_BUSY)
        panel->refusal = cause;
    return panel->busy = status == PND_BUSY;
}

double sweep_panel_value_at(const sweep_panel *panel, const experiment *of, point at) {
    const sweep_request *asked = &panel->request;
    double share = (at.x - panel->area.x) / panel->area.width;
    double value = panel->along.low + share * (panel->along.high - panel->along.low);
    value = slider_round(slider_of(of, asked->key.id), asked->key.id, value, fabs(asked->high - asked->low) / 100);
    return map_key_value(asked->key, clamp(value, fmin(asked->low, asked->high), fmax(asked->low, asked->high)));
}

/* It starts again, as each of the sweep's runs did. */
static void choose(const sweep_panel *panel, experiment *of, point at) {
    pnd_error cause;
    pnd_scene *edited = experiment_copy_scene(of);
    double value = sweep_panel_value_at(panel, of, at);
    pnd_status status = edited ? scene_set_number(edited, panel->request.key, value, &cause) : PND_NO_MEMORY;
    if (experiment_commit(of, edited, CHANGE_START, status, &cause) == PND_OK)
        of->paused = false;
}

bool sweep_panel_pointer(sweep_panel *panel, experiment *of, lab_pointer_kind kind, lab_button button, point at) {
    bool gone = kind == LAB_POINTER_LEAVE || kind == LAB_POINTER_CANCEL || of->held || panel->area.width == 0;
    bool was_pressed = panel->pressed, left = button == LAB_BUTTON_LEFT;
    panel->pointer = at;
    panel->hovered = !gone && box_holds(panel->area, at);
    if (gone || (left && (kind == LAB_POINTER_DOWN || kind == LAB_POINTER_UP)))
        panel->pressed = kind == LAB_POINTER_DOWN && panel->hovered;
    if (was_pressed && kind == LAB_POINTER_UP && left && panel->hovered) {
        panel->hovered = !of->finger;
        choose(panel, of, at);
    }
    return !gone && (was_pressed || panel->pressed);
}
