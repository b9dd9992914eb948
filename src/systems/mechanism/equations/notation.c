#include "systems/mechanism/equations/notation.h"

#include "systems/mechanism/lagrangian.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_ATOM 30 /* characters, before it gets a name */
#define LINE_WIDTH 96

/* In the order of their code points, from U+03B1. LaTeX has no omicron. */
static const char *const GREEK[] = {
    "alpha", "beta", "gamma", "delta", "epsilon",  "zeta",  "eta", "theta",   "iota", "kappa", "lambda", "mu",   "nu",
    "xi",    "",     "pi",    "rho",   "varsigma", "sigma", "tau", "upsilon", "phi",  "chi",   "psi",    "omega"};
static const char GREEK_CAPITALS[] = " Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ";

/* Appends the command for a letter that is written as itself or by its name. False if there is none. */
static bool write_greek(const char *stem, size_t length, text *out) {
    const char *end = stem;
    unsigned code = utf8_next(&end);
    for (int i = 0; i < 2 * COUNT_OF(GREEK); i++) {
        char name[16];
        bool capital = i % 2;
        size_t size = (size_t)snprintf(name, sizeof name, " %s ", GREEK[i / 2]) - 2;
        name[1] = (char)(name[1] - (capital ? 'a' - 'A' : 0));
        bool same = end == stem + length ? code == (capital ? 0x391U : 0x3B1U) + i / 2
                                         : size == length && strncmp(stem, name + 1, length) == 0;
        if (same && size > 0 && (!capital || strstr(GREEK_CAPITALS, name))) {
            text_printf(out, "\\%.*s", (int)size, name + 1);
            return true;
        }
    }
    return false;
}

static void write_latex_word(const char *word, size_t length, text *out) {
    if (write_greek(word, length, out))
        return;
    bool plain = length == 1 || strspn(word, "0123456789") >= length;
    text_append(out, plain ? "" : "\\mathit{");
    for (const char *at = word, *next = word; at < word + length; at = next) {
        utf8_next(&next);
        if (write_greek(at, (size_t)(next - at), out))
            text_append(out, " ");
        else
            text_printf(out, "%s%.*s", *at == '_' ? "\\" : "", (int)(next - at), at);
    }
    text_append(out, plain ? "" : "}");
}

void notation_write_name(const notation *self, const char *name, int derivatives, text *out) {
    if (!self->latex) {
        text_printf(out, "%s%.*s", name, derivatives, "''");
        return;
    }
    size_t stem = 1 + strcspn(name + 1, "_0123456789");
    const char *subscript = name + stem + (name[stem] == '_');
    stem = *subscript ? stem : strlen(name);
    text_append(out, derivatives == 2 ? "\\ddot{" : derivatives ? "\\dot{" : "");
    write_latex_word(name, stem, out);
    text_append(out, derivatives ? "}" : "");
    if (*subscript) {
        text_append(out, "_{");
        write_latex_word(subscript, strlen(subscript), out);
        text_append(out, "}");
    }
}

/* Constants come first in a product, and rates last. */
static int rank_of(atom base) {
    return base.depends & ON_ACCELERATION ? 6
           : base.depends & ON_RATE       ? 5
           : !base.depends                ? base.op != OP_PI
           : base.op <= OP_COORDINATE     ? 2
                                          : 3;
}

static void write_factor(const notation *self, int id, int power, text *out) {
    const spelling *spelt = &self->atoms[id];
    const char *words = text_string(&spelt->words);
    node_op op = algebra_atom(self->algebra, id).op;
    text_append(out, !out->size ? "" : self->latex ? " " : "*");
    if (power == 1)
        text_append(out, words);
    else if (op == OP_POWER && !spelt->name)
        text_printf(out, self->latex ? "(%s)^{%d}" : "(%s)^%d", words, power);
    else if (self->latex && (op == OP_SIN || op == OP_COS) && !spelt->name)
        text_printf(out, "%.4s^{%d}%s", words, power, words + 4);
    else
        text_printf(out, self->latex ? "%s^{%d}" : "%s^%d", words, power);
}

