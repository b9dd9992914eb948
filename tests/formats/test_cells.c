#include "support/check.h"

#include "formats/cells.h"

/* `wanted` has each cell of the first row followed by a bar. */
static void splits(const char *contents, char delimiter, const char *wanted, int next_line) {
    static cell_row row;
    text got = {0};
    text_cursor cursor = {contents, 1};
    cells_split(&row, &cursor, delimiter);
    for (int i = 0; i < row.width; i++)
        text_printf(&got, "%s%s|", i == 0 && row.is_comment ? "comment:" : "", cells_at(&row, i));
    assert_string_equal(text_string(&got), wanted);
    assert_int_equal(cursor.line, next_line);
    text_free(&got);
    text_free(&row.bytes);
}

TEST(quotes_hold_delimiters_quotes_and_line_ends) {
    splits(" a , \"b,c\" ,\"d\"\"e\",,\nf", ',', "a|b,c|d\"e|||", 2);
    splits("\"a\nb\";=\"007\"\nc", ';', "a\nb|007|", 3);
    splits("  1 \t 2  \"a b\" \n3", ' ', "1|2|a b|", 2);
}

TEST(a_stray_quote_takes_no_other_rows_with_it) {
    splits("5\" pipe,1\n6\" pipe,2\n", ',', "5\" pipe|1|", 2);
    splits("1,\"\n2,\"\n", ',', "1||", 2);
    splits("\"Title\n\"t\",\"x\"\n", ',', "Title|", 2);
}

TEST(a_spreadsheet_error_or_a_path_is_no_comment) {
    splits(" ## t,x", ',', "comment:t|x|", 2);
    splits("// t", ',', "comment:t|", 2);
    splits("#DIV/0!,1", ',', "#DIV/0!|1|", 2);
    splits("/door,1", ',', "/door|1|", 2);
}

TEST(numbers_are_read_by_their_own_decimal_mark) {
    static const struct {
        const char *cell;
        cell_kind kind;
        double value;
    } cells[] = {{"-1,5e2", CELL_NUMBER, -150},    {"1,234.5", CELL_NUMBER, 1234.5}, {"1.234,5", CELL_NUMBER, 1234.5},
                 {"1 234,5", CELL_NUMBER, 1234.5}, {"1'234", CELL_NUMBER, 1234},     {"1:02:03,5", CELL_CLOCK, 3723.5},
                 {"#REF!", CELL_MISSING, NAN},     {"NaN", CELL_MISSING, NAN},       {"1,23,4", CELL_TEXT, NAN},
                 {"1e999", CELL_TEXT, NAN},        {"1 23", CELL_TEXT, NAN}};
    for (int i = 0; i < COUNT_OF(cells); i++) {
        double value;
        assert_int_equal(cell_read(cells[i].cell, &value), cells[i].kind);
        assert_true(value == cells[i].value || (isnan(value) && isnan(cells[i].value)));
    }
    assert_true(cell_is_ambiguous("-1,234") && cell_is_ambiguous("12.345.678"));
    assert_false(cell_is_ambiguous("0,234") || cell_is_ambiguous("1234,567") || cell_is_ambiguous("1,234e3") ||
                 cell_is_ambiguous("1,234.567") || cell_is_ambiguous("1,2345") || cell_is_ambiguous("123"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_hold_delimiters_quotes_and_line_ends),
        cmocka_unit_test(a_stray_quote_takes_no_other_rows_with_it),
        cmocka_unit_test(a_spreadsheet_error_or_a_path_is_no_comment),
        cmocka_unit_test(numbers_are_read_by_their_own_decimal_mark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
