/* One trajectory of a short chain. Two coordinates share each vector.
 * Defines the `recurrence` named RECURRENCE. */
#pragma once

#define ARITHMETIC_DOUBLE
#include "systems/chain/kernel/short_chain.h"
#include "systems/chain/system.h"

typedef struct {
    double t;
    int links;
    int state_at[2 * MOST_ROWS]; /* where each coordinate has its position in a state; a spare half repeats the last */
} step_head;

/* The series follows its head. */
#define HEAD_BYTES ((sizeof(step_head) + sizeof(vector) - 1) / sizeof(vector) * sizeof(vector))
#define SERIES_OF(memory) ((short_series *)((char *)(memory) + HEAD_BYTES))

static size_t bytes(const system_model *model) {
    return HEAD_BYTES + short_bytes(chain_shape_of(chain_of(model)));
}

static void open_series(void *memory, const system_model *model) {
    const chain_model *chain = chain_of(model);
    step_head *head = memory;
    head->links = chain->links;
    for (int i = 0; i < chain->links; i++)
        head->state_at[i] = chain_angle_index(chain, i);
    if (chain->links % 2 && !chain->cart)
        head->state_at[chain->links] = head->state_at[chain->links - 1];
    short_open(SERIES_OF(memory), chain_shape_of(chain));
    short_load(SERIES_OF(memory), 0, chain);
}

static void begin(void *memory, double t, const double *at, const double *u) {
    static const double hanging[] = {1, 0};
    step_head *head = memory;
    short_series *s = SERIES_OF(memory);
    int size = 2 * s->count;
    const double *normals = at + auxiliary_index(size);
    head->t = t;
    s->input = splat(*u);
    for (int i = 0; i < s->count; i += 2) {
        int a = head->state_at[i], b = head->state_at[i + 1];
        const double *first = i < head->links ? normals + 2 * i : hanging;
        const double *second = i + 1 < head->links ? normals + 2 * i + 2 : i + 1 == s->count ? first : hanging;
        s->row[i / 2].start = (short_state){{at[a], at[b]},
                                            {at[a + 1], at[b + 1]},
                                            {first[0], second[0]},
                                            {first[1], second[1]},
                                            {at[residue_index(size, a)], at[residue_index(size, b)]}};
    }
}

static void extend(void *memory, int degree, truncation *early) {
    short_series *s = SERIES_OF(memory);
    vector t = splat(((const step_head *)memory)->t);
    if (!early) {
        short_expander_of(s)(s, t, degree, NULL);
        return;
    }
    short_limit limit = {splat(early->span), splat(early->allowed), .power = splat(early->power)};
    short_expander_of(s)(s, t, degree, &limit);
    early->small_terms = limit.covered[0] ? 2 : 0;
}

static term_size size(const void *memory, int k) {
    return (term_size){short_size(SERIES_OF(memory), k)[0], 0};
}

static void evaluate(const void *memory, double after, double *at) {
    const step_head *head = memory;
    const short_series *s = SERIES_OF(memory);
    int size = 2 * s->count;
    double *normals = at + auxiliary_index(size);
    for (int first = 0; first < s->count; first += 2) {
        short_state both = short_state_at(s, first / 2, splat(after));
        BRIEF for (int half = 0; half < 2; half++) {
            int i = first + half, a = head->state_at[i];
            if (i == s->count)
                break;
            at[a] = both.position[half];
            at[a + 1] = both.rate[half];
            at[residue_index(size, a)] = both.residue[half];
            if (i == head->links)
                break;
            normals[2 * i] = both.cosine[half];
            normals[2 * i + 1] = both.sine[half];
        }
    }
}

static int polynomial(const void *memory, int variable, double *terms) {
    const short_series *s = SERIES_OF(memory);
    int link = variable / 2 - s->cart, i = link < 0 ? s->count - 1 : link, is_rate = variable % 2;
    const vector *of = is_rate ? s->row[i / 2].rate : s->row[i / 2].position;
    for (int k = 0; k <= s->degree - is_rate; k++)
        terms[k] = of[k][i % 2];
    return s->degree - is_rate;
}

static bool carry(const void *memory, double after, double allowed, double *change) {
    const short_series *s = SERIES_OF(memory);
    vector angle = splat(change[0]), rate = splat(change[1]);
    if (!lone_can_carry(s) || !lone_carry(s, splat(after), splat(allowed), &angle, &rate)[0])
        return false;
    change[0] = angle[0];
    change[1] = rate[0];
    return true;
}

const recurrence RECURRENCE = {bytes, open_series, .begin = begin, extend, size, evaluate, polynomial, .carry = carry};
