#include "figures/handout.h"

#include "numeric/elementary.h"
#include "scene/value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_POINTS (1 << 22) /* of a curve */
#define MOST_RINGS 300        /* more points than this are drawn small */

void handout_add_source(handout *self, const char *name) {
    if (self->source_count < HANDOUT_KEYS)
        snprintf(self->sources[self->source_count++], HANDOUT_NAME_SIZE, "%s", name);
}

handout_curve *handout_add_curve(handout *self, int panel, const char *name) {
    handout_curve *more = realloc(self->curves, (size_t)(self->curve_count + 1) * sizeof *more);
    if (!more)
        return NULL;
    self->curves = more;
    handout_curve *curve = &more[self->curve_count++];
    *curve = (handout_curve){self->source_count - 1, panel, .points.capacity = MOST_POINTS};
    snprintf(curve->name, sizeof curve->name, "%s", name);
    return curve;
}

static void note_point(void *context, const plot *graph, double x, double y) {
    handout *self = context;
    handout_curve *curve = self->curve_count ? &self->curves[self->curve_count - 1] : NULL;
    if (!curve || curve->source != self->source_count - 1 || curve->panel != self->panel ||
        curve->ink != graph->pen.ink || curve->dots != graph->pen.dots) {
        if (isnan(x))
            return;
        int key = plot_key_of(graph, graph->pen.ink);
        curve = handout_add_curve(self, self->panel, key < 0 ? "" : graph->spec.legend[key].name);
    }
    if (!curve || !trace_add(&curve->points, x, y)) {
        (void)FAIL_NO_MEMORY(&self->failure);
        return;
    }
    curve->ink = graph->pen.ink, curve->dots = graph->pen.dots, curve->size = graph->pen.size;
}

static void note_axis(axis_facts *facts, const axis *along, const char *column) {
    snprintf(facts->name, sizeof facts->name, "%s", along->name ? along->name : "");
    snprintf(facts->column, sizeof facts->column, "%s", column ? column : facts->name);
    snprintf(facts->unit, sizeof facts->unit, "%s", along->unit ? along->unit : "");
    facts->kind = along->kind;
}

static void watch_panel(figure_editor *editor, plot_spec *spec, int panel, int panels) {
    handout *self = (handout *)editor;
    self->panel = panel;
    spec->watch = note_point;
    spec->watch_context = self;
    if (self->source_count > 1 || panel >= HANDOUT_PANELS)
        return;
    note_axis(&self->y_facts[panel], &spec->y, editor->y_column);
    if (panel == panels - 1)
        note_axis(&self->x_facts, &spec->x, editor->x_column);
}

void handout_survey(handout *self, figure *sheet, const char *name) {
    handout_add_source(self, name);
    self->editor = (figure_editor){.begin = watch_panel};
    sheet->editor = &self->editor;
}

/* A number is in the unit that the axis shows, unless it has its own. */
static pnd_status read_limit(char *written, const axis *along, const char *option, double *limit, pnd_error *error) {
    written = text_trim(written);
    if (!*written)
        return PND_OK;
    bool bare = value_parse(written, QUANTITY_PLAIN, option, limit, NULL) == PND_OK;
    if (!bare)
        TRY(value_parse(written, QUANTITY_ANY, option, limit, error));
    *limit *= bare && along->kind == AXIS_DEGREES && !strstr(written, "pi") ? DEGREE : 1;
    return PND_OK;
}

static pnd_status set_limits(axis *along, const axis_choice *choice, const char *option, pnd_error *error) {
    char written[HANDOUT_NAME_SIZE], *colon;
    if (snprintf(written, sizeof written, "%s", choice->limits) >= (int)sizeof written ||
        !(colon = strchr(written, ':')))
        return FAIL(error, PND_BAD_ARGUMENT, "%s is '%.40s'; write it as LO:HI, such as 0:10, or leave one side out",
                    option, choice->limits);
    *colon = 0;
    TRY(read_limit(written, along, option, &along->low, error));
    TRY(read_limit(colon + 1, along, option, &along->high, error));
    if (!(fabs(along->high - along->low) < 1e300) || along->low == along->high)
        return FAIL(error, PND_BAD_ARGUMENT, "%s needs two different finite values", option);
    if (along->kind == AXIS_LOG && !(along->low > 0 && along->high > 0))
        return FAIL(error, PND_BAD_ARGUMENT, "%s must be above zero on a logarithmic axis", option);
    return PND_OK;
}

pnd_status handout_check(const handout *self, pnd_error *error) {
    for (int i = -1; i < HANDOUT_PANELS; i++) {
        const axis_choice *choice = i < 0 ? &self->x : &self->y[i];
        axis any = {.low = 1e-200, .high = 1e200, .kind = choice->logarithmic ? AXIS_LOG : AXIS_LINEAR};
        if (choice->limits)
            TRY(set_limits(&any, choice, i < 0 ? "`xlim`" : "`ylim`", error));
    }
    return PND_OK;
}

/* Widens `along` to the curves from source `first` on: to their x if `across` is NULL, else to the y that lie over it.
 */
static void include_curves(const handout *self, int first, axis *along, const axis *across) {
    for (const handout_curve *curve = self->curves; curve && curve < self->curves + self->curve_count; curve++)
        for (int i = 0; curve->source >= first && (!across || curve->panel == self->panel) && i < curve->points.count;
             i++) {
            trace_point at = trace_at(&curve->points, i);
            if (!across)
                axis_include(along, at.x);
            else if (fabs(axis_share(across, at.x) - 0.5) <= 0.5)
                axis_include(along, at.y);
        }
}

