#include "scene/value.h"

#include "base/number.h"
#include "base/text.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_VALUE = 200 };

/* A value in this unit is `times / over` in SI. Dividing keeps 80cm and 0.8 the same double. */
typedef struct {
    key_quantity quantity;
    const char *name;
    double times, over;
} unit;

static const unit UNITS[] = {
    {QUANTITY_LENGTH, "m", 1, 1},      {QUANTITY_LENGTH, "cm", 1, 100},     {QUANTITY_LENGTH, "mm", 1, 1000},
    {QUANTITY_MASS, "kg", 1, 1},       {QUANTITY_MASS, "g", 1, 1000},       {QUANTITY_TIME, "s", 1, 1},
    {QUANTITY_TIME, "ms", 1, 1000},    {QUANTITY_TIME, "min", 60, 1},       {QUANTITY_ANGLE, "rad", 1, 1},
    {QUANTITY_ANGLE, "radians", 1, 1}, {QUANTITY_ANGLE, "deg", DEGREE, 1},  {QUANTITY_ANGLE, "degrees", DEGREE, 1},
    {QUANTITY_ANGLE, "°", DEGREE, 1},  {QUANTITY_ANGLE, "º", DEGREE, 1},    {QUANTITY_ANGLE, "˚", DEGREE, 1},
    {QUANTITY_RATE, "rad/s", 1, 1},    {QUANTITY_RATE, "deg/s", DEGREE, 1}, {QUANTITY_RATE, "°/s", DEGREE, 1},
    {QUANTITY_RATE, "Hz", TAU, 1},     {QUANTITY_RATE, "rpm", TAU, 60},
};

static const char *const UNIT_ADVICE[] = {
    [QUANTITY_PLAIN] = "no unit",
    [QUANTITY_LENGTH] = "m, cm or mm",
    [QUANTITY_MASS] = "kg or g",
    [QUANTITY_TIME] = "s, ms or min",
    [QUANTITY_ANGLE] = "deg or rad",
    [QUANTITY_RATE] = "rad/s, deg/s, rpm or Hz",
    [QUANTITY_SPREAD] = "rad, deg, m, cm or mm",
    [QUANTITY_ANY] = "a unit of length, mass, time, angle or angular rate, or SI units such as N/m",
};

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t");
}

static const char *read_pi(const char *at) {
    at = skip_spaces(at);
    if (*at == '*')
        at = skip_spaces(at + 1);
    return text_starts_fold(at, "pi") || text_starts_fold(at, "π") ? at + 2 : NULL;
}

/* Reads 2.5, 1/30, pi, -3pi/4 or 3/4*pi, and returns what follows; NULL if there is no number. */
static const char *read_amount(const char *at, double *value, bool *has_pi) {
    double sign = *at == '-' ? -1 : 1, divisor;
    at = skip_spaces(at + (*at == '-' || *at == '+'));
    if (*at == '-' || *at == '+' || *at == '*')
        return NULL;
    *value = 1;
    const char *end = number_parse(at, value), *after_pi = read_pi(end ? end : at);
    *has_pi = after_pi != NULL;
    if (after_pi) {
        *value *= PI;
        end = after_pi;
    }
    if (!end)
        return NULL;
    at = skip_spaces(end);
    if (*at == '/' && (end = number_parse(skip_spaces(at + 1), &divisor))) {
        *value /= divisor;
        at = skip_spaces(end);
        /* Without the star, 1/2pi has two readings. */
        if (*at == '*' && !*has_pi && (after_pi = read_pi(at))) {
            *value *= PI;
            *has_pi = true;
            at = skip_spaces(after_pi);
        }
    }
    *value *= sign;
    return at;
}

/* "kg m²", "kg*m^2" and "kg·m2" all become "kgm2". */
static void plain_unit(const char *written, char out[LONGEST_VALUE]) {
    for (unsigned code; (code = utf8_next(&written));)
        if (code != ' ' && code != '*' && code != '^' && code != 0xb7)
            *out++ = (char)(code == 0xb2 ? '2' : code < 0x80 ? code : '?');
    *out = '\0';
}

