/* Vertices from a table: which columns are x and y, in what unit, and which rows are not vertices. */
#include "base/number.h"
#include "formats/table_reader.h"
#include "scene/points_list.h"
#include "scene/points_units.h"
#include "scene/value.h"

#include <stdio.h>

#define SAMPLE_ROWS 200 /* that the layout is worked out from */

typedef struct {
    int column[2]; /* of x and y */
    table_heading headings[2];
    int heading_line;    /* or 0 */
    int unit_column;     /* one headed "unit", or -1 */
    double per_metre[2]; /* 0 where the file gives no unit */
    int first_line;
    char decimal_mark; /* '.' or ',' where some number shows which; else 0 */
} vertex_layout;

/* Copies a cell without the signs that keep it as text in a spreadsheet. Brackets round one number make it negative, as
 * in accounts. Round a whole row, "(4, 3)", they mean nothing. */
static const char *bare_cell(const char *cell, char bare[CELL_NUMBER_SIZE]) {
    cell += strspn(cell, " '=");
    size_t size = strnlen(cell, CELL_NUMBER_SIZE - 1);
    while (size > 0 && is_among(cell[size - 1], " '"))
        size--;
    bool opens = *cell == '(', closes = size > 0 && cell[size - 1] == ')';
    memcpy(bare, cell, size);
    bare[size - closes] = '\0';
    if (!opens || !closes || !(is_digit(cell[1]) || cell[1] == '.'))
        return bare + opens;
    *bare = '-';
    return bare;
}

static bool starts_number(const char *cell) {
    return is_digit(cell[strspn(cell, "+-.,")]);
}

/* The decimal mark that a number must be using, or else `usual`. */
static char evident_mark(const char *cell, char usual) {
    return cell_decimal_mark(cell) && !cell_is_ambiguous(cell) ? cell_decimal_mark(cell) : usual;
}

/* Reads a length in its column's unit, or in one of its own. */
static bool read_length(const char *cell, char usual_mark, double per_metre, double *value) {
    char plain[CELL_NUMBER_SIZE];
    if (!starts_number(cell) || !cell_plain_number(cell, evident_mark(cell, usual_mark), plain))
        return false;
    const char *end = plain + strlen(plain);
    if (number_parse(plain, value) != end &&
        (strchr(plain, ',') || value_parse(plain, QUANTITY_LENGTH, "", value, NULL) != PND_OK))
        return false;
    *value /= is_letter(end[-1]) ? 1 : per_metre;
    return true;
}

static bool is_length(const char *cell) {
    char bare[CELL_NUMBER_SIZE];
    double value;
    return read_length(bare_cell(cell, bare), '.', 1, &value);
}

/* Of a heading such as "x", "Y (cm)", "pos_x" or "posY": 0 for x, 1 for y and -1 for anything else. */
static int axis_of(const char *cell) {
    int axis = -1;
    for (char word[UNIT_WORD_SIZE]; unit_next_word(&cell, word);)
        if (!word[1] && is_among(*word, "xXyY"))
            axis = is_among(*word, "yY");
    return axis;
}

static bool is_unit(const char *cell) {
    double per_metre = 0;
    return strlen(cell) <= 12 && !starts_number(cell) && axis_of(cell) < 0 &&
           (unit_of_heading(cell, &per_metre, NULL) != PND_OK ? !strchr(cell + 1, '(') && !strchr(cell + 1, '[')
                                                              : per_metre > 0);
}

/* The shortest headings win: "x" before "error in x". */
static bool find_axes(const cell_row *row, int column[2]) {
    column[0] = column[1] = -1;
    for (int i = 0; i < row->count; i++) {
        int axis = axis_of(cells_at(row, i));
        if (axis >= 0 && (column[axis] < 0 || strlen(cells_at(row, i)) < strlen(cells_at(row, column[axis]))))
            column[axis] = i;
    }
    return column[0] >= 0 && column[1] >= 0;
}

