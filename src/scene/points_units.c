#include "scene/points_units.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/characters.h"

#include <stdio.h>

static bool is_word_byte(char c) {
    return is_letter(c) || (unsigned char)c >= 0x80;
}

bool unit_next_word(const char **cursor, char word[UNIT_WORD_SIZE]) {
    const char *at = *cursor;
    while (*at && !is_word_byte(*at))
        at++;
    int size = 0;
    for (; is_word_byte(*at) && !(size > 1 && at[-1] >= 'a' && is_letter(*at) && *at <= 'Z'); at++)
        if (size < UNIT_WORD_SIZE - 1)
            word[size++] = *at;
    word[size] = '\0';
    *cursor = at;
    return size > 0;
}

/* A word that ends in a star stands for all that begin so. */
static bool is_one_of(const char *word, const char *list) {
    for (size_t size; *list; list += size + (list[size] == ' ')) {
        char listed[UNIT_WORD_SIZE];
        size = strcspn(list, " ");
        bool is_start = list[size - 1] == '*';
        snprintf(listed, sizeof listed, "%.*s", (int)size - is_start, list);
        if (is_start ? text_starts_fold(word, listed) : text_equal_fold(word, listed))
            return true;
    }
    return false;
}

double units_per_metre(const char *word) {
    static const struct {
        const char *spellings;
        double per_metre;
    } units[] = {{"m meter* metre* metro metros metri mètre*", 1},
                 {"dm decimet* dezimet*", 10},
                 {"cm centim* zentimet*", 100},
                 {"mm millim* milím*", 1000},
                 {"µm μm um micromet* mikromet* micron*", 1e6},
                 {"nm nanomet*", 1e9},
                 {"km kilomet*", 1e-3},
                 {"in inch*", 1 / 0.0254},
                 {"ft feet foot", 1 / 0.3048},
                 {"yd yard*", 1 / 0.9144}};
    for (int i = 0; i < COUNT_OF(units); i++)
        if (is_one_of(word, units[i].spellings))
            return units[i].per_metre;
    return 0;
}

/* Units that do not say how large a room is in metres, or that no room is given in. */
static bool is_other_unit(const char *word) {
    return is_one_of(word, "px pixel* pt pts deg degree* ° mil mils thou mi mile* pm Å angstrom* thousand* million*");
}

pnd_status unit_refuse(const char *word, pnd_error *error) {
    return FAIL(error, PND_BAD_FILE, "the unit \"%.40s\" is not known; use m, dm, cm, mm, µm, nm, km, in, ft or yd",
                word);
}

pnd_status unit_of_heading(const char *heading, double *per_metre, pnd_error *error) {
    char word[UNIT_WORD_SIZE], inside[UNIT_WORD_SIZE];
    const char *open = heading + strcspn(heading, "([");
    open += *open != '\0';
    snprintf(inside, sizeof inside, "%.*s", (int)strcspn(open, ")]"), open);
    double found = strcmp(inside, "\"") == 0 ? units_per_metre("in") : 0;
    for (const char *at = heading; unit_next_word(&at, word);) {
        if (is_other_unit(word))
            return unit_refuse(word, error);
        if (units_per_metre(word) > 0 && !(text_equal_fold(word, "in") && is_word_byte(*after_blanks(at))))
            found = units_per_metre(word);
        if (text_equal_fold(word, "in") && is_word_byte(*after_blanks(at)) && units_per_metre(after_blanks(at)) == 0 &&
            !*inside)
            snprintf(inside, sizeof inside, "%s", after_blanks(at));
    }
    if (strpbrk(inside, "0123456789") || (found == 0 && inside[strspn(inside, " -")]))
        return unit_refuse(inside, error);
    *per_metre = found > 0 ? found : *per_metre;
    return PND_OK;
}

static pnd_status check_scale(const char *after, pnd_error *error) {
    double scale;
    const char *end = number_parse(after + strspn(after, " :=,"), &scale);
    if (!end || (scale == 1 && !end[strspn(end, " ,")]) || text_starts_fold(after + strspn(after, " :=,"), "1:1,"))
        return PND_OK;
    return FAIL(error, PND_BAD_FILE,
                "a scale is not applied; give the room's true size and its unit, and remove this line");
}

pnd_status unit_of_note(const char *note, double *per_metre, pnd_error *error) {
    char word[UNIT_WORD_SIZE], before[UNIT_WORD_SIZE] = "";
    for (const char *at = note, *gap = at; unit_next_word(&at, word); gap = at, memcpy(before, word, sizeof word)) {
        size_t width = strspn(gap, " :=,([\"'");
        if (text_equal_fold(word, "scale"))
            TRY(check_scale(at, error));
        if (!is_word_byte(gap[width]) || (text_equal_fold(word, "in") && is_word_byte(*after_blanks(at))))
            continue;
        bool is_labelled = is_one_of(before, "unit units einheit* unité* unidad*");
        bool is_bracketed = width > 0 && is_among(gap[width - 1], "([") && is_among(*at, ")]");
        if (!is_labelled && !is_bracketed && !is_one_of(before, "in en are dimensions coordinates"))
            continue;
        double found = text_equal_fold(word, "SI") ? 1 : units_per_metre(word);
        if (found == 0 && (is_other_unit(word) || (is_labelled && strcspn(gap, ":=,") < width)))
            return unit_refuse(word, error);
        if (found > 0 && *per_metre > 0 && found != *per_metre)
            return FAIL(error, PND_BAD_FILE,
                        "the unit \"%s\" differs from one before it; put the unit in the headings of x and y", word);
        *per_metre = found > 0 ? found : *per_metre;
    }
    return PND_OK;
}
