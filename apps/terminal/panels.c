/* Framed lists: what they share, the scene picker and the help. */
#include "scene/formats.h"
#include "terminal/view.h"

#include <stdio.h>
#include <string.h>

#define WHOLE_LIST 1000000 /* a stride that reaches either end */
#define SUGGESTION_ROWS 3

region panel_frame(view *self, region area, const char *title) {
    grid *page = &self->page;
    self->frame = area;
    grid_fill(page, area, ' ', on_panel(self, self->theme->text));
    if (area.rows < 5)
        return (region){area.column + 1, area.row, area.columns - 2, area.rows};
    style line = on_panel(self, colour_mix(self->theme->border, self->theme->muted, 0.3));
    int right = area.column + area.columns - 1, bottom = area.row + area.rows - 1;
    grid_fill(page, (region){area.column, area.row, area.columns, 1}, U'─', line);
    grid_fill(page, (region){area.column, bottom, area.columns, 1}, U'─', line);
    grid_fill(page, (region){area.column, area.row, 1, area.rows}, U'│', line);
    grid_fill(page, (region){right, area.row, 1, area.rows}, U'│', line);
    grid_put(page, area.column, area.row, U'╭', line);
    grid_put(page, right, area.row, U'╮', line);
    grid_put(page, area.column, bottom, U'╰', line);
    grid_put(page, right, bottom, U'╯', line);
    grid_write(page, area.column + 1, area.row, area.columns - 2, in_bold(on_panel(self, self->theme->text)), title);
    return (region){area.column + 2, area.row + 1, area.columns - 4, area.rows - 2};
}

void panel_scroll(view *self, region area, int count, int first, int last) {
    int top = self->list.top;
    if (self->reveal)
        top = larger(smaller(top, first), last - area.rows + 1);
    top = within(top, 0, count - area.rows);
    self->reveal = false;
    self->list = (scroller){area, top};
    if (area.rows < 1 || count < 2 || count <= area.rows)
        return;
    int length = larger(area.rows * area.rows / count, 1), start = top * (area.rows - length) / (count - area.rows);
    grid_fill(&self->page, (region){self->frame.column + self->frame.columns - 1, area.row + start, 1, length}, U'┃',
              on_panel(self, self->theme->muted));
}

int panel_stride(const view *self, unsigned key) {
    int size = key == LAB_KEY_UP || key == LAB_KEY_DOWN         ? 1
               : key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN ? larger(self->list.area.rows - 1, 1)
               : key == INPUT_HOME || key == INPUT_END          ? WHOLE_LIST
                                                                : 0;
    return key == LAB_KEY_UP || key == INPUT_PAGE_UP || key == INPUT_HOME ? -size : size;
}

/* Frames a list in the middle of `over`. */
static region centred_list(view *self, region over, int columns, int lines, const char *title) {
    columns = smaller(columns + 4, over.columns);
    int rows = smaller(lines + 2, over.rows);
    region area = {over.column + (over.columns - columns) / 2, over.row + (over.rows - rows) / 2, columns, rows};
    return panel_frame(self, area, title);
}

/* ---- Scenes ---- */

int scenes_present(const view *self) {
    for (int i = 0; i < builtin_scene_count(); i++)
        if (strcmp(builtin_scene_at(i)->name, lab_scene_name(self->lab)) == 0)
            return i;
    return 0;
}

/* Takes the bottom of `area` for what to try in the chosen scene. */
static void draw_suggestion(view *self, region *area) {
    if (area->rows < 3 * SUGGESTION_ROWS)
        return;
    area->rows -= SUGGESTION_ROWS;
    region rule = {area->column, area->row + area->rows, area->columns, 1};
    grid_fill(&self->page, rule, U'─', on_panel(self, self->theme->border));
    grid_wrap(&self->page, (region){rule.column, rule.row + 1, rule.columns, SUGGESTION_ROWS - 1},
              on_panel(self, self->theme->text), builtin_scene_at(self->chosen)->suggestion);
}

