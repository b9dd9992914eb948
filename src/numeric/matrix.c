#include "numeric/matrix.h"

#include <float.h>
#include <math.h>
#include <string.h>

void vector_copy(int size, const double *from, double *to) {
    memcpy(to, from, (size_t)size * sizeof *to);
}

void vector_fill(int size, double value, double *to) {
    for (int i = 0; i < size; i++)
        to[i] = value;
}

double vector_peak(int size, const double *values) {
    double peak = 0;
    for (int i = 0; i < size; i++)
        if (fabs(values[i]) > peak || isnan(values[i]))
            peak = fabs(values[i]);
    return peak;
}

static void vector_swap(int size, double *a, double *b) {
    for (int i = 0; i < size; i++) {
        double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

static void vector_divide(int size, double divisor, double *values) {
    for (int i = 0; i < size; i++)
        values[i] /= divisor;
}

void matrix_identity(int n, double *out) {
    vector_fill(n * n, 0, out);
    for (int i = 0; i < n; i++)
        out[i * n + i] = 1;
}

void matrix_multiply(int rows, int inner, int columns, const double *a, const double *b, double *out) {
    vector_fill(rows * columns, 0, out);
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < inner; k++)
            vector_add(columns, a[i * inner + k], b + k * columns, out + i * columns);
}

void matrix_multiply_transposed(int rows, int inner, int columns, const double *a, const double *b, double *out) {
    vector_fill(rows * columns, 0, out);
    for (int k = 0; k < inner; k++)
        for (int i = 0; i < rows; i++)
            vector_add(columns, a[k * rows + i], b + k * columns, out + i * columns);
}

void matrix_symmetrise(int n, double *a) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            a[i * n + j] = a[j * n + i] = (a[i * n + j] + a[j * n + i]) / 2;
}

bool matrix_cholesky(int n, double *a) {
    for (int i = 0; i < n; i++) {
        double *row = a + i * n;
        for (int j = 0; j < i; j++)
            row[j] = (row[j] - vector_dot(j, row, a + j * n)) / a[j * n + j];
        double square = row[i] - vector_dot(i, row, row);
        if (!(square > 0))
            return false;
        row[i] = sqrt(square);
        vector_fill(n - i - 1, 0, row + i + 1);
    }
    return true;
}

void matrix_cholesky_solve(int n, const double *l, int columns, double *b) {
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < i; k++)
            vector_add(columns, -l[i * n + k], b + k * columns, b + i * columns);
        vector_divide(columns, l[i * n + i], b + i * columns);
    }
    for (int i = n - 1; i >= 0; i--) {
        for (int k = i + 1; k < n; k++)
            vector_add(columns, -l[k * n + i], b + k * columns, b + i * columns);
        vector_divide(columns, l[i * n + i], b + i * columns);
    }
}

/* The Euclidean length, scaled so that the squares neither overflow nor vanish. */
static double vector_length(int size, const double *values) {
    double peak = vector_peak(size, values), sum = 0;
    for (int i = 0; i < size && peak > 0; i++)
        sum += (values[i] / peak) * (values[i] / peak);
    return peak * sqrt(sum);
}

void matrix_lu(int n, double *a) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            a[i * n + j] /= a[j * n + j];
            vector_add(n - j - 1, -a[i * n + j], a + j * n + j + 1, a + i * n + j + 1);
        }
}

void matrix_lu_solve(int n, const double *lu, int stride, double *b) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            b[i * stride] -= lu[i * n + j] * b[j * stride];
    for (int i = n - 1; i >= 0; i--) {
        for (int j = i + 1; j < n; j++)
            b[i * stride] -= lu[i * n + j] * b[j * stride];
        b[i * stride] /= lu[i * n + i];
    }
}

void matrix_qr(int count, int size, double *vectors, double *r) {
    vector_fill(count * count, 0, r);
    for (int j = 0; j < count; j++) {
        double *vector = vectors + j * size;
        /* Gram-Schmidt; a second pass takes out what rounding left in the first. */
        for (int pass = 0; pass < 2; pass++)
            for (int i = 0; i < j; i++) {
                double along = vector_dot(size, vectors + i * size, vector);
                vector_add(size, -along, vectors + i * size, vector);
                r[i * count + j] += along;
            }
        r[j * count + j] = vector_length(size, vector);
        if (r[j * count + j] > 0)
            vector_divide(size, r[j * count + j], vector);
    }
}

void matrix_exponential(int n, const double *a, double *out, double *work) {
    enum { TERMS = 12 }; /* enough for a norm of 1/4 */
    int squarings = 0;
    double bound = 4 * n * vector_peak(n * n, a);
    if (bound > 1 && isfinite(bound))
        (void)frexp(bound, &squarings);

    /* Carry exp(a) - 1, which keeps the small terms through the squarings. */
    matrix_identity(n, work);
    for (int term = TERMS; term > 0; term--) {
        matrix_multiply(n, n, n, a, work, out);
        vector_divide(n * n, ldexp(term, squarings), out);
        matrix_identity(n, work);
        vector_add(n * n, 1, out, work);
    }
    for (int k = 0; k < squarings; k++) {
        matrix_multiply(n, n, n, out, out, work);
        vector_add(n * n, 2, out, work);
        vector_copy(n * n, work, out);
    }
    for (int i = 0; i < n; i++)
        out[i * n + i] += 1;
}

static void rotate(int size, int stride, double cosine, double sine, double *p, double *q) {
    for (int i = 0; i < size * stride; i += stride) {
        double first = p[i];
        p[i] = cosine * first - sine * q[i];
        q[i] = sine * first + cosine * q[i];
    }
}

/* One Jacobi rotation, which clears a[p][q]. False if that was negligible already. */
static bool clear_pair(int n, double *a, double *vectors, int p, int q) {
    double off = a[p * n + q], first = a[p * n + p], second = a[q * n + q];
    if (!(fabs(off) > DBL_EPSILON / 2 * sqrt(fabs(first)) * sqrt(fabs(second))))
        return false;
    double cotangent = (second - first) / (2 * off);
    double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    rotate(n, 1, cosine, sine, a + p * n, a + q * n);
    rotate(n, n, cosine, sine, a + p, a + q);
    a[p * n + p] = first - tangent * off;
    a[q * n + q] = second + tangent * off;
    a[p * n + q] = a[q * n + p] = 0;
    if (vectors)
        rotate(n, 1, cosine, sine, vectors + p * n, vectors + q * n);
    return true;
}

void matrix_symmetric_eigen(int n, double *a, double *values, double *vectors) {
    enum { MAX_SWEEPS = 60 }; /* about ten are needed */
    if (vectors)
        matrix_identity(n, vectors);
    bool turned = true;
    for (int sweep = 0; turned && sweep < MAX_SWEEPS; sweep++) {
        turned = false;
        for (int p = 0; p < n; p++)
            for (int q = p + 1; q < n; q++)
                turned |= clear_pair(n, a, vectors, p, q);
    }
    for (int i = 0; i < n; i++)
        values[i] = a[i * n + i];
    for (int i = 0; i < n; i++) {
        int least = i;
        for (int j = i + 1; j < n; j++)
            if (values[j] < values[least])
                least = j;
        vector_swap(1, values + i, values + least);
        if (vectors)
            vector_swap(n, vectors + i * n, vectors + least * n);
    }
}