static header_match match_header(const cell_row *row) {
    return find_axes(row, (int[2]){0}) ? HEADER_CERTAIN : HEADER_UNKNOWN;
}

static bool is_summary(const cell_row *row) {
    static const char *const labels[] = {"total", "totals", "grand total", "subtotal", "sum", "mean", "average"};
    for (int i = 0; i < COUNT_OF(labels); i++)
        if (text_starts_fold(cells_at(row, 0), labels[i]) && !is_letter(cells_at(row, 0)[strlen(labels[i])]))
            return true;
    return false;
}

/* Lists the first three columns that hold numbers, and returns how many do. pandas heads unnamed columns ",0,1", above
 * its row number 0. */
static int numeric_columns(const cell_row *row, text_cursor next, int first[3]) {
    bool is_pandas = row->start.line == 1 && !*cells_at(row, 0) && strcmp(cells_at(row, 1), "0") == 0 &&
                     strcmp(cells_at(row, 2), "1") == 0 && *next.at == '0';
    int found = 0;
    for (int column = 0; column < row->count && !row->is_comment && !is_pandas && !is_summary(row); column++)
        if (is_length(cells_at(row, column)) && found++ < 3)
            first[found - 1] = column;
    return found;
}

/* Whether a column goes up by `step` in every row of numbers. */
static bool column_steps_by(table_reader *table, text_cursor cursor, int column, double step) {
    char bare[CELL_NUMBER_SIZE];
    double value = 0, before = 0;
    for (int seen = 0; seen < SAMPLE_ROWS && table_next_row(table, &cursor); before = value)
        if (numeric_columns(table->row, cursor, (int[3]){0}) >= 2 &&
            (!read_length(bare_cell(cells_at(table->row, column), bare), '.', 1, &value) ||
             (seen++ > 0 && value != before + step)))
            return false;
    return true;
}

/* The row above the numbers may give units, though R leaves out the heading of its row numbers. Between spaces, where
 * an empty cell does not show, it may also name x and y without standing over them. */
static void take_loose_headings(table_reader *table, text_cursor above, vertex_layout *found) {
    const cell_row *row = table->row;
    table_read_headings(table, above);
    int missing = row->count == found->column[1] && found->column[0] > 0, named[2];
    if (row->is_comment || text_starts_fold(cells_at(row, 0), "unit"))
        return;
    if (table->delimiter != ' ' || row->count > table->columns + 2 || !find_axes(row, named)) {
        named[0] = found->column[0] - missing;
        named[1] = found->column[1] - missing;
    } else if (named[1] < named[0]) {
        int first = found->column[0];
        found->column[0] = found->column[1];
        found->column[1] = first;
    }
    for (int axis = 0; axis < 2; axis++)
        snprintf(found->headings[axis].text, HEADING_SIZE, "%s", cells_at(row, named[axis]));
    found->heading_line = *found->headings[0].text && *found->headings[1].text ? above.line : 0;
}

/* With no x and y named: two columns of numbers, perhaps after one that counts the rows or before a constant z. */
static pnd_status guess_layout(table_reader *table, text_cursor top, vertex_layout *found, pnd_error *error) {
    const cell_row *row = table->row;
    int columns[3], numbers = 0, lone_line = 0;
    text_cursor cursor = top, above = {"", 0};
    while (table->delimiter && table_next_row(table, &cursor) &&
           (numbers = numeric_columns(row, cursor, columns)) < 2) {
        lone_line = numbers == 1 && row->width > 1 ? row->start.line : 0;
        above = row->count >= 2 ? row->start : above;
    }
    if (numbers < 2)
        return FAIL(error, PND_BAD_FILE, "%s has no rows of x and y; a room is read from CSV, JSON or SVG",
                    table->name);
    /* Half a pair just above the first whole one is a mistake to report, not a title to skip. */
    found->first_line = lone_line && lone_line == row->start.line - 1 ? lone_line : row->start.line;
    /* So is a bad cell beside a row number, which the next row shows. */
    if (numbers == 2 && table_next_row(table, &cursor) && numeric_columns(row, cursor, (int[3]){0}) == 3 &&
        column_steps_by(table, top, columns[0], 1))
        numbers = numeric_columns(row, cursor, columns);
    int skip = numbers > 2 && column_steps_by(table, top, columns[0], 1);
    if (numbers > 2 + skip && (numbers > 3 || !column_steps_by(table, top, columns[2], 0)))
        return FAIL(error, PND_BAD_FILE, "%s:%d: there are %d columns of numbers; add a header that names x and y",
                    table->name, found->first_line, numbers);
    for (int axis = 0; axis < 2; axis++)
        found->column[axis] = columns[skip + axis];
    take_loose_headings(table, above, found);
    return PND_OK;
}

