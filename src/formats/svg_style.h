/* The CSS of an SVG drawing, as far as it can hide, move or shape an element. */
#pragma once

#include "base/error.h"

#define MAX_DECLARATIONS 256

typedef enum {
    STYLE_DISPLAY,
    STYLE_VISIBILITY,
    STYLE_TRANSFORM,
    STYLE_TRANSFORM_ORIGIN,
    STYLE_TRANSFORM_BOX,
    STYLE_MOVE,     /* translate, rotate, scale and the like, as properties of their own */
    STYLE_GEOMETRY, /* x, width, d and the like */
    STYLE_COUNT
} style_property;

/* Text is read in place, and none of it is terminated. */
typedef struct {
    const char *name, *value; /* NULL if there is none */
    int weight;               /* in the cascade */
    bool unsure;              /* it applies only under a condition that is not followed here */
} style_value;

typedef struct {
    const char *selector; /* the part that the element itself must match */
    style_property property;
    style_value is;
} style_declaration;

typedef struct {
    style_declaration at[MAX_DECLARATIONS];
    int count;
} style_sheet;

/* Adds the rules from *cursor to `end`. After a failure, *cursor is where that lies. */
pnd_status style_sheet_read(style_sheet *sheet, const char **cursor, const char *end, pnd_error *error);

/* An element's name, and the values of its attributes, or NULL. */
typedef struct {
    const char *name, *id, *classes, *style;
} style_subject;

/* Puts the sheet's values and then the element's own style over those in `values`. */
void style_cascade(const style_sheet *sheet, const style_subject *of, style_value values[STYLE_COUNT]);