/* Such as "N m s/rad" or "kg·m²": a product of SI units, which leaves a number as it is. */
static bool is_si_product(const char *written) {
    static const char *const symbols[] = {"kgm", "kg", "rad", "Nms", "Nm", "Ns", "Pa", "m",
                                          "s",   "N",  "J",   "W",   "V",  "A",  "C"};
    int count = 0;
    for (const char *at = written; *at;) {
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        int i = 0;
        while (i < COUNT_OF(symbols) && !(strlen(symbols[i]) == length && strncmp(at, symbols[i], length) == 0))
            i++;
        if (length > 0 && i == COUNT_OF(symbols))
            return false;
        count += length > 0;
        at += length;
        unsigned code = utf8_next(&at);
        bool power = count > 0 && (code == 0xb2 || code == 0xb3 || (code < 0x80 && strchr("^-1234", (int)code)));
        if (!power && code != ' ' && code != '*' && code != '/' && code != 0xb7)
            return false;
    }
    return count > 0;
}

static bool apply_unit(const char *written, key_quantity quantity, const char *own_unit, double *value) {
    for (int i = 0; i < COUNT_OF(UNITS); i++) {
        key_quantity kind = UNITS[i].quantity;
        bool fits = kind == quantity || quantity == QUANTITY_ANY ||
                    (quantity == QUANTITY_SPREAD && (kind == QUANTITY_ANGLE || kind == QUANTITY_LENGTH));
        if (fits && text_equal_fold(written, UNITS[i].name)) {
            *value = *value * UNITS[i].times / UNITS[i].over;
            return true;
        }
    }
    char given[LONGEST_VALUE], own[LONGEST_VALUE];
    plain_unit(written, given);
    plain_unit(own_unit, own);
    return (own[0] && text_equal_fold(given, own)) || (quantity == QUANTITY_ANY && is_si_product(written));
}

static pnd_status refuse_bare_angle(const char *name, const char *written, double value, pnd_error *error) {
    return FAIL(error, PND_BAD_VALUE, "%s is %s, with no unit; write %sdeg (%.4g rad) or %srad (%.4g°)", name, written,
                written, value * DEGREE, written, value / DEGREE);
}

static pnd_status parse(const char *string, key_quantity quantity, const char *own_unit, const char *name,
                        double *value, pnd_error *error) {
    char buffer[LONGEST_VALUE];
    if (strlen(string) >= sizeof buffer)
        return FAIL(error, PND_BAD_VALUE, "%s is '%.20s…', which is too long for a number", name, string);
    memcpy(buffer, string, strlen(string) + 1);
    text_plain_signs(buffer);
    char *plain = text_trim(buffer);
    if (!*plain)
        return FAIL(error, PND_BAD_VALUE, "%s has no value", name);
    if (text_equal_fold(plain, "inf") || text_equal_fold(plain, "infinity") || strcmp(plain, "∞") == 0) {
        *value = INFINITY;
        return PND_OK;
    }
    for (char *comma = plain; (comma = strchr(comma, ',')); comma++)
        if (comma[1] >= '0' && comma[1] <= '9')
            *comma = '.';

    bool has_pi;
    const char *suffix = read_amount(plain, value, &has_pi);
    if (quantity == QUANTITY_ANY && text_starts_fold(name, "param.") && (!suffix || strspn(suffix, "*/^(") > 0))
        return FAIL(error, PND_BAD_VALUE, "%s is '%s', which is not a number; a formula goes under [let]", name,
                    string);
    if (!suffix || (*suffix && strchr("0123456789.,+-", *suffix)))
        return FAIL(error, PND_BAD_VALUE, "%s is '%s', which is not %s number", name, string, suffix ? "one" : "a");
    if (*suffix && !apply_unit(suffix, quantity, own_unit, value))
        return FAIL(error, PND_BAD_VALUE, "%s is '%s'; it takes %s, not '%s'", name, string,
                    quantity == QUANTITY_PLAIN && *own_unit ? own_unit : UNIT_ADVICE[quantity], suffix);
    if (!isfinite(*value))
        return FAIL(error, PND_BAD_VALUE, "%s is '%s', which is not a finite number", name, string);
    if (quantity == QUANTITY_ANGLE && !*suffix && !has_pi && *value != 0)
        return refuse_bare_angle(name, plain, *value, error);
    *value += 0.0; /* -0 would be written as 0, and so would not read back */
    return PND_OK;
}

pnd_status value_parse(const char *string, key_quantity quantity, const char *name, double *value, pnd_error *error) {
    return parse(string, quantity, "", name, value, error);
}

