/* The explorer as shapes. */
#include "lab/core/stage.h"
#include "lab/instruments/explorer_state.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SHADE_NOTCH 21 /* the colour scale's low end moves in steps of this many shades */

/* Close up, every flip is late, so the colours are spread over the times that are in view. */
static int lowest_common_shade(const raster *picture) {
    size_t counts[SHADE_UNKNOWN + 1] = {0}, flips = 0, below = 0;
    for (size_t i = 0; i < (size_t)picture->frame.width * picture->frame.height; i += 7) {
        counts[picture->pixels[i].shade]++;
        flips += picture->pixels[i].shade <= SHADE_LAST;
    }
    int shade = 0;
    while (flips > 0 && shade < SHADE_LAST - 2 * SHADE_NOTCH && (below += counts[shade]) * 50 <= flips)
        shade++;
    return shade - shade % SHADE_NOTCH;
}

static survey_kind kind_of(const explorer *pane) {
    return pane->plan.model ? pane->plan.kind : SURVEY_FLIP;
}

/* A basin is darker where it takes longer to settle. */
static colour ink_of(const explorer *pane, int shade) {
    if (kind_of(pane) != SURVEY_REST)
        return palette_look_up(&pane->palette,
                               (double)(shade - pane->lowest_shade) / (SHADE_LAST - pane->lowest_shade));
    double late = (double)(shade % REST_SHADES) / REST_SHADES;
    return colour_mix(pane->rest_inks[shade / REST_SHADES % MOST_RESTS], MAP_NEVER_COLOUR, 0.95 * late * sqrt(late));
}

static void recolour(explorer *pane) {
    uint8_t inks[SHADE_UNKNOWN + 1][4] = {{0}};
    pane->lowest_shade = kind_of(pane) == SURVEY_FLIP ? lowest_common_shade(&pane->picture) : 0;
    for (int shade = 0; shade <= SHADE_LAST; shade++)
        colour_store(ink_of(pane, shade), inks[shade]);
    colour_store(MAP_NEVER_COLOUR, inks[SHADE_NEVER]);
    colour_store(map_failed_colour(pane->colours), inks[SHADE_FAILED]);
    for (size_t i = 0; i < (size_t)pane->frame.width * pane->frame.height; i++)
        memcpy(pane->rgba + 4 * i, inks[pane->picture.pixels[i].shade], 4);
    pane->stale = false;
}

/* The turn of an angle that lies nearest the middle of the view. */
static double nearest_turn(key_ref key, double value, double middle) {
    return key.id->quantity == QUANTITY_ANGLE ? value - TAU * rint((value - middle) / TAU) : value;
}

static point place_of(const explorer *pane, double x, double y) {
    const raster_frame *frame = &pane->frame;
    return (point){pane->area.x + pane->area.width * (float)(0.5 + (x - frame->x) / frame->x_step / frame->width),
                   pane->area.y + pane->area.height * (float)(0.5 - (y - frame->y) / frame->y_step / frame->height)};
}

static void draw_marker(const explorer *pane, shapes *list) {
    point at = place_of(pane, pane->marker.x, pane->marker.y);
    if (!box_holds(pane->area, at))
        at = place_of(pane, nearest_turn(pane->question.x, pane->marker.x, pane->frame.x),
                      nearest_turn(pane->question.y, pane->marker.y, pane->frame.y));
    if (!box_holds(pane->area, at))
        return;
    shapes_disc(list, at, 7, 5, 0x000000C0, 0);
    shapes_disc(list, at, 7, 2, 0xFFFFFFFF, 0);
}

static void draw_status(const explorer *pane, const plot_spec *spec, shapes *list) {
    text line = {0};
    double zoom = pane->zoom < 1e6 ? pane->zoom : pane->zoom / 1e6;
    text_printf(&line, "%s · zoom %.*f%s×", explorer_wants_draft(pane) ? "draft" : "full precision", zoom < 10, zoom,
                pane->zoom < 1e6 ? "" : " million");
    if (explorer_is_busy(pane))
        text_printf(&line, " · %d%%",
                    (int)(100 * pane->picture.exact / ((size_t)pane->frame.width * pane->frame.height)));
    else if (pane->outer.width >= 56 * spec->metrics.advance)
        text_append(&line, " · click to start, drag to pan");
    point at = {pane->outer.x + pane->outer.width / 2, pane->outer.y + pane->outer.height - 0.6F * spec->metrics.line};
    metrics_draw(list, spec->metrics, at, pane->outer.width, spec->theme->muted, SHAPE_CENTRED, text_string(&line));
    text_free(&line);
}

typedef struct {
    char key[KEY_NAME_SIZE], name[AXIS_TITLE_SIZE], unit[32];
} axis_names;

