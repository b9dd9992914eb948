/* The sweep's curve so far, with a mark at the key's present value and another under the pointer. */
#include "draw/names.h"
#include "lab/core/settings.h"
#include "lab/core/slider.h"
#include "lab/core/sweep_setup.h"
#include "lab/instruments/plots.h"
#include "lab/instruments/sweep_panel.h"
#include "numeric/elementary.h"

#include <stdio.h>
#include <string.h>

static double value_of(const sweep_panel *panel, int index) {
    return sweep_result(panel->work, index, 0).value;
}

static axis key_axis(const sweep_panel *panel, slider like, const char *name) {
    key_id id = panel->request.key.id;
    axis along = {name, like.unit_name && like.unit == 1 ? like.unit_name : id->unit,
                  fmin(panel->request.low, panel->request.high), fmax(panel->request.low, panel->request.high),
                  like.unit == DEGREE        ? AXIS_DEGREES
                  : id->form == FORM_INTEGER ? AXIS_WHOLE
                                             : AXIS_LINEAR};
    axis_pad(&along, 0.02);
    return along;
}

static axis measure_axis(const sweep_panel *panel, const char *name) {
    const map_measure *measure = panel->request.plan.chosen->measure;
    axis along = axis_empty(name, sweep_unit(panel->work, 0));
    if (measure == &map_amplitude || measure == &map_lyapunov || measure->values == MAP_VERDICTS)
        axis_include(&along, 0);
    if (measure->values == MAP_VERDICTS) {
        axis_include(&along, 1);
        along.kind = AXIS_WHOLE;
    }
    /* Regular motion gives a few over the time of a run, which must look like the zero that it tends to. */
    if (measure == &map_lyapunov)
        axis_include(&along, 40 / panel->request.plan.time);
    for (int i = 0; i < sweep_done(panel->work); i++)
        axis_include(&along, value_of(panel, i));
    /* Values that agree to rounding are a level line, not a picture to be magnified. */
    double middle = (along.low + along.high) / 2, least = 1e-6 * fabs(middle);
    axis_include(&along, middle - least);
    axis_include(&along, middle + least);
    axis_pad(&along, 0.08);
    return along;
}

static void draw_curve(const sweep_panel *panel, const stage *on, plot *graph, bool plans) {
    colour ink = theme_series(on->theme, MAIN_COLOUR);
    int done = sweep_done(panel->work);
    plot_line(graph, plots_pen(on), ink, 0);
    for (int i = 0; i < done; i++)
        plot_add(graph, sweep_value(panel->work, i), value_of(panel, i));
    plot_dots(graph, on->coarse ? 1 : 2.4F * plots_pen(on), ink, 0);
    for (int i = 0; i < done; i++)
        plot_add(graph, sweep_value(panel->work, i), value_of(panel, i));
    plot_add(graph, NAN, NAN);
    if (panel->busy) { /* how far it has come, even where it finds no value */
        box bar = graph->area;
        bar.width *= (float)done / (float)panel->request.count;
        bar.height = on->coarse ? 1 : 3;
        shapes_box(on->list, bar, 0, 0, on->theme->muted, 0);
    }
    box area = graph->area;
    if (panel->busy && done == 0 && plans)
        metrics_draw(on->list, on->metrics, (point){area.x + area.width / 2, area.y + area.height / 2}, area.width,
                     on->theme->muted, SHAPE_CENTRED, "Planning the first run…");
}

static void draw_pointer(const sweep_panel *panel, const experiment *of, const stage *on, plot *graph, slider like) {
    double value = sweep_panel_value_at(panel, of, panel->pointer);
    bool degrees = graph->spec.x.kind == AXIS_DEGREES;
    char label[64];
    snprintf(label, sizeof label, "%.5g%s%s", degrees ? value / like.unit : value,
             degrees               ? "°"
             : *graph->spec.x.unit ? " "
                                   : "",
             degrees ? "" : graph->spec.x.unit);
    plot_rule(graph, true, value, on->theme->text, label);
}

/* The library's messages name options, which here are settings. */
static void explain(const stage *on, box area, const char *reason) {
    char words[sizeof(pnd_error)];
    size_t size = 0;
    for (; *reason && size + 2 < sizeof words; reason++)
        if (*reason != '`')
            words[size++] = *reason;
    words[size] = '\0';
    plots_draw_empty(on, area, "No sweep", words);
}

static bool has_values(const sweep_panel *panel) {
    for (int i = 0; i < sweep_done(panel->work); i++)
        if (isfinite(value_of(panel, i)))
            return true;
    return false;
}

void sweep_panel_draw(void *own, const experiment *of, const stage *on, box area) {
    sweep_panel *panel = own;
    panel->drawn = true;
    if (!panel->work || panel->refusal.status != PND_OK) {
        explain(on, area, panel->refusal.text);
        return;
    }
    const measure_plan *plan = sweep_plan(panel->work);
    const map_measure *measure = plan->chosen->measure;
    if (!panel->busy && !has_values(panel)) {
        explain(on, area, measure->missing ? measure->missing : "no run gives a finite value in this time");
        return;
    }
    key_ref key = panel->request.key;
    slider like = slider_of(of, key.id);
    char key_words[WORDS_SIZE], name[2 * WORDS_SIZE];
    snprintf(name, sizeof name, "%s%s%s", measure->estimated ? "Lyapunov exponent" : measure->label,
             *plan->of ? " of " : "", plan->of);
    plot_spec spec = plots_spec(on);
    spec.x = key_axis(panel, like, key_in_words(key, key_words));
    spec.y = measure_axis(panel, name);
    spec.title = area.width > metrics_width(on->metrics, name) + 18 * on->metrics.advance ? "Sweep" : NULL;
    plot graph;
    plot_fit(&graph, &spec, area);
    plot_begin(&graph, on->list);
    panel->area = graph.area;
    panel->along = graph.spec.x;
    double present = settings_value(of, key);
    if (key.item != KEY_ALL || scene_items_are(of->scene, key.id, present))
        plot_rule(&graph, true, present, on->theme->accent, NULL);
    draw_curve(panel, on, &graph, sweep_setup_plans(of->scene));
    if (panel->hovered && !on->film)
        draw_pointer(panel, of, on, &graph, like);
    plot_end(&graph);
}
