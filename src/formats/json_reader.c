#include "formats/json_reader.h"

#include "base/number.h"
#include "formats/characters.h"

#include <stdlib.h>

#define MAX_DEPTH 64
#define MAX_NODES 1000000

static void skip_blanks_and_comments(json_reader *in) {
    for (in->at = after_blanks(in->at); in->at[0] == '/' && is_among(in->at[1], "/*"); in->at = after_blanks(in->at)) {
        const char *closer = in->at[1] == '/' ? "\n" : "*/";
        const char *end = strstr(in->at + 2, closer);
        in->at = end ? end + strlen(closer) : in->at + strlen(in->at);
    }
}

static pnd_status add_node(json_reader *in, json_kind kind, const char *key) {
    if (in->count == MAX_NODES)
        return FAIL(in->error, PND_TOO_LARGE, "there are over %d values, which is the limit", MAX_NODES);
    if (in->count == in->capacity) {
        int capacity = 2 * in->capacity + 64;
        json_node *nodes = realloc(in->nodes, sizeof *nodes * capacity);
        if (!nodes)
            return FAIL_NO_MEMORY(in->error);
        in->nodes = nodes;
        in->capacity = capacity;
    }
    in->nodes[in->count] = (json_node){.kind = kind, .end = in->count + 1, .at = in->at, .key = key};
    in->count++;
    return PND_OK;
}

/* Moves past a string in either kind of quotes, or a bare word or number, and gives the text inside. */
static pnd_status read_word(json_reader *in, const char **start, const char **end) {
    char quote = is_among(*in->at, "\"'") ? *in->at++ : '\0';
    const char *at = *start = in->at;
    while (quote ? *at && *at != quote : is_letter(*at) || is_digit(*at) || is_among(*at, "+-._"))
        at += *at == '\\' && at[1] ? 2 : 1;
    if (quote ? !*at : at == *start)
        return FAIL(in->error, PND_BAD_FILE, *at ? "a JSON value is missing here" : "the JSON ends too soon");
    *end = at;
    in->at = at + (quote != '\0');
    return PND_OK;
}

static pnd_status read_value(json_reader *in, const char *key, int depth);

/* Reads the items of the latest node up to `closer`. The file itself is a list that needs no commas. */
static pnd_status read_items(json_reader *in, char closer, int depth) {
    int parent = in->count - 1;
    for (skip_blanks_and_comments(in); *in->at != closer; skip_blanks_and_comments(in)) {
        const char *key = NULL, *key_end;
        if (closer == '}') {
            TRY(read_word(in, &key, &key_end));
            skip_blanks_and_comments(in);
            if (*in->at != ':')
                return FAIL(in->error, PND_BAD_FILE, "a colon must follow a name in JSON");
            in->at++;
        }
        TRY(read_value(in, key, depth + 1));
        in->nodes[parent].children++;
        skip_blanks_and_comments(in);
        if (*in->at == ',')
            in->at++;
        else if (closer && *in->at != closer)
            return FAIL(in->error, PND_BAD_FILE, "a comma or %c is missing from the JSON", closer);
    }
    in->at += closer != '\0';
    in->nodes[parent].end = in->count;
    return PND_OK;
}

static pnd_status read_value(json_reader *in, const char *key, int depth) {
    skip_blanks_and_comments(in);
    if (depth > MAX_DEPTH)
        return FAIL(in->error, PND_TOO_LARGE, "the JSON is nested more than %d deep", MAX_DEPTH);
    if (is_among(*in->at, "[({")) {
        char opener = *in->at;
        TRY(add_node(in, opener == '{' ? JSON_OBJECT : JSON_LIST, key));
        in->at++;
        return read_items(in, opener == '{' ? '}' : opener == '[' ? ']' : ')', depth);
    }
    const char *end;
    TRY(add_node(in, JSON_WORD, key));
    json_node *word = &in->nodes[in->count - 1];
    TRY(read_word(in, &word->at, &end));
    if (number_parse(word->at, &word->number) == end)
        word->kind = JSON_NUMBER;
    return PND_OK;
}

pnd_status json_read(json_reader *in) {
    TRY(add_node(in, JSON_LIST, NULL));
    return read_items(in, '\0', 0);
}

bool json_word_is(const char *word, const char *name) {
    return word && text_starts_fold(word, name) && is_among(word[strlen(name)], "\"': ");
}

const json_node *json_next(const json_node *nodes, const json_node *of) {
    return nodes + of->end;
}

const json_node *json_member(const json_node *nodes, const json_node *object, const char *name, json_kind kind) {
    if (object->kind == JSON_OBJECT)
        for (const json_node *item = object + 1; item < nodes + object->end; item = json_next(nodes, item))
            if (item->kind == kind && json_word_is(item->key, name))
                return item;
    return NULL;
}
