#include "figures/map_sheet.h"

#include "figures/figure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FONT_SIZE 13
#define MARGIN 18      /* logical pixels */
#define USUAL_SIDE 720 /* the same, of the map */
#define LEAST_WIDTH 480
#define LEAST_HEIGHT 240

static int times_to_reach(int length, int wanted) {
    return (wanted + length - 1) / length;
}

static void choose_size(map_sheet *sheet, const map *grid) {
    int zoom = times_to_reach(grid->width > grid->height ? grid->width : grid->height, USUAL_SIDE);
    sheet->wide = grid->width * zoom < LEAST_WIDTH ? times_to_reach(grid->width, LEAST_WIDTH) : zoom;
    sheet->tall = grid->height * zoom < LEAST_HEIGHT ? times_to_reach(grid->height, LEAST_HEIGHT) : zoom;
    double side = fmin(grid->width * sheet->wide, 1.5 * grid->height * sheet->tall);
    sheet->scale = fmax(rint(2 * side / USUAL_SIDE) / 2, 1);
}

typedef struct {
    char title[FIGURE_TITLE_SIZE], note[160], never[64];
    plot_key keys[3];
} captions;

static void write_heading(captions *words, const map_subject *shown) {
    const map *grid = shown->grid;
    const map_question *asked = &grid->question;
    char subject[96], after[40] = "";
    if (*asked->of)
        snprintf(subject, sizeof subject, "%s of %s", asked->measure->label, asked->of);
    else if (asked->link == FLIP_ANY_ANGLE)
        snprintf(subject, sizeof subject, "%s", asked->measure->label);
    else
        snprintf(subject, sizeof subject, "%s link %d", asked->measure->label, asked->link + 1);
    figure page = figure_begin(asked->scene, "", FIGURE_WIDTH, FIGURE_HEIGHT);
    figure_title(&page, subject, words->title);
    if (asked->skip > 0)
        snprintf(after, sizeof after, " after the first %g s", asked->skip);
    snprintf(words->note, sizeof words->note, "%d × %d runs of %g s%s%s", grid->width * grid->supersample,
             grid->height * grid->supersample, asked->time, after, asked->draft ? ", at draft precision" : "");
}

static int write_legend(captions *words, const map_question *asked, const map_colours *colours, bool any_failed) {
    int count = 0;
    snprintf(words->never, sizeof words->never, "no flip in %g s (inf)", asked->time);
    if (asked->measure->values == MAP_TIMES)
        words->keys[count++] = (plot_key){words->never, MAP_NEVER_COLOUR};
    if (asked->measure == &map_lyapunov && system_of(asked->scene)->impacts)
        words->keys[count++] = (plot_key){"comes to rest (-inf)", MAP_NEVER_COLOUR};
    if (asked->measure->values == MAP_VERDICTS) {
        words->keys[count++] = (plot_key){"balanced", palette_look_up(&colours->palette, 1)};
        words->keys[count++] = (plot_key){"not balanced", palette_look_up(&colours->palette, 0)};
    }
    if (any_failed)
        words->keys[count++] =
            (plot_key){asked->measure->missing ? "no value (nan)" : "impossible or failed (nan)", colours->failed};
    return count;
}

/* Lays the plot out so that the map begins on a whole pixel. */
static void place_plot(map_sheet *sheet, const map *grid, const plot_spec *spec, plot *graph) {
    double scale = sheet->scale;
    box area = {0, 0, (float)(grid->width * sheet->wide / scale), (float)(grid->height * sheet->tall / scale)};
    plot_around(graph, spec, area);
    /* Even in logical pixels, since the scale may be a half. */
    area.x = 2 * ceilf((MARGIN - graph->outer.x) / 2);
    area.y = 2 * ceilf((MARGIN - graph->outer.y) / 2);
    plot_around(graph, spec, area);
    sheet->left = (int)lrint(area.x * scale);
    sheet->top = (int)lrint(area.y * scale);
    sheet->width = (int)ceil((graph->outer.x + graph->outer.width + MARGIN) * scale);
    sheet->height = (int)ceil((graph->outer.y + graph->outer.height + MARGIN) * scale);
}

pnd_status map_sheet_draw(map_sheet *sheet, const map_subject *shown, const shape_image *image, pnd_error *error) {
    const map *grid = shown->grid;
    const map_question *asked = &grid->question;
    const theme *look = theme_get((theme_id)scene_int(asked->scene, KEY_VIEW_THEME));
    *sheet = (map_sheet){.width = grid->width, .height = grid->height, .wide = 1, .tall = 1, .scale = 1};
    shapes_clear(&sheet->list, look->background);
    if (shown->bare) {
        if (image)
            shapes_image(&sheet->list, (box){0, 0, (float)grid->width, (float)grid->height}, *image);
        return sheet->list.failed ? FAIL_NO_MEMORY(error) : PND_OK;
    }
    captions words;
    char x_name[KEY_NAME_SIZE], y_name[KEY_NAME_SIZE];
    write_heading(&words, shown);
    plot_spec spec = {.theme = look,
                      .metrics = metrics_of_font(FONT_SIZE),
                      .title = words.title,
                      .note = words.note,
                      .x = map_plot_axis(asked->x, grid->x, x_name),
                      .y = map_plot_axis(asked->y, grid->y, y_name),
                      .legend = words.keys,
                      .legend_count = write_legend(&words, asked, shown->colours, shown->any_failed),
                      .bar_colours = asked->measure->values == MAP_VERDICTS ? NULL : &shown->colours->palette,
                      .bar = shown->colours->scale,
                      .no_grid = true};
    if (shown->words.title)
        spec.title = shown->words.title, spec.note = NULL;
    if (shown->words.x)
        spec.x.name = shown->words.x, spec.x.unit = NULL;
    if (shown->words.y)
        spec.y.name = shown->words.y, spec.y.unit = NULL;
    plot graph;
    choose_size(sheet, grid);
    place_plot(sheet, grid, &spec, &graph);
    plot_begin(&graph, &sheet->list);
    if (image)
        plot_image(&graph, *image);
    plot_end(&graph);
    return sheet->list.failed ? FAIL_NO_MEMORY(error) : PND_OK;
}
