#include "support/check.h"

#include "draw/plot.h"
#include "numeric/elementary.h"
#include "numeric/random.h"

#include <stdio.h>

static const char *labels_of(axis along, float length) {
    static char joined[512];
    axis_ticks ticks;
    axis_choose_ticks(&along, length, false, metrics_of_font(12), &ticks);
    int used = snprintf(joined, sizeof joined, "%s:", ticks.title);
    for (int i = 0; i < ticks.count; i++)
        used += snprintf(joined + used, sizeof joined - (size_t)used, " %s", ticks.labels[i]);
    return joined;
}

TEST(ticks_are_round_for_their_kind) {
    assert_string_equal(labels_of((axis){"t", "s", 0, 1, AXIS_LINEAR}, 400), "t (s): 0 0.2 0.4 0.6 0.8 1.0");
    assert_string_equal(labels_of((axis){"a", "rad", -PI, PI, AXIS_RADIANS}, 400), "a (rad): −π −π/2 0 π/2 π");
    assert_string_equal(labels_of((axis){"a", "rad", PI, -PI, AXIS_DEGREES}, 400), "a: −180° −90° 0° 90° 180°");
    assert_string_equal(labels_of((axis){"e", "", 1e-6, 1, AXIS_LOG}, 400), "e: 1e−6 1e−4 0.01 1");
    assert_string_equal(labels_of((axis){"n", NULL, 0.5, 3.5, AXIS_WHOLE}, 900), "n: 1 2 3");
}

TEST(a_nearly_constant_value_is_marked_from_an_offset) {
    axis energy = {"energy", "J", -19.62 - 1.1e-12, -19.62 + 1.1e-12, AXIS_LINEAR};
    assert_string_equal(labels_of(energy, 300), "energy + 19.62 (J): −1e−12 0 1e−12");
}

static box text_bounds(const shapes *list, const shape *item, text_metrics font) {
    if (!font.cells)
        font = metrics_of_font(item->size);
    float length = metrics_width(font, list->strings.data + item->first), height = font.size;
    float before = length * (item->flags & SHAPE_RIGHT ? 1 : item->flags & SHAPE_CENTRED ? 0.5F : 0);
    if (item->flags & SHAPE_UPWARD)
        return (box){item->area.x - height / 2, item->area.y + before - length, height, length};
    return (box){item->area.x - before, item->area.y - height / 2, length, height};
}

static bool overlap(box a, box b) {
    return fminf(a.x + a.width, b.x + b.width) - fmaxf(a.x, b.x) > 0.01 &&
           fminf(a.y + a.height, b.y + b.height) - fmaxf(a.y, b.y) > 0.01;
}

static void check_labels(const shapes *list, const plot *graph, box outer, int trial) {
    text_metrics font = graph->spec.metrics;
    for (const shape *item = list->items; item < list->items + list->count; item++) {
        if (item->kind != SHAPE_TEXT)
            continue;
        box bounds = text_bounds(list, item, font);
        bool fine = bounds.x >= outer.x - 0.01 && bounds.x + bounds.width <= outer.x + outer.width + 0.01 &&
                    bounds.y >= outer.y - 0.01 && bounds.y + bounds.height <= outer.y + outer.height + 0.01 &&
                    !overlap(bounds, graph->area) && !(font.cells && (item->flags & SHAPE_UPWARD));
        for (const shape *other = list->items; other < item; other++)
            fine &= other->kind != SHAPE_TEXT || !overlap(bounds, text_bounds(list, other, font));
        if (!fine)
            check_failed(__FILE__, __LINE__, "plot %d: '%s' is clipped or collides", trial,
                         list->strings.data + item->first);
    }
}

static axis random_axis(random_stream *chance, const char *name) {
    axis_kind kind = (axis_kind)(random_bits(chance) % 5);
    double low = random_normal(chance) * pow(10, random_between(chance, -9, 9));
    double span = random_bits(chance) % 10 ? fabs(low) * pow(10, random_between(chance, -17, 4)) : 0;
    low = kind == AXIS_LOG ? fabs(low) : low;
    return random_bits(chance) % 8 ? (axis){name, "rad/s", low, low + span, kind}
                                   : (axis){name, "m", low + span, low, kind};
}

