/* The names that a mechanism's formulas know. */
#pragma once

#include "systems/mechanism/graph.h"

#include "base/text.h"

typedef struct {
    char name[KEY_NAME_SIZE];
    key_id key;    /* that brings it in; NULL for t, pi, g and u */
    node_id value; /* NO_NODE until its formula has been read */
    bool is_open;  /* its formula waits for others */
    int order;     /* in which it was added */
} symbol;

/* Start from {0}, add, sort and then find. */
typedef struct {
    text symbols;
    int count;
} symbol_table;

void symbols_add(symbol_table *table, const char *name, key_id key, node_id value);

/* Refuses a name that has two meanings. */
pnd_status symbols_sort(symbol_table *table, const pnd_scene *scene, pnd_error *error);

static inline symbol *symbol_at(const symbol_table *table, int index) {
    return (symbol *)table->symbols.data + index;
}

/* NULL if there is none. */
symbol *symbols_find(const symbol_table *table, const char *name);

/* Appends what was likely meant by an unknown name, or else how to bring it in. */
void symbols_advise(const symbol_table *table, const char *name, text *advice);
