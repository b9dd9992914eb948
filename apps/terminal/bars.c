/* The rows above and below the picture. Each gives way as the screen shrinks. */
#include "terminal/view.h"

#include <stdio.h>
#include <string.h>

#define GAP 2 /* columns between items */

static region take_top(region *rest, int rows) {
    region taken = {rest->column, rest->row, rest->columns, smaller(rows, rest->rows)};
    rest->row += taken.rows;
    rest->rows -= taken.rows;
    return taken;
}

static region take_bottom(region *rest, int rows) {
    rows = smaller(rows, rest->rows);
    rest->rows -= rows;
    return (region){rest->column, rest->row + rest->rows, rest->columns, rows};
}

static style on_background(const view *self, colour ink) {
    return (style){ink, self->theme->background, 0};
}

/* ---- Title and readouts ---- */

void bars_draw_title(view *self, region *rest) {
    grid *page = &self->page;
    region bar = take_top(rest, 1);
    grid_fill(page, bar, ' ', on_panel(self, self->theme->text));
    const lab_status *state = lab_state(self->lab);
    const char *name = lab_scene_name(self->lab), *slash = strrchr(name, '/');
    name = slash ? slash + 1 : *name ? name : "pendula";

    int end = bar.columns - 1, at = 1, room = smaller(end - at - grid_width(page, state->mode) - GAP, end / 2);
    if (room >= 4)
        at += grid_write(page, at, bar.row, room, in_bold(on_panel(self, self->theme->accent)), name) + GAP;
    colour ink = state->paused ? self->theme->warning : self->theme->text;
    at += grid_write(page, at, bar.row, end - at, on_panel(self, ink), state->mode) + GAP;
    if (lab_is_edited(self->lab) && end - at >= grid_width(page, "edited"))
        at += grid_write(page, at, bar.row, end - at, on_panel(self, self->theme->warning), "edited") + GAP;

    int count;
    const lab_readout *readouts = lab_readouts(self->lab, &count);
    for (int i = 0; i < count; i++) {
        int width = grid_width(page, readouts[i].text);
        if (!(readouts[i].flags & LAB_READOUT_STATUS) || end - at < smaller(width, 16))
            continue;
        bool is_phrase = readouts[i].flags & LAB_READOUT_PHRASE;
        at = is_phrase ? larger(at, end - width) : at;
        ink = is_phrase ? self->theme->muted : self->theme->good;
        at += grid_write(page, at, bar.row, end - at, on_panel(self, ink), readouts[i].text) + GAP;
    }
}

/* With readouts in rows of `across`, the width of one column. */
static int column_width(const view *self, int column, int across, int rows) {
    int width = 0;
    for (int i = column; i < smaller(across * rows, self->held.readout_count); i += across)
        width = larger(width, self->held.widths[i]);
    return width;
}

static int most_across(const view *self, int rows) {
    int across = (self->held.readout_count + rows - 1) / rows;
    for (; across > 1; across--) {
        int total = 2 - GAP;
        for (int column = 0; column < across; column++)
            total += column_width(self, column, across, rows) + GAP;
        if (total <= self->page.columns)
            break;
    }
    return across;
}

void bars_draw_readouts(view *self, region *rest) {
    grid *page = &self->page;
    int all, count = 0;
    const lab_readout *readouts = lab_readouts(self->lab, &all), *shown[MOST_READOUTS];
    for (int i = 0; i < all && count < MOST_READOUTS; i++)
        if (!(readouts[i].flags & LAB_READOUT_STATUS))
            shown[count++] = &readouts[i];
    if (count != self->held.readout_count)
        memset(self->held.widths, 0, sizeof self->held.widths);
    self->held.readout_count = count;
    for (int i = 0; i < count; i++) {
        int sign = !strchr(shown[i]->text, '-'); /* room for one */
        int width = grid_width(page, shown[i]->label) + 1 + sign + grid_width(page, shown[i]->text);
        self->held.widths[i] = larger(self->held.widths[i], width);
    }

    int rows = page->rows < 8 ? 0 : page->rows < 12 ? 1 : page->rows < 24 ? 2 : 3;
    while (rows > 1 && (rows - 1) * most_across(self, rows - 1) >= count)
        rows--;
    self->held.readout_rows = larger(self->held.readout_rows, rows);
    region area = take_top(rest, self->held.readout_rows);
    int across = area.rows ? most_across(self, area.rows) : 0;
    for (int column = 0, start = 1; column < across; start += column_width(self, column++, across, area.rows) + GAP)
        for (int i = column, row = area.row; i < smaller(count, across * area.rows); i += across, row++) {
            int at = start, end = area.columns;
            at += grid_write(page, at, row, end - at, on_background(self, self->theme->muted), shown[i]->label) + 1;
            grid_write(page, at, row, end - at, on_background(self, self->theme->text), shown[i]->text);
        }
}

/* ---- Hints ---- */

