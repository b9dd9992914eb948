/* sum     = product {(+ | -) product}
 * product = signed {(* | /) signed}
 * signed  = {+ | -} atom {'} [² | ^ signed]
 * atom    = number [deg] | name | function(sum {, sum}) | (sum) */
#include "systems/mechanism/formula.h"

#include "systems/mechanism/calculus.h"
#include "systems/mechanism/functions.h"
#include "systems/mechanism/keys.h"
#include "systems/mechanism/tokens.h"

#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    formula_scope *scope;
    graph *graph;
    key_id key;
    unsigned allowed;
    token next, last;
    int depth;
    pnd_error *error;
} parser;

#define REFUSE(in, at, ...) refuse_key((in)->scope->scene, (in)->key, (at).start, (in)->error, __VA_ARGS__)

static token take(parser *in) {
    in->last = in->next;
    in->next = token_at(in->last.end);
    return in->last;
}

static bool take_if(parser *in, int kind) {
    return in->next.kind == kind && take(in).kind == kind;
}

static pnd_status read_sum(parser *in, node_id *value);

static bool is_unit(const char *word) {
    static const char *const units[] = {"kg", "cm", "mm", "m", "s", "ms", "Hz", "rpm", "N", "J"};
    for (int i = 0; i < COUNT_OF(units); i++)
        if (strcmp(word, units[i]) == 0)
            return true;
    return false;
}

/* For a token that cannot come where it does. */
static pnd_status refuse_stray(parser *in) {
    static const struct {
        const char *signs, *cure;
    } cures[] = {{"[]{}", "use round brackets"},
                 {"|", "write abs(…)"},
                 {"=", "write only the right-hand side, and name a formula under [let]"},
                 {"<>?", "choose between values with min, max or abs"},
                 {"\"`", "a prime is written '"},
                 {"\\", "write plain text, as in a/b, and Greek letters as themselves"}};
    char word[KEY_NAME_SIZE];
    token at = in->next;
    token_text(at, word);
    for (int i = 0; i < COUNT_OF(cures); i++)
        if (at.kind > 0 && strchr(cures[i].signs, at.kind))
            return REFUSE(in, at, "has a %s; %s", word, cures[i].cure);
    return REFUSE(in, at, "has '%s', which means nothing here; formulas have + - * / ^, brackets and primes", word);
}

static pnd_status refuse_for_value(parser *in) {
    char word[KEY_NAME_SIZE];
    token at = in->next;
    if (at.kind == TOKEN_END)
        return REFUSE(in, at, "ends after %s; a value is missing", token_text(in->last, word));
    if (at.kind == '*' && in->last.kind == '*')
        return REFUSE(in, in->last, "has **; write a power with ^");
    if (at.kind > 0 && strchr("*/^),'", at.kind))
        return REFUSE(in, at, "lacks a value before %s", token_text(at, word));
    return refuse_stray(in);
}

static pnd_status refuse_for_sign(parser *in) {
    char before[KEY_NAME_SIZE], word[KEY_NAME_SIZE];
    token at = in->next;
    token_text(in->last, before);
    token_text(at, word);
    bool is_grams = in->key->pattern == KEY_BODY_MASS && strcmp(word, "g") == 0;
    if (in->last.kind == TOKEN_NAME && strncmp(at.start, "(t)", 3) == 0)
        return REFUSE(in, at, "has %s(t); write just %s, or %s*t for a product", before, before, before);
    if (in->last.kind == TOKEN_NUMBER && (is_grams || (is_unit(word) && !symbols_find(&in->scope->symbols, word))))
        return REFUSE(in, at, "has the unit %s; a formula is in SI units, and only a [param] takes others", word);
    if (at.kind == TOKEN_NAME || at.kind == TOKEN_NUMBER || at.kind == '(')
        return REFUSE(in, at, "lacks a * before %s; write %s*%s", word, before, word);
    if (at.kind == ')')
        return REFUSE(in, at, "has a ) that closes nothing; remove it, or add a (");
    if (at.kind == ',')
        return REFUSE(in, at, "has a comma outside a function; write a decimal with a point, as in 0.5");
    return refuse_stray(in);
}