TEST(labels_never_collide_or_leave_the_plot) {
    random_stream chance = {6};
    static palette_table colours;
    palette_fill(&colours, COLOURS_FIRE, 0, 1);
    const plot_key keys[] = {{"angle1", 0xFF}, {"angle2", 0xFF}, {"a much longer name", 0xFF}};
    shapes list = {0};
    for (int trial = 0; trial < 4000; trial++) {
        bool cells = trial % 2;
        plot_spec spec = {theme_get(THEME_DARK), cells ? metrics_of_cells() : metrics_of_font(12), .legend = keys};
        spec.title = trial % 3 ? "A title that may well be too long for its plot" : NULL;
        spec.note = trial % 5 ? NULL : "a note";
        spec.x = random_axis(&chance, "rate1");
        spec.y = random_axis(&chance, "energy");
        spec.bar = random_axis(&chance, "flip");
        spec.legend_count = trial / 2 % 4;
        spec.bar_colours = trial % 7 ? NULL : &colours;
        box outer = {7, 9, (float)random_between(&chance, 30, 200), (float)random_between(&chance, 12, 140)};
        if (!cells)
            outer.width *= 4, outer.height *= 4;
        plot graph;
        shapes_clear(&list, 0);
        plot_fit(&graph, &spec, outer);
        plot_begin(&graph, &list);
        plot_end(&graph);
        check_labels(&list, &graph, outer, trial);
        require(graph.x_ticks.count >= (graph.area.width > 400) + (graph.area.width > 150) ||
                spec.x.kind == AXIS_WHOLE);
    }
    shapes_free(&list);
}

static void begin_unit_plot(plot *graph, shapes *list) {
    plot_spec spec = {theme_get(THEME_LIGHT), metrics_of_font(12), .x = {.high = 1}, .y = {.low = -1, .high = 1}};
    plot_around(graph, &spec, (box){100, 50, 400, 200});
    plot_begin(graph, list);
    plot_line(graph, 1, 0xFF, 0);
}

TEST(a_long_line_is_thinned_and_keeps_its_spikes) {
    shapes list = {0};
    plot graph;
    begin_unit_plot(&graph, &list);
    for (int i = 0; i <= 1000000; i++)
        plot_add(&graph, i / 1e6, i == 123457 ? 0.9 : i == 765431 ? -0.8 : 0.1 * (i % 3));
    plot_dots(&graph, 1, 0xFF, 0);
    assert_between(list.point_count, 800, 4 * 801);
    float top = INFINITY, bottom = 0;
    for (uint32_t i = 0; i < list.point_count; i++)
        top = fminf(top, list.points[i].y), bottom = fmaxf(bottom, list.points[i].y);
    assert_near(top, 60, 1e-4);
    assert_near(bottom, 230, 1e-4);
    shapes_free(&list);
}

TEST(a_value_that_is_not_finite_leaves_a_gap) {
    shapes list = {0};
    plot graph;
    begin_unit_plot(&graph, &list);
    uint32_t before = list.count;
    const double values[] = {0, 0.5, NAN, 0.2, 1e300, INFINITY};
    for (int i = 0; i < COUNT_OF(values); i++)
        plot_add(&graph, i / 10.0, values[i]);
    assert_int_equal(list.count - before, 2);
    assert_int_equal(list.point_count, 4);
    assert_between(list.points[3].y, -1e5, 0);
    assert_near(list.points[1].x, graph.area.x + graph.area.width * axis_share(&graph.spec.x, 0.1), 1e-3);
    assert_near(list.points[1].y, graph.area.y + graph.area.height * (1 - axis_share(&graph.spec.y, 0.5)), 1e-3);
    shapes_free(&list);
}

