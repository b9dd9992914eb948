#include "systems/mechanism/names.h"

#include "systems/mechanism/functions.h"
#include "systems/mechanism/keys.h"
#include "systems/mechanism/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void symbols_add(symbol_table *table, const char *name, key_id key, node_id value) {
    symbol made = {.key = key, .value = value, .order = table->count};
    snprintf(made.name, sizeof made.name, "%s", name);
    text_append_bytes(&table->symbols, &made, sizeof made);
    table->count += !table->symbols.failed;
}

static int by_name(const void *a, const void *b) {
    return strcmp(a, b);
}

static int by_name_and_order(const void *a, const void *b) {
    int sign = by_name(a, b);
    return sign ? sign : ((const symbol *)a)->order - ((const symbol *)b)->order;
}

static pnd_status refuse_twice(const pnd_scene *scene, const symbol *first, const symbol *second, pnd_error *error) {
    const char *name = first->name;
    if (first->key == second->key)
        return refuse_key(scene, second->key, NULL, error, "has %s twice", name);
    if (first->key)
        return refuse_key(scene, second->key, NULL, error, "has a name that %s has too; rename one of them",
                          first->key->name);
    const char *meaning = *name == 't' ? "the time" : *name == 'u' ? "the input" : *name == 'g' ? "world.gravity" : "π";
    return refuse_key(scene, second->key, NULL, error, "brings in %s, which is already %s; %schoose another name", name,
                      meaning, *name == 'g' ? "set that instead, or " : "");
}

pnd_status symbols_sort(symbol_table *table, const pnd_scene *scene, pnd_error *error) {
    if (table->symbols.failed)
        return FAIL_NO_MEMORY(error);
    qsort(symbol_at(table, 0), (size_t)table->count, sizeof(symbol), by_name_and_order);
    for (int i = 1; i < table->count; i++)
        if (by_name(symbol_at(table, i - 1), symbol_at(table, i)) == 0)
            return refuse_twice(scene, symbol_at(table, i - 1), symbol_at(table, i), error);
    return PND_OK;
}

symbol *symbols_find(const symbol_table *table, const char *name) {
    return bsearch(name, symbol_at(table, 0), (size_t)table->count, sizeof(symbol), by_name);
}

static bool is_function(const char *name) {
    const formula_function *function = FORMULA_FUNCTIONS;
    while (function->name && strcmp(function->name, name) != 0)
        function++;
    return function->name;
}

/* mgl may be m*g*l, and lsin may be l*sin. Each factor is the longest name that fits. */
static bool advise_product(const symbol_table *table, const char *name, text *advice) {
    char product[2 * KEY_NAME_SIZE] = "", factor[KEY_NAME_SIZE];
    for (const char *rest = name; *rest; rest += strlen(factor)) {
        snprintf(factor, sizeof factor, "%s", rest);
        size_t used = strlen(product), length = is_function(factor) ? 0 : strlen(factor);
        while (length > 0 && !symbols_find(table, factor))
            factor[--length] = '\0';
        if (!*factor)
            return false;
        snprintf(product + used, sizeof product - used, "%s%s", used ? "*" : "", factor);
    }
    text_printf(advice, "if a * is missing, write %s", product);
    return true;
}

/* The time derivative as other programs spell it: a_dot, adot, da, rate_a. */
static bool advise_prime(const symbol_table *table, const char *name, text *advice) {
    static const char *const affixes[][2] = {{"", "_dot"}, {"", "dot"}, {"rate_", ""}, {"rate.", ""}, {"d", ""}};
    for (int i = 0; i < COUNT_OF(affixes); i++) {
        int before = (int)strlen(affixes[i][0]), length = (int)(strlen(name) - strlen(affixes[i][1])) - before;
        if (length < 1 || !text_starts_fold(name, affixes[i][0]) || !text_ends_fold(name, affixes[i][1]))
            continue;
        char stem[KEY_NAME_SIZE];
        snprintf(stem, sizeof stem, "%.*s", length, name + before);
        const symbol *known = symbols_find(table, stem);
        if (known && known->key == KEY_MECHANISM_COORDINATES) {
            text_printf(advice, "the rate of %s is written %s'", stem, stem);
            return true;
        }
    }
    return false;
}

/* A Greek letter may be spelled out. Some have two code points, which keyboards and typesetters choose differently. */
static bool advise_other_form(const symbol_table *table, const char *name, text *advice) {
    static const char *const forms[][2] = {{"φ", "ϕ"},           {"θ", "ϑ"},           {"ε", "ϵ"},     {"ρ", "ϱ"},
                                           {"\u03bc", "\u00b5"}, {"\u03a9", "\u2126"}, {"θ", "theta"}, {"φ", "phi"},
                                           {"ψ", "psi"},         {"ω", "omega"},       {"α", "alpha"}, {"β", "beta"},
                                           {"γ", "gamma"},       {"μ", "mu"}};
    for (int i = 0; i < 2 * COUNT_OF(forms); i++) {
        const char *written = forms[i / 2][i % 2], *at = strstr(name, written);
        if (!at)
            continue;
        char other[KEY_NAME_SIZE];
        snprintf(other, sizeof other, "%.*s%s%s", (int)(at - name), name, forms[i / 2][1 - i % 2],
                 at + strlen(written));
        if (symbols_find(table, other)) {
            text_printf(advice, "the nearest is %s, with another form of the same letter", other);
            return true;
        }
    }
    return false;
}

void symbols_advise(const symbol_table *table, const char *name, text *advice) {
    const char *nearest = NULL, *closest = NULL, *dot = strchr(name, '.');
    if (dot && symbols_find(table, dot + 1) &&
        (text_starts_fold(name, "param.") || text_starts_fold(name, "let.") || text_starts_fold(name, "body."))) {
        text_printf(advice, "write just %s", dot + 1);
        return;
    }
    int least = KEY_NAME_SIZE;
    for (const symbol *known = symbol_at(table, 0); known < symbol_at(table, table->count); known++) {
        if (text_equal_fold(name, known->name)) {
            text_printf(advice, "the nearest is %s, and letter case counts", known->name);
            return;
        }
        nearest = text_nearer(name, nearest, known->name);
        int distance = known->key && !dot == !strchr(known->name, '.') ? text_distance(name, known->name) : least;
        distance -= distance < least && known->name[0] == name[0] && distance > 1;
        if (distance < least) {
            least = distance;
            closest = known->name;
        }
    }
    if (strcmp(name, "e") == 0)
        text_append(advice, "for e^x write exp(x); otherwise ");
    if (advise_other_form(table, name, advice) || advise_prime(table, name, advice) ||
        (utf8_length(name) <= 3 && advise_product(table, name, advice)))
        return;
    if (nearest)
        text_printf(advice, "the nearest is %s", nearest);
    else if (dot)
        text_printf(advice, "a body has x, y, z and mass%s%s", closest ? ", and the nearest is " : "",
                    closest ? closest : "");
    else if (!advise_product(table, name, advice))
        text_printf(advice, "%s%s%sgive it a value under [param], or a formula under [let]",
                    closest ? "the nearest is " : "", closest ? closest : "", closest ? "; or " : "");
}
