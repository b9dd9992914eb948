/* The words and signs of a formula or a list of names, and messages that point at one. */
#pragma once

#include "scene/scene.h"

/* Any other kind is an ASCII sign: + - * / ^ ( ) , ' or a character that means nothing. */
enum { TOKEN_END, TOKEN_NUMBER = -1, TOKEN_NAME = -2, TOKEN_SUPERSCRIPT = -3, TOKEN_DEGREES = -4, TOKEN_OTHER = -5 };

typedef struct {
    int kind;
    const char *start, *end;
    double value; /* of a number or a superscript */
} token;

/* The first from `at` on. A name may have dots in it, as bob.x does. Typographic signs count as their plain forms. */
token token_at(const char *at);

/* The same in a list, whose commas are passed over. */
token list_item(const char *at);

/* A name that is too long is cut. */
const char *token_text(token of, char out[KEY_NAME_SIZE]);

/* Gives PND_BAD_SCENE, with the key's file and line, its name and then the complaint. Below that comes the key's
 * text around `at`, with a mark under the place, unless `at` is NULL. */
pnd_status refuse_key(const pnd_scene *scene, key_id key, const char *at, pnd_error *error, const char *format, ...)
    PRINTF_LIKE(5, 6);
