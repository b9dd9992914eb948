#include "draw/axis.h"

#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LOG_TEN 2.302585092994046
#define FAR 1e300 /* values beyond this are left out, so that no range overflows */

axis axis_empty(const char *name, const char *unit) {
    return (axis){name, unit, INFINITY, -INFINITY, unit && !strcmp(unit, "rad") ? AXIS_RADIANS : AXIS_LINEAR};
}

static bool can_show(const axis *along, double value) {
    return fabs(value) <= FAR && (along->kind != AXIS_LOG || value >= 1 / FAR);
}

void axis_include(axis *along, double value) {
    if (!can_show(along, value))
        return;
    along->low = value < along->low ? value : along->low;
    along->high = value > along->high ? value : along->high;
}

double axis_share(const axis *along, double value) {
    if (along->kind != AXIS_LOG)
        return (value - along->low) / (along->high - along->low);
    double low = own_log(along->low);
    return value > 0 ? (own_log(value) - low) / (own_log(along->high) - low) : NAN;
}

static double axis_value(const axis *along, double share) {
    if (along->kind != AXIS_LOG)
        return along->low + share * (along->high - along->low);
    return own_exp((1 - share) * own_log(along->low) + share * own_log(along->high));
}

void axis_pad(axis *along, double share) {
    bool logarithmic = along->kind == AXIS_LOG;
    if (!can_show(along, along->low) || !can_show(along, along->high))
        along->low = along->high = logarithmic;
    double middle = along->low / 2 + along->high / 2, span = fabs(along->high - along->low);
    double finest = fmax(4e-15 * fabs(middle), 1 / FAR);
    if (logarithmic && span < 1e-9 * middle) {
        along->low = middle / 2, along->high = middle * 2;
    } else if (span < finest) {
        double half = span > 0                                             ? finest / 2
                      : fabs(middle) > 1e-290 && along->kind != AXIS_WHOLE ? fabs(middle) / 10
                                                                           : 1;
        along->low = middle - half, along->high = middle + half;
    } else if (share > 0) {
        double low = axis_value(along, -share), high = axis_value(along, 1 + share);
        if (can_show(along, low) && can_show(along, high))
            along->low = low, along->high = high;
    }
}

static double power_of_ten(int exponent) {
    double power = 1;
    for (int i = exponent < 0 ? -exponent : exponent; i > 0; i--)
        power *= 10;
    return exponent < 0 ? 1 / power : power;
}

static int exponent_of(double value) {
    return (int)floor(own_log(value) / LOG_TEN + 1e-9);
}

/* The nth of 1, 2, 5, 10, 20… */
static double round_step(int nth) {
    static const int leading[] = {1, 2, 5};
    return leading[nth % 3] * power_of_ten(nth / 3);
}

typedef struct {
    const axis *along;
    text_metrics metrics;
    double unit;      /* of the labels: 1, or a degree */
    double offset;    /* taken from every value, in that unit */
    double low, high; /* ascending, in that unit, less the offset */
    axis_ticks *ticks;
} marking;

static void add_tick(marking *marks, double value, const char *label) {
    axis_ticks *ticks = marks->ticks;
    if (ticks->count++ >= MAX_TICKS)
        return;
    char *out = ticks->labels[ticks->count - 1], *end = out + TICK_TEXT_SIZE - 6;
    for (; *label && out < end; label++)
        out += utf8_encode(*label == '-' && !marks->metrics.cells ? 0x2212
                           : *label == 'p'                        ? 0x3C0
                           : *label == ','                        ? '.'
                                                                  : (unsigned)*label,
                           out);
    if (marks->along->kind == AXIS_DEGREES)
        out += utf8_encode(0xB0, out);
    *out = 0;
    ticks->values[ticks->count - 1] = (value + marks->offset) * marks->unit;
    ticks->widest = fmaxf(ticks->widest, metrics_width(marks->metrics, ticks->labels[ticks->count - 1]));
}

static void write_decimal(char *label, double value, double step, double largest) {
    int last = exponent_of(step), first = exponent_of(largest);
    if (value == 0)
        snprintf(label, TICK_TEXT_SIZE, "0");
    else if (first >= 6 || first < -3)
        snprintf(label, TICK_TEXT_SIZE, "%.*fe%d", first > last ? first - last : 0, value / power_of_ten(first), first);
    else
        snprintf(label, TICK_TEXT_SIZE, "%.*f", last < 0 ? -last : 0, value);
}

/* 'p' stands for π. */
static void write_turns(char *label, double quarters) {
    double below = fmod(quarters, 4) == 0 ? 1 : fmod(quarters, 2) == 0 ? 2 : 4, above = quarters * below / 4;
    const char *fraction = below == 1 ? "" : below == 2 ? "/2" : "/4";
    if (above == 0)
        snprintf(label, TICK_TEXT_SIZE, "0");
    else if (fabs(above) == 1)
        snprintf(label, TICK_TEXT_SIZE, "%sp%s", above < 0 ? "-" : "", fraction);
    else
        snprintf(label, TICK_TEXT_SIZE, "%.0fp%s", above, fraction);
}

