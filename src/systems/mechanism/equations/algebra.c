#include "systems/mechanism/equations/algebra.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ATOMS 10000
#define MOST_TERMS 1000000 /* in all */
#define MOST_PRODUCTS 5000 /* of terms, in one multiplication; larger sums stay in brackets */
#define MOST_MIXED_TERMS 12
#define MOST_POWER 12
#define CANCELLED 1e-12 /* of a sum's parts: what is left is rounding */

typedef struct {
    int first, length;
} sum;

void algebra_free(algebra *self) {
    text_free(&self->atoms);
    text_free(&self->terms);
    text_free(&self->sums);
    text_free(&self->pending);
}

int algebra_atom_count(const algebra *self) {
    return (int)(self->atoms.size / sizeof(atom));
}

atom algebra_atom(const algebra *self, int id) {
    return self->failure == PND_OK ? ((const atom *)self->atoms.data)[id] : (atom){OP_PI, 0, -1, -1, 0};
}

int sum_length(const algebra *self, sum_id of) {
    return self->failure == PND_OK && of >= 0 ? ((const sum *)self->sums.data)[of].length : 0;
}

static term *terms_of(const algebra *self, sum_id of) {
    return (term *)self->terms.data + ((const sum *)self->sums.data)[of].first;
}

term sum_term(const algebra *self, sum_id of, int index) {
    return terms_of(self, of)[index];
}

static void keep(algebra *self, text *in, const void *item, size_t size, size_t most) {
    text_append_bytes(in, item, size);
    if (in->failed || in->size / size > most)
        self->failure = in->failed ? PND_NO_MEMORY : PND_TOO_LARGE;
}

int term_power(const term *of, int atom_id) {
    for (int i = 0; i < of->count; i++)
        if (of->of[i].atom == atom_id)
            return of->of[i].power;
    return 0;
}

bool term_multiply(term *of, int atom_id, int power) {
    int at = 0;
    while (at < of->count && of->of[at].atom < atom_id)
        at++;
    if (at == of->count || of->of[at].atom != atom_id) {
        if (of->count == MOST_FACTORS)
            return false;
        memmove(of->of + at + 1, of->of + at, (size_t)(of->count++ - at) * sizeof(atom_power));
        of->of[at] = (atom_power){atom_id, 0};
    }
    if ((of->of[at].power += power) == 0) {
        memmove(of->of + at, of->of + at + 1, (size_t)(--of->count - at) * sizeof(atom_power));
        of->of[of->count] = (atom_power){0};
    }
    return true;
}

int term_compare(const void *a, const void *b) {
    const term *left = a, *right = b;
    for (int i = 0; i < left->count && i < right->count; i++) {
        if (left->of[i].atom != right->of[i].atom)
            return left->of[i].atom - right->of[i].atom;
        if (left->of[i].power != right->of[i].power)
            return right->of[i].power - left->of[i].power;
    }
    return right->count - left->count;
}

static void push(algebra *self, term added) {
    keep(self, &self->pending, &added, sizeof added, MOST_TERMS);
}

/* Makes a sum of the terms pushed since there were `from` bytes of them, with like terms gathered. */
static sum_id gather(algebra *self, size_t from) {
    size_t count = (self->pending.size - from) / sizeof(term);
    term *pushed = count ? (term *)(self->pending.data + from) : NULL;
    sum made = {(int)(self->terms.size / sizeof(term)), 0};
    if (count)
        qsort(pushed, count, sizeof *pushed, term_compare);
    for (size_t i = 0; i < count && self->failure == PND_OK;) {
        term total = pushed[i];
        double size = fabs(total.coefficient);
        for (i++; i < count && term_compare(&total, &pushed[i]) == 0; i++) {
            total.coefficient += pushed[i].coefficient;
            size += fabs(pushed[i].coefficient);
        }
        if (isfinite(size) && fabs(total.coefficient) <= CANCELLED * size)
            continue;
        keep(self, &self->terms, &total, sizeof total, MOST_TERMS);
        made.length++;
    }
    self->pending.size = from;
    keep(self, &self->sums, &made, sizeof made, MOST_TERMS);
    return self->failure == PND_OK ? (sum_id)(self->sums.size / sizeof made) - 1 : 0;
}

