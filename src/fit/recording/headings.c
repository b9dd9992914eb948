#include "fit/recording/headings.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/characters.h"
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
    {" s sec secs second seconds sek sekunden seg с ", COLUMN_TIME, 1},
    {" ms msec millis millisecond milliseconds ", COLUMN_TIME, 1e-3},
    {" µs μs us usec micros microseconds ", COLUMN_TIME, 1e-6},
    {" ns nanoseconds ", COLUMN_TIME, 1e-9},
    {" min minutes ", COLUMN_TIME, 60},
    {" rad rads radian radians ", COLUMN_ANGLE, 1},
    {" mrad ", COLUMN_ANGLE, 1e-3},
    {" deg ° º ˚ degs degree degrees grados graus degrés gradi graden grader град ", COLUMN_ANGLE, DEGREE},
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
     "millis datetime dateandtime clock clocktime timeofday uhrzeit Время время ",
     COLUMN_TIME, 0},
    {" angle ang winkel angulo ángulo angolo hoek vinkel angularposition θ Θ ϑ φ ϕ theta phi th θr thetar ",
     COLUMN_ANGLE, 0},
    {" joint ", COLUMN_JOINT, 0},
    {" rate omega ω w angularvelocity angularspeed angularrate angvel thetadot dtheta winkelgeschwindigkeit gyroscope "
     "gyroskop gyro rotationrate ",
     COLUMN_RATE, 0},
    {" x posx xpos positionx xposition pixelx ", COLUMN_X, 0},
    {" y posy ypos positiony yposition pixely ", COLUMN_Y, 0},
};

static bool is_listed(const char *word, const char *list) {
    size_t size = strlen(word);
    for (const char *at = list; size && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[size] == ' ')
            return true;
    return false;
}