static const lab_pair *hints_now(view *self, int *count) {
    static const lab_pair typing[] = {{"Enter", "set"}, {"Esc", "cancel"}};
    static const lab_pair settings[] = {
        {"Up Down", "choose"}, {"Left Right", "change"}, {"Enter", "type a value"}, {"Esc", "close"}};
    static const lab_pair scenes[] = {{"Up Down", "choose"}, {"Enter", "open"}, {"Esc", "close"}};
    static const lab_pair help[] = {{"Esc", "close"}, {"Up Down", "scroll"}};
    if (self->panel == PANEL_NONE)
        return lab_hints(self->lab, count);
    if (self->panel == PANEL_SETTINGS) {
        *count = self->typing ? COUNT_OF(typing) : COUNT_OF(settings);
        return self->typing ? typing : settings;
    }
    *count = self->panel == PANEL_SCENES ? COUNT_OF(scenes) : COUNT_OF(help);
    return self->panel == PANEL_SCENES ? scenes : help;
}

static int hint_width(const view *self, const lab_pair *hint) {
    return grid_width(&self->page, hint->label) + 1 + grid_width(&self->page, hint->text);
}

static void draw_hint(view *self, int column, int row, const lab_pair *hint) {
    int end = self->page.columns;
    column +=
        grid_write(&self->page, column, row, end - column, in_bold(on_panel(self, self->theme->text)), hint->label);
    grid_write(&self->page, column + 1, row, end - column - 1, on_panel(self, self->theme->muted), hint->text);
}

static int hint_rows(view *self) {
    int count, total = 2 - GAP;
    const lab_pair *hints = lab_hints(self->lab, &count);
    for (int i = 0; i < count; i++)
        total += hint_width(self, &hints[i]) + GAP;
    self->held.hint_rows = larger(self->held.hint_rows, total > self->page.columns ? 2 : 1);
    return self->page.rows >= 18 ? self->held.hint_rows : self->page.rows >= 4;
}

/* The way to help and the way out keep the last places, whatever else is cut. */
void bars_draw_hints(view *self, region *rest) {
    region bar = take_bottom(rest, hint_rows(self));
    if (!bar.rows)
        return;
    grid_fill(&self->page, bar, ' ', on_panel(self, self->theme->text));
    int kept = self->panel != PANEL_NONE ? 0 : bar.columns * bar.rows >= 150 ? LAB_STANDING_HINTS : 2;
    int count;
    const lab_pair *hints = hints_now(self, &count);
    int last_row = bar.row + bar.rows - 1, last_end = bar.columns - 1;
    for (int i = count - 1; i >= count - kept; i--) {
        last_end -= hint_width(self, &hints[i]);
        draw_hint(self, last_end, last_row, &hints[i]);
        last_end -= GAP;
    }

    int at = 1, row = bar.row;
    for (int i = 0; i < count - kept; i++) {
        int width = hint_width(self, &hints[i]);
        if (row < last_row && at + width > bar.columns - 1) {
            row++;
            at = 1;
        }
        if (row == last_row && at + width > last_end)
            continue;
        draw_hint(self, at, row, &hints[i]);
        at += width + GAP;
    }
}

/* ---- Messages ---- */

void bars_draw_log(view *self, region *rest) {
    int count = self->code ? livecode_log_count(self->code) : 0;
    self->log.area = (region){0};
    if (!count || self->log.hidden || rest->rows < 10)
        return;
    region area = take_bottom(rest, 1 + within(rest->rows / 6, 2, 10));
    region rule = take_top(&area, 1);
    self->log.area = area;
    self->log.back = within(self->log.back, 0, count - area.rows);

    char title[64];
    if (self->log.back)
        snprintf(title, sizeof title, " Output, %d lines back (PgDn) ", self->log.back);
    else
        snprintf(title, sizeof title, " Output (%c hides, PgUp scrolls) ", LOG_KEY);
    grid_fill(&self->page, rule, U'─', on_background(self, self->theme->border));
    grid_write(&self->page, 1, rule.row, rule.columns - 2, on_background(self, self->theme->muted), title);
    int first = larger(count - self->log.back - area.rows, 0);
    for (int i = 0; i < area.rows && first + i < count; i++)
        grid_write(&self->page, 1, area.row + i, area.columns - 2, on_background(self, self->theme->text),
                   livecode_log_line(self->code, first + i));
}

int bars_notice_rows(view *self, region area) {
    int needed =
        grid_wrap(&self->page, (region){.columns = area.columns - 2}, (style){0}, lab_state(self->lab)->notice);
    return smaller(needed, within(area.rows / 2, 2, 6));
}

void bars_draw_suggestion(view *self, int row) {
    char advice[320];
    snprintf(advice, sizeof advice, "Try this. %s", lab_scene_suggestion(self->lab));
    int room = self->page.columns - 2;
    if (*lab_scene_suggestion(self->lab))
        grid_write(&self->page, 1, row, room, on_background(self, self->theme->muted),
                   grid_width(&self->page, advice) <= room ? advice : "Press ? for something to try.");
}

void bars_draw_notice(view *self, region area) {
    region rows = take_bottom(&area, bars_notice_rows(self, area));
    const lab_status *state = lab_state(self->lab);
    style look = state->severity == LAB_ERROR     ? in_bold(on_background(self, self->theme->error))
                 : state->severity == LAB_WARNING ? in_bold(on_background(self, self->theme->warning))
                                                  : on_background(self, self->theme->good);
    grid_fill(&self->page, rows, ' ', look);
    grid_wrap(&self->page, (region){1, rows.row, rows.columns - 2, rows.rows}, look, state->notice);
}