static sum_id single(algebra *self, term only) {
    size_t from = self->pending.size;
    push(self, only);
    return gather(self, from);
}

/* a + scale·b */
static sum_id add(algebra *self, sum_id a, double scale, sum_id b) {
    size_t from = self->pending.size;
    for (int i = 0; i < sum_length(self, a); i++)
        push(self, sum_term(self, a, i));
    for (int i = 0; i < sum_length(self, b); i++) {
        term scaled = sum_term(self, b, i);
        scaled.coefficient *= scale;
        push(self, scaled);
    }
    return gather(self, from);
}

static bool same_sum(const algebra *self, sum_id a, sum_id b) {
    int length = sum_length(self, a), i = 0;
    if (a == b || length != sum_length(self, b))
        return a == b;
    while (i < length && term_compare(terms_of(self, a) + i, terms_of(self, b) + i) == 0 &&
           terms_of(self, a)[i].coefficient == terms_of(self, b)[i].coefficient)
        i++;
    return i == length;
}

typedef struct {
    unsigned depends;
    int factors, power; /* the most of any term */
    int moving;         /* terms */
    bool polynomial;    /* in what moves, and in sines and cosines */
} sum_facts;

static bool moves(const algebra *self, term of) {
    for (int i = 0; i < of.count; i++)
        if (algebra_atom(self, of.of[i].atom).depends)
            return true;
    return false;
}

static sum_facts facts_of(const algebra *self, sum_id of) {
    sum_facts facts = {.polynomial = true};
    for (int i = 0; i < sum_length(self, of); i++) {
        const term *each = terms_of(self, of) + i;
        facts.moving += moves(self, *each);
        facts.factors = each->count > facts.factors ? each->count : facts.factors;
        for (const atom_power *part = each->of; part < each->of + each->count; part++) {
            atom base = algebra_atom(self, part->atom);
            facts.depends |= base.depends;
            facts.power = abs(part->power) > facts.power ? abs(part->power) : facts.power;
            facts.polynomial &= base.op <= OP_ACCELERATION || base.op == OP_SIN || base.op == OP_COS || !base.depends;
        }
    }
    return facts;
}

static int intern(algebra *self, atom wanted) {
    for (int id = algebra_atom_count(self) - 1; id >= 0; id--) {
        atom old = algebra_atom(self, id);
        if (old.op == wanted.op && old.index == wanted.index && same_sum(self, old.a, wanted.a) &&
            same_sum(self, old.b, wanted.b))
            return id;
    }
    wanted.depends |= facts_of(self, wanted.a).depends | facts_of(self, wanted.b).depends;
    keep(self, &self->atoms, &wanted, sizeof wanted, MOST_ATOMS);
    return self->failure == PND_OK ? algebra_atom_count(self) - 1 : 0;
}

static int function_of(algebra *self, node_op op, sum_id a) {
    return intern(self, (atom){op, 0, a, -1, 0});
}

static sum_id power_of(algebra *self, int atom_id, int power) {
    return single(self, (term){1, {{atom_id, power}}, 1});
}

/* The sign of the first term that moves stays outside, so that a - b and b - a are one bracket. */
static sum_id bracketed(algebra *self, sum_id of, int power) {
    int first = 0;
    while (first + 1 < sum_length(self, of) && !moves(self, sum_term(self, of, first)))
        first++;
    double sign = sum_length(self, of) && sum_term(self, of, first).coefficient < 0 ? -1 : 1;
    return single(self, (term){1, {{function_of(self, ATOM_BRACKET, add(self, -1, sign, of)), power}}, sign});
}