/* Each topic is named beside its first scene, if there is room. */
void scenes_draw(view *self, region over) {
    int count = builtin_scene_count(), topics = 0, names = 0, summaries = 0;
    for (int i = 0; i < count; i++) {
        topics = larger(topics, grid_width(&self->page, builtin_scene_at(i)->topic) + 2);
        names = larger(names, grid_width(&self->page, builtin_scene_at(i)->name) + 2);
        summaries = larger(summaries, grid_width(&self->page, builtin_scene_at(i)->summary));
    }
    region area = centred_list(self, over, topics + names + summaries, count + SUGGESTION_ROWS, " Scenes ");
    topics = area.columns >= topics + names ? topics : 0;
    draw_suggestion(self, &area);
    panel_scroll(self, area, count, self->chosen, self->chosen);
    for (int i = 0; i < area.rows && self->list.top + i < count; i++) {
        int index = self->list.top + i, row = area.row + i, column = area.column + topics, room = area.columns - topics;
        const builtin_scene *scene = builtin_scene_at(index);
        style summary = index == self->chosen ? as_chosen(self) : on_panel(self, self->theme->muted);
        style name = in_bold(index == self->chosen ? summary : on_panel(self, self->theme->text));
        if (topics && (i == 0 || strcmp(scene->topic, builtin_scene_at(index - 1)->topic) != 0))
            grid_write(&self->page, area.column, row, topics, in_bold(on_panel(self, self->theme->accent)),
                       scene->topic);
        grid_fill(&self->page, (region){column - 1, row, room + 2, 1}, ' ', summary);
        grid_write(&self->page, column, row, room, name, scene->name);
        if (room - names >= 8)
            grid_write(&self->page, column + names, row, room - names, summary, scene->summary);
    }
}

bool scenes_input(view *self, const input_event *event) {
    int stride = event->kind == INPUT_WHEEL ? -event->notches : panel_stride(self, event->key);
    bool pointed = event->kind == INPUT_POINTER && region_holds(self->list.area, event->column, event->row);
    int wanted = pointed ? self->list.top + event->row - self->list.area.row : self->chosen + stride;
    self->chosen = within(wanted, 0, builtin_scene_count() - 1);
    self->reveal = true;
    if (event->key != LAB_KEY_ENTER && !(pointed && event->pointer == LAB_POINTER_DOWN))
        return stride || pointed;
    lab_open_builtin(self->lab, self->chosen, NULL);
    view_toggle(self, PANEL_NONE);
    return true;
}

/* ---- Help ---- */

static const lab_pair own_help[] = {{"Tab", "Show or hide the settings"},
                                    {(const char[]){LOG_KEY, 0}, "Show or hide what a C controller prints"},
                                    {"Ctrl-_ Ctrl-Y", "Undo and redo"},
                                    {"Ctrl-L", "Draw the screen again"},
                                    {"Ctrl-Z", "Suspend"}};

enum { MOST_HELP = 1 + LAB_MOST_PAIRS + COUNT_OF(own_help) };

/* What to try, the lab's keys and the terminal's own. Returns how many there are. */
static int gather_help(view *self, lab_pair pairs[MOST_HELP]) {
    pairs[0] = (lab_pair){"Try this", lab_scene_suggestion(self->lab)};
    int count, first = *pairs[0].text != '\0';
    const lab_pair *from_lab = lab_help(self->lab, &count);
    memcpy(pairs + first, from_lab, (size_t)count * sizeof *pairs);
    memcpy(pairs + first + count, own_help, sizeof own_help);
    return first + count + COUNT_OF(own_help);
}

/* Long lines are wrapped. Draws what is scrolled into `area`, and returns how many lines there are in all. */
static int lay_out_help(view *self, region area, int keys) {
    lab_pair pairs[MOST_HELP];
    int count = gather_help(self, pairs), line = 0;
    for (int i = 0; i < count; i++) {
        const lab_pair *pair = &pairs[i];
        int row = line - self->list.top;
        bool shown = row >= 0 && row < area.rows;
        if (shown)
            grid_write(&self->page, area.column, area.row + row, keys - 1, in_bold(on_panel(self, self->theme->accent)),
                       pair->label);
        region words = {area.column + keys, area.row + row, area.columns - keys, shown ? area.rows - row : 0};
        line += larger(grid_wrap(&self->page, words, on_panel(self, self->theme->text), pair->text), 1);
    }
    return line;
}

void help_draw(view *self, region over) {
    lab_pair pairs[MOST_HELP];
    int count = gather_help(self, pairs), keys = 0, words = 0;
    for (int i = 0; i < count; i++) {
        keys = larger(keys, grid_width(&self->page, pairs[i].label) + 2);
        words = larger(words, grid_width(&self->page, pairs[i].text));
    }
    keys = smaller(keys, over.columns / 3);
    int columns = smaller(keys + words, over.columns - 4);
    int lines = lay_out_help(self, (region){.columns = columns}, keys);
    region area = centred_list(self, over, columns, lines, " Keys ");
    panel_scroll(self, area, lines, 0, 0);
    lay_out_help(self, area, keys);
}

bool help_input(view *self, const input_event *event) {
    int stride = event->kind == INPUT_WHEEL ? -event->notches : panel_stride(self, event->key);
    self->list.top = within(self->list.top + stride, 0, WHOLE_LIST);
    if (event->key == LAB_KEY_ENTER)
        view_toggle(self, PANEL_NONE);
    return stride || event->key == LAB_KEY_ENTER;
}
