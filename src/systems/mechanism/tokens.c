#include "systems/mechanism/tokens.h"

#include "base/number.h"
#include "scene/schema.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* The kind of token that the next character is or begins, or ' '. It moves past the character. */
static int next_kind(const char **cursor) {
    static const struct {
        unsigned code;
        int kind;
    } typographic[] = {{0xb7, '*'},
                       {0xd7, '*'},
                       {0x22c5, '*'},
                       {0x2217, '*'},
                       {0xf7, '/'},
                       {0x2032, '\''},
                       {0x2019, '\''},
                       {0x2018, '\''},
                       {0xb4, '\''},
                       {0xb0, TOKEN_DEGREES},
                       {0xba, TOKEN_DEGREES},
                       {0xb2, TOKEN_SUPERSCRIPT},
                       {0xb3, TOKEN_SUPERSCRIPT},
                       {0xbd, TOKEN_OTHER},
                       {0x221a, TOKEN_OTHER},
                       {0xfffd, TOKEN_OTHER}};
    unsigned code = utf8_next(cursor);
    for (int i = 0; i < COUNT_OF(typographic) && code >= 0x80; i++)
        if (code == typographic[i].code)
            return typographic[i].kind;
    char plain[5] = {0};
    utf8_encode(code, plain);
    text_plain_signs(plain);
    char c = plain[0];
    if (code && (!c || c == '\t' || c == '\n' || c == '\r'))
        return ' ';
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) ? TOKEN_NAME : c;
}

static const char *end_of_name(const char *at) {
    for (;;) {
        const char *next = at + (*at == '.');
        if (!is_digit(*at) && next_kind(&next) != TOKEN_NAME)
            return at;
        at = is_digit(*at) ? at + 1 : next;
    }
}

token token_at(const char *at) {
    token found = {' ', at, at, 0};
    while (found.kind == ' ') {
        found.start = found.end;
        found.kind = next_kind(&found.end);
    }
    if (found.kind == TOKEN_NAME)
        found.end = end_of_name(found.end);
    if (found.kind == TOKEN_SUPERSCRIPT)
        found.value = (unsigned char)found.end[-1] - 0xb0;
    if (is_digit(*found.start) || (found.kind == '.' && is_digit(*found.end))) {
        found.kind = TOKEN_NUMBER;
        found.end = number_parse(found.start, &found.value);
    }
    return found;
}

token list_item(const char *at) {
    token found = token_at(at);
    while (found.kind == ',')
        found = token_at(found.end);
    return found;
}

const char *token_text(token of, char out[KEY_NAME_SIZE]) {
    size_t length = (size_t)(of.end - of.start);
    snprintf(out, KEY_NAME_SIZE, "%.*s", length < KEY_NAME_SIZE ? (int)length : KEY_NAME_SIZE, of.start);
    return out;
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static void append_mark(const char *whole, const char *at, text *out) {
    enum { BEFORE = 44, AFTER = 24 }; /* bytes */
    const char *from = at - whole > BEFORE ? at - BEFORE : whole, *to = at + strnlen(at, AFTER);
    while (from < at && continues_character(*from))
        from++;
    while (to > at && continues_character(*to))
        to--;
    int column = from > whole;
    text_printf(out, "\n    %s", from > whole ? "…" : "");
    for (const char *byte = from; byte < to; byte++) {
        text_append_bytes(out, strchr("\t\n\r", *byte) ? " " : byte, 1);
        column += byte < at && !continues_character(*byte);
    }
    text_printf(out, "%s\n    %*s^", *to ? "…" : "", column, "");
}

pnd_status refuse_key(const pnd_scene *scene, key_id key, const char *at, pnd_error *error, const char *format, ...) {
    char complaint[sizeof error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    text mark = {0};
    if (at)
        append_mark(scene_text(scene, key), at, &mark);
    error_set(error, PND_BAD_SCENE, "%s %s%s", key->name, complaint, text_string(&mark));
    text_free(&mark);
    scene_locate(scene, key, error);
    return PND_BAD_SCENE;
}