static pnd_status close_bracket(parser *in, token opening) {
    if (in->next.kind == TOKEN_END)
        return REFUSE(in, opening, "has a ( that is never closed; add a )");
    return take_if(in, ')') ? PND_OK : refuse_for_sign(in);
}

static pnd_status read_call(parser *in, const formula_function *function, node_id *value) {
    token name = in->last, opening = take(in);
    node_id arguments[MOST_ARGUMENTS];
    int count = 0;
    do
        TRY(read_sum(in, &arguments[count++]));
    while (count < function->most && take_if(in, ','));
    if (in->next.kind == ',')
        return REFUSE(in, in->next, "gives %s too many values; it takes %s", function->name,
                      function->most == 1 ? "one, and a decimal is written with a point" : "two or three");
    TRY(close_bracket(in, opening));
    if (count < function->least)
        return REFUSE(in, name, "gives %s one value; it takes two or three", function->name);
    *value = function->make(in->graph, function->op, arguments, count);
    return PND_OK;
}

static const char *function_cure(const char *name) {
    static const char *const cures[][2] = {{"ln", "write log"},
                                           {"pow", "write a power with ^"},
                                           {"arctan", "write atan"},
                                           {"atan2", "write atan(y/x)"},
                                           {"sinh", "write (exp(x) - exp(-x))/2"},
                                           {"cosh", "write (exp(x) + exp(-x))/2"},
                                           {"asin", "write atan(x/sqrt(1 - x^2))"},
                                           {"acos", "write pi/2 - atan(x/sqrt(1 - x^2))"},
                                           {"sign", "for dry friction use [friction], and otherwise x/abs(x)"},
                                           {"sgn", "for dry friction use [friction], and otherwise x/abs(x)"},
                                           {"diff", "write a time derivative with a prime, as in a'"}};
    for (int i = 0; i < COUNT_OF(cures); i++)
        if (strcmp(name, cures[i][0]) == 0)
            return cures[i][1];
    return NULL;
}

static pnd_status refuse_name(parser *in, const char *name) {
    bool called = in->next.kind == '(' || in->next.kind == '[';
    const char *nearest = NULL;
    text advice = {0};
    for (const formula_function *function = FORMULA_FUNCTIONS; function->name && called; function++) {
        nearest = text_nearer(name, nearest, function->name);
        char factor[KEY_NAME_SIZE] = "";
        if (text_ends_fold(name, function->name))
            snprintf(factor, sizeof factor, "%.*s", (int)(strlen(name) - strlen(function->name)), name);
        if (symbols_find(&in->scope->symbols, factor) && !function_cure(name) && !advice.size)
            text_printf(&advice, "if a * is missing, write %s*%s", factor, function->name);
    }
    if (!called)
        symbols_advise(&in->scope->symbols, name, &advice);
    else if (function_cure(name))
        text_append(&advice, function_cure(name));
    else if (nearest && !advice.size)
        text_printf(&advice, "the nearest is %s", nearest);
    else if (!advice.size)
        text_append(&advice, "there are sin, cos, tan, atan, tanh, exp, log, sqrt, abs, min, max and hypot");
    REFUSE(in, in->last, "has the unknown %s '%s'; %s", called ? "function" : "name", name, text_string(&advice));
    text_free(&advice);
    return PND_BAD_SCENE;
}

/* For the part of the formula from `first` to the last token taken. */
static pnd_status check_allowed(parser *in, token first, node_id value) {
    unsigned excess = in->graph->nodes[value].depends & ~(in->allowed | ON_MODE);
    if (!excess)
        return PND_OK;
    char part[KEY_NAME_SIZE];
    first.end = in->last.end;
    const char *reason = excess & ON_ACCELERATION ? "an acceleration; put inertia in a mass or in mechanism.kinetic"
                         : excess & ON_INPUT      ? "the input; only a [force] may use u"
                         : in->allowed            ? "a rate; a position is a formula of coordinates and t"
                                                  : "the motion; a mass is a formula of parameters";
    return REFUSE(in, first, "has %s, which depends on %s", token_text(first, part), reason);
}

