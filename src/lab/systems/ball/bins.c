/* Copies pass through each other, so they never pile up. Where a floor is parted into bins, a bar stands for each pile.
 */
#include "lab/systems/ball/editor.h"

#include <stdio.h>

enum { FEWEST_BINS = 3, MOST_BINS = 64 };

typedef struct {
    double left, right; /* m */
    int balls;
} floor_bin;

typedef struct {
    floor_bin at[MOST_BINS];
    int count;
    double floor, rim; /* m; the rim is the lowest of any bin's */
} bin_row;

static planar corner(const plane_outline *of, int index) {
    return of->edges[(index + of->count) % of->count].start;
}

/* A bin is a wall that runs along the lowest level of the room, between two that rise. */
static void find_bins(const plane_outline *of, bin_row *row) {
    *row = (bin_row){.floor = INFINITY, .rim = INFINITY};
    for (int i = 0; i < of->count; i++)
        row->floor = fmin(row->floor, corner(of, i).y);
    for (int i = 0; i < of->count && row->count < MOST_BINS; i++) {
        planar from = corner(of, i), to = corner(of, i + 1);
        double rim = fmin(corner(of, i - 1).y, corner(of, i + 2).y);
        if (from.y != row->floor || to.y != row->floor || rim == row->floor)
            continue;
        row->at[row->count++] = (floor_bin){fmin(from.x, to.x), fmax(from.x, to.x), 0};
        row->rim = fmin(row->rim, rim);
    }
}

/* Gives the count of the fullest bin. */
static int count_balls(const trial *all, bin_row *row) {
    int most = 0;
    for (int copy = 0; copy < ensemble_count(all->copies); copy++) {
        spatial ball = copy_tip(all->copies, &all->main, copy);
        for (floor_bin *bin = row->at; ball.y < row->rim && bin < row->at + row->count; bin++)
            if (ball.x >= bin->left && ball.x <= bin->right && ++bin->balls > most)
                most = bin->balls;
    }
    return most;
}

void bins_draw(const experiment *of, const stage *on) {
    const room_editor *editor = of->own;
    if (!of->trial.copies || of->held || editor->tool != TOOL_NONE || editor->layout.outlines.count == 0)
        return;
    bin_row row;
    find_bins(&editor->layout.outlines.at[0], &row);
    if (row.count < FEWEST_BINS)
        return;
    /* The bars grow as the balls arrive, until one would overflow. */
    double full = 1.2 * fmax(count_balls(&of->trial, &row), 1.5 * ensemble_count(of->trial.copies) / row.count);
    for (const floor_bin *bin = row.at; bin < row.at + row.count; bin++) {
        if (bin->balls == 0)
            continue;
        point top = stage_point(on, (planar){bin->left, row.floor + (row.rim - row.floor) * bin->balls / full});
        point foot = stage_point(on, (planar){bin->right, row.floor});
        box bar = {top.x, top.y, foot.x - top.x, foot.y - top.y};
        shapes_box(on->list, bar, 0, 0, colour_fade(stage_colour(on, 0.6), 0.55), 0);
        char words[16];
        snprintf(words, sizeof words, "%d", bin->balls);
        if (metrics_width(on->metrics, words) < bar.width && !on->coarse)
            shapes_text(on->list, (point){bar.x + bar.width / 2, bar.y - 0.6F * on->metrics.line}, on->metrics.size,
                        on->theme->text, SHAPE_CENTRED, "%s", words);
    }
}
