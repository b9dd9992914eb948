#include "api/result.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pnd_result {
    pnd_result *whole;
    pnd_kind kind;
    bool failed; /* of the whole */
    bool extra, adds_extras;
    char *text;
    double *numbers;
    int rank;
    size_t shape[RESULT_MAX_RANK], count;
    pnd_result **items;
    int item_count;
    char name[]; /* "" in a list */
};

pnd_result *result_create(void) {
    pnd_result *made = calloc(1, sizeof *made + 1);
    if (made) {
        made->whole = made;
        made->kind = PND_RECORD;
    }
    return made;
}

bool result_failed(const pnd_result *whole) {
    return !whole || whole->failed;
}

static void free_tree(pnd_result *result) { // NOLINT(misc-no-recursion): results are a few levels deep
    for (int i = 0; i < result->item_count; i++)
        free_tree(result->items[i]);
    free((void *)result->items);
    free(result->text);
    free(result->numbers);
    free(result);
}

void pnd_result_free(pnd_result *result) {
    if (result && result->whole == result)
        free_tree(result);
}

static pnd_result *add(pnd_result *to, const char *name, pnd_kind kind) {
    if (!to)
        return NULL;
    name = name ? name : "";
    pnd_result **items = (pnd_result **)realloc((void *)to->items, ((size_t)to->item_count + 1) * sizeof(pnd_result *));
    to->items = items ? items : to->items;
    pnd_result *made = items ? calloc(1, sizeof *made + strlen(name) + 1) : NULL;
    if (!made) {
        to->whole->failed = true;
        return NULL;
    }
    made->whole = to->whole;
    made->kind = kind;
    made->extra = to->adds_extras;
    memcpy(made->name, name, strlen(name) + 1);
    return items[to->item_count++] = made;
}

pnd_result *result_add_record(pnd_result *to, const char *name) {
    return add(to, name, PND_RECORD);
}

pnd_result *result_add_list(pnd_result *to, const char *name) {
    return add(to, name, PND_LIST);
}

static double *fill(pnd_result *made, const double *values, int rank, const size_t *shape) {
    if (!made)
        return NULL;
    size_t count = 1;
    for (int i = 0; i < rank; i++)
        count = shape[i] && count > SIZE_MAX / shape[i] ? SIZE_MAX : count * shape[i];
    made->numbers = calloc(count ? count : 1, sizeof(double));
    if (!made->numbers) {
        made->whole->failed = true;
        return NULL;
    }
    made->count = count;
    for (; made->rank < rank; made->rank++)
        made->shape[made->rank] = shape[made->rank];
    return values ? memcpy(made->numbers, values, count * sizeof *values) : made->numbers;
}

void result_add_boolean(pnd_result *to, const char *name, bool value) {
    fill(add(to, name, PND_BOOLEAN), &(double){value}, 0, NULL);
}

void result_add_number(pnd_result *to, const char *name, double value) {
    result_add_array(to, name, &value, 0, NULL);
}

double *result_add_array(pnd_result *to, const char *name, const double *values, int rank, const size_t *shape) {
    return fill(add(to, name, PND_NUMBERS), values, rank, shape);
}

double *result_add_vector(pnd_result *to, const char *name, const double *values, size_t count) {
    return result_add_array(to, name, values, 1, &count);
}

double *result_add_matrix(pnd_result *to, const char *name, const double *values, size_t rows, size_t columns) {
    return result_add_array(to, name, values, 2, (size_t[]){rows, columns});
}

void result_add_text(pnd_result *to, const char *name, const char *format, ...) {
    pnd_result *made = add(to, name, PND_TEXT);
    if (!made)
        return;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    made->text = length >= 0 ? malloc((size_t)length + 1) : NULL;
    if (!made->text) {
        made->whole->failed = true;
        return;
    }
    va_start(arguments, format);
    vsnprintf(made->text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    utf8_clean(made->text);
}

void result_take_text(pnd_result *to, const char *name, text *taken) {
    result_add_text(to, name, "%s", text_string(taken));
    if (to && taken->failed)
        to->whole->failed = true;
    text_free(taken);
}

void result_set_extras(pnd_result *record, bool extras) {
    if (record)
        record->adds_extras = extras;
}

bool result_is_extra(const pnd_result *field) {
    return field->extra;
}

pnd_kind pnd_result_kind(const pnd_result *result) {
    return result ? result->kind : PND_ABSENT;
}

int pnd_result_count(const pnd_result *result) {
    return result ? result->item_count : 0;
}

const pnd_result *pnd_result_item(const pnd_result *result, int index) {
    return index >= 0 && index < pnd_result_count(result) ? result->items[index] : NULL;
}

const char *pnd_result_name(const pnd_result *field) {
    return field && field->name[0] ? field->name : NULL;
}

const pnd_result *pnd_result_field(const pnd_result *result, const char *name) {
    for (int i = 0; name && *name && i < pnd_result_count(result); i++)
        if (strcmp(result->items[i]->name, name) == 0)
            return result->items[i];
    return NULL;
}

static const pnd_result *field_or_self(const pnd_result *result, const char *name) {
    return name ? pnd_result_field(result, name) : result;
}

const char *pnd_result_text(const pnd_result *result, const char *name) {
    result = field_or_self(result, name);
    return result ? result->text : NULL;
}

const double *pnd_result_numbers(const pnd_result *result, const char *name, size_t *count) {
    result = field_or_self(result, name);
    if (count)
        *count = result ? result->count : 0;
    return result ? result->numbers : NULL;
}

double pnd_result_number(const pnd_result *result, const char *name) {
    result = field_or_self(result, name);
    return result && result->numbers && result->rank == 0 ? *result->numbers : NAN;
}

const size_t *pnd_result_shape(const pnd_result *result, const char *name, int *rank) {
    result = field_or_self(result, name);
    if (rank)
        *rank = result ? result->rank : 0;
    return result && result->numbers ? result->shape : NULL;
}

const char *result_text_at(const pnd_result *record, const char *name, int index) {
    return pnd_result_text(pnd_result_item(field_or_self(record, name), index), NULL);
}

bool result_lists(const pnd_result *record, const char *name, const char *item) {
    const char *each;
    for (int i = 0; (each = result_text_at(record, name, i)); i++)
        if (strcmp(each, item) == 0)
            return true;
    return false;
}