static pnd_status read_name(parser *in, node_id *value) {
    char name[KEY_NAME_SIZE];
    const symbol *known = symbols_find(&in->scope->symbols, token_text(in->last, name));
    const formula_function *function = FORMULA_FUNCTIONS;
    while (function->name && strcmp(function->name, name) != 0)
        function++;
    if (function->name && in->next.kind == '(')
        return read_call(in, function, value);
    if (known) {
        *value = known->value;
        return PND_OK;
    }
    if (!function->name)
        return refuse_name(in, name);
    if (in->next.kind == '^' || in->next.kind == TOKEN_SUPERSCRIPT)
        return REFUSE(in, in->next, "has a power on %s itself; write %s(x)^2", name, name);
    return REFUSE(in, in->last, "has %s without brackets; write %s(…)", name, name);
}

static pnd_status read_number(parser *in, node_id *value) {
    char unit[KEY_NAME_SIZE];
    if (!isfinite(in->last.value))
        return REFUSE(in, in->last, "has a number that is too large");
    *value = graph_number(in->graph, in->last.value);
    bool degrees = in->next.kind == TOKEN_DEGREES || strcmp(token_text(in->next, unit), "deg") == 0;
    if (degrees || strcmp(unit, "rad") == 0)
        take(in);
    if (degrees) {
        node_id half_turns = graph_divide(in->graph, *value, graph_number(in->graph, 180));
        *value = graph_multiply(in->graph, half_turns, graph_leaf(in->graph, OP_PI, 0, PI));
    }
    return PND_OK;
}

static pnd_status read_atom(parser *in, node_id *value) {
    token first = in->next;
    if (take_if(in, TOKEN_NUMBER)) {
        TRY(read_number(in, value));
    } else if (take_if(in, TOKEN_NAME)) {
        TRY(read_name(in, value));
    } else if (take_if(in, '(')) {
        TRY(read_sum(in, value));
        TRY(close_bracket(in, first));
    } else {
        return refuse_for_value(in);
    }
    TRY(check_allowed(in, first, *value));
    while (take_if(in, '\'')) {
        *value = graph_prime(in->graph, &in->scope->derivative, *value);
        TRY(check_allowed(in, first, *value));
    }
    return PND_OK;
}

static pnd_status read_signed(parser *in, node_id *value) {
    if (++in->depth > MAX_FORMULA_DEPTH) {
        REFUSE(in, in->next, "is nested more deeply than the limit of %d; name parts of it under [let]",
               MAX_FORMULA_DEPTH);
        return in->error ? in->error->status = PND_TOO_LARGE : PND_TOO_LARGE;
    }
    bool negative = false;
    while (take_if(in, '-') || take_if(in, '+'))
        negative ^= in->last.kind == '-';
    TRY(read_atom(in, value));
    node_id exponent = NO_NODE;
    if (take_if(in, TOKEN_SUPERSCRIPT))
        exponent = graph_number(in->graph, in->last.value);
    else if (take_if(in, '^'))
        TRY(read_signed(in, &exponent));
    if (exponent != NO_NODE) {
        if (graph_depends(in->graph, *value, ~0U) && !graph_depends(in->graph, exponent, ~0U))
            text_append_bytes(&in->scope->exponents, &exponent, sizeof exponent);
        *value = graph_power(in->graph, *value, exponent);
    }
    if (negative)
        *value = graph_multiply(in->graph, MINUS_ONE, *value);
    in->depth--;
    return PND_OK;
}

static pnd_status read_product(parser *in, node_id *value) {
    TRY(read_signed(in, value));
    while (take_if(in, '*') || take_if(in, '/')) {
        node_op op = in->last.kind == '*' ? OP_MULTIPLY : OP_DIVIDE;
        node_id factor = ZERO;
        TRY(read_signed(in, &factor));
        *value = graph_apply(in->graph, op, *value, factor, 0);
    }
    return PND_OK;
}

