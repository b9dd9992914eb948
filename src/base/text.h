/* A growing string, and the cleaning of text that users supply. */
#pragma once

#include "base/error.h"

/* Start from {0}. Once memory runs out, `failed` is set and appends do nothing, so check once at the end. */
typedef struct {
    char *data; /* NUL-terminated; NULL until the first append */
    size_t size, capacity;
    bool failed;
} text;

void text_append_bytes(text *to, const void *bytes, size_t size);
void text_append(text *to, const char *string);
void text_printf(text *to, const char *format, ...) PRINTF_LIKE(2, 3);
void text_append_number(text *to, double value); /* as number_format writes it */
void text_clear(text *to);                       /* keeps the memory */
void text_free(text *to);

static inline const char *text_string(const text *of) {
    return of->data ? of->data : "";
}

/* Reads one code point and moves past it. An invalid byte gives U+FFFD; the end gives 0 and does not move. */
unsigned utf8_next(const char **cursor);
/* In code points. */
int utf8_length(const char *string);
/* Writes up to four bytes, with no NUL, and returns how many. */
int utf8_encode(unsigned code, char *bytes);
/* Moves on as utf8_next does. False for an invalid byte, and for a control character other than newline and tab. */
bool utf8_next_is_printable(const char **cursor);
/* Replaces what is not printable with '?'. */
void utf8_clean(char *string);

/* Turns a file's bytes into UTF-8 with \n line ends: drops a BOM, and decodes UTF-16 and Windows-1252.
 * Refuses binary data. `name` is for the message. */
pnd_status text_decode(text *contents, const char *name, pnd_error *error);
/* Fails, naming the kind of file if its first bytes show it: a workbook, an archive or a film. */
pnd_status text_refuse_binary(const char *bytes, size_t size, const char *name, pnd_error *error);
/* Replaces, in place, Unicode spaces with ' ' and Unicode minus signs and dashes with '-'. */
void text_plain_signs(char *string);
/* Cuts ASCII white space from both ends, in place. */
char *text_trim(char *string);
/* These ignore ASCII letter case, whatever the locale. */
bool text_equal_fold(const char *a, const char *b);
bool text_starts_fold(const char *string, const char *start);
bool text_ends_fold(const char *string, const char *ending);
/* Insertions, deletions, changes and swaps from one word to the other, for "did you mean". */
int text_distance(const char *a, const char *b);
/* For "did you mean": `candidate` if it is near `word` and nearer than `best`, and otherwise `best`, which starts as
 * NULL. Near is one slip in three letters, and at most two. */
const char *text_nearer(const char *word, const char *best, const char *candidate);