static pnd_status edit_axis(const handout *self, axis *along, const axis_choice *choice, const axis *across,
                            pnd_error *error) {
    bool afresh = (choice->logarithmic && along->kind != AXIS_LOG) || (across && self->x.limits);
    axis found = {.low = INFINITY, .high = -INFINITY, .kind = choice->logarithmic ? AXIS_LOG : along->kind};
    include_curves(self, !afresh, &found, across);
    if (found.kind != along->kind && found.low > found.high)
        return FAIL(error, PND_BAD_ARGUMENT, "`log` needs values above zero, and %s has none",
                    along->name ? along->name : "that axis");
    along->kind = found.kind;
    if (found.low <= found.high && afresh) {
        axis_pad(&found, across ? 0.07 : 0);
        along->low = found.low, along->high = found.high;
    } else if (found.low <= found.high && along->low < along->high &&
               (found.low < along->low || found.high > along->high)) {
        axis_pad(&found, 0.03);
        axis_include(along, found.low);
        axis_include(along, found.high);
    }
    if (choice->label && (across || along->name))
        along->name = choice->label, along->unit = NULL;
    return choice->limits ? set_limits(along, choice, across ? "`ylim`" : "`xlim`", error) : PND_OK;
}

static bool is_overlaid(const handout *self, const handout_curve *curve) {
    return curve->source > 0 && curve->panel == self->panel;
}

/* Lines find their keys by ink, so once the theme's are used up they come again with other last bits. */
static colour unused_ink(const handout *self, const theme *look) {
    for (int nth = 1;; nth++) {
        colour ink = theme_series(look, nth) ^ (colour)(nth / THEME_SERIES) << 8;
        int key = 0;
        while (key < self->key_count && self->keys[key].ink != ink)
            key++;
        if (key == self->key_count)
            return ink;
    }
}

/* The legend's entry for an overlay's curve, which is added if it is new; or -1 if there is no room. */
static int key_for(handout *self, const handout_curve *curve, const theme *look) {
    char name[sizeof *self->key_names];
    snprintf(name, sizeof name, "%s%s%s", curve->name, *curve->name ? ", " : "", self->sources[curve->source]);
    int key = self->first_overlay_key;
    while (key < self->key_count && strcmp(self->key_names[key], name) != 0)
        key++;
    if (key < self->key_count || key == HANDOUT_KEYS)
        return key < HANDOUT_KEYS ? key : -1;
    self->keys[key] = (plot_key){memcpy(self->key_names[key], name, sizeof name), unused_ink(self, look)};
    return self->key_count++;
}

static void extend_legend(handout *self, plot_spec *spec) {
    self->key_count = spec->legend_count < HANDOUT_KEYS / 2 ? spec->legend_count : HANDOUT_KEYS / 2;
    for (int i = 0; i < self->key_count; i++)
        self->keys[i] = spec->legend[i];
    for (int i = 0; i < self->curve_count && self->key_count == 0; i++)
        if (self->curves[i].source == 0 && self->curves[i].panel == self->panel)
            self->keys[self->key_count++] = (plot_key){self->sources[0], self->curves[i].ink};
    self->first_overlay_key = self->key_count;
    for (int i = 0; i < self->curve_count; i++)
        if (is_overlaid(self, &self->curves[i]))
            key_for(self, &self->curves[i], spec->theme);
    if (self->key_count > self->first_overlay_key)
        spec->legend = self->keys, spec->legend_count = self->key_count;
}

static void edit_panel(figure_editor *editor, plot_spec *spec, int panel, int panels) {
    (void)panels;
    handout *self = (handout *)editor;
    self->panel = panel;
    if (self->title && panel == 0)
        spec->title = self->title, spec->note = NULL;
    extend_legend(self, spec);
    if (self->failure.status == PND_OK && edit_axis(self, &spec->x, &self->x, NULL, &self->failure) == PND_OK)
        edit_axis(self, &spec->y, panel < HANDOUT_PANELS ? &self->y[panel] : &(axis_choice){0}, &spec->x,
                  &self->failure);
}

static void trace_curve(plot *graph, const handout_curve *curve) {
    for (int i = 0; i < curve->points.count; i++)
        plot_add(graph, trace_at(&curve->points, i).x, trace_at(&curve->points, i).y);
}

static void draw_overlays(figure_editor *editor, plot *graph) {
    handout *self = (handout *)editor;
    for (int i = 0; i < self->curve_count; i++) {
        const handout_curve *curve = &self->curves[i];
        int key = is_overlaid(self, curve) ? key_for(self, curve, graph->spec.theme) : -1;
        bool marks_line = i > 0 && curve->dots && !curve[-1].dots && curve[-1].source == curve->source &&
                          curve[-1].panel == curve->panel;
        if (key < 0 || marks_line)
            continue;
        if (!curve->dots)
            plot_line(graph, curve->size, self->keys[key].ink, 0);
        else if (curve->points.count <= MOST_RINGS)
            plot_rings(graph, 7, self->keys[key].ink);
        else
            plot_dots(graph, curve->size, self->keys[key].ink, 0);
        trace_curve(graph, curve);
    }
}

void handout_apply(handout *self, figure *sheet) {
    self->editor = (figure_editor){.begin = edit_panel, .end = draw_overlays};
    sheet->editor = &self->editor;
    shapes_clear(&sheet->list, sheet->theme->background);
}

pnd_status handout_close(handout *self, pnd_status status, pnd_error *error) {
    for (int i = 0; i < self->curve_count; i++)
        trace_free(&self->curves[i].points);
    free(self->curves);
    self->curves = NULL;
    self->curve_count = 0;
    return status != PND_OK || self->failure.status == PND_OK
               ? status
               : FAIL(error, self->failure.status, "%s", self->failure.text);
}
