/* Spectra, against known sinusoids and the normal modes. */
#include "analysis/measure/spectrum.h"
#include "api/support.h"
#include "numeric/fourier.h"
#include "numeric/random.h"

#include <stdlib.h>

enum { COUNT = 1500 };
static double times[COUNT], values[COUNT];

static spectrum analysed(void) {
    pnd_error error;
    spectrum found;
    assert_ok(spectrum_begin(&found, &(spectrum_request){times, values, COUNT, .most_peaks = 20}, &error));
    while (!spectrum_advance(&found, &(long){1})) {
    }
    return found;
}

TEST(the_fast_transform_is_the_plain_sum) {
    enum { SIZE = 1024 };
    static double given[2 * SIZE], pairs[2 * SIZE];
    random_stream chance = {1};
    for (int i = 0; i < 2 * SIZE; i++)
        pairs[i] = given[i] = random_normal(&chance);
    fourier_transform(pairs, SIZE);
    for (int k = 0; k < SIZE; k += 37) {
        double real = 0, imaginary = 0;
        for (int n = 0; n < SIZE; n++) {
            double angle = -2 * M_PI * (k * n % SIZE) / SIZE;
            real += given[2 * n] * cos(angle) - given[2 * n + 1] * sin(angle);
            imaginary += given[2 * n] * sin(angle) + given[2 * n + 1] * cos(angle);
        }
        assert_near(pairs[2 * k], real, 1e-11);
        assert_near(pairs[2 * k + 1], imaginary, 1e-11);
    }
}

TEST(two_tones_give_two_peaks_at_any_times) {
    random_stream chance = {2};
    for (int round = 0; round < 24; round++) {
        double first = random_between(&chance, 1, 8), second = first + random_between(&chance, 0.7, 9);
        double weak = random_between(&chance, 0.05, 0.9), phase = random_between(&chance, -3, 3);
        for (int i = 0; i < COUNT; i++) {
            double t = times[i] = 7 + (i + (round % 2) * random_between(&chance, -0.3, 0.3)) / 30;
            bool lost = (round & 2 && i % 7 == 3) || (round & 4 && i > 500 && i < 620);
            values[i] = lost ? NAN : 5 + 0.1 * t + cos(first * t - phase) + weak * sin(second * t);
        }
        spectrum found = analysed();
        assert_int_equal(found.peak_count, 2);
        assert_near(found.peaks[0].frequency, first, 1e-4 * found.resolution);
        assert_near(found.peaks[1].frequency, second, 1e-3 * found.resolution);
        assert_near(found.peaks[0].amplitude, 1, 1e-4);
        assert_near(found.peaks[1].amplitude, weak, 1e-4);
        assert_near(found.peaks[0].phase, phase, 1e-3);
        spectrum_free(&found);
    }
}

TEST(a_dying_swing_has_one_peak) {
    for (int round = 0; round < 9; round++) {
        for (int i = 0; i < COUNT; i++) {
            times[i] = i / 30.0;
            values[i] = exp(-0.002 * (1 << round) * times[i]) * cos(5.3 * times[i]);
        }
        spectrum found = analysed();
        assert_int_equal(found.peak_count, 1);
        assert_near(found.peaks[0].frequency, 5.3, 0.01 * found.resolution);
        spectrum_free(&found);
    }
}

TEST(too_few_swings_make_no_peak_and_hide_no_tone) {
    for (int round = 0; round < 60; round++) {
        double swings = 0.1 * (2 + (round >> 1)), tone = round % 2 * 0.01;
        for (int i = 0; i < COUNT; i++) {
            times[i] = (double)i / (COUNT - 1);
            values[i] = cos(2 * M_PI * swings * times[i] + round) + tone * cos(200 * times[i]);
        }
        spectrum found = analysed();
        assert_int_equal(found.peak_count, (swings > 1.75) + round % 2);
        if (swings > 1.75)
            assert_near(found.peaks[0].frequency, 2 * M_PI * swings, 1e-3);
        if (tone > 0)
            assert_near(found.peaks[found.peak_count - 1].frequency, 200, 0.01);
        spectrum_free(&found);
    }
}

TEST(noise_has_no_peaks_and_hides_no_tone) {
    random_stream chance = {3};
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < COUNT; i++) {
            times[i] = i / 30.0;
            values[i] = random_normal(&chance) + (round % 2) * cos(4 * times[i]);
        }
        spectrum found = analysed();
        assert_int_equal(found.peak_count, round % 2);
        if (round % 2)
            assert_near(found.peaks[0].frequency, 4, 0.2 * found.resolution);
        spectrum_free(&found);
    }
}

