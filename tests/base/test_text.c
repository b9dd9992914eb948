#include "support/check.h"

#include "base/file.h"
#include "base/number.h"
#include "numeric/random.h"

#include <stdio.h>
#include <stdlib.h>

static const char *formatted(double value) {
    static char out[NUMBER_TEXT_SIZE];
    int length = number_format(value, out);
    assert_int_equal(length, strlen(out));
    return out;
}

static int significant_digits(const char *number) {
    int count = 0, kept = 0;
    for (; *number && *number != 'e'; number++)
        if (*number >= (count ? '0' : '1') && *number <= '9') {
            count++;
            kept = *number == '0' ? kept : count;
        }
    return kept;
}

TEST(numbers_are_written_plainly) {
    const char *const samples[] = {
        "0",     "1",      "-1.5",   "0.1", "0.0001", "1e-5", "123456.789",          "1e16",
        "1e100", "5e-324", "100000", "inf", "-inf",   "nan",  "0.30000000000000004", "1.7976931348623157e308"};
    for (int i = 0; i < COUNT_OF(samples); i++)
        assert_string_equal(formatted(strtod(samples[i], NULL)), samples[i]);
}

TEST(numbers_of_every_exponent_read_back_and_no_shorter_text_would) {
    random_stream stream = {1};
    for (int i = 0; i < 2097 * 30; i++) {
        double value = ldexp(i < 2097 ? 1 : random_between(&stream, 1, 2), i % 2097 - 1074), parsed;
        const char *written = formatted(value);
        assert_true(strtod(written, NULL) == value);
        require(number_parse(written, &parsed) == written + strlen(written));
        assert_true(parsed == value);
        char shorter[64];
        int digits = significant_digits(written);
        snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
        assert_true(digits == 1 || strtod(shorter, NULL) != value);
    }
}

TEST(parsing_stops_where_the_number_does) {
    double value;
    assert_string_equal(number_parse("-.5e1kg", &value), "kg");
    assert_true(value == -5);
    assert_string_equal(number_parse("2em", &value), "em");
    assert_string_equal(number_parse("1.2.3", &value), ".3");
    assert_null(number_parse(".", &value));
    assert_null(number_parse("nan", &value));
    number_parse("1e99999999999999999999", &value);
    assert_true(isinf(value));
}

static void assert_decodes(const char *bytes, size_t size, const char *want) {
    pnd_error error;
    text contents = {0};
    text_append_bytes(&contents, bytes, size);
    assert_ok(text_decode(&contents, "file", &error));
    assert_string_equal(text_string(&contents), want);
    text_free(&contents);
}

TEST(files_decode_as_they_are_saved) {
    assert_decodes("\xef\xbb\xbfx\r\ny\rz", 9, "x\ny\nz");
    assert_decodes("\xff\xfex\0\xb0\0\r\0\n\0", 10, "x°\n");
    assert_decodes("\0x\0y\xd8\x3d\xde\x00", 8, "xy😀");
    assert_decodes("9\xb0 \x96", 4, "9° –");
    assert_decodes("", 0, "");
}

TEST(unreadable_files_are_refused_by_name) {
    pnd_error error;
    text contents = {0};
    assert_fails(file_read_text("nowhere.ini", 1024, &contents, &error), PND_BAD_FILE, "nowhere.ini");
    assert_fails(file_read_text(SOURCE_DIR, 1 << 20, &contents, &error), PND_BAD_FILE, "directory");
    assert_fails(file_read_text("/dev/zero", 1 << 20, &contents, &error), PND_BAD_FILE, "not a text file");
    assert_fails(file_read_text(SOURCE_DIR "/README.md", 1024, &contents, &error), PND_TOO_LARGE, "1 KiB");
    text_append_bytes(&contents, "\0\0\0", 3);
    assert_fails(text_decode(&contents, "zeros", &error), PND_BAD_FILE, "zeros is not a text file");
    text_free(&contents);
}

TEST(cleaning_keeps_text_and_drops_the_rest) {
    char hostile[] = "é\x1b[2J\xff\n", signs[] = "−1\u00a0°\u200b";
    utf8_clean(hostile);
    assert_string_equal(hostile, "é?[2J?\n");
    text_plain_signs(signs);
    assert_string_equal(signs, "-1 °");
    assert_int_equal(text_distance("LENGHT", "length"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_written_plainly),
        cmocka_unit_test(numbers_of_every_exponent_read_back_and_no_shorter_text_would),
        cmocka_unit_test(parsing_stops_where_the_number_does),
        cmocka_unit_test(files_decode_as_they_are_saved),
        cmocka_unit_test(unreadable_files_are_refused_by_name),
        cmocka_unit_test(cleaning_keeps_text_and_drops_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