/* cos² becomes 1 - sin², so that equal sums have the same terms. A sign squared is 1. */
static void push_reduced(algebra *self, term product) {
    for (int i = 0; i < product.count; i++) {
        atom_power part = product.of[i];
        atom base = algebra_atom(self, part.atom);
        term other = product;
        if (base.op == OP_SIGN && part.power >= 2) {
            term_multiply(&other, part.atom, -2);
            push_reduced(self, other);
            return;
        }
        if (base.op != OP_COS || part.power < 2)
            continue;
        term_multiply(&other, part.atom, -2);
        term with_sine = other;
        with_sine.coefficient = -other.coefficient;
        if (term_multiply(&with_sine, function_of(self, OP_SIN, base.a), 2)) {
            push_reduced(self, other);
            push_reduced(self, with_sine);
            return;
        }
    }
    push(self, product);
}

static bool fits(const algebra *self, sum_id a, sum_id b) {
    sum_facts left = facts_of(self, a), right = facts_of(self, b);
    return (double)sum_length(self, a) * sum_length(self, b) <= MOST_PRODUCTS &&
           left.factors + right.factors <= MOST_FACTORS && left.power + right.power <= MOST_POWER;
}

/* A spring's stretch, or a square of positions, reads better as it was written. So does a long sum of roots and the
 * like, in which little cancels. */
static sum_id as_operand(algebra *self, sum_id of, sum_id other) {
    sum_facts facts = facts_of(self, of);
    bool placed = !(facts.depends & (ON_RATE | ON_ACCELERATION));
    bool stretch = !facts.polynomial && ((placed && facts.moving == 1) || facts.moving > MOST_MIXED_TERMS);
    bool stays =
        sum_length(self, of) > 1 && ((placed && of == other) || (stretch && facts_of(self, other).factors > 0));
    return stays ? bracketed(self, of, 1) : of;
}

static sum_id multiply(algebra *self, sum_id first, sum_id second) {
    sum_id a = as_operand(self, first, second), b = as_operand(self, second, first);
    if (!fits(self, a, b))
        a = bracketed(self, a, 1), b = bracketed(self, b, 1);
    size_t from = self->pending.size;
    for (int i = 0; i < sum_length(self, a); i++)
        for (int j = 0; j < sum_length(self, b); j++) {
            term product = sum_term(self, a, i), by = sum_term(self, b, j);
            product.coefficient *= by.coefficient;
            for (int k = 0; k < by.count; k++)
                term_multiply(&product, by.of[k].atom, by.of[k].power);
            push_reduced(self, product);
        }
    return gather(self, from);
}

static sum_id inverse(algebra *self, sum_id of) {
    if (sum_length(self, of) != 1)
        return bracketed(self, of, -1);
    term only = sum_term(self, of, 0);
    only.coefficient = 1 / only.coefficient;
    for (int i = 0; i < only.count; i++)
        only.of[i].power = -only.of[i].power;
    return single(self, only);
}

static int rule(graph *from, graph_map *map, node_id of, int a, int b) {
    algebra *self = map->context;
    node at = from->nodes[of];
    if (at.op == OP_NUMBER)
        return single(self, (term){.coefficient = at.value});
    if (at.op <= OP_ACCELERATION)
        return power_of(self, intern(self, (atom){at.op, at.index, -1, -1, at.depends}), 1);
    switch (at.op) {
    case OP_ADD:
        return add(self, a, 1, b);
    case OP_MULTIPLY:
        if (from->nodes[at.a].op == OP_SIGN && from->nodes[at.a].a == at.b)
            return power_of(self, function_of(self, ATOM_ABS, b), 1);
        return multiply(self, a, b);
    case OP_DIVIDE:
        return multiply(self, a, inverse(self, b));
    case OP_FLOOR:
        return a;
    default:
        return power_of(self, intern(self, (atom){at.op, 0, a, at.op == OP_POWER ? b : -1, 0}), 1);
    }
}

graph_map multiplying_out(algebra *self) {
    return (graph_map){rule, .context = self};
}

/* The term of a sum that has these factors and is not yet used up, or NULL. */
static term *partner_in(const algebra *self, sum_id of, const term *wanted) {
    term *found = sum_length(self, of)
                      ? bsearch(wanted, terms_of(self, of), (size_t)sum_length(self, of), sizeof *wanted, term_compare)
                      : NULL;
    return found && found->coefficient != 0 ? found : NULL;
}

