#include "fit/recording/tracks.h"

#include "fit/triangle.h"

#include <math.h>

#define MOST_POINTS 20000 /* a circle is fitted to no more, evenly spread */

circle track_extent(const track *of, size_t rows) {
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

void track_distance(const track *from, const circle *centre, const track *to, size_t rows, double *mean,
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
    const track *points;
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
    triangle sums;
    triangle_begin(&sums, 4);
    for (size_t i = 0; i < problem->rows; i += problem->stride) {
        double x, y;
        if (!scaled_point(problem, i, &x, &y))
            continue;
        triangle_add(&sums, (double[]){2 * x, 2 * y, 1, x * x + y * y});
        problem->used++;
    }
    triangle_solve(&sums, 3, 3, guess);
    guess[2] = sqrt(guess[2] + guess[0] * guess[0] + guess[1] * guess[1]);
}

static pnd_status circle_misfit(void *context, const double *at, double *norm, triangle *slopes) {
    const circle_problem *problem = context;
    double squares = 0;
    for (size_t i = 0; i < problem->rows; i += problem->stride) {
        double x, y;
        if (!scaled_point(problem, i, &x, &y))
            continue;
        double distance = hypot(x - at[0], y - at[1]), miss = distance - at[2];
        squares += miss * miss;
        if (slopes && distance > 0)
            triangle_add(slopes, (double[]){miss, (at[0] - x) / distance, (at[1] - y) / distance, -1});
    }
    *norm = sqrt(squares);
    return PND_OK;
}

circle track_circle(const track *of, size_t rows) {
    circle_problem problem = {of, rows, rows / MOST_POINTS + 1, 0, track_extent(of, rows)};
    double at[3], norm, size = problem.extent.radius;
    guess_circle(&problem, at);
    if (problem.used < 5 || !isfinite(at[0] + at[1] + at[2]))
        return (circle){.scatter = INFINITY, .radius_error = INFINITY};
    descent plan = {
        .unknowns = 3, .misfit = circle_misfit, .context = &problem, .reach = 1, .gain = 1e-10, .tries = 200};
    descend(&plan, at, &norm);
    triangle slopes;
    triangle_begin(&slopes, 4);
    circle_misfit(&problem, at, &norm, &slopes);
    double scatter = size * norm / sqrt((double)problem.used - 3);
    return (circle){problem.extent.x + size * at[0], problem.extent.y + size * at[1], size * at[2], scatter,
                    scatter / fabs(triangle_at(&slopes, 3, 3))};
}
