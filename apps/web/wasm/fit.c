/* `pendula fit` for the page, which also carries the errors of the measured values into those of the fitted ones. */
#include "fit/fit.h"

#include "figures/wording.h"
#include "fit_request.h"
#include "glue.h"
#include "scene/options.h"
#include "scene/value.h"

#include <string.h>

enum { MOST_GIVEN = 128 };

/* A value that the fit takes as given. */
typedef struct {
    key_ref key;
    const pnd_result *row; /* of the reading's "keys" */
    double value, error;
    bool assumed;            /* nobody measured it */
    double shifts[MAX_FREE]; /* of each fitted value, when this one moves by its error */
} given_value;

typedef struct {
    fit_job job;
    given_value given[MOST_GIVEN];
    int given_count;
    int fits, fits_done;
    pnd_result *result;
} page_fit;

void IMPORTED(fit_progress)(double fraction);
pnd_result *fit_solve(const pnd_result *request, const char *bytes, size_t size);

static int report_progress(void *context, double fraction) {
    const page_fit *self = context;
    fit_progress((self->fits_done + fraction) / self->fits);
    return 1;
}

static const pnd_result *row_at(const page_fit *self, int index) {
    return pnd_result_item(pnd_result_field(self->job.reading, "keys"), index);
}

static const char *typed_for(const page_fit *self, const char *field, const char *key) {
    return pnd_result_text(pnd_result_field(self->job.request, field), key);
}

/* Sets a row's value as it was typed, and keeps it if the fit is to take it as given. */
static pnd_status take_row(page_fit *self, const pnd_result *row, pnd_error *error) {
    const char *name = pnd_result_text(row, "key"), *typed = typed_for(self, "values", name);
    given_value made = {.row = row, .assumed = !typed && !pnd_result_field(row, "source")};
    TRY(key_find(name, &made.key, error));
    if (typed) {
        TRY(value_parse_for(made.key, typed, &made.value, error));
        TRY(scene_set_number(self->job.scene, made.key, made.value, error));
    }
    if (result_lists(self->job.request, "free", name))
        return options_append(self->job.options, "free", name, error);
    const char *doubt = typed_for(self, "errors", name);
    doubt = doubt || typed ? doubt : pnd_result_text(row, "error");
    if (doubt &&
        (value_parse_for(made.key, doubt, &made.error, NULL) != PND_OK || !(made.error >= 0) || !isfinite(made.error)))
        return FAIL(error, PND_BAD_VALUE, "the error of %s is \"%.40s\"; it must be a number from zero up", name,
                    doubt);
    made.value = scene_item(self->job.scene, made.key.id, made.key.item < 0 ? 0 : made.key.item);
    if ((typed || doubt || pnd_result_number(row, "main") != 0) && self->given_count < MOST_GIVEN) {
        self->given[self->given_count++] = made;
        self->fits += made.error > 0;
    }
    return PND_OK;
}

/* The effect of a given value's error, from a second fit with that value moved by it. */
static pnd_status find_shifts(page_fit *self, given_value *given, pnd_error *error) {
    pnd_scene *moved;
    pnd_result *second = NULL;
    self->fits_done++;
    TRY(pnd_scene_open(pnd_result_text(self->result, "scene"), &moved, error));
    pnd_status status = scene_set_number(moved, given->key, given->value + given->error, error);
    if (status == PND_OK)
        status = pnd_fit(moved, self->job.options, &second, error);
    const pnd_result *values = pnd_result_field(self->result, "values"), *value;
    for (int i = 0; status == PND_OK && (value = pnd_result_item(values, i)); i++)
        given->shifts[i] = fabs(pnd_result_number(pnd_result_field(second, "values"), pnd_result_name(value)) -
                                pnd_result_number(value, NULL));
    pnd_result_free(second);
    pnd_scene_free(moved);
    return status;
}

static const char *label_of(const page_fit *self, const char *key) {
    for (int i = 0; row_at(self, i); i++)
        if (strcmp(pnd_result_text(row_at(self, i), "key"), key) == 0)
            return pnd_result_text(row_at(self, i), "label");
    return key;
}