/* Between spaces, an empty cell does not show, so the first row must fill the header's columns. */
static bool take_header(table_reader *table, vertex_layout *found) {
    text_cursor first = table->first_row;
    if (!table->header.line ||
        (table->delimiter == ' ' && table_next_row(table, &first) && table->row->count != table->columns))
        return false;
    table_read_headings(table, table->header);
    if (!find_axes(table->row, found->column))
        return false;
    for (int axis = 0; axis < 2; axis++)
        found->headings[axis] = table->headings[found->column[axis]];
    for (int i = 0; i < table->columns; i++)
        if (text_equal_fold(table->headings[i].text, "unit") || text_equal_fold(table->headings[i].text, "units"))
            found->unit_column = i;
    found->heading_line = table->header.line;
    found->first_line = (table->units_line ? table->units_line : table->header.line) + 1;
    return true;
}

static char find_decimal_mark(table_reader *table, text_cursor cursor, const vertex_layout *shape) {
    for (int seen = 0; seen < SAMPLE_ROWS && table_next_row(table, &cursor); seen++)
        for (int axis = 0; axis < 2 && table->row->start.line >= shape->first_line; axis++) {
            char bare[CELL_NUMBER_SIZE];
            const char *cell = bare_cell(cells_at(table->row, shape->column[axis]), bare);
            if (evident_mark(cell, '\0') && is_length(cell))
                return evident_mark(cell, '\0');
        }
    return '\0';
}

/* A row may give its own unit: under the heading "unit", or in a cell after the number, as in "450 cm 300 cm". */
static pnd_status read_row_unit(const cell_row *row, const vertex_layout *shape, int axis, double *per_metre,
                                pnd_error *error) {
    int columns[] = {shape->column[1] + 1, shape->column[axis] + 1};
    for (int i = 0; i < COUNT_OF(columns) && !shape->heading_line; i++)
        if (*cells_at(row, columns[i]) >= 'a' || (unsigned char)*cells_at(row, columns[i]) >= 0x80)
            *per_metre = units_per_metre(cells_at(row, columns[i])) > 0 ? units_per_metre(cells_at(row, columns[i]))
                                                                        : *per_metre;
    const char *named = shape->unit_column < 0 ? "" : cells_at(row, shape->unit_column);
    if (*named && (*per_metre = units_per_metre(named)) == 0)
        return unit_refuse(named, error);
    return PND_OK;
}

static pnd_status read_coordinate(const table_reader *table, const vertex_layout *shape, int axis, double *value,
                                  pnd_error *error) {
    char bare[CELL_NUMBER_SIZE];
    const char *cell = bare_cell(cells_at(table->row, shape->column[axis]), bare);
    char mark = evident_mark(cell, shape->decimal_mark);
    if (!mark && strchr(cell, ',') && table->delimiter == ',')
        return FAIL(error, PND_BAD_FILE, "the comma in %s could mark decimals or thousands; save it with a point",
                    cell);
    if (!*cell)
        return FAIL(error, PND_BAD_FILE, "%c is missing", "xy"[axis]);
    double per_metre = shape->per_metre[axis] > 0 ? shape->per_metre[axis] : 1;
    TRY(read_row_unit(table->row, shape, axis, &per_metre, error));
    if (!read_length(cell, mark ? mark : cell_decimal_mark(cell), per_metre, value))
        return FAIL(error, PND_BAD_FILE, "%c is \"%s\", which is not a number", "xy"[axis], cell);
    return PND_OK;
}

