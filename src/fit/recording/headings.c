#include "fit/recording/headings.h"

#include "base/number.h"
#include "base/text.h"
#include "numeric/elementary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PUNCTUATION " _-./:,{}$\\'\""

typedef struct {
    const char *spellings; /* each between spaces, in lower case; the first is the one shown */
    column_role role;
    double scale;
} spelling;

static const spelling units[] = {
    {" s sec secs second seconds ", COLUMN_TIME, 1},
    {" ms msec millis millisecond milliseconds ", COLUMN_TIME, 1e-3},
    {" µs μs us usec micros microseconds ", COLUMN_TIME, 1e-6},
    {" ns nanoseconds ", COLUMN_TIME, 1e-9},
    {" min minutes ", COLUMN_TIME, 60},
    {" rad rads radian radians ", COLUMN_ANGLE, 1},
    {" mrad ", COLUMN_ANGLE, 1e-3},
    {" deg ° º ˚ degs degree degrees grados graus degrés ", COLUMN_ANGLE, DEGREE},
    {" rev turn turns ", COLUMN_ANGLE, TAU},
    {" rad/s rad/sec radians/s rads-1 rads^-1 rad·s-1 rads⁻¹ rad·s⁻¹ 1/s ", COLUMN_RATE, 1},
    {" deg/s °/s º/s deg/sec °/sec degrees/s dps ", COLUMN_RATE, DEGREE},
    {" rpm ", COLUMN_RATE, TAU / 60},
    {" rev/s ", COLUMN_RATE, TAU},
    {" m meter meters metre metres ", COLUMN_X, 1},
    {" cm ", COLUMN_X, 1e-2},
    {" mm ", COLUMN_X, 1e-3},
    {" in inch inches ", COLUMN_X, 0.0254},
    {" ft ", COLUMN_X, 0.3048},
    {" px pixel pixels ", COLUMN_X, 1},
};

static const spelling names[] = {
    {" t time times zeit temps tiempo tempo tijd tid timestamp elapsed elapsedtime timeelapsed secondselapsed seconds "
     "millis ",
     COLUMN_TIME, 0},
    {" angle ang winkel angulo ángulo angolo hoek vinkel angularposition θ Θ ϑ φ ϕ theta phi th ", COLUMN_ANGLE, 0},
    {" joint ", COLUMN_JOINT, 0},
    {" rate omega ω w angularvelocity angularspeed angularrate angvel thetadot dtheta winkelgeschwindigkeit gyroscope "
     "gyroskop gyro rotationrate ",
     COLUMN_RATE, 0},
    {" x posx xpos positionx xposition ", COLUMN_X, 0},
    {" y posy ypos positiony yposition ", COLUMN_Y, 0},
};

