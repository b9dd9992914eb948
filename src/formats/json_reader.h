/* JSON, and what people type for it: comments, bare words, either quote, round brackets and one value a line. */
#pragma once

#include "base/text.h"

typedef enum { JSON_NUMBER, JSON_WORD, JSON_LIST, JSON_OBJECT } json_kind;

/* Nodes lie in the order of the text, so a node's first child is the next one. */
typedef struct {
    json_kind kind;
    int children, end; /* `end` is the first node after its descendants */
    const char *at;    /* its text, after any quote */
    const char *key;   /* likewise, or NULL */
    double number;
} json_node;

typedef struct {
    const char *at; /* the text, and after a failure where that lies */
    json_node *nodes;
    int count, capacity;
    pnd_error *error;
} json_reader;

/* Start from the text and the error, and free `nodes` whatever the result. Node 0 lists the text's values. */
pnd_status json_read(json_reader *in);

/* Whether a node's text or key, which may be NULL, is `name` in any letter case. */
bool json_word_is(const char *word, const char *name);
/* The node after this one and its descendants. */
const json_node *json_next(const json_node *nodes, const json_node *of);
/* NULL if there is none of that kind, or `object` is no object. */
const json_node *json_member(const json_node *nodes, const json_node *object, const char *name, json_kind kind);