static const spelling *look_up(const spelling *words, int count, const char *word) {
    for (int i = 0; i < count; i++)
        if (is_listed(word, words[i].spellings))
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
    squeeze(start, size - (size > 1 && start[size - 1] == '.'), " ()[]", word);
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
        bool is_clock = memchr(heading + open + 1, ':', inside) || text_starts_fold(heading + open, "(UTC");
        if (!take_unit(heading + open + 1, inside, into) && !is_clock) {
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
    into->polar = is_listed(name, " θr thetar ");
    if (known && known->role >= COLUMN_X && (into->unit_for == COLUMN_RATE || meaning_is_acceleration(into)))
        known = NULL;
    if (!known && size > 0 && strchr("xyz", name[size - 1])) {
        char axis = name[size - 1];
        name[size - 1] = '\0';
        known = look_up(names, COUNT_OF(names), name);
        if (known && known->role != COLUMN_RATE)
            known = NULL;
        if (known || into->unit_for == COLUMN_RATE)
            into->axis = axis;
    }
    if (into->unit_for == COLUMN_RATE && is_among(*name, "xyz") && !into->axis)
        into->axis = *name;
    if (known)
        into->role = known->role;
    else if (into->unit_for != COLUMN_X && strncmp(name, "absolut", 7) != 0)
        into->role = into->unit_for;
    into->symbol = strncmp(name, "angle", 5) != 0;
    if (into->role == COLUMN_TIME && !*into->unit)
        take_unit(name, size, into);
}

static void move_out(char *start, size_t size, char to[HEADING_NAME_SIZE]) {
    size_t gap = strspn(start, " ");
    snprintf(to, HEADING_NAME_SIZE, "%.*s", (int)(size > gap ? size - gap : 0), start + gap);
    memmove(start, start + size, strlen(start + size) + 1);
}

/* Finds one of `words` with a number after it, as in "Run #2" and "Ch P1", and gives the length of both. */
static char *find_numbered(char *heading, const char *const *words, size_t *size) {
    for (char *at = heading; *at; at++)
        for (const char *const *word = words; *word && (at == heading || !is_letter(at[-1])); word++) {
            if (!text_starts_fold(at, *word))
                continue;
            const char *number = at + strlen(*word) + strspn(at + strlen(*word), " #_P");
            *size = (size_t)(number - at) + strspn(number, "0123456789+");
            if (is_digit(*number))
                return at;
        }
    return NULL;
}

/* Vernier puts the name of a data set before a colon, and PASCO puts that of a run after the unit. */
static bool cut_run(char *heading, char run[HEADING_NAME_SIZE]) {
    static const char *const words[] = {"data set", "dataset", "set", "run", "trial", NULL};
    size_t size, before_unit = strcspn(heading, "([");
    char *numbered = find_numbered(heading, words, &size), *colon = NULL, *close = strpbrk(heading, ")]");
    for (char *at = heading; at < heading + before_unit; at++)
        if (*at == ':' && at[1] && !is_digit(at[1]) && !heading_is_unit(at + 1))
            colon = at;
    *run = '\0';
    if (colon) {
        move_out(heading, (size_t)(colon - heading), run);
        *heading = ' ';
    } else if (close && close[1] && (!numbered || numbered > close)) {
        move_out(close + 1, strlen(close + 1), run);
    } else if (numbered) {
        move_out(numbered, size, run);
    }
    return numbered || strchr(run, '#') || text_equal_fold(run, "latest");
}

/* Removes a sensor's port, as in "Angle, Ch 3+4", and returns its number. */
static int cut_port(char *name) {
    static const char *const words[] = {"channel", "ch", "port", "dig", NULL};
    size_t size;
    char port[HEADING_NAME_SIZE], *at = find_numbered(name, words, &size);
    if (!at)
        return 0;
    move_out(at, size, port);
    return cut_number(port);
}

/* Leaves the words of the heading without its run, port and unit. */
static column_meaning take_apart(const char *written, char heading[HEADING_NAME_SIZE]) {
    char run[HEADING_NAME_SIZE];
    snprintf(heading, HEADING_NAME_SIZE, "%s", written);
    cut_run(heading, run);
    column_meaning read = {.part = NO_PART, .scale = 1, .port = cut_port(heading)};
    heading[split_unit(heading, &read)] = '\0';
    return read;
}

column_meaning heading_read(const char *written) {
    char heading[HEADING_NAME_SIZE] = "", name[HEADING_NAME_SIZE] = "";
    column_meaning read = take_apart(written, heading);
    squeeze(heading, strlen(heading), PUNCTUATION, name);
    memcpy(read.name, name, strlen(name) + 1);
    if (*name)
        read_name(name, &read);
    return read;
}

/* A word ends at punctuation, and before a capital that follows a small letter. */
static size_t word_size(const char *at) {
    size_t size = 1;
    while (at[size] && !strchr(PUNCTUATION, at[size]) &&
           !(at[size] >= 'A' && at[size] <= 'Z' && (unsigned char)at[size - 1] >= 'a'))
        size++;
    return size;
}

column_meaning heading_guess(const char *written) {
    static const char derived[] = " v vel velocity speed acc accel acceleration dot ddot err error std sigma delta "
                                  "uncertainty fit model theory filtered smooth smoothed force momentum mag magnetic ";
    char heading[HEADING_NAME_SIZE] = "", word[HEADING_NAME_SIZE] = "";
    column_meaning read = take_apart(written, heading), none = {.part = NO_PART, .scale = 1};
    for (const char *at = heading; *(at += strspn(at, PUNCTUATION)); at += word_size(at)) {
        squeeze(at, word_size(at), "", word);
        size_t used = strlen(read.name);
        int number = cut_number(word);
        const spelling *known = read.role == COLUMN_NONE ? look_up(names, COUNT_OF(names), word) : NULL;
        /* Tracker's a_x is an acceleration and its θ_a the direction of one, but x_a is on mass a. */
        if (is_listed(word, derived) ||
            (read.role < COLUMN_X && number == NO_PART && is_among(*at, "adfp") && !word[1]))
            return none;
        read.role = known ? known->role : read.role;
        read.port = number > 0 ? number : read.port;
        snprintf(read.name + used, sizeof read.name - used, "%s", known ? "" : word);
    }
    return meaning_has_fitting_unit(&read) ? read : none;
}

bool heading_run(const char *written, char run[HEADING_NAME_SIZE]) {
    char heading[HEADING_NAME_SIZE] = "";
    snprintf(heading, HEADING_NAME_SIZE, "%s", written);
    return cut_run(heading, run);
}

bool meaning_is_among(const column_meaning *of, const char *names_listed) {
    return is_listed(of->name, names_listed);
}

bool meaning_is_acceleration(const column_meaning *of) {
    char unit[HEADING_NAME_SIZE] = "";
    squeeze(of->unit, strlen(of->unit), " ^", unit);
    if (*unit)
        return is_listed(unit, " m/s2 m/s² m/s/s ms-2 g ");
    return strstr(of->name, "acc") == of->name || meaning_is_among(of, " ax ay az gfx gfy gfz ");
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
