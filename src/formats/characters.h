/* Kinds of ASCII character, whatever the locale, for the readers of text. */
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool is_among(char c, const char *set) {
    return c && strchr(set, c);
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline const char *after_blanks(const char *at) {
    while (is_blank(*at))
        at++;
    return at;
}

/* The line, from 1, on which `at` lies. */
static inline int line_number_at(const char *contents, const char *at) {
    int line = 1;
    for (; contents < at; contents++)
        line += *contents == '\n';
    return line;
}