static void write_factors(const notation *self, const term *of, int side, int first_rank, int last_rank, text *out) {
    for (int rank = first_rank; rank <= last_rank; rank++)
        for (int i = 0; i < of->count; i++)
            if (rank_of(algebra_atom(self->algebra, of->of[i].atom)) == rank && side * of->of[i].power > 0)
                write_factor(self, of->of[i].atom, side * of->of[i].power, out);
}

static void write_number(const notation *self, double value, text *out) {
    char digits[32], *exponent;
    snprintf(digits, sizeof digits, "%.12g", value);
    digits[strcspn(digits, ",")] = strchr(digits, ',') ? '.' : 0; /* whatever the locale */
    if (self->latex && (exponent = strchr(digits, 'e')))
        text_printf(out, "%.*s \\cdot 10^{%ld}", (int)(exponent - digits), digits, strtol(exponent + 1, NULL, 10));
    else
        text_append(out, digits);
}

/* A term without its sign. `bracket` is one more constant factor, or "". */
static void write_product(const notation *self, const term *of, const char *bracket, text *out) {
    double size = fabs(of->coefficient);
    int divisor = 1;
    while (divisor <= 12 && (divisor % 5 == 0 || !(fabs(size * divisor - rint(size * divisor)) < 1e-11 * size)))
        divisor++;
    divisor = divisor > 12 || size * divisor > 12 ? 1 : divisor;
    text above = {0}, below = {0};
    write_factors(self, of, -1, 0, 6, &below);
    bool leading_fraction = self->latex && divisor > 1 && !below.size;
    if (leading_fraction)
        text_printf(&above, "\\tfrac{%.0f}{%d}", size * divisor, divisor);
    else if (fabs(size * divisor - 1) > 1e-11)
        write_number(self, size * divisor, &above);
    if (*bracket)
        text_printf(&above, "%s(%s)", !above.size ? "" : self->latex ? " " : "*", bracket);
    write_factors(self, of, 1, 0, 6, &above);
    const char *top = above.size ? above.data : "1", *bottom = text_string(&below);
    char number[16] = "";
    if (divisor > 1)
        snprintf(number, sizeof number, "%d%s", divisor, !below.size ? "" : self->latex ? " " : "*");
    if (leading_fraction || (divisor == 1 && !below.size))
        text_append(out, top);
    else if (self->latex)
        text_printf(out, "\\frac{%s}{%s%s}", top, number, bottom);
    else
        text_printf(out, strchr(number, '*') || strchr(bottom, '*') ? "%s/(%s%s)" : "%s/%s%s", top, number, bottom);
    out->failed |= above.failed || below.failed;
    text_free(&above);
    text_free(&below);
}

/* A term in two parts, by which it is put in order: accelerations, then rates, then the rest. */
typedef struct {
    int rank;
    term rates, moving, constant;
} split_term;

static split_term split(const notation *self, term whole) {
    split_term made = {.constant.coefficient = whole.coefficient};
    for (const atom_power *part = whole.of; part < whole.of + whole.count; part++) {
        int rank = rank_of(algebra_atom(self->algebra, part->atom));
        term_multiply(rank < 2 ? &made.constant : &made.moving, part->atom, part->power);
        if (rank >= 5)
            term_multiply(&made.rates, part->atom, part->power);
        made.rank = rank > made.rank ? rank : made.rank;
    }
    made.rank = made.rank < 5 ? made.rank >= 2 : made.rank;
    return made;
}

static int compare_split(const void *a, const void *b) {
    const split_term *left = a, *right = b;
    int order = right->rank - left->rank;
    order = order ? order : term_compare(&left->rates, &right->rates);
    order = order                                         ? order
            : !right->moving.count || !left->moving.count ? right->moving.count - left->moving.count
                                                          : term_compare(&left->moving, &right->moving);
    return order ? order : term_compare(&left->constant, &right->constant);
}

static const char *sign_of(double coefficient, bool first) {
    return coefficient < 0 ? first ? "-" : " - " : first ? "" : " + ";
}