TEST(a_double_pendulum_shows_its_normal_modes) {
    pnd_result *found = result_of(
        pnd_spectrum, request_from("double chain.length=1 chain.mass=1 world.gravity=9 chain.angle=2e-6rad,1e-6rad"));
    size_t count;
    const double *frequencies = pnd_result_numbers(found, "frequencies", &count);
    const double *amplitudes = pnd_result_numbers(found, "amplitudes", NULL);
    assert_int_equal(count, 2);
    for (int i = 0; i < 2; i++) {
        double root = i ? M_SQRT2 : -M_SQRT2;
        assert_near(frequencies[i], 3 * sqrt(2 + root), 1e-9);
        assert_near(amplitudes[i], 1e-6 * (1 - root / 4), 1e-15);
    }
    pnd_result_free(found);
}

TEST(what_does_not_swing_has_no_peaks) {
    pnd_result *found = result_of(pnd_spectrum, request_from("double chain.angle=90deg --of=energy --time=20"));
    assert_int_equal(*pnd_result_shape(found, "frequencies", NULL), 0);
    assert_contains(text_at(found, "notes", 0), "does not swing");
    pnd_result_free(found);
}

TEST(a_recording_is_read_as_a_fit_reads_it) {
    for (int i = 0; i < COUNT; i++) {
        times[i] = 100 + (i + 0.3 * sin(i * i)) / 50;
        values[i] = 90 + 10 * cos(4.4 * times[i]);
    }
    pnd_error error;
    request asked = request_from("single --skip=2");
    assert_ok(pnd_options_set_numbers(asked.options, "data.t", times, COUNT, &error));
    assert_ok(pnd_options_set_numbers(asked.options, "data.angle (deg)", values, COUNT, &error));
    pnd_result *found = result_of(pnd_spectrum, asked);
    assert_near(*pnd_result_numbers(found, "frequencies", NULL), 4.4, 1e-8);
    assert_near(*pnd_result_numbers(found, "amplitudes", NULL), M_PI / 18, 1e-8);
    pnd_result_free(found);
}

TEST(a_swing_that_comes_to_rest_is_analysed_while_it_moves) {
    pnd_result *found = result_of(pnd_spectrum, request_from("single chain.angle=0.01rad chain.damping=1"));
    assert_near(*pnd_result_numbers(found, "frequencies", NULL), sqrt(9.81 - 0.25), 1e-3);
    assert_true(*pnd_result_numbers(found, "amplitudes", NULL) > 2e-4);
    assert_near(pnd_result_number(found, "time"), 2 * log(1000), 1);
    pnd_result_free(found);
    found = result_of(pnd_spectrum, request_from("single chain.angle=0.01rad chain.damping=1 --time=100"));
    assert_near(pnd_result_number(found, "time"), 100, 0);
    assert_contains(text_at(found, "notes", 0), "has come to rest");
    pnd_result_free(found);
}

TEST(any_column_of_a_recording_has_a_spectrum) {
    static const char *const cases[][3] = {{"double", "data.Voltage (mV)", NULL},
                                           {"double --of=Voltage", "data.Voltage (mV)", "data.angle (deg)"},
                                           {"double --of=2", "data.Acceleration x (mV)", "data.Acceleration y"}};
    for (int i = 0; i < COUNT; i++) {
        times[i] = i / 50.0;
        values[i] = 90 + 10 * cos(4.4 * times[i]);
    }
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_error error;
        request asked = request_from(cases[i][0]);
        assert_ok(pnd_options_set_numbers(asked.options, "data.t", times, COUNT, &error));
        assert_ok(pnd_options_set_numbers(asked.options, cases[i][1], values, COUNT, &error));
        if (cases[i][2])
            assert_ok(pnd_options_set_numbers(asked.options, cases[i][2], times, COUNT, &error));
        pnd_result *found = result_of(pnd_spectrum, asked);
        assert_near(*pnd_result_numbers(found, "frequencies", NULL), 4.4, 1e-8);
        assert_near(*pnd_result_numbers(found, "amplitudes", NULL), 10, 1e-8);
        assert_string_equal(pnd_result_text(found, "unit"), "mV");
        pnd_result_free(found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fast_transform_is_the_plain_sum),
        cmocka_unit_test(two_tones_give_two_peaks_at_any_times),
        cmocka_unit_test(a_dying_swing_has_one_peak),
        cmocka_unit_test(too_few_swings_make_no_peak_and_hide_no_tone),
        cmocka_unit_test(noise_has_no_peaks_and_hides_no_tone),
        cmocka_unit_test(a_double_pendulum_shows_its_normal_modes),
        cmocka_unit_test(what_does_not_swing_has_no_peaks),
        cmocka_unit_test(a_recording_is_read_as_a_fit_reads_it),
        cmocka_unit_test(a_swing_that_comes_to_rest_is_analysed_while_it_moves),
        cmocka_unit_test(any_column_of_a_recording_has_a_spectrum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
