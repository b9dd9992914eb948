/* Writing sums as a scene's formulas are written, or as LaTeX. Long parts get names, and are written once. */
#pragma once

#include "systems/mechanism/equations/algebra.h"
#include "systems/mechanism/parts.h"

typedef struct {
    text words;
    bool used;
    int name;        /* its number, or 0 if it is written out */
    text definition; /* if it has a name */
} spelling;

/* Fill in the first three, and leave the rest zero. */
typedef struct {
    const algebra *algebra;
    const mechanism_parts *parts;
    bool latex;
    spelling *atoms;
    bool failed;
} notation;

/* Chooses how to write the atoms of these sums, after which no more may be made. Close it whatever `failed` says. */
void notation_open(notation *self, const sum_id *sums, int count);
void notation_close(notation *self);

/* Appends a sum, in lines of a page's width. */
void notation_write_sum(notation *self, sum_id of, text *out);
/* Appends a user's name, with a dot or a prime for each time derivative. */
void notation_write_name(const notation *self, const char *name, int derivatives, text *out);
