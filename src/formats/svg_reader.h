/* The elements of an SVG drawing, each with its transform to the page: in user units, with y up from the bottom edge.
 */
#pragma once

#include "base/text.h"

#define SVG_MAX_DEPTH 64

/* x' = a·x + c·y + e and y' = b·x + d·y + f, as SVG names them. */
typedef struct {
    double a, b, c, d, e, f;
} svg_transform;

typedef struct {
    const char *name;       /* after any prefix, and not terminated */
    const char *attributes; /* straight after the name */
    svg_transform to_page;
    bool hidden;
} svg_element;

typedef struct {
    const char *at; /* after a failure, where that lies */
    pnd_error *error;
    int depth;
    svg_element open[SVG_MAX_DEPTH + 1];
} svg_reader;

svg_reader svg_begin(const char *contents, pnd_error *error);
/* Gives the next element, which holds until the next call, or NULL at the end. */
pnd_status svg_next_element(svg_reader *in, const svg_element **found);

/* The value, which ends at its quote, or NULL. */
const char *svg_attribute(const svg_element *of, const char *wanted);
/* 0 if it is absent or a percentage. */
double svg_number_attribute(const svg_element *of, const char *name);

/* These read in place, inside a name or a value. */
bool svg_word_is(const char *at, const char *word);
bool svg_value_ends(const char *at);
/* Skips blanks, commas, and line ends written as &#10;. */
const char *svg_after_gap(const char *at);
/* Reads up to `most` numbers, and returns how many there were. */
int svg_read_numbers(const char **cursor, double *values, int most);