/* Level 0 is too fine for any axis, and each level is coarser than the one before. */
static void mark_evenly(marking *marks, int level) {
    static const int degrees[] = {1, 2, 5, 10, 15, 30, 45, 90, 180};
    double span = marks->high - marks->low, largest = fmax(-marks->low, marks->high);
    axis_kind kind = marks->along->kind;
    double step = round_step(level) * power_of_ten(exponent_of(span) - 1);
    bool turns = kind == AXIS_RADIANS && span > 1.9 && largest < 1e4;
    if (turns)
        step = PI * (level < 2 ? 0.25 * (level + 1) : round_step(level - 2));
    else if (kind == AXIS_DEGREES && span > 10 && largest < 1e5)
        step = level < COUNT_OF(degrees) ? degrees[level] : 360 * round_step(level - COUNT_OF(degrees));
    else if (kind == AXIS_WHOLE)
        step = fmax(step, 1);

    double first = ceil(marks->low / step - 1e-6), last = floor(marks->high / step + 1e-6);
    if (last - first >= MAX_TICKS) {
        marks->ticks->count = MAX_TICKS + 1;
        return;
    }
    for (int i = 0; i <= last - first; i++) {
        char label[TICK_TEXT_SIZE];
        if (turns)
            write_turns(label, rint((first + i) * step / (PI / 4)));
        else
            write_decimal(label, (first + i) * step, step, largest);
        add_tick(marks, (first + i) * step, label);
    }
}

/* 1, 2 and 5 at level 0; 1 and 3 at level 1; then every decade, every second, every fifth… */
static void mark_decades(marking *marks, int level) {
    int stride = level < 2 ? 1 : (int)round_step(level - 2), digits = level == 0 ? 0x26 : level == 1 ? 0x0A : 0x02;
    for (int exponent = exponent_of(marks->low), last = exponent_of(marks->high); exponent <= last; exponent++)
        for (int digit = 1; digit <= 5 && exponent % stride == 0 && marks->ticks->count <= MAX_TICKS; digit++) {
            double value = digit * power_of_ten(exponent);
            if (!(digits >> digit & 1) || value < marks->low * (1 - 1e-9) || value > marks->high * (1 + 1e-9))
                continue;
            char label[TICK_TEXT_SIZE];
            write_decimal(label, value, value, value);
            add_tick(marks, value, label);
        }
}

/* The least distance between two ticks, in pixels. */
static double closest(const axis *along, const axis_ticks *ticks, float length) {
    double least = INFINITY;
    for (int i = 1; i < ticks->count; i++)
        least =
            fmin(least, length * fabs(axis_share(along, ticks->values[i]) - axis_share(along, ticks->values[i - 1])));
    return least;
}

/* For a range that is narrow for its size, the roundest number in or near it. */
static double round_offset(double low, double high) {
    double span = high - low, middle = low + span / 2;
    if (span > 1e-4 * fabs(middle))
        return 0;
    int exponent = exponent_of(span) + 1;
    double scale = power_of_ten(exponent < 0 ? -exponent : exponent);
    return exponent < 0 ? rint(middle * scale) / scale : rint(middle / scale) * scale;
}

static void write_title(const marking *marks) {
    const axis *along = marks->along;
    char shift[40] = "";
    if (marks->offset != 0)
        snprintf(shift, sizeof shift, " %s %.15g%s",
                 marks->offset < 0      ? "+"
                 : marks->metrics.cells ? "-"
                                        : "−",
                 fabs(marks->offset), along->kind == AXIS_DEGREES ? "°" : "");
    const char *name = along->name ? along->name : "";
    bool has_unit = along->unit && *along->unit && along->kind != AXIS_DEGREES;
    snprintf(marks->ticks->title, AXIS_TITLE_SIZE, "%s%s%s%s%s", name, shift,
             !has_unit ? ""
             : *name   ? " ("
                       : "(",
             has_unit ? along->unit : "", has_unit ? ")" : "");
}

void axis_choose_ticks(const axis *along, float length, bool upright, text_metrics metrics, axis_ticks *ticks) {
    axis_ticks trial;
    double unit = along->kind == AXIS_DEGREES ? DEGREE : 1;
    double low = fmin(along->low, along->high) / unit, high = fmax(along->low, along->high) / unit;
    double offset = round_offset(low, high);
    marking marks = {along, metrics, unit, offset, low - offset, high - offset, &trial};
    ticks->count = 0, ticks->widest = 0;

    /* The finest marks with room to spare; where those would be too few, closer ones that do not touch. */
    bool legible = false;
    for (int level = 0; level < 20; level++) {
        trial.count = 0, trial.widest = 0;
        if (along->kind == AXIS_LOG && high > 8 * low)
            mark_decades(&marks, level);
        else
            mark_evenly(&marks, level);
        if (trial.count > MAX_TICKS)
            continue;
        if (ticks->count > 0 && (trial.count < 2 || (trial.count < 3 && legible)))
            break;
        double apart = closest(along, &trial, length);
        if (apart < (upright ? metrics.line : trial.widest + 2 * metrics.advance))
            continue;
        *ticks = trial;
        legible = apart >= (upright ? 1.25 * metrics.line : trial.widest + 3 * metrics.advance);
        double spare = metrics.cells ? 0 : length / 40;
        if (apart >= spare + (upright ? 1.9 * metrics.line : trial.widest + 4 * metrics.advance))
            break;
    }
    marks.ticks = ticks;
    write_title(&marks);
}