/* A comment, a repeated header, a note, a total, or "-,-" for no units. A row that merely lacks its numbers is none of
 * these. */
static bool is_aside(const table_reader *table, const vertex_layout *shape) {
    const cell_row *row = table->row;
    char bare[2][CELL_NUMBER_SIZE];
    const char *x = bare_cell(cells_at(row, shape->column[0]), bare[0]);
    const char *y = bare_cell(cells_at(row, shape->column[1]), bare[1]);
    if (row->is_comment || is_summary(row))
        return true;
    bool may_be_unit = row->start.line == shape->first_line && table->header.line && !table->units_line && *x != '#' &&
                       !text_equal_fold(x, "nan");
    return !starts_number(x) && !starts_number(y) && (!*x || !text_equal_fold(x, y) || may_be_unit);
}

/* Unquoted decimal commas between commas, or a lost delimiter, shift the columns without leaving a bad cell. */
static pnd_status read_vertex(const table_reader *table, const vertex_layout *shape, int width, point_list *list,
                              pnd_error *error) {
    if (is_length(cells_at(table->row, width)))
        return FAIL(error, PND_BAD_FILE, "this row has more numbers than the one before; are there decimal commas?");
    double x = 0, y = 0;
    TRY(read_coordinate(table, shape, 0, &x, error));
    TRY(read_coordinate(table, shape, 1, &y, error));
    return point_list_add(list, x, y, error);
}

/* Takes a unit from a row that is no vertex. A word that stands for both x and y is one. */
static pnd_status read_note(const cell_row *row, double *per_metre, pnd_error *error) {
    char note[512] = "";
    const char *first = cells_at(row, 0);
    bool only_units =
        row->count == 2 ? strcmp(first, cells_at(row, 1)) == 0 : row->count == 1 && units_per_metre(first) > 0;
    for (int i = 0; i < row->count; i++) {
        size_t used = strlen(note);
        snprintf(note + used, sizeof note - used, "%s%s%s", only_units ? "units: " : "", cells_at(row, i),
                 row->count == 1 ? "" : " ");
    }
    if (row->count == 2 && text_starts_fold(note, "unit") && strlen(cells_at(row, 0)) <= 5)
        note[strlen(cells_at(row, 0))] = ':';
    return unit_of_note(note, per_metre, error);
}

/* The headings decide, and then any title, comment or footer. `line` is where a failure lies. */
static pnd_status find_units(table_reader *table, text_cursor cursor, vertex_layout *shape, int *line,
                             pnd_error *error) {
    double *per_metre = shape->per_metre, noted = 0;
    *line = shape->heading_line;
    for (int axis = 0; axis < 2 && shape->heading_line; axis++)
        TRY(unit_of_heading(shape->headings[axis].text, &per_metre[axis], error));
    while (!(per_metre[0] > 0 && per_metre[1] > 0) && table_next_row(table, &cursor)) {
        *line = table->row->start.line;
        if (*line != shape->heading_line && *line != table->units_line &&
            (*line < shape->first_line || is_aside(table, shape)))
            TRY(read_note(table->row, &noted, error));
    }
    *line = shape->heading_line;
    for (int axis = 0; axis < 2; axis++) {
        double other = per_metre[1 - axis];
        if (per_metre[axis] == 0 && other > 0 && other != (noted > 0 ? noted : 1))
            return FAIL(error, PND_BAD_FILE, "\"%s\" has a unit but \"%s\" has none; give both their unit",
                        shape->headings[1 - axis].text, shape->headings[axis].text);
        per_metre[axis] = per_metre[axis] > 0 ? per_metre[axis] : noted;
    }
    return PND_OK;
}