/* Close up, an axis counts small units from a round value nearby, so that its labels still fit the margin. */
static axis pane_axis(const explorer *pane, key_ref key, map_range range, axis_names *names) {
    bool numbered = scene_item_count(pane->scene, key.id) > 1;
    static const char *const powers[] = {"10⁻³", "10⁻⁶", "10⁻⁹", "10⁻¹²"};
    axis along = map_plot_axis(key, range, names->key);
    bool is_rate = pane->plan.model && pane->plan.variables[1] == 1 && key.id == pane->question.y.id;
    snprintf(names->key, sizeof names->key,
             numbered  ? "%s %d"
             : is_rate ? "%s'"
                       : "%s",
             key.id->given_name ? key.id->given_name : key.id->label, key.item + 1);
    bool degrees = along.kind == AXIS_DEGREES;
    double low = range.low / (degrees ? DEGREE : 1), high = range.high / (degrees ? DEGREE : 1), tens = 1, gain = 1e3;
    if (high - low >= 2)
        return along;
    int decimals = 0, power = 0;
    for (; (high - low) * tens < 0.2; decimals++)
        tens *= 10;
    for (; (high - low) * gain < 2 && power < COUNT_OF(powers) - 1; power++)
        gain *= 1e3;
    double origin = rint((low + high) / 2 * tens) / tens;
    snprintf(names->name, sizeof names->name, origin == 0 ? "%s" : "%s %s %.*f%s", names->key, origin < 0 ? "+" : "−",
             decimals, fabs(origin), degrees ? "°" : "");
    snprintf(names->unit, sizeof names->unit, "%s %s", powers[power], degrees ? "deg" : along.unit);
    return (axis){names->name, names->unit, (low - origin) * gain, (high - origin) * gain, AXIS_LINEAR};
}

/* The resting places are named in the legend by their first two coordinates. */
static void describe_rests(const explorer *pane, plot_spec *spec, plot_key *keys, char names[MOST_RESTS][48]) {
    const survey *plan = &pane->plan;
    bool has_room = pane->area.width > (float)(12 * plan->rest_count + 10) * pane->font.advance;
    for (int i = 0; i < plan->rest_count; i++) {
        double place[2];
        for (int k = 0; k < 2; k++) {
            int variable = plan->variables[k];
            double unit = plan->model->variables[variable].periodic ? DEGREE : 1;
            place[k] =
                round_to_power(plan->rests[i][variable] / unit, power_of_ten_below(plan->scales[variable] / unit / 20));
        }
        snprintf(names[i], sizeof names[i], plan->variables[1] == 1 ? "%s%g" : "%s%g, %g",
                 i || !has_room ? "" : "rests at ", place[0], place[1]);
        keys[i] = (plot_key){names[i], pane->rest_inks[i]};
    }
    spec->legend = keys;
    spec->legend_count = plan->rest_count;
    spec->bar_colours = NULL;
}

static void describe_place(const explorer *pane, plot_spec *spec, char *name, size_t size) {
    char unused[KEY_NAME_SIZE];
    spec->bar = map_plot_axis(pane->question.x, pane->plan.values, unused);
    snprintf(name, size, "%s after %g s", model_variable_column(pane->plan.model, 0)->name, pane->plan.time);
    spec->bar.name = name;
    spec->legend_count = 0;
}

void explorer_draw(explorer *pane, theme_id look, shapes *list) {
    if (!explorer_settle(pane))
        return;
    if (pane->stale)
        recolour(pane);
    const raster_frame *frame = &pane->frame;
    double time = pane->question.time;
    plot_key never = {"no flip", MAP_NEVER_COLOUR};
    axis_names x_names, y_names;
    plot_spec spec = {
        .theme = theme_get(look),
        .metrics = pane->font,
        .x =
            pane_axis(pane, pane->question.x, (map_range){raster_x(frame, 0), raster_x(frame, frame->width)}, &x_names),
        .y = pane_axis(pane, pane->question.y, (map_range){raster_y(frame, frame->height), raster_y(frame, 0)},
                       &y_names),
        .legend = &never,
        .legend_count = 1,
        .bar_colours = pane->has_scale ? &pane->palette : NULL,
        .bar = {map_flip.label, map_flip.unit,
                time * own_exp(log(MAP_TIME_SPAN) * (pane->lowest_shade - SHADE_LAST) / SHADE_LAST), time, AXIS_LOG},
        .compact = true,
        .no_grid = true};
    plot_key rests[MOST_RESTS];
    char names[MOST_RESTS][48];
    if (kind_of(pane) == SURVEY_REST)
        describe_rests(pane, &spec, rests, names);
    else if (kind_of(pane) == SURVEY_PLACE)
        describe_place(pane, &spec, names[0], sizeof names[0]);
    plot graph;
    plot_around(&graph, &spec, pane->area);
    plot_begin(&graph, list);
    plot_image(&graph, (shape_image){pane->rgba, frame->width, frame->height});
    draw_marker(pane, list);
    plot_end(&graph);
    draw_status(pane, &spec, list);
}
