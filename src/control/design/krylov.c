#include "control/design/krylov.h"

#include "numeric/double_double.h"

#include <math.h>

#define NEGLIGIBLE 1e-11  /* of a vector's length: what the rounding of A can leave in a direction that is not there */
#define HIDDEN_SHARE 1e-9 /* of a variable's square */

enum { MOST = REGULATOR_MAX_SIZE };

typedef struct {
    double_double at[MOST];
} long_vector;

/* Orthogonal vectors, of any length. */
typedef struct {
    int size, count;
    long_vector vectors[MOST];
    double_double squares[MOST];
} orthogonal_basis;

static double_double dot(int n, const long_vector *a, const long_vector *b) {
    double_double sum = dd_of(0);
    for (int i = 0; i < n; i++)
        sum = dd_add(sum, dd_multiply(a->at[i], b->at[i]));
    return sum;
}

static void add_multiple(int n, double_double factor, const long_vector *from, long_vector *to) {
    for (int i = 0; i < n; i++)
        to->at[i] = dd_add(to->at[i], dd_multiply(factor, from->at[i]));
}

/* A·v, or if `transposed` Aᵀ·v. */
static long_vector apply(const linear_plant *plant, bool transposed, const long_vector *v) {
    int n = plant->size;
    long_vector product = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            product.at[i] =
                dd_add(product.at[i], dd_multiply(dd_of(plant->a[transposed ? j * n + i : i * n + j]), v->at[j]));
    return product;
}

/* Gram and Schmidt's step, done twice. Adds what is new in v, unless that is negligible beside v or beside a vector
 * whose square is `beside`. */
static bool extend(orthogonal_basis *basis, long_vector v, double beside) {
    int n = basis->size;
    beside = fmax(beside, dot(n, &v, &v).high);
    for (int pass = 0; pass < 2; pass++)
        for (int k = 0; k < basis->count; k++)
            add_multiple(n, dd_negate(dd_divide(dot(n, &v, &basis->vectors[k]), basis->squares[k])), &basis->vectors[k],
                         &v);
    double_double square = dot(n, &v, &v);
    if (basis->count == n || !(square.high > NEGLIGIBLE * NEGLIGIBLE * beside))
        return false;
    basis->vectors[basis->count] = v;
    basis->squares[basis->count++] = square;
    return true;
}

/* Ackermann's formula: the gains are the last row of [b, A·b, …]⁻¹, times the poles' polynomial of A. With q what is
 * new in the last of those columns, that row is q/(q·q), so nothing is inverted. */
bool place_poles(const linear_plant *plant, const pole *poles, double *gain) {
    int n = plant->size;
    orthogonal_basis basis = {.size = n};
    long_vector row = {0};
    for (int i = 0; i < n; i++)
        row.at[i] = dd_of(plant->b[i]);
    for (int k = 0; k < n; k++)
        if (!extend(&basis, k ? apply(plant, false, &basis.vectors[k - 1]) : row, k ? basis.squares[k - 1].high : 0))
            return false;
    row = basis.vectors[n - 1];
    for (int k = 0; k < n; k++) {
        /* A - real, or for a pair (A - real)² + imaginary². */
        long_vector before = row;
        double_double imaginary = dd_of(poles[k].imaginary);
        for (int times = 0; times <= (imaginary.high != 0); times++) {
            long_vector product = apply(plant, true, &row);
            add_multiple(n, dd_of(-poles[k].real), &row, &product);
            row = product;
        }
        add_multiple(n, dd_multiply(imaginary, imaginary), &before, &row);
        k += imaginary.high != 0;
    }
    for (int i = 0; i < n; i++)
        gain[i] = dd_divide(row.at[i], basis.squares[n - 1]).high;
    return true;
}

/* The sensors reveal the span of c, c·A, c·A²… for each one's row c. */
void find_unobservable(const linear_plant *plant, const bool *measured, bool *hidden) {
    int n = plant->size;
    orthogonal_basis basis = {.size = n};
    for (int i = 0; i < n; i++) {
        long_vector row = {0};
        row.at[i] = dd_of(measured[i]);
        extend(&basis, row, 0);
    }
    for (int k = 0; k < basis.count; k++)
        extend(&basis, apply(plant, true, &basis.vectors[k]), basis.squares[k].high);
    for (int i = 0; i < n; i++) {
        double revealed = 0;
        for (int k = 0; k < basis.count; k++)
            revealed += basis.vectors[k].at[i].high * basis.vectors[k].at[i].high / basis.squares[k].high;
        hidden[i] = 1 - revealed > HIDDEN_SHARE;
    }
}