/* Headings that come again must be the same, and after a gap they begin another table. */
static pnd_status check_aside(table_reader *table, const vertex_layout *shape, bool *after_table, int line_before,
                              pnd_error *error) {
    int column[2];
    if (table->row->is_comment || !find_axes(table->row, column) ||
        (table->delimiter == ' ' && table->row->count != table->columns))
        return PND_OK;
    for (int axis = 0; axis < 2; axis++) {
        double per_metre = shape->per_metre[axis];
        TRY(unit_of_heading(cells_at(table->row, column[axis]), &per_metre, error));
        if (column[axis] != shape->column[axis] || per_metre != shape->per_metre[axis])
            return FAIL(error, PND_BAD_FILE,
                        "these headings differ from how the rows above were read; keep one header, at the top");
    }
    *after_table = table->row->start.line > line_before + 1;
    return PND_OK;
}

static bool has_closed(const point_list *list) {
    int size = point_list_size(list);
    const outline_edge *edges = size > 3 ? list->outlines.at[list->outlines.count - 1].edges : NULL;
    return edges && planar_equal(edges[0].start, edges[size - 1].start);
}

/* With `at_any_gap`, an outline ends wherever a row is skipped or it comes back to its first vertex. */
static pnd_status read_rows(table_reader *table, text_cursor cursor, vertex_layout *shape, bool at_any_gap,
                            point_list *list, int *line, pnd_error *error) {
    const cell_row *row = table->row;
    bool after_table = false;
    for (int width = MAX_CELLS, last_vertex = 0; table_next_row(table, &cursor);) {
        *line = row->start.line;
        if (*line == shape->first_line - 1 && row->width > shape->column[0] && row->width > shape->column[1])
            width = row->width;
        if (*line < shape->first_line)
            continue;
        if (is_aside(table, shape)) {
            TRY(list->count > 0 ? check_aside(table, shape, &after_table, last_vertex, error) : PND_OK);
            continue;
        }
        if ((after_table && point_list_size(list) >= 3) ||
            (at_any_gap && (*line > last_vertex + 1 || has_closed(list))))
            list->is_open = false;
        TRY(read_vertex(table, shape, width, list, error));
        width = width == MAX_CELLS ? row->width : width;
        last_vertex = *line;
        after_table = false;
    }
    return PND_OK;
}

static pnd_status read_vertices(table_reader *table, text_cursor cursor, point_list *list, pnd_error *error) {
    vertex_layout shape = {.unit_column = -1};
    if (!take_header(table, &shape))
        TRY(guess_layout(table, cursor, &shape, error));
    shape.decimal_mark = find_decimal_mark(table, cursor, &shape);
    int line = 0;
    pnd_status status = find_units(table, cursor, &shape, &line, error);
    if (status == PND_OK)
        status = read_rows(table, cursor, &shape, true, list, &line, error);
    /* A gap alone may be mere spacing, so it parts outlines only if they make a room and its obstacles. */
    if (status == PND_OK && list->outlines.count > 1 && !outlines_nest(&list->outlines)) {
        outlines_free(&list->outlines);
        *list = (point_list){0};
        status = read_rows(table, cursor, &shape, false, list, &line, error);
    }
    if (status != PND_OK)
        error_prefix(error, "%s:%d: ", table->name, line);
    return status;
}

pnd_status points_from_csv(const char *contents, const char *name, point_list *list, pnd_error *error) {
    static const table_vocabulary lengths = {match_header, is_unit, is_length, false};
    table_reader table;
    pnd_status status = table_open(&table, (text_cursor){contents, 1}, name, &lengths, error);
    if (status == PND_OK)
        status = read_vertices(&table, (text_cursor){contents, 1}, list, error);
    return table_close(&table, status, error);
}
