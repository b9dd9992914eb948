/* `pendula run` for the page: the same rows, as CSV, a slice at a time. */
#include "glue.h"

#include "analysis/measure/rows.h"
#include "scene/formats.h"
#include "scene/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLICE_BYTES = 1 << 17, SLICE_ROWS = 1000 };

typedef struct {
    pnd_scene *scene;
    script_law *script;
    rows *source;
    column_list chosen;
    bool has_header;
} page_run;

page_run *run_open(const char *words, int count, const char *time, const char *every, const char *skip,
                   const char *select, bool impacts, int channel);
const char *run_script(const page_run *self);
bool run_script_is_typed(const page_run *self);
pnd_status run_next(page_run *self);
const char *run_text(void);
void run_close(page_run *self);

/* `words` are as on the command line, each ending in a NUL. */
static pnd_status read_scene(page_run *self, const char *words, int count) {
    bool named = count > 0 && (!strchr(words, '=') || scene_is_link(words));
    TRY(pnd_scene_open(named ? words : NULL, &self->scene, &page_failure));
    for (int i = 0; i < count; i++, words += strlen(words) + 1)
        if (i > 0 || !named)
            TRY(scene_assign(self->scene, words, &page_failure));
    return scene_check(self->scene, &page_failure);
}

static pnd_status start(page_run *self, const char *time, const char *every, const char *skip, bool impacts,
                        int channel) {
    rows_request request = {
        .time = ROWS_DEFAULT_TIME, .every = ROWS_DEFAULT_EVERY, .impacts = impacts, .copies.threads = 1};
    if (*time)
        TRY(value_parse(time, QUANTITY_TIME, "time", &request.time, &page_failure));
    if (*every)
        TRY(value_parse(every, QUANTITY_TIME, "every", &request.every, &page_failure));
    if (*skip)
        TRY(value_parse(skip, QUANTITY_TIME, "skip", &request.skip, &page_failure));
    if (scene_uses(self->scene, KEY_CONTROL_LAW) && scene_int(self->scene, KEY_CONTROL_LAW) == LAW_SCRIPT) {
        self->script = script_law_create(channel);
        if (!self->script)
            return FAIL_NO_MEMORY(&page_failure);
        request.outside = &self->script->base;
    }
    return rows_open(self->scene, &request, &self->source, &page_failure);
}

static pnd_status choose_columns(page_run *self, const char *select) {
    int count;
    const char *const *names = rows_columns(self->source, &count);
    column_list usual = {0}, *into = *select ? &usual : &self->chosen;
    pnd_status status = PND_OK;
    for (int i = 0; i < count && status == PND_OK; i++) {
        named_column column = {.unit = "", .index = i};
        snprintf(column.name, sizeof column.name, "%s", names[i]);
        status = column_list_add(into, column, &page_failure);
    }
    if (status == PND_OK && *select)
        status = column_list_choose(&self->chosen, &usual, rows_sim(self->source), select, "select", &page_failure);
    column_list_free(&usual);
    return status;
}

/* NULL on failure. An option that is empty has its default. */
page_run *EXPORTED(run_open)(const char *words, int count, const char *time, const char *every, const char *skip,
                             const char *select, bool impacts, int channel) {
    page_run *self = calloc(1, sizeof *self);
    pnd_status status = self ? read_scene(self, words, count) : FAIL_NO_MEMORY(&page_failure);
    if (status == PND_OK && start(self, time, every, skip, impacts, channel) == PND_OK &&
        choose_columns(self, select) == PND_OK)
        return self;
    run_close(self);
    return NULL;
}

/* The script that is in charge, or NULL. */
const char *EXPORTED(run_script)(const page_run *self) {
    return self->script ? scene_text(self->scene, KEY_CONTROL_SCRIPT) : NULL;
}

/* False for a script that came in a link. */
bool EXPORTED(run_script_is_typed)(const page_run *self) {
    return !scene_is_set(self->scene, KEY_CONTROL_SCRIPT) || scene_is_typed(self->scene, KEY_CONTROL_SCRIPT);
}

/* Leaves the next lines for run_text. Gives PND_BUSY while there are more to come. */
pnd_status EXPORTED(run_next)(page_run *self) {
    int columns = self->chosen.count;
    const named_column *chosen = self->chosen.columns;
    bool derived = false;
    for (int i = 0; i < columns; i++)
        derived |= chosen[i].read != NULL;
    text_clear(&page_reply);
    for (int i = 0; i < columns && !self->has_header; i++)
        text_printf(&page_reply, "%s%c", chosen[i].name, i + 1 < columns ? ',' : '\n');
    self->has_header = true;
    for (int count = 0; count < SLICE_ROWS && page_reply.size < SLICE_BYTES; count++) {
        const double *row;
        TRY(rows_next(self->source, &row, &page_failure));
        if (!row)
            return PND_OK;
        column_moment moment = derived ? rows_moment(self->source, row) : (column_moment){0};
        for (int i = 0; i < columns; i++) {
            text_append_number(&page_reply, column_value(&chosen[i], row, &moment));
            text_append(&page_reply, i + 1 < columns ? "," : "\n");
        }
        if (page_reply.failed)
            return FAIL_NO_MEMORY(&page_failure);
    }
    return PND_BUSY;
}

const char *EXPORTED(run_text)(void) {
    return text_string(&page_reply);
}

void EXPORTED(run_close)(page_run *self) {
    if (!self)
        return;
    rows_close(self->source);
    column_list_free(&self->chosen);
    free(self->script);
    pnd_scene_free(self->scene);
    free(self);
}
