#include "fit/recording/tracks.h"

#include "numeric/least_squares.h"
#include "numeric/random.h"

#include <math.h>

#define MOST_POINTS 20000 /* a circle is fitted to no more, evenly spread */
#define OTHER_GRIDS 32
#define SLIP 4 /* times the scatter */
#define SLIP_ROUNDS 4
#define CLEAR 0.25 /* of the way to the track's far end */

static double norm_of(double x, double y) {
    return sqrt(x * x + y * y);
}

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
        double distance =
            norm_of(to->x[i] - (from ? from->x[i] : centre->x), to->y[i] - (from ? from->y[i] : centre->y));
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
        double distance = norm_of(x - at[0], y - at[1]), residual = distance - at[2];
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

size_t marker_drop_marks(const marker_path *of, size_t rows, double mark) {
    double nearest = INFINITY, farthest = 0;
    size_t marks = 0;
    for (size_t i = 0; i < rows; i++) {
        double distance = norm_of(of->x[i] - mark, of->y[i] - mark);
        marks += distance == 0;
        nearest = distance > 0 ? fmin(nearest, distance) : nearest;
        farthest = fmax(farthest, distance);
    }
    if (2 * marks > rows || !(nearest > CLEAR * farthest))
        return 0;
    for (size_t i = 0; i < rows; i++)
        if (of->x[i] == mark && of->y[i] == mark)
            of->x[i] = of->y[i] = NAN;
    return marks;
}

static double off_circle(const marker_path *of, size_t row, const circle *found) {
    return fabs(norm_of(of->x[row] - found->x, of->y[row] - found->y) - found->radius);
}

size_t marker_drop_slips(const marker_path *of, size_t rows) {
    size_t dropped = 0;
    for (int round = 0; round < SLIP_ROUNDS; round++) {
        circle found = marker_circle(of, rows);
        double limit = fmax(SLIP * found.scatter, 1e-3 * found.radius), squares[2] = {0};
        for (size_t i = 0; i < rows; i++) {
            double off = off_circle(of, i, &found);
            squares[off > limit] += isnan(off) ? 0 : off * off;
        }
        if (!(squares[1] > squares[0] / 2))
            break;
        for (size_t i = 0; i < rows; i++)
            if (off_circle(of, i, &found) > limit) {
                of->x[i] = of->y[i] = NAN;
                dropped++;
            }
    }
    return dropped;
}

/* What the points are rounded to, as far as the least move from one to the next shows it. */
static double grid_step(const marker_path *of, size_t rows) {
    double least = INFINITY;
    for (size_t i = 1; i < rows; i++) {
        double across = fabs(of->x[i] - of->x[i - 1]), up = fabs(of->y[i] - of->y[i - 1]);
        least = across > 0 && across < least ? across : least;
        least = up > 0 && up < least ? up : least;
    }
    return least;
}

/* To first order, how far off the radius comes out when the same arc is measured with this noise on a shifted grid. */
static double radius_miss(const marker_path *of, size_t rows, const circle *found, double step, double noise,
                          random_stream *random) {
    double shift[2], move[3];
    for (int axis = 0; axis < 2; axis++)
        shift[axis] = random_between(random, 0, 1);
    qr_factor factor;
    qr_begin(&factor, 4, 0);
    for (size_t i = 0; i < rows; i += rows / MOST_POINTS + 1) {
        double at[2] = {of->x[i] - found->x, of->y[i] - found->y}, outward = 0;
        double distance = norm_of(at[0], at[1]);
        if (!(distance > 0))
            continue;
        for (int axis = 0; axis < 2; axis++) {
            at[axis] /= distance;
            double exact = found->radius * at[axis] / step + shift[axis];
            outward += at[axis] * step * (round(exact + noise / step * random_normal(random)) - exact);
        }
        qr_add_row(&factor, (double[]){at[0], at[1], 1, outward});
    }
    qr_solve(&factor, 3, 3, move);
    return move[2];
}

/* A point is rounded the same way at every pass, so more passes do not average that out, unless noise blurs the grid.
 */
double marker_rounding_error(const marker_path *of, size_t rows, const circle *found) {
    double step = grid_step(of, rows), squares = 0;
    if (!(step > 1.5 * found->scatter && step < 20 * found->scatter))
        return 0;
    /* Rounding scatters points by step/√12 on average, and by up to step/3 on one arc. Only the rest is surely noise.
     */
    double noise = sqrt(fmax(0, found->scatter * found->scatter - step * step / 9));
    random_stream random = {1};
    for (int grid = 0; grid < OTHER_GRIDS; grid++) {
        double miss = radius_miss(of, rows, found, step, noise, &random);
        squares += miss * miss;
    }
    return sqrt(squares / OTHER_GRIDS);
}
