#include "numeric/least_squares.h"

#include "numeric/matrix.h"

#include <math.h>

#define LEAST_DAMPING 1e-14 /* √λ, as a share of the largest derivative: it keeps a singular Jacobian solvable */
#define SMALL_RADIUS 1e-7   /* as a share of the distance from the first guess */
#define TOO_LARGE 1e100     /* for a norm or a derivative, whose squares must not overflow */

void qr_begin(qr_factor *factor, int columns, double diagonal) {
    factor->columns = columns;
    vector_fill(columns * columns, 0, factor->r);
    for (int i = 0; i < columns; i++)
        factor->r[i * columns + i] = diagonal;
}

void qr_add_row(qr_factor *factor, const double *row) {
    int n = factor->columns;
    double rest[QR_MAX_COLUMNS];
    vector_copy(n, row, rest);
    for (int i = 0; i < n; i++) {
        double *upper = factor->r + i * n, length = sqrt(upper[i] * upper[i] + rest[i] * rest[i]);
        if (length == 0)
            continue;
        double cosine = upper[i] / length, sine = rest[i] / length;
        upper[i] = length;
        for (int j = i + 1; j < n; j++) {
            double old = upper[j];
            upper[j] = cosine * old + sine * rest[j];
            rest[j] = cosine * rest[j] - sine * old;
        }
    }
}

/* Replaces b with the x of R₁x = b. */
static void back_substitute(const qr_factor *factor, int count, double *b) {
    for (int i = count - 1; i >= 0; i--)
        b[i] = (b[i] - vector_dot(count - i - 1, qr_row(factor, i) + i + 1, b + i + 1)) / qr_row(factor, i)[i];
}

/* Replaces b with the x of R₁ᵀx = b. */
static void forward_substitute(const qr_factor *factor, int count, double *b) {
    for (int i = 0; i < count; i++) {
        b[i] /= qr_row(factor, i)[i];
        vector_add(count - i - 1, -b[i], qr_row(factor, i) + i + 1, b + i + 1);
    }
}

void qr_solve(const qr_factor *factor, int count, int column, double *x) {
    for (int i = 0; i < count; i++)
        x[i] = qr_row(factor, i)[column];
    back_substitute(factor, count, x);
}

void qr_covariance(const qr_factor *factor, int count, double *covariance) {
    matrix_identity(count, covariance);
    for (int i = 0; i < count; i++) {
        forward_substitute(factor, count, covariance + i * count);
        back_substitute(factor, count, covariance + i * count);
    }
}

static double length_of(int size, const double *vector) {
    return sqrt(vector_dot(size, vector, vector));
}

/* The step is -p. */
typedef struct {
    double p[QR_MAX_COLUMNS], length;
    double lambda;
    bool is_gauss_newton; /* the trust region did not shorten it */
} damped_step;

/* Solves (JᵀJ + λI) p = Jᵀr, with λ as small as keeps |p| within a tenth beyond the radius Δ. Newton's method on
 * 1/|p| = 1/Δ climbs to that λ from below: λ += (|p|/|q|)² (|p| - Δ)/Δ, where Rᵀq = p and RᵀR = JᵀJ + λI. */
static void find_step(const qr_factor *factor, double least_lambda, double radius, damped_step *step) {
    int n = factor->columns - 1;
    qr_factor damped;
    damped.columns = factor->columns;
    step->lambda = least_lambda;
    for (int iteration = 0;; iteration++) {
        double row[QR_MAX_COLUMNS];
        vector_copy(factor->columns * factor->columns, factor->r, damped.r);
        for (int i = 0; i < n; i++) {
            vector_fill(n + 1, 0, row);
            row[i] = sqrt(step->lambda);
            qr_add_row(&damped, row);
        }
        qr_solve(&damped, n, n, step->p);
        step->length = length_of(n, step->p);
        step->is_gauss_newton = iteration == 0;
        if (!(step->length > 1.1 * radius) || iteration == 50)
            return;
        vector_copy(n, step->p, row);
        forward_substitute(&damped, n, row);
        step->lambda += step->length * step->length / vector_dot(n, row, row) * (step->length - radius) / radius;
    }
}