static const spelling *look_up(const spelling *words, int count, const char *word) {
    char spaced[HEADING_NAME_SIZE + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    for (int i = 0; i < count; i++)
        if (strstr(words[i].spellings, spaced))
            return &words[i];
    return NULL;
}

/* Copies `size` bytes in lower case, without those in `dropped`. */
static void squeeze(const char *from, size_t size, const char *dropped, char to[HEADING_NAME_SIZE]) {
    size_t used = 0;
    for (size_t i = 0; i < size && used < HEADING_NAME_SIZE - 1; i++)
        if (!strchr(dropped, from[i]))
            to[used++] = from[i] >= 'A' && from[i] <= 'Z' ? (char)(from[i] - 'A' + 'a') : from[i];
    to[used] = '\0';
}

/* Takes a known unit, or a frame rate such as 30fps for times that count frames. */
static bool take_unit(const char *start, size_t size, column_meaning *into) {
    char word[HEADING_NAME_SIZE];
    squeeze(start, size, " ()[]", word);
    const spelling *unit = look_up(units, COUNT_OF(units), word);
    double per_second = 0;
    const char *rest = number_parse(word, &per_second);
    if (unit)
        snprintf(into->unit, sizeof into->unit, "%.*s", (int)strcspn(unit->spellings + 1, " "), unit->spellings + 1);
    else if (rest && strcmp(rest, "fps") == 0 && per_second > 1e-9 && per_second < 1e9)
        snprintf(into->unit, sizeof into->unit, "1/%g s", per_second);
    else
        return false;
    into->unit_for = unit ? unit->role : COLUMN_TIME;
    into->scale = unit ? unit->scale : 1 / per_second;
    return true;
}

/* Finds the unit, in brackets or after a separator, and returns the length of what stands before it. */
static size_t split_unit(const char *heading, column_meaning *into) {
    size_t size = strlen(heading), open = strcspn(heading, "([");
    if (open < size) {
        size_t inside = strcspn(heading + open + 1, ")]");
        if (!take_unit(heading + open + 1, inside, into)) {
            snprintf(into->unit, sizeof into->unit, "%.*s", (int)inside, heading + open + 1);
            utf8_clean(into->unit);
        }
        return open;
    }
    for (size_t at = 1; at < size; at++)
        if ((strchr(" _/:,", heading[at - 1]) || strncmp(heading + at, "°", 2) == 0) &&
            take_unit(heading + at, size - at, into))
            return at > 3 && strncmp(heading + at - 4, " in ", 4) == 0 ? at - 4 : at;
    return size;
}

/* Removes the first number from the name, in plain or subscript digits, and returns it. */
static int cut_number(char *name) {
    char *subscript = strstr(name, "\xE2\x82");
    if (subscript && (unsigned char)subscript[2] >= 0x80 && (unsigned char)subscript[2] <= 0x89) {
        subscript[0] = (char)('0' + (unsigned char)subscript[2] - 0x80);
        memmove(subscript + 1, subscript + 3, strlen(subscript + 3) + 1);
    }
    char *digits = strpbrk(name, "0123456789"), *end;
    if (!digits)
        return NO_PART;
    long number = strtol(digits, &end, 10);
    memmove(digits, end, strlen(end) + 1);
    return number < 1000000 ? (int)number : 1000000;
}

static void read_name(char *name, column_meaning *into) {
    into->part = cut_number(name);
    const spelling *known = look_up(names, COUNT_OF(names), name);
    size_t size = strlen(name);
    if (!known && size > 1 && strchr("xyz", name[size - 1])) {
        char axis = name[size - 1];
        name[size - 1] = '\0';
        known = look_up(names, COUNT_OF(names), name);
        if (known && known->role != COLUMN_RATE)
            known = NULL;
        if (known || into->unit_for == COLUMN_RATE)
            into->axis = axis;
    }
    if (known)
        into->role = known->role;
    else if (into->unit_for != COLUMN_X && strncmp(name, "absolut", 7) != 0)
        into->role = into->unit_for;
    into->symbol = strncmp(name, "angle", 5) != 0;
    if (into->role == COLUMN_TIME && !*into->unit)
        take_unit(name, size, into);
}

/* East Asian keyboards type brackets, digits and letters in their full-width forms. */
static void narrow(const char *wide, char to[HEADING_NAME_SIZE]) {
    size_t used = 0;
    for (unsigned code; used + 4 < HEADING_NAME_SIZE && (code = utf8_next(&wide));)
        used += (size_t)utf8_encode(code > 0xFF00 && code < 0xFF5F ? code - 0xFEE0 : code, to + used);
    to[used] = '\0';
}

column_meaning heading_read(const char *written) {
    char heading[HEADING_NAME_SIZE] = "";
    narrow(written, heading);
    column_meaning read = {.part = NO_PART, .scale = 1};
    size_t size = split_unit(heading, &read), start = 0;
    /* Logger Pro puts the name of the data set first. */
    for (size_t at = 0; at + 1 < size; at++)
        if (heading[at] == ':' && heading[at + 1] == ' ')
            start = at + 1;
    char name[HEADING_NAME_SIZE];
    squeeze(heading + start, size - start, PUNCTUATION, name);
    memcpy(read.name, name, strlen(name) + 1);
    if (*name)
        read_name(name, &read);
    return read;
}

bool meaning_is_named(const column_meaning *of, const char *name) {
    char squeezed[HEADING_NAME_SIZE];
    squeeze(name, strlen(name), PUNCTUATION, squeezed);
    return strcmp(of->name, squeezed) == 0;
}

bool meaning_has_unit(const column_meaning *of, const char *unit) {
    char own[HEADING_NAME_SIZE], other[HEADING_NAME_SIZE];
    squeeze(of->unit, strlen(of->unit), " .*-·", own);
    squeeze(unit, strlen(unit), " ", other);
    return strcmp(own, other) == 0;
}

bool heading_is_unit(const char *cell) {
    column_meaning unused;
    return take_unit(cell, strlen(cell), &unused);
}

bool meaning_has_fitting_unit(const column_meaning *of) {
    column_role needed = of->role == COLUMN_Y ? COLUMN_X : of->role == COLUMN_JOINT ? COLUMN_ANGLE : of->role;
    return !*of->unit || of->unit_for == needed;
}
