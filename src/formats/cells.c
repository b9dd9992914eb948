#include "formats/cells.h"

#include "base/number.h"
#include "formats/characters.h"

#include <math.h>

#define LONGEST_QUOTE 4096 /* bytes, of a cell that runs over several lines */

/* Such as #N/A and #DIV/0!. */
static bool starts_spreadsheet_error(const char *at) {
    if (*at != '#')
        return false;
    size_t code = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return text_starts_fold(at, "#N/A") || (code >= 3 && is_among(at[1 + code], "!?"));
}

static const char *after_comment_sign(const char *line) {
    const char *sign = line + strspn(line, " ");
    bool is_comment =
        *sign == '/' ? is_among(sign[1], "/* ") : is_among(*sign, "#%") && !starts_spreadsheet_error(sign);
    return is_comment ? sign + strspn(sign, "#%/") : line;
}

static bool ends_cell(char c, char delimiter) {
    return !c || c == '\n' || c == delimiter || (delimiter == ' ' && c == '\t');
}

/* The quote that closes the one at `open` is the next that is not doubled and ends a cell. Failing that, or if the
 * quote is alone on its line as a ditto mark is, the line's end closes it. */
static const char *closing_quote(const char *open, char delimiter) {
    const char *line_end = NULL, *at = open + 1;
    for (; *at && !(line_end && (line_end == open + 1 || at - open > LONGEST_QUOTE)); at++) {
        if (*at == '\n' && !line_end)
            line_end = at;
        else if (at[0] == '"' && at[1] == '"')
            at++;
        else if (*at == '"')
            return !line_end || ends_cell(at[1], delimiter) || ends_cell(at[1 + strspn(at + 1, " ")], delimiter)
                       ? at
                       : line_end;
    }
    return line_end ? line_end : at;
}

/* Appends one cell, and moves to what ends it. A spreadsheet writes ="007" to keep a cell as text. */
static void take_cell(text *bytes, text_cursor *cursor, char delimiter) {
    const char *at = cursor->at;
    while (is_blank(*at) && !ends_cell(*at, delimiter))
        at++;
    at += at[0] == '=' && at[1] == '"';
    size_t start = bytes->size;
    if (*at == '"') {
        const char *close = closing_quote(at, delimiter);
        for (at++; at < close; at += 1 + (*at == '"')) {
            cursor->line += *at == '\n';
            if (bytes->size > start || !is_blank(*at))
                text_append_bytes(bytes, at, 1);
        }
        at = close + (*close == '"');
    }
    for (cursor->at = at; !ends_cell(*cursor->at, delimiter);)
        cursor->at++;
    text_append_bytes(bytes, at, (size_t)(cursor->at - at));
    while (bytes->size > start && is_blank(bytes->data[bytes->size - 1]))
        bytes->size--;
    text_append_bytes(bytes, "", 1);
}

void cells_split(cell_row *row, text_cursor *cursor, char delimiter) {
    row->bytes.size = 0;
    row->width = row->count = 0;
    row->too_wide = false;
    row->start = *cursor;
    cursor->at = after_comment_sign(cursor->at);
    row->is_comment = cursor->at != row->start.at;
    for (bool more = true; more; cursor->at += *cursor->at != '\0') {
        size_t offset = row->bytes.size;
        take_cell(&row->bytes, cursor, delimiter);
        more = *cursor->at && *cursor->at != '\n';
        bool filled = !row->bytes.failed && row->bytes.data[offset];
        row->too_wide = row->too_wide || (filled && row->width == MAX_CELLS);
        if (row->width == MAX_CELLS || (delimiter == ' ' && !filled)) {
            row->bytes.size = offset;
            continue;
        }
        row->offsets[row->width++] = (unsigned)offset;
        row->count = filled ? row->width : row->count;
    }
    cursor->line++;
}

/* What could part or quote cells stays wide. */
void cells_plain_text(char *string) {
    text_plain_signs(string);
    char *to = strchr(string, '\xEF');
    for (const char *at = to; at && (*to = *at); to++) {
        const char *next = at;
        unsigned narrow = *at == '\xEF' ? utf8_next(&next) - 0xFEE0 : 0;
        bool narrows = narrow > ' ' && narrow <= '~' && !strchr(",;|\"'<>", (int)narrow);
        *to = narrows ? (char)narrow : *at;
        at = narrows ? next : at + 1;
    }
}

