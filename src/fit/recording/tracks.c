#include "fit/recording/tracks.h"

#include "numeric/least_squares.h"

#include <math.h>

#define MOST_POINTS 20000 /* a circle is fitted to no more, evenly spread */

circle marker_extent(const marker_path *of, size_t rows) {
    circle extent = {0};
    double count = 0, squares = 0;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(of->x[i] + of->y[i]))
            continue;
        double dx = of->x[i] - extent.x, dy = of->y[i] - extent.y;
        count++;
        extent.x += dx / count;
        extent.y += dy / count;
        squares += (dx * dx + dy * dy) * (count - 1) / count;
    }
    extent.radius = count > 0 ? sqrt(squares / count) : 0;
    return extent;
}

void marker_distance(const marker_path *from, const circle *centre, const marker_path *to, size_t rows, double *mean,
                     double *deviation) {
    double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < rows; i++) {
        double distance = hypot(to->x[i] - (from ? from->x[i] : centre->x), to->y[i] - (from ? from->y[i] : centre->y));
        if (isnan(distance))
            continue;
        count++;
        sum += distance;
        squares += distance * distance;
    }
    *mean = count > 0 ? sum / count : NAN;
    *deviation = count > 0 ? sqrt(fabs(squares / count - *mean * *mean)) : NAN;
}

/* The points are moved to their mean and scaled to their extent. */
typedef struct {
    const marker_path *points;
    size_t rows, stride, used;
    circle extent;
} circle_problem;

static bool scaled_point(const circle_problem *problem, size_t row, double *x, double *y) {
    *x = (problem->points->x[row] - problem->extent.x) / problem->extent.radius;
    *y = (problem->points->y[row] - problem->extent.y) / problem->extent.radius;
    return !isnan(*x + *y);
}

/* x² + y² = 2ax + 2by + c is linear in a, b and c. It shrinks the circle of a short arc, so it is only the start. */
static void guess_circle(circle_problem *problem, double guess[3]) {
    qr_factor factor;
    qr_begin(&factor, 4, 0);
    for (size_t i = 0; i < problem->rows; i += problem->stride) {
        double x, y;
        if (!scaled_point(problem, i, &x, &y))
            continue;
        qr_add_row(&factor, (double[]){2 * x, 2 * y, 1, x * x + y * y});
        problem->used++;
    }
    qr_solve(&factor, 3, 3, guess);
    guess[2] = sqrt(guess[2] + guess[0] * guess[0] + guess[1] * guess[1]);
}

/* The residuals are rᵢ = |pᵢ - (a, b)| - radius, for the unknowns (a, b, radius). Either result may be NULL. */
static pnd_status circle_residuals(const circle_problem *problem, const double *at, double *norm, qr_factor *factor) {
    double squares = 0;
    for (size_t i = 0; i < problem->rows; i += problem->stride) {
        double x, y;
        if (!scaled_point(problem, i, &x, &y))
            continue;
        double distance = hypot(x - at[0], y - at[1]), residual = distance - at[2];
        squares += residual * residual;
        if (factor && distance > 0)
            qr_add_row(factor, (double[]){(at[0] - x) / distance, (at[1] - y) / distance, -1, residual});
    }
    if (norm)
        *norm = sqrt(squares);
    return PND_OK;
}

static pnd_status circle_norm(void *problem, const double *at, double *norm) {
    return circle_residuals(problem, at, norm, NULL);
}

static pnd_status circle_jacobian(void *problem, const double *at, qr_factor *factor) {
    return circle_residuals(problem, at, NULL, factor);
}

circle marker_circle(const marker_path *of, size_t rows) {
    circle_problem problem = {of, rows, rows / MOST_POINTS + 1, 0, marker_extent(of, rows)};
    double at[3], norm, size = problem.extent.radius;
    guess_circle(&problem, at);
    if (problem.used < 5 || !isfinite(at[0] + at[1] + at[2]))
        return (circle){.scatter = INFINITY, .radius_error = INFINITY};
    least_squares plan = {
        3, circle_norm, circle_jacobian, &problem, .first_radius = 1, .tolerance = 1e-10, .max_evaluations = 200};
    least_squares_solve(&plan, at, &norm);
    qr_factor factor;
    qr_begin(&factor, 4, 0);
    circle_jacobian(&problem, at, &factor);
    /* The radius is the last unknown, so its standard error is σ/R₃₃. */
    double scatter = size * norm / sqrt((double)problem.used - 3);
    return (circle){problem.extent.x + size * at[0], problem.extent.y + size * at[1], size * at[2], scatter,
                    scatter / qr_row(&factor, 2)[2]};
}