static pnd_status read_sum(parser *in, node_id *value) {
    TRY(read_product(in, value));
    while (take_if(in, '+') || take_if(in, '-')) {
        bool adds = in->last.kind == '+';
        node_id term = ZERO;
        TRY(read_product(in, &term));
        *value = adds ? graph_add(in->graph, *value, term) : graph_subtract(in->graph, *value, term);
    }
    return PND_OK;
}

/* Every name in it has its value. */
static pnd_status parse(formula_scope *scope, key_id key, unsigned allowed, node_id *value, pnd_error *error) {
    parser in = {scope, scope->graph, key, allowed, token_at(scene_text(scope->scene, key)), .error = error};
    *value = ZERO;
    if (in.next.kind == TOKEN_END)
        return PND_OK;
    scope->graph->source = key;
    TRY(read_sum(&in, value));
    scope->graph->source = NULL;
    return in.next.kind == TOKEN_END ? PND_OK : refuse_for_sign(&in);
}

/* A formula that waits for those that it names, and how far it has been searched for them. */
typedef struct {
    symbol *named; /* NULL for the one that was asked for */
    key_id key;
    token at;
} waiting;

static symbol *next_unread(const formula_scope *scope, waiting *formula) {
    for (; formula->at.kind != TOKEN_END; formula->at = token_at(formula->at.end)) {
        char name[KEY_NAME_SIZE];
        symbol *known =
            formula->at.kind == TOKEN_NAME ? symbols_find(&scope->symbols, token_text(formula->at, name)) : NULL;
        if (known && known->value == NO_NODE)
            return known;
    }
    return NULL;
}

static pnd_status refuse_circle(const formula_scope *scope, const waiting *last, const symbol *again,
                                pnd_error *error) {
    enum { MOST_SHOWN = 5 };
    const waiting *first = last;
    while (first->named != again)
        first--;
    text circle = {0};
    for (const waiting *step = first; step <= last && step <= first + MOST_SHOWN; step++)
        text_printf(&circle, "%.16s → ", step < first + MOST_SHOWN ? step->named->name : "…");
    refuse_key(scope->scene, last->key, last->at.start, error,
               "is circular (%s%s); write one of these without the others", text_string(&circle), again->name);
    text_free(&circle);
    return PND_BAD_SCENE;
}

static unsigned allowed_in_named(key_id key) {
    return key->pattern == KEY_LET         ? ~(unsigned)ON_ACCELERATION
           : key->pattern == KEY_BODY_MASS ? 0
                                           : ON_TIME | ON_COORDINATE;
}

/* Chains of names may be thousands long, so they wait in a list and not on the stack. */
static pnd_status read_needed(formula_scope *scope, key_id key, text *list, pnd_error *error) {
    waiting next = {NULL, key, token_at(scene_text(scope->scene, key))};
    for (text_append_bytes(list, &next, sizeof next); !list->failed;) {
        waiting *last = (waiting *)(list->data + list->size) - 1;
        symbol *needed = next_unread(scope, last);
        if (needed && needed->is_open)
            return refuse_circle(scope, last, needed, error);
        if (needed) {
            needed->is_open = true;
            next = (waiting){needed, needed->key, token_at(scene_text(scope->scene, needed->key))};
            text_append_bytes(list, &next, sizeof next);
        } else if (last->named) {
            TRY(parse(scope, last->key, allowed_in_named(last->key), &last->named->value, error));
            list->size -= sizeof next;
        } else {
            return PND_OK;
        }
    }
    return FAIL_NO_MEMORY(error);
}

pnd_status formula_read(formula_scope *scope, key_id key, unsigned allowed, node_id *value, pnd_error *error) {
    text list = {0};
    pnd_status status = read_needed(scope, key, &list, error);
    text_free(&list);
    return status == PND_OK ? parse(scope, key, allowed, value, error) : status;
}

pnd_status formula_read_named(formula_scope *scope, symbol *named, pnd_error *error) {
    if (named->value != NO_NODE)
        return PND_OK;
    return formula_read(scope, named->key, allowed_in_named(named->key), &named->value, error);
}