static bool is_trigonometric(const algebra *self, atom_power part) {
    node_op op = algebra_atom(self, part.atom).op;
    return part.power > 0 && (op == OP_SIN || op == OP_COS);
}

/* Takes one power of a sine or cosine out of both terms, and gives the second the other function in its place. */
static bool exchange(algebra *self, int id, term *rest, term *partner) {
    atom base = algebra_atom(self, id);
    return term_multiply(rest, id, -1) && term_multiply(partner, id, -1) &&
           term_multiply(partner, function_of(self, base.op == OP_SIN ? OP_COS : OP_SIN, base.a), 1);
}

static bool is_near(double a, double b) {
    return fabs(a - b) <= CANCELLED * fabs(a);
}

/* x - x·sin² a = x·cos² a. Uses up the partner, and pushes what the two make. */
static bool merge_square(algebra *self, sum_id of, term one, atom_power part) {
    atom base = algebra_atom(self, part.atom);
    if (base.op != OP_SIN || part.power < 2)
        return false;
    int cosine = function_of(self, OP_COS, base.a);
    term_multiply(&one, part.atom, -2);
    term *partner = partner_in(self, of, &one);
    if (!partner || !is_near(partner->coefficient, -one.coefficient) || !term_multiply(&one, cosine, 2))
        return false;
    one.coefficient = partner->coefficient;
    partner->coefficient = 0;
    push(self, one);
    return true;
}

/* cos a·cos b ∓ sin a·sin b = cos(a ± b), and sin a·cos b ± cos a·sin b = sin(a ± b). Likewise. */
static bool merge_angles(algebra *self, sum_id of, term one, atom_power first, atom_power second) {
    term wanted = one;
    atom a = algebra_atom(self, first.atom), b = algebra_atom(self, second.atom);
    if (!is_trigonometric(self, first) || !is_trigonometric(self, second) || same_sum(self, a.a, b.a) ||
        !exchange(self, first.atom, &one, &wanted) || !exchange(self, second.atom, &one, &wanted))
        return false;
    term *partner = partner_in(self, of, &wanted);
    if (!partner || !is_near(fabs(partner->coefficient), fabs(one.coefficient)))
        return false;
    double ratio = partner->coefficient * one.coefficient > 0 ? 1 : -1;
    if (a.op == OP_SIN && b.op == OP_SIN)
        one.coefficient *= ratio;
    partner->coefficient = 0;
    sum_id angle = a.op == b.op     ? add(self, a.a, -ratio, b.a)
                   : a.op == OP_SIN ? add(self, a.a, ratio, b.a)
                                    : add(self, b.a, ratio, a.a);
    if (sum_length(self, angle) && sum_term(self, angle, 0).coefficient < 0) {
        angle = add(self, -1, -1, angle);
        one.coefficient *= a.op == b.op ? 1 : -1;
    }
    if (!term_multiply(&one, function_of(self, a.op == b.op ? OP_COS : OP_SIN, angle), 1))
        self->failure = PND_TOO_LARGE;
    push(self, one);
    return true;
}

static bool merge(algebra *self, sum_id of, term one) {
    for (int i = 0; i < one.count && self->failure == PND_OK; i++) {
        if (merge_square(self, of, one, one.of[i]))
            return true;
        for (int j = i + 1; j < one.count && one.count < MOST_FACTORS; j++)
            if (merge_angles(self, of, one, one.of[i], one.of[j]))
                return true;
    }
    return false;
}

sum_id sum_contract(algebra *self, sum_id of) {
    for (int length = -1; length != sum_length(self, of);) {
        of = add(self, of, 0, -1); /* a copy to use up */
        length = sum_length(self, of);
        size_t from = self->pending.size;
        for (int i = 0; i < sum_length(self, of); i++)
            if (sum_term(self, of, i).coefficient != 0 && merge(self, of, sum_term(self, of, i)))
                terms_of(self, of)[i].coefficient = 0;
        for (int i = 0; i < sum_length(self, of); i++)
            push(self, sum_term(self, of, i));
        of = gather(self, from);
    }
    return of;
}