/* The largest cosine between the residuals and a column of the Jacobian, which is zero at a minimum. */
static double gradient_cosine(const qr_factor *factor, double norm, double *largest_derivative) {
    int n = factor->columns - 1;
    double largest = *largest_derivative = 0;
    for (int j = 0; j < n; j++) {
        double product = 0, squares = 0;
        for (int i = 0; i <= j; i++) {
            product += qr_row(factor, i)[j] * qr_row(factor, i)[n];
            squares += qr_row(factor, i)[j] * qr_row(factor, i)[j];
        }
        *largest_derivative = fmax(*largest_derivative, sqrt(squares));
        largest = squares > 0 ? fmax(largest, fabs(product) / (sqrt(squares) * norm)) : largest;
    }
    return largest;
}

/* How a step changed |r|², and what r + Jp said that it would do, as shares of |r|². */
typedef struct {
    double actual, predicted;
    double slope; /* -½ d|r|²/ds at the start of the step, for s from 0 to 1 along it */
} reduction;

static reduction compare_step(const qr_factor *factor, const damped_step *step, double norm, double new_norm) {
    int n = factor->columns - 1;
    double image[QR_MAX_COLUMNS];
    for (int i = 0; i < n; i++)
        image[i] = vector_dot(n, qr_row(factor, i), step->p) / norm;
    double linear = vector_dot(n, image, image), damping = step->lambda * step->length * step->length / (norm * norm);
    double actual = new_norm < 10 * norm ? 1 - (new_norm / norm) * (new_norm / norm) : -99;
    return (reduction){actual, linear + 2 * damping, linear + damping};
}

/* After a poor step, the region shrinks towards the minimum of the parabola through what is known along the step. */
static double next_radius(double radius, const damped_step *step, reduction gain) {
    if (gain.actual <= 0.25 * gain.predicted) {
        double shrink = gain.actual >= 0 ? 0.5 : gain.slope / (2 * gain.slope - gain.actual);
        return fmax(shrink, 0.1) * fmin(radius, 10 * step->length);
    }
    return step->is_gauss_newton || gain.actual >= 0.75 * gain.predicted ? 2 * step->length : radius;
}

pnd_status least_squares_solve(const least_squares *problem, double *x, double *norm) {
    int n = problem->unknowns;
    double radius = problem->first_radius, moved[QR_MAX_COLUMNS] = {0}, largest_derivative = 0;
    qr_factor factor;
    *norm = INFINITY;
    TRY(problem->residual_norm(problem->context, x, norm));
    *norm = *norm < TOO_LARGE ? *norm : INFINITY;
    bool accepted = true;
    for (int evaluations = 1; evaluations < problem->max_evaluations; evaluations++) {
        if (*norm <= problem->small_norm || isinf(*norm))
            break;
        if (accepted) {
            qr_begin(&factor, n + 1, 0);
            TRY(problem->jacobian(problem->context, x, &factor));
            if (!(vector_peak((n + 1) * (n + 1), factor.r) < TOO_LARGE) ||
                gradient_cosine(&factor, *norm, &largest_derivative) <= sqrt(problem->tolerance) / 30)
                break;
        }
        damped_step step = {0};
        double trial[QR_MAX_COLUMNS], new_norm = INFINITY, least = LEAST_DAMPING * largest_derivative;
        find_step(&factor, least * least, radius, &step);
        if (!isfinite(step.length))
            break;
        vector_copy(n, x, trial);
        vector_add(n, -1, step.p, trial);
        TRY(problem->residual_norm(problem->context, trial, &new_norm));
        reduction gain = compare_step(&factor, &step, *norm, new_norm);
        radius = next_radius(evaluations == 1 ? fmin(radius, step.length) : radius, &step, gain);
        if ((accepted = gain.actual > 1e-4 * gain.predicted)) {
            vector_copy(n, trial, x);
            vector_add(n, -1, step.p, moved);
            *norm = new_norm;
        }
        bool level = fmax(fabs(gain.actual), gain.predicted) <= problem->tolerance && gain.actual <= 2 * gain.predicted;
        if (level || radius <= SMALL_RADIUS * length_of(n, moved))
            break;
    }
    return PND_OK;
}