/* Independent errors add in quadrature. The sum replaces the result's own, so that the figure has it too. */
static void add_finding(const page_fit *self, int index, pnd_result *findings) {
    const pnd_result *value = pnd_result_item(pnd_result_field(self->result, "values"), index);
    const char *key = pnd_result_name(value);
    double *error = (double *)pnd_result_numbers(pnd_result_field(self->result, "errors"), key, NULL), own = *error;
    text shown = {0}, note = {0};
    for (const given_value *each = self->given; each < self->given + self->given_count; each++) {
        double shift = each->shifts[index];
        *error = hypot(*error, shift);
        if (shift > own / 10 && !note.size)
            text_printf(&note, "± %.*f from the fit", decimals_for(own), own);
        if (shift > own / 10)
            text_printf(&note, ", ± %.*f from %s", decimals_for(shift), shift, pnd_result_text(each->row, "label"));
    }
    if (!fit_is_determined(self->result, key)) {
        text_append(&shown, "not determined");
        text_clear(&note);
    } else {
        fit_append_value(pnd_result_number(value, NULL), *error,
                         pnd_result_text(pnd_result_field(self->result, "units"), key), &shown);
        if (result_lists(self->result, "at_limit", key))
            text_printf(&note, "%sat the end of its range", note.size ? "; " : "");
    }
    pnd_result *finding = result_add_record(findings, NULL);
    result_add_text(finding, "label", "%s", label_of(self, key));
    result_take_text(finding, "text", &shown);
    result_take_text(finding, "note", &note);
}

static void add_remarks(const page_fit *self) {
    pnd_result *remarks = result_add_list(self->result, "remarks");
    text line = {0};
    for (int i = 0; i < self->given_count; i++) {
        const given_value *each = &self->given[i];
        text_printf(&line, "%s%s %.6g", i ? "; " : "each ± is one standard error, for ",
                    pnd_result_text(each->row, "key"), each->value);
        if (each->error > 0)
            text_printf(&line, " ± %.6g", each->error);
        text_printf(&line, " %s%s", each->key.id->unit,
                    each->error > 0 ? ""
                    : each->assumed ? ", assumed"
                                    : ", taken as exact until you give its error");
    }
    if (line.size)
        result_take_text(remarks, NULL, &line);
    /* What the fit has added to the account of the reading, such as a tilt. */
    const char *found;
    for (int i = 0; (found = result_text_at(self->result, "read", i)); i++)
        if (!result_lists(self->job.reading, "read", found))
            result_add_text(remarks, NULL, "%s", found);
    text_append(&line, "the RMS residual is ");
    fit_append_residual(self->result, &line);
    result_take_text(remarks, NULL, &line);
}

static pnd_status solve(page_fit *self, pnd_error *error) {
    if (pnd_result_field(self->job.reading, "problem"))
        return FAIL(error, PND_BAD_FILE, "%s", pnd_result_text(self->job.reading, "problem"));
    for (int i = 0; row_at(self, i); i++)
        TRY(take_row(self, row_at(self, i), error));
    TRY(pnd_options_progress(self->job.options, report_progress, self, error));
    TRY(pnd_fit(self->job.scene, self->job.options, &self->result, error));
    int found = pnd_result_count(pnd_result_field(self->result, "values"));
    for (int i = 0; i < self->given_count && found > 0; i++)
        if (self->given[i].error > 0)
            TRY(find_shifts(self, &self->given[i], error));
    pnd_result *findings = result_add_list(self->result, "findings");
    for (int i = 0; i < found; i++)
        add_finding(self, i, findings);
    add_remarks(self);
    return result_failed(self->result) ? FAIL_NO_MEMORY(error) : PND_OK;
}

/* Gives the result of pnd_fit with "findings" and "remarks" in words, or NULL on failure. */
pnd_result *EXPORTED(fit_solve)(const pnd_result *request, const char *bytes, size_t size) {
    page_fit self = {.fits = 1};
    pnd_status status = fit_job_open(&self.job, request, bytes, size, &page_failure);
    if (status == PND_OK)
        status = solve(&self, &page_failure);
    fit_job_close(&self.job);
    if (status == PND_OK)
        return self.result;
    pnd_result_free(self.result);
    return NULL;
}
