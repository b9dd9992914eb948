/* The elements of an SVG drawing, each with its transform to the page: in user units, with y up from the bottom edge.
 */
#pragma once

#include "base/text.h"
#include "formats/svg_style.h"

#define SVG_MAX_DEPTH 64

/* x' = a·x + c·y + e and y' = b·x + d·y + f, as SVG names them. */
typedef struct {
    double a, b, c, d, e, f;
} svg_transform;

typedef struct {
    const char *name;       /* after any prefix, and not terminated */
    const char *attributes; /* straight after the name */
    svg_transform to_page;
    double viewport[2]; /* its width and height in user units, or NaN: what a percentage is of */
    bool hidden;        /* with all that is in it */
    bool invisible;     /* unless something in it says otherwise */
    /* What is not understood and may hide, move or shape it: a place in the text, and a phrase. Or NULL. */
    const char *doubt_at, *doubt;
} svg_element;

typedef struct {
    const char *at; /* after a failure, where that lies */
    pnd_error *error;
    int depth;
    style_sheet styles;
    svg_element open[SVG_MAX_DEPTH + 1];
} svg_reader;

pnd_status svg_begin(svg_reader *in, const char *contents, pnd_error *error);
/* Gives the next element, which holds until the next call, or NULL at the end. */
pnd_status svg_next_element(svg_reader *in, const svg_element **found);

/* The value, which ends at its quote, or NULL. */
const char *svg_attribute(const svg_element *of, const char *wanted);
/* In user units, along x (0), y (1) or neither (2). NaN if its unit cannot be followed. */
double svg_length(const svg_element *of, const char *name, int axis, double absent);

/* These read in place, inside a name or a value. */
bool svg_word_is(const char *at, const char *word);
bool svg_value_ends(const char *at);
/* Skips blanks, commas, and line ends written as &#10;. */
const char *svg_after_gap(const char *at);
/* Reads up to `most` numbers, and returns how many there were. */
int svg_read_numbers(const char **cursor, double *values, int most);
