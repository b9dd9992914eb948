/* A standard error must mean what it says, on files with the flaws of real ones. */
#include "support/check.h"

#include "numeric/elementary.h"
#include "synthetic.h"

#include <stdio.h>

enum { KEYS = 2 };

typedef struct {
    double length, damping, swing; /* m, N m s/rad, rad */
    camera with;
    double tilt;        /* rad */
    bool tracked;       /* the file has the bob's position, and otherwise its angle */
    double noise, step; /* m at the bob: the tracker's scatter, and what it rounds to */
} experiment;

static double pick(random_stream *random, const double *choices, int count) {
    return choices[(int)random_between(random, 0, count)];
}

static experiment any_experiment(random_stream *random) {
    experiment drawn = {.length = random_between(random, 0.25, 1.2)};
    drawn.tracked = random_between(random, 0, 3) < 2;
    drawn.damping = random_between(random, 0.01, 0.15) * drawn.length * drawn.length;
    drawn.swing = random_between(random, 10, 60) * DEGREE;
    drawn.with = (camera){"a", .seconds = random_between(random, 5, 12)};
    drawn.with.per_second = pick(random, (double[]){25, 30, 60}, 3);
    drawn.with.start = random_between(random, 0, 2);
    drawn.with.lost = random_between(random, 0, 0.15);
    drawn.with.seed = (uint64_t)random_between(random, 1, 1e9);
    drawn.tilt = random_between(random, -3, 3) * DEGREE;
    drawn.noise = pick(random, (double[]){0, 0.0003, 0.001, 0.002}, 4);
    drawn.step = pick(random, (double[]){0.0001, 0.001, 0.002, 0.005}, 4);
    return drawn;
}

/* With no noise and little damping, every swing is rounded in the same way. */
static experiment coarse_experiment(random_stream *random) {
    experiment drawn = any_experiment(random);
    drawn.tracked = true;
    drawn.noise = 0;
    drawn.step = 0.005;
    drawn.damping /= 4;
    drawn.with.per_second = 60;
    return drawn;
}

static double measure(const experiment *of, double metres, random_stream *random) {
    return of->step * round((metres + of->noise * random_normal(random)) / of->step);
}

static void write_file(const experiment *of, random_stream *random, text *out) {
    pnd_error error;
    pnd_scene *truth = scene_from("chain.links=1 chain.length=%.17g chain.damping=%.17g chain.angle=%.17grad",
                                  of->length, of->damping, of->swing);
    recording exact;
    assert_ok(film(truth, of->with, &exact, &error));
    double pivot_x = random_between(random, 0, 1), pivot_y = random_between(random, 1, 2);
    text_append(out, of->tracked ? "t (s),x (m),y (m)\n" : "t (s),angle (rad)\n");
    for (size_t row = 0; row < exact.rows; row++) {
        double angle = exact.channels[0].values[row] + of->tilt;
        if (isnan(angle))
            continue;
        text_printf(out, "%.6f", exact.times[row]);
        if (of->tracked) {
            text_printf(out, ",%.4f", measure(of, pivot_x + of->length * own_sin(angle), random));
            text_printf(out, ",%.4f\n", measure(of, pivot_y - of->length * own_cos(angle), random));
        } else {
            text_printf(out, ",%.6f\n", measure(of, of->length * angle, random) / of->length);
        }
    }
    recording_free(&exact);
    pnd_scene_free(truth);
}

/* Gives how many errors each value is from the truth. False if the file was refused or the fit warned. */
static bool misses_of(const experiment *of, random_stream *random, double misses[KEYS]) {
    pnd_error error;
    pnd_scene *guess = scene_from("chain.links=1 chain.length=0.6");
    text file = {0};
    write_file(of, random, &file);
    recording_options options = recording_defaults(guess);
    recording data;
    free_keys keys = {0};
    fit_result result = {0};
    assert_ok(free_keys_add(&keys, "chain.length,chain.damping", guess, &error));
    bool read = recording_parse(file.data, "swing.csv", &options, &data, &error) == PND_OK;
    if (read)
        assert_ok(fit_run(guess, &data, &keys, NULL, &result, &error));
    bool vouched = read && result.warnings.size == 0;
    for (int i = 0; i < KEYS && vouched; i++)
        misses[i] = fabs(result.keys[i].value - (i ? of->damping : of->length)) / result.keys[i].error;
    fit_result_free(&result);
    recording_free(&data);
    text_free(&file);
    pnd_scene_free(guess);
    return vouched;
}

/* A normal distribution has 68% within one error and 95% within two. Errors that are too wide would have far more
 * within one. */
static void check_coverage(experiment (*draw)(random_stream *), int recordings) {
    random_stream random = {16};
    double vouched = 0, within_one[KEYS] = {0}, within_two[KEYS] = {0}, worst = 0;
    for (int i = 0; i < recordings; i++) {
        experiment drawn = draw(&random);
        double misses[KEYS];
        if (!misses_of(&drawn, &random, misses))
            continue;
        vouched++;
        for (int key = 0; key < KEYS; key++) {
            within_one[key] += misses[key] < 1;
            within_two[key] += misses[key] < 2;
            worst = fmax(worst, misses[key]);
        }
    }
    printf("%.0f of %d fits have no warning, and the worst is %.1f errors out\n", vouched, recordings, worst);
    for (int key = 0; key < KEYS; key++)
        printf("%s: %.1f%% within one error, %.1f%% within two\n", key ? "damping" : "length",
               100 * within_one[key] / vouched, 100 * within_two[key] / vouched);
    assert_between(vouched / recordings, 0.9, 1);
    assert_between(worst, 0, 5);
    for (int key = 0; key < KEYS; key++) {
        assert_between(within_two[key] / vouched, 0.9, 1);
        assert_between(within_one[key] / vouched, 0.55, 0.85);
    }
}

TEST(errors_hold_through_noise_rounding_tilt_and_lost_frames) {
    check_coverage(any_experiment, 300);
}

TEST(errors_hold_for_positions_rounded_to_five_millimetres) {
    check_coverage(coarse_experiment, 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_hold_through_noise_rounding_tilt_and_lost_frames),
        cmocka_unit_test(errors_hold_for_positions_rounded_to_five_millimetres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