/* Terms that move alike, as their common factor times a bracket. Returns its coefficient, for the sign. */
static double write_group(const notation *self, const split_term *group, int count, text *out) {
    term common = group->constant;
    for (const split_term *other = group + 1; other < group + count; other++) {
        for (int i = common.count - 1; i >= 0; i--) {
            atom_power part = common.of[i];
            int power = term_power(&other->constant, part.atom);
            int shared = power * part.power <= 0 ? 0 : abs(power) < abs(part.power) ? power : part.power;
            term_multiply(&common, part.atom, shared - part.power);
        }
        if (fabs(fabs(other->constant.coefficient) - fabs(common.coefficient)) > 1e-11 * fabs(common.coefficient))
            common.coefficient = copysign(1, common.coefficient);
    }
    text bracket = {0};
    for (int i = 0; i < count && count > 1; i++) {
        term rest = group[i].constant;
        for (int k = 0; k < common.count; k++)
            term_multiply(&rest, common.of[k].atom, -common.of[k].power);
        rest.coefficient /= common.coefficient;
        text_append(&bracket, sign_of(rest.coefficient, i == 0));
        write_product(self, &rest, "", &bracket);
    }
    for (int k = 0; k < group->moving.count; k++)
        term_multiply(&common, group->moving.of[k].atom, group->moving.of[k].power);
    write_product(self, &common, text_string(&bracket), out);
    out->failed |= bracket.failed;
    text_free(&bracket);
    return common.coefficient;
}

/* About how many characters wide it is on the page. */
static int width_of(const notation *self, const char *words) {
    return self->latex ? (int)(2 * strlen(words) / 5) + 1 : utf8_length(words);
}

static void write_sum(notation *self, sum_id of, bool wrapped, text *out) {
    int count = sum_length(self->algebra, of), column = 8;
    split_term *terms = malloc((size_t)(count + 1) * sizeof *terms);
    self->failed |= !terms;
    for (int i = 0; terms && i < count; i++)
        terms[i] = split(self, sum_term(self->algebra, of, i));
    if (terms)
        qsort(terms, (size_t)count, sizeof *terms, compare_split);
    text_append(out, count ? "" : "0");
    text group = {0};
    for (int first = 0, end = 1; terms && first < count; first = end++) {
        while (end < count && terms[first].moving.count && term_compare(&terms[first].moving, &terms[end].moving) == 0)
            end++;
        text_clear(&group);
        double coefficient = write_group(self, terms + first, end - first, &group);
        int width = width_of(self, text_string(&group)) + 3;
        if (wrapped && first > 0 && column + width > (self->latex ? 3 * LINE_WIDTH / 4 : LINE_WIDTH)) {
            text_append(out, self->latex ? " \\\\\n    & \\quad" : "\n     ");
            column = 5;
        }
        column += width;
        text_printf(out, "%s%s", sign_of(coefficient, first == 0), text_string(&group));
    }
    self->failed |= group.failed;
    text_free(&group);
    free(terms);
}

void notation_write_sum(notation *self, sum_id of, text *out) {
    write_sum(self, of, true, out);
}

static void write_leaf(const notation *self, atom leaf, text *out) {
    const mechanism_parts *parts = self->parts;
    const char *name = leaf.op == OP_PI      ? "pi"
                       : leaf.op == OP_INPUT ? "u"
                       : leaf.op == OP_TIME  ? "t"
                       : leaf.op != OP_PARAM ? parts->coordinates[leaf.index].name
                       : leaf.index < FIRST_OWN_PARAM
                           ? "g"
                           : strchr(parts->params[leaf.index - FIRST_OWN_PARAM]->name, '.') + 1;
    notation_write_name(self, name, leaf.op == OP_ACCELERATION ? 2 : leaf.op == OP_RATE, out);
}