pnd_status value_parse_for(key_ref key, const char *string, double *value, pnd_error *error) {
    const key_info *info = key.id;
    char name[KEY_NAME_SIZE], word[16];
    key_name(key, name);
    snprintf(word, sizeof word, "%s", string);
    text_plain_signs(word);
    if ((info->flags & KEY_MAY_BE_AUTO) && text_equal_fold(text_trim(word), "auto")) {
        *value = NAN;
        return PND_OK;
    }
    /* As a decimal mark, the separator in 1,000 would quietly give 1. */
    const char *mark = strpbrk(string, ",.");
    if (info->form == FORM_INTEGER && mark && strspn(mark + 1, "0123456789") == 3 && !strpbrk(mark, "eE"))
        return FAIL(error, PND_BAD_VALUE, "%s is '%s'; write a whole number with no separators, such as 1000", name,
                    string);
    return parse(string, info->quantity, info->unit, name, value, error);
}

pnd_status value_check_comma(key_ref key, const char *string, pnd_error *error) {
    const char *first = string + strspn(string, " \t+-"), *comma = first + strspn(first, "0123456789");
    if (key.id->form == FORM_INTEGER || *comma != ',' || comma == first || comma - first > 3 || *first == '0' ||
        strspn(comma + 1, "0123456789") != 3 || strchr(comma + 1, ','))
        return PND_OK;
    char name[KEY_NAME_SIZE];
    int before = (int)(comma - string);
    return FAIL(error, PND_BAD_VALUE, "%s is '%.40s', which has two readings; write %.*s%.30s or %.*s.%.30s",
                key_name(key, name), string, before, string, comma + 1, before, string, comma + 1);
}

pnd_status value_parse_choice(const char *string, const char *const *choices, const char *name, int *index,
                              pnd_error *error) {
    for (int i = 0; choices[i]; i++)
        if (text_equal_fold(string, choices[i])) {
            *index = i;
            return PND_OK;
        }
    text listed = {0};
    for (int i = 0; choices[i]; i++)
        text_printf(&listed, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    error_set(error, PND_BAD_VALUE, "%s is '%.80s'; it must be %s", name, string, text_string(&listed));
    text_free(&listed);
    return PND_BAD_VALUE;
}

/* What the value must be, or NULL if it is fine. `bound` completes the sentence, unless it is left NaN. */
static const char *requirement(const key_info *info, double value, double *bound) {
    if (isnan(value))
        return info->flags & KEY_MAY_BE_AUTO ? NULL : "a number";
    if (value == INFINITY && (info->flags & KEY_MAY_BE_INF))
        return NULL;
    bool above = info->flags & KEY_ABOVE_LOW;
    if (value < info->low || (above && value == info->low)) {
        if (info->low == 0)
            return above ? "above zero" : "zero or more";
        *bound = info->low;
        return above ? "above " : "at least ";
    }
    if (value > info->high) {
        *bound = info->high;
        return "at most ";
    }
    bool whole = info->form == FORM_INTEGER || info->choices;
    return whole && value != floor(value) ? "a whole number" : NULL;
}

pnd_status value_check(key_ref key, double value, pnd_error *error) {
    const key_info *info = key.id;
    double bound = NAN;
    const char *needed = requirement(info, value, &bound);
    if (!needed)
        return PND_OK;
    char name[KEY_NAME_SIZE], got[NUMBER_TEXT_SIZE], limit[NUMBER_TEXT_SIZE] = "";
    number_format(value, got);
    if (!isnan(bound))
        number_format(bound, limit);
    bool too_many = info->form == FORM_INTEGER && value > info->high;
    return FAIL(error, too_many ? PND_TOO_LARGE : PND_BAD_VALUE, "%s is %s%s%s; it must be %s%s", key_name(key, name),
                got, *info->unit ? " " : "", info->unit, needed, limit);
}

const char *value_format(key_id id, double value, char out[VALUE_TEXT_SIZE]) {
    const key_info *info = id;
    char digits[NUMBER_TEXT_SIZE];
    const char *shown = digits, *suffix = "";
    if (isnan(value)) {
        shown = "auto";
    } else if (info->choices) {
        shown = value <= info->high ? info->choices[(int)value] : "file";
    } else if (info->quantity == QUANTITY_ANGLE && value != 0) {
        double degrees = floor(value / DEGREE * 1e6 + 0.5) / 1e6;
        bool exact = degrees * DEGREE == value;
        number_format(exact ? degrees : value, digits);
        suffix = exact ? "deg" : "rad";
    } else {
        number_format(value, digits);
    }
    snprintf(out, VALUE_TEXT_SIZE, "%s%s", shown, suffix);
    return out;
}
