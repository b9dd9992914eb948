#include "livecode/runner/source.h"

#include <ctype.h>
#include <string.h>

static const char prelude[] = "#include <math.h>\n"
                              "#include <stdio.h>\n"
                              "#define PI 3.14159265358979323846\n"
                              "extern const double g;\n"
                              "typedef struct { double x, dx, a, da, *angle, *rate, *q, *dq; } State;\n"
                              "typedef struct { double l, M, m, d, dt; int links; double target, limit; } Sys;\n"
                              "double control(State, Sys, double, double);\n"
                              "double pendula_call(const double *f, double *q, double *dq, int links, int cart) {\n"
                              "    State state = {f[0], f[1], q[cart], dq[cart], q + cart, dq + cart, q, dq};\n"
                              "    Sys sys = {f[2], f[3], f[4], f[5], f[6], links, f[9], f[10]};\n"
                              "    return control(state, sys, f[7], f[8]);\n"
                              "}\n";

/* A whole file includes what it wants, and may use these headers' names for itself. */
static const char body_headers[] = "#include <stdbool.h>\n"
                                   "#include <stdint.h>\n"
                                   "#include <stdlib.h>\n"
                                   "#include <string.h>\n";

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || (c & 0x80);
}

static const char *skip_line(const char *at) {
    while (*at && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

static bool is_comment(const char *at) {
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

/* Moves past a comment, a quoted text, a word or one other byte. */
static const char *skip_token(const char *at) {
    if (is_comment(at)) {
        const char *end = at[1] == '/' ? skip_line(at) : strstr(at + 2, "*/");
        return !end ? at + strlen(at) : at[1] == '/' ? end : end + 2;
    }
    char first = *at++;
    if (first == '"' || first == '\'') {
        while (*at && *at != first && *at != '\n')
            at += at[0] == '\\' && at[1] ? 2 : 1;
        return *at == first ? at + 1 : at;
    }
    while (is_word(first) && is_word(*at))
        at++;
    return at;
}

static const char *skip_blanks(const char *at) {
    while (isspace((unsigned char)*at) || is_comment(at))
        at = skip_token(at);
    return at;
}

static bool token_is(const char *at, const char *word) {
    return strncmp(at, word, strlen(word)) == 0 && !is_word(at[strlen(word)]);
}

/* A wrong type counts too, so that the compiler can say what is wrong with it. */
source_form source_form_of(const char *contents) {
    bool after_type = false;
    for (const char *at = skip_blanks(contents); *at; at = skip_blanks(skip_token(at))) {
        if (after_type && token_is(at, "control") && *skip_blanks(skip_token(at)) == '(')
            return SOURCE_WHOLE;
        after_type = token_is(at, "double") || token_is(at, "float") || token_is(at, "int") || token_is(at, "void");
    }
    return SOURCE_BODY;
}

/* The end of the last #include among the opening directives, or of the #if around it. */
static const char *end_of_includes(const char *contents) {
    const char *end = contents;
    bool included = false;
    int depth = 0;
    for (const char *at = skip_blanks(contents); *at == '#'; at = skip_blanks(at)) {
        const char *word = skip_blanks(at + 1);
        depth += (strncmp(word, "if", 2) == 0) - token_is(word, "endif");
        included |= token_is(word, "include");
        while (*at && *at != '\n')
            at = at[0] == '\\' && at[1] == '\n' ? at + 2 : skip_token(at);
        if (included && depth == 0) {
            end = at;
            included = false;
        }
    }
    return end;
}

static int line_at(const char *contents, const char *at) {
    int line = 1;
    for (; contents < at; contents++)
        line += *contents == '\n';
    return line;
}

/* The end of the last token before `limit`. */
static const char *end_of_code(const char *contents, const char *limit) {
    const char *end = contents;
    for (const char *at = skip_blanks(contents); at < limit; at = skip_blanks(end))
        end = skip_token(at);
    return end;
}

int source_break_line(const char *contents, int line, text *out) {
    const char *start = contents;
    for (int reached = 1; reached < line && *start; start++)
        reached += *start == '\n';
    const char *before = end_of_code(contents, start), *first = skip_blanks(before);
    const char *cut = *first ? skip_token(first) : first;
    text_append_bytes(out, contents, (size_t)(cut - contents));
    text_printf(out, "\n%s", cut);
    return before > contents ? line_at(contents, before) : line;
}

int source_line_of_stray(const char *contents, char stray) {
    const char *at = contents;
    while (*at && *at != stray)
        at = skip_token(at);
    return *at ? line_at(contents, at) : 0;
}

/* Two newlines, since the user's last line may end in a backslash. */
static void mark_line(text *out, int line, const char *name) {
    text_printf(out, "\n\n#line %d \"", line);
    for (; *name; name++)
        text_append_bytes(out, strchr("\"\\\n", *name) ? "_" : name, 1);
    text_append(out, "\"\n");
}

/* Code pasted from a page or a PDF has typographic minus signs and spaces. */
static void append_code(text *out, const char *from, const char *to) {
    text word = {0};
    for (const char *next; from < to; from = next) {
        next = skip_token(from);
        text_clear(&word);
        text_append_bytes(&word, from, (size_t)(next - from));
        if (is_word(*from) && word.data)
            text_plain_signs(word.data);
        text_append(out, text_string(&word));
    }
    out->failed |= word.failed;
    text_free(&word);
}

void source_wrap(const char *contents, const char *name, source_form form, text *out) {
    const char *end = contents + strlen(contents);
    const char *body = form == SOURCE_WHOLE ? end : form == SOURCE_BODY ? end_of_includes(contents) : contents;
    text_append(out, prelude);
    if (form != SOURCE_WHOLE)
        text_append(out, body_headers);
    mark_line(out, 1, name);
    append_code(out, contents, body);
    if (form == SOURCE_WHOLE)
        return;
    /* The inner block lets the body declare a `u` or `t` of its own. */
    text_append(out, "\ndouble control(State state, Sys sys, double u, double t) { {");
    mark_line(out, line_at(contents, body), name);
    append_code(out, body, end);
    mark_line(out, line_at(contents, end_of_code(contents, end)) + 1, name);
    text_append(out, "return u; } return u; }");
}
