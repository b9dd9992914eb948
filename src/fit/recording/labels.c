/* A serial monitor's log, in which every value has its label: `Time: 120 ms, Angle: 25.0 deg`. */
#include "fit/recording/reader.h"

#include "formats/characters.h"

#include <stdio.h>
#include <string.h>

#define GAPS " \t,;|"
#define LINE_SIZE 512

/* Each has tabs between its cells, and is shorter than the line that it comes from. */
typedef struct {
    char headings[LINE_SIZE], values[LINE_SIZE];
} labelled_line;

static void append_cell(char *to, const char *gap, const char *from, size_t size) {
    size_t used = strlen(to);
    snprintf(to + used, LINE_SIZE - used, "%s%.*s", used ? gap : "", (int)size, from);
}

/* The time at which a line arrived, before an arrow, is not that of the reading, and is left out. */
static bool take_apart(const char *at, labelled_line *into) {
    *into->headings = *into->values = '\0';
    if (strcspn(at, "\n") >= LINE_SIZE)
        return false;
    size_t stamp = strspn(at, "0123456789:.");
    at += strncmp(at + stamp, " -> ", 4) == 0 ? stamp + 4 : 0;
    while (*(at += strspn(at, GAPS)) && *at != '\n') {
        size_t label = strcspn(at, ":=\t,;|\n");
        if (label == 0 || is_among(*at, "0123456789+-.\"") || !is_among(at[label], ":="))
            return false;
        append_cell(into->headings, "\t", at, label - (at[label - 1] == ' '));
        at += label + 1 + strspn(at + label + 1, " \t");
        size_t value = text_starts_fold(at, "nan") ? 3 : strspn(at, "0123456789+-.");
        if (value == 0)
            return false;
        append_cell(into->values, "\t", at, value);
        at += value + strspn(at + value, " ");
        char unit[HEADING_NAME_SIZE];
        size_t size = strcspn(at, GAPS "\n");
        snprintf(unit, sizeof unit, "%.*s", (int)size, at);
        if (size > 0 && heading_is_unit(unit) && !is_among(at[size + strspn(at + size, " ")], ":=")) {
            append_cell(into->headings, " ", at, size);
            at += size;
        }
    }
    return *into->values;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return at + (*at == '\n');
}

void labels_into_table(char *contents) {
    labelled_line usual, each;
    const char *middle = next_line(contents + strlen(contents) / 2);
    if (!take_apart(middle, &usual) || !take_apart(next_line(middle), &each) ||
        strcmp(usual.headings, each.headings) != 0)
        return;
    char *to = contents;
    bool has_header = false;
    for (const char *at = contents, *next; *at; at = next) {
        next = next_line(at);
        bool ends_line = next[-1] == '\n';
        if (take_apart(at, &each) && strcmp(usual.headings, each.headings) == 0) {
            for (const char *cells = has_header ? each.values : each.headings; *cells;)
                *to++ = *cells++;
            has_header = true;
        }
        if (ends_line)
            *to++ = '\n';
    }
    *to = '\0';
}
