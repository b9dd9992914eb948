#include "base/text.h"

#include "base/number.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(text *to, size_t more) {
    if (to->failed)
        return false;
    if (to->data && to->size + more < to->capacity)
        return true;
    size_t capacity = to->size + to->size / 2 + more + 64;
    char *data = realloc(to->data, capacity);
    to->failed = !data;
    if (data) {
        to->data = data;
        to->capacity = capacity;
    }
    return data != NULL;
}

void text_append_bytes(text *to, const void *bytes, size_t size) {
    if (!make_room(to, size))
        return;
    if (size)
        memcpy(to->data + to->size, bytes, size);
    to->size += size;
    to->data[to->size] = '\0';
}

void text_append(text *to, const char *string) {
    text_append_bytes(to, string, strlen(string));
}

void text_printf(text *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !make_room(to, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(to->data + to->size, (size_t)length + 1, format, arguments);
    va_end(arguments);
    to->size += (size_t)length;
}

void text_append_number(text *to, double value) {
    char digits[NUMBER_TEXT_SIZE];
    int length = number_format(value, digits);
    text_append_bytes(to, digits, (size_t)length);
}

void text_clear(text *to) {
    to->size = 0;
    to->failed = false;
    if (to->data)
        to->data[0] = '\0';
}

void text_free(text *to) {
    free(to->data);
    *to = (text){0};
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

char *text_trim(char *string) {
    while (is_space(*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && is_space(string[length - 1]))
        length--;
    string[length] = '\0';
    return string;
}

static int fold(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool text_starts_fold(const char *string, const char *start) {
    while (*start && fold(*string) == fold(*start)) {
        string++;
        start++;
    }
    return !*start;
}

bool text_equal_fold(const char *a, const char *b) {
    return text_starts_fold(a, b) && !a[strlen(b)];
}

bool text_ends_fold(const char *string, const char *ending) {
    size_t length = strlen(string), ending_length = strlen(ending);
    return length >= ending_length && text_starts_fold(string + length - ending_length, ending);
}

static int least(int a, int b) {
    return a < b ? a : b;
}

int text_distance(const char *a, const char *b) {
    enum { LONGEST = 48 }; /* longer words are compared by their starts */
    int rows = (int)strnlen(a, LONGEST), columns = (int)strnlen(b, LONGEST), cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = least(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = least(best, cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) && fold(a[i - 2]) == fold(b[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

const char *text_nearer(const char *word, const char *best, const char *candidate) {
    int distance = text_distance(word, candidate), length = (int)strnlen(word + strspn(word, "-"), 6);
    bool near = distance <= length / 3 || (distance == 1 && length == 2);
    return near && (!best || distance < text_distance(word, best)) ? candidate : best;
}