static void write_function(notation *self, atom of, const char *argument, text *out) {
    static const struct {
        node_op op;
        const char *opening[2], *closing[2];
    } forms[] = {
        {OP_SIN, {"sin(", "\\sin("}, {")", ")"}},      {OP_COS, {"cos(", "\\cos("}, {")", ")"}},
        {OP_ATAN, {"atan(", "\\arctan("}, {")", ")"}}, {OP_TANH, {"tanh(", "\\tanh("}, {")", ")"}},
        {OP_EXP, {"exp(", "\\exp("}, {")", ")"}},      {OP_LOG, {"log(", "\\ln("}, {")", ")"}},
        {OP_SQRT, {"sqrt(", "\\sqrt{"}, {")", "}"}},   {OP_SIGN, {"sign(", "\\operatorname{sgn}("}, {")", ")"}},
        {ATOM_ABS, {"abs(", "|"}, {")", "|"}},         {OP_POWER, {"(", "("}, {")^(", ")^{"}},
        {ATOM_BRACKET, {"(", "("}, {")", ")"}}};
    int form = 0;
    while (form < COUNT_OF(forms) - 1 && forms[form].op != of.op)
        form++;
    text_printf(out, "%s%s%s", forms[form].opening[self->latex], argument, forms[form].closing[self->latex]);
    if (of.op == OP_POWER) {
        write_sum(self, of.b, false, out);
        text_append(out, self->latex ? "}" : ")");
    }
}

static void mark_used(notation *self, sum_id of) {
    for (int i = 0; i < sum_length(self->algebra, of); i++) {
        term each = sum_term(self->algebra, of, i);
        for (int k = 0; k < each.count; k++)
            self->atoms[each.of[k].atom].used = true;
    }
}

/* w1, w2…, or with more w's if the scene has such names. */
static void choose_stem(const mechanism_parts *parts, char stem[KEY_NAME_SIZE]) {
    size_t length = 1;
    for (int i = 0; i < parts->coordinate_count + parts->param_count; i++) {
        const char *name = i < parts->coordinate_count
                               ? parts->coordinates[i].name
                               : strchr(parts->params[i - parts->coordinate_count]->name, '.') + 1;
        size_t run = strspn(name, "w");
        length = run >= length && name[run] >= '0' && name[run] <= '9' ? run + 1 : length;
    }
    memset(stem, 'w', length);
    stem[length] = 0;
}

static void spell(notation *self, int id, const char *stem, int *names) {
    spelling *spelt = &self->atoms[id];
    atom base = algebra_atom(self->algebra, id);
    if (base.op <= OP_ACCELERATION) {
        write_leaf(self, base, &spelt->words);
        return;
    }
    text argument = {0};
    write_sum(self, base.a, false, &argument);
    write_function(self, base, text_string(&argument), &spelt->words);
    if (width_of(self, text_string(&spelt->words)) > (base.op == OP_SQRT ? LONGEST_ATOM / 2 : LONGEST_ATOM)) {
        char name[KEY_NAME_SIZE + 16];
        snprintf(name, sizeof name, "%s%d", stem, spelt->name = ++*names);
        if (base.op == ATOM_BRACKET)
            write_sum(self, base.a, true, &spelt->definition);
        else
            text_append(&spelt->definition, text_string(&spelt->words));
        text_clear(&spelt->words);
        notation_write_name(self, name, 0, &spelt->words);
    }
    self->failed |= argument.failed || spelt->definition.failed;
    text_free(&argument);
}

void notation_open(notation *self, const sum_id *sums, int count) {
    int atoms = algebra_atom_count(self->algebra), names = 0;
    self->atoms = calloc((size_t)atoms + 1, sizeof *self->atoms);
    if ((self->failed = !self->atoms))
        return;
    for (int i = 0; i < count; i++)
        mark_used(self, sums[i]);
    for (int id = atoms - 1; id >= 0; id--)
        if (self->atoms[id].used) {
            mark_used(self, algebra_atom(self->algebra, id).a);
            mark_used(self, algebra_atom(self->algebra, id).b);
        }
    char stem[KEY_NAME_SIZE];
    choose_stem(self->parts, stem);
    for (int id = 0; id < atoms; id++)
        if (self->atoms[id].used) {
            spell(self, id, stem, &names);
            self->failed |= self->atoms[id].words.failed;
        }
}

void notation_close(notation *self) {
    for (int id = 0; self->atoms && id < algebra_atom_count(self->algebra); id++) {
        text_free(&self->atoms[id].words);
        text_free(&self->atoms[id].definition);
    }
    free(self->atoms);
}
