#include "api/design.h"
#include "base/number.h"
#include "control/design/poles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PLUS_MINUS "±"

/* Reads 2, -1.5e2, +3i, - i or 2*j, and returns what follows; NULL if there is none. */
static const char *read_term(const char *at, double *value, bool *imaginary) {
    at += strspn(at, " ");
    double sign = *at == '-' ? -1 : 1;
    at += *at == '-' || *at == '+';
    at += strspn(at, " ");
    const char *end = *at == '-' || *at == '+' ? NULL : number_parse(at, value);
    if (!end)
        *value = 1;
    *value *= sign;
    const char *unit = end ? end + strspn(end, " *") : at;
    *imaginary = *unit && strchr("ijIJ", *unit);
    return *imaginary ? unit + 1 : end;
}

/* One item of a list: a pole, or with ± a pair. Returns how many, or 0 if it is neither. */
static int read_item(const char *at, pole *read) {
    double value;
    bool imaginary;
    int count = 1;
    *read = (pole){0};
    const char *end = read_term(at, &value, &imaginary);
    if (end) {
        *(imaginary ? &read->imaginary : &read->real) = value + 0.0;
        at = end + strspn(end, " ");
        if (!*at || imaginary)
            return !*at;
    }
    if (text_starts_fold(at, PLUS_MINUS) || text_starts_fold(at, "+-")) {
        at += 2;
        count = 2;
    } else if (!end || (*at != '+' && *at != '-')) {
        return 0;
    }
    end = read_term(at, &value, &imaginary);
    read->imaginary = value + 0.0;
    return end && imaginary && !*end ? count : 0;
}

/* Counts them all, and keeps those that there is room for. */
static pnd_status read_list(char *list, pole *poles, int *count, pnd_error *error) {
    text_plain_signs(list);
    for (char *bracket = list; (bracket = strpbrk(bracket, "[]()"));)
        *bracket = ' ';
    for (char *rest, *item = strtok_r(list, ",;", &rest); item; item = strtok_r(NULL, ",;", &rest)) {
        pole read;
        item = text_trim(item);
        int found = read_item(item, &read);
        if (!found && *item)
            return FAIL(error, PND_BAD_ARGUMENT, "`poles` has '%.40s', which is no number such as -2 or -3+1i", item);
        for (int i = 0; i < found; i++, ++*count)
            if (*count < REGULATOR_MAX_SIZE)
                poles[*count] = (pole){read.real, i ? 0 - read.imaginary : read.imaginary};
    }
    return PND_OK;
}

static pnd_status read_poles(const option_entry *given, int size, pole *poles, pnd_error *error) {
    int count = 0;
    if (given->numbers) {
        int parts = given->count == 2 * (size_t)size ? 2 : 1;
        count = (int)fmin((double)given->count, 1e9) / parts;
        for (int i = 0; i < count && i < size; i++)
            poles[i] = (pole){given->numbers[parts * i], parts == 2 ? given->numbers[2 * i + 1] : 0};
    } else {
        char *list = strdup(given->text);
        pnd_status status = list ? read_list(list, poles, &count, error) : FAIL_NO_MEMORY(error);
        free(list);
        TRY(status);
    }
    if (count != size)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "`poles` has %d; this scene has %d state variables, and needs a pole for each", count, size);
    for (int i = 0; i < size; i++)
        if (!isfinite(poles[i].real + poles[i].imaginary))
            return FAIL(error, PND_BAD_ARGUMENT, "`poles` must be finite");
    return PND_OK;
}

static pnd_status place(api_call *call, const option_entry *given, const system_model *model, double period,
                        pnd_error *error) {
    if (!given)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "place needs `poles`: %d of them, such as -2 or -3+1i, with commas between", model->size);
    pole poles[REGULATOR_MAX_SIZE] = {0}, single;
    double gain[REGULATOR_MAX_SIZE];
    TRY(read_poles(given, model->size, poles, error));
    if (!poles_sort(poles, model->size, period > 0, &single))
        return FAIL(error, PND_BAD_ARGUMENT,
                    "`poles` has %g%+gi without its conjugate %g%+gi, so the gains would not be real", single.real,
                    single.imaginary, single.real, -single.imaginary);
    TRY(regulator_place(model, poles, period, gain, error));
    if (period > 0 && hypot(poles[0].real, poles[0].imaginary) >= 1)
        CALL_NOTE(
            call,
            "these gains will not hold it: a discrete pole is the factor for one period, and must be under 1 in size");
    else if (period == 0 && poles[0].real >= 0)
        CALL_NOTE(call, "these gains will not hold it: an error dies away only if every pole's real part is negative");
    design_add_gains(call, model, period, gain, poles);
    return PND_OK;
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    system_model *model;
    double period;
    TRY(design_begin(call, options, "place", &model, &period, error));
    pnd_status status = place(call, option_find(options, "poles"), model, period, error);
    model_release(model);
    return status;
}

pnd_status pnd_place(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"place", "poles about discrete", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