TEST(text_is_cleaned_and_cut_between_characters) {
    shapes list = {0};
    shapes_text(&list, (point){0, 0}, 10, 0xFF, 0, "a\xff\n%s", "\x1b<b>");
    assert_string_equal(list.strings.data, "a? ?<b>");
    assert_near(metrics_draw(&list, metrics_of_cells(), (point){0, 0}, 8, 0xFF, 0, "πππππ"), 8, 0);
    assert_string_equal(list.strings.data + list.items[1].first, "πππ…");
    shapes_free(&list);
}

/* Relative luminance, as WCAG defines it. */
static double luminance(colour ink) {
    const double weights[] = {0.2126, 0.7152, 0.0722};
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        double level = ((ink >> (24 - 8 * i)) & 0xFF) / 255.0;
        sum += weights[i] * (level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    return sum;
}

static double contrast(colour a, colour b) {
    double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    return fmax(ratio, 1 / ratio);
}

TEST(ramps_grow_lighter_evenly) {
    for (colours_id id = COLOURS_FIRE; id <= COLOURS_INK; id++)
        for (int i = 0; i < 20; i++) {
            double rise =
                cbrt(luminance(palette_ramp(id, (i + 1) / 20.0))) - cbrt(luminance(palette_ramp(id, i / 20.0)));
            assert_between(rise, 0.03, 0.055);
        }
    palette_table table;
    palette_fill(&table, COLOURS_OCEAN, 1, 0);
    assert_int_equal(palette_look_up(&table, NAN), palette_ramp(COLOURS_OCEAN, 1));
    assert_int_equal(palette_look_up(&table, 7), palette_ramp(COLOURS_OCEAN, 0));
}

TEST(a_rule_is_not_labelled_across_another) {
    for (int level = 0; level < 2; level++) {
        plot_spec spec = {.theme = theme_get(THEME_DARK), .metrics = metrics_of_font(12)};
        spec.x = spec.y = (axis){"a", "m", -0.05, 1.05, AXIS_LINEAR};
        shapes list = {0};
        plot graph;
        plot_fit(&graph, &spec, (box){0, 0, 400, 250});
        plot_begin(&graph, &list);
        plot_rule(&graph, false, level, spec.theme->muted, NULL);
        plot_rule(&graph, true, 0.3, spec.theme->muted, "settled");
        box label = text_bounds(&list, &list.items[list.count - 1], spec.metrics);
        assert_true(fabsf(label.y - plot_point(&graph, 0, level).y) > graph.area.height / 2);
        plot_end(&graph);
        shapes_free(&list);
    }
}

TEST(everything_stands_out_from_its_background) {
    for (theme_id id = THEME_DARK; id <= THEME_LIGHT; id++) {
        const theme *look = theme_get(id);
        const colour words[] = {look->text, look->muted, look->accent, look->good, look->warning, look->error};
        for (int i = 0; i < COUNT_OF(words); i++)
            assert_between(contrast(words[i], look->panel), 4.5, 21);
        for (int i = 0; i < THEME_SERIES; i++)
            assert_between(contrast(look->series[i], look->panel), 3, 21);
        for (int i = 0; i < 44; i++)
            assert_between(contrast(palette_sweep((colours_id)(i / 11), look, i % 11 / 10.0), look->background), 1.9,
                           21);
    }
    assert_int_equal(colour_mix(0x000000FF, 0xFF804001, 0.5), 0x80402080);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_for_their_kind),
        cmocka_unit_test(a_nearly_constant_value_is_marked_from_an_offset),
        cmocka_unit_test(labels_never_collide_or_leave_the_plot),
        cmocka_unit_test(a_long_line_is_thinned_and_keeps_its_spikes),
        cmocka_unit_test(a_value_that_is_not_finite_leaves_a_gap),
        cmocka_unit_test(text_is_cleaned_and_cut_between_characters),
        cmocka_unit_test(ramps_grow_lighter_evenly),
        cmocka_unit_test(a_rule_is_not_labelled_across_another),
        cmocka_unit_test(everything_stands_out_from_its_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