char cell_decimal_mark(const char *cell) {
    char mark = '\0';
    for (; *cell; cell++)
        if (*cell == '.' || *cell == ',')
            mark = *cell;
    return mark;
}

static bool starts_group(const char *at) {
    return is_digit(at[0]) && is_digit(at[1]) && is_digit(at[2]) && !is_digit(at[3]);
}

bool cell_is_ambiguous(const char *cell) {
    char mark = cell_decimal_mark(cell);
    cell += *cell == '-' || *cell == '+';
    size_t lead = strspn(cell, "0123456789");
    if (!mark || lead < 1 || lead > 3 || *cell == '0' || cell[lead] != mark)
        return false;
    for (cell += lead; *cell == mark && starts_group(cell + 1);)
        cell += 4;
    return !is_among(*cell, "eE.,");
}

bool cell_plain_number(const char *cell, char mark, char plain[CELL_NUMBER_SIZE]) {
    if (strlen(cell) >= CELL_NUMBER_SIZE)
        return false;
    const char *decimal = mark ? strrchr(cell, mark) : NULL;
    for (const char *at = cell; *at; at++) {
        bool groups = !is_digit(*at) && at > cell && is_digit(at[-1]) && (!decimal || at < decimal) && *at != mark &&
                      is_among(*at, ".,' ") && starts_group(at + 1);
        if (!groups)
            *plain++ = at == decimal ? '.' : *at;
    }
    *plain = '\0';
    return true;
}

static bool is_missing(const char *cell) {
    static const char *const words[] = {"",  "nan", "-nan", "na",  "n/a",     "#nv",   "null",    "none",   "n.a.",
                                        "-", "--",  "?",    "\\N", "#value!", "#num!", "#div/0!", "missing"};
    for (int i = 0; i < COUNT_OF(words); i++)
        if (text_equal_fold(cell, words[i]))
            return true;
    return starts_spreadsheet_error(cell);
}

/* Past a date such as 2024-03-05 or 5/3/24, and the T or the spaces before its time. */
static const char *after_date(const char *cell) {
    size_t size = strspn(cell, "0123456789-/.");
    if (size < 6 || !is_digit(*cell) || !is_among(cell[strspn(cell, "0123456789")], "-/.") ||
        !is_among(cell[size], "T _,"))
        return cell;
    return cell + size + strspn(cell + size, "T _,");
}

/* What may follow a clock's digits: thousandths after a third colon, AM or PM, and a zone. NaN for anything else. */
static double with_clock_ending(double seconds, int colons, const char *end) {
    if (colons == 2 && *end == ':' && starts_group(end + 1)) {
        seconds += (100 * (end[1] - '0') + 10 * (end[2] - '0') + end[3] - '0') / 1000.0;
        end += 4;
    }
    end += strspn(end, " ");
    if (text_starts_fold(end, "am") || text_starts_fold(end, "pm")) {
        seconds = fmod(colons == 1 ? 60 * seconds : seconds, 43200) + (is_among(*end, "pP") ? 43200 : 0);
        end += 2 + strspn(end + 2, " ");
    }
    end += text_starts_fold(end, "utc") || text_starts_fold(end, "gmt") ? 3 : *end == 'Z';
    if (colons == 2 && is_among(*end, "+-"))
        end += 1 + strspn(end + 1, "0123456789:");
    return *end ? NAN : seconds;
}

cell_kind cell_read(const char *cell, double *value) {
    char plain[CELL_NUMBER_SIZE];
    double number = NAN, part;
    const char *digits = strchr(cell, ':') ? after_date(cell) : cell;
    const char *end = cell_plain_number(digits, cell_decimal_mark(digits), plain) ? number_parse(plain, &number) : NULL;
    int colons = 0;
    for (; end && *end == ':' && is_digit(end[1]) && colons < 2; colons++)
        if ((end = number_parse(end + 1, &part)))
            number = 60 * number + part;
    if (end && colons)
        number = with_clock_ending(digits > cell && colons == 1 ? 60 * number : number,
                                   colons + (digits > cell && colons == 1), end);
    if (end && !colons && strcmp(end + (*end == ' '), "°") == 0)
        end = "";
    *value = end && (colons || !*end) && isfinite(number) ? number : NAN;
    if (isnan(*value))
        return is_missing(cell) ? CELL_MISSING : CELL_TEXT;
    return colons ? CELL_CLOCK : CELL_NUMBER;
}
