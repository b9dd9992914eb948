/* Turning a controller file, a body or a whole program, into C that the compiler can take. */
#pragma once

#include "base/text.h"

typedef enum {
    SOURCE_WHOLE,      /* it defines `control` itself */
    SOURCE_BODY,       /* the #include lines that it opens with go above the function, where headers belong */
    SOURCE_BODY_INSIDE /* they stay in it, for files of statements */
} source_form;

/* SOURCE_WHOLE or SOURCE_BODY. */
source_form source_form_of(const char *contents);

/* Appends a unit that defines
 *     double pendula_call(const double *facts, double *q, double *dq, int links, int has_cart)
 * with `facts` as below. Messages about it give `name` and the user's own line numbers. */
void source_wrap(const char *contents, const char *name, source_form form, text *out);

/* Appends a copy in which a line ends after its first token. Returns the line of the token before that one. */
int source_break_line(const char *contents, int line, text *out);

/* Where a character first stands outside comments and quotes, or 0. */
int source_line_of_stray(const char *contents, char stray);

typedef struct {
    double x, dx, l, M, m, d, dt, u, t, target, limit;
} source_facts;
