/* The encodings that users' files come in. Declared in text.h. */
#include "base/text.h"

#include <string.h>

#define REPLACEMENT 0xfffd

unsigned utf8_next(const char **cursor) {
    static const unsigned smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)*cursor;
    unsigned code = at[0];
    *cursor += code != 0;
    if (code < 0x80)
        return code;
    if (code < 0xc0 || code >= 0xf8)
        return REPLACEMENT;
    int more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    code &= 0x3fU >> more;
    for (int i = 1; i <= more; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return REPLACEMENT;
        code = code << 6 | (at[i] & 0x3f);
    }
    if (code < smallest[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return REPLACEMENT;
    *cursor += more;
    return code;
}

int utf8_length(const char *string) {
    int length = 0;
    while (utf8_next(&string))
        length++;
    return length;
}

int utf8_encode(unsigned code, char *bytes) {
    static const unsigned lead[] = {0, 0xc0, 0xe0, 0xf0};
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[0] = (char)(lead[more] | code >> (6 * more));
    for (int i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | ((code >> (6 * (more - i))) & 0x3f));
    return more + 1;
}

bool utf8_next_is_printable(const char **cursor) {
    const char *start = *cursor;
    unsigned code = utf8_next(cursor);
    bool control = (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0);
    /* cairo refuses the non-characters. */
    bool non_character = (code & 0xfffe) == 0xfffe || (code >= 0xfdd0 && code <= 0xfdef);
    return !control && !non_character && !(code == REPLACEMENT && *cursor - start == 1);
}

void utf8_clean(char *string) {
    for (const char *at = string; *at;) {
        char *start = string + (at - string);
        if (!utf8_next_is_printable(&at))
            memset(start, '?', (size_t)(at - start));
    }
}

void text_plain_signs(char *string) {
    char *to = string;
    for (const char *at = string; *at;) {
        if ((unsigned char)*at < 0x80) {
            *to++ = *at++;
            continue;
        }
        const char *start = at;
        unsigned code = utf8_next(&at);
        if (code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x205f || code == 0x3000)
            *to++ = ' ';
        else if (code == 0x2212 || (code >= 0x2010 && code <= 0x2014) || code == 0xfe63 || code == 0xff0d)
            *to++ = '-';
        else if (code != 0xfeff && code != 0x2060 && !(code >= 0x200b && code <= 0x200f)) /* these have no width */
            while (start < at)
                *to++ = *start++;
    }
    *to = '\0';
}

static void append_code(text *to, unsigned code) {
    char bytes[4];
    int size = utf8_encode(code, bytes);
    text_append_bytes(to, bytes, (size_t)size);
}

/* Which byte of each pair is the high one, or -1 if this is not UTF-16. Without a BOM, ASCII gives it away. */
static int utf16_high_byte(const unsigned char *bytes, size_t size) {
    for (int high = 0; high < 2 && size >= 2; high++) {
        if (bytes[high] == 0xfe && bytes[1 - high] == 0xff)
            return high;
        if (size >= 4 && !bytes[high] && !bytes[high + 2] && bytes[1 - high] && bytes[3 - high])
            return high;
    }
    return -1;
}

static void from_utf16(const unsigned char *bytes, size_t size, int high, text *to) {
    for (size_t i = 0; i + 1 < size; i += 2) {
        unsigned code = (unsigned)bytes[i + high] << 8 | bytes[i + 1 - high];
        unsigned next = i + 3 < size ? (unsigned)bytes[i + 2 + high] << 8 | bytes[i + 3 - high] : 0;
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            i += 2;
        }
        append_code(to, code >> 11 == 0x1b ? REPLACEMENT : code);
    }
}

/* Keeps what is valid UTF-8, and reads every other byte as Windows-1252. */
static void from_windows(const char *bytes, text *to) {
    static const unsigned short from_0x80[32] = {0x20ac, '?',    0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                                 0x2c6,  0x2030, 0x160,  0x2039, 0x152,  '?',    0x17d,  '?',
                                                 '?',    0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                                 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  '?',    0x17e,  0x178};
    while (*bytes) {
        const char *start = bytes;
        unsigned code = utf8_next(&bytes), byte = (unsigned char)*start;
        if (code == REPLACEMENT && bytes - start == 1)
            code = byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
        append_code(to, code);
    }
}

static bool is_utf8(const char *bytes) {
    while (*bytes) {
        const char *start = bytes;
        if ((unsigned char)*bytes < 0x80)
            bytes++;
        else if (utf8_next(&bytes) == REPLACEMENT && bytes - start == 1)
            return false;
    }
    return true;
}

/* Also drops a BOM, and the Ctrl-Z with which DOS programs end a file. */
static void unify_line_ends(text *contents) {
    char *to = contents->data;
    const char *from = contents->data, *end = from + contents->size;
    while (strncmp(from, "\xef\xbb\xbf", 3) == 0)
        from += 3;
    if (end > from && end[-1] == 0x1a)
        end--;
    for (; from < end; from++)
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n' && !(from[1] == '\r' && from[2] == '\n'))
            *to++ = '\n';
    *to = '\0';
    contents->size = (size_t)(to - contents->data);
}

static bool has_bytes(const char *bytes, size_t size, size_t at, const char *wanted) {
    return at + strlen(wanted) <= size && memcmp(bytes + at, wanted, strlen(wanted)) == 0;
}

/* What a file is and how to get a table from it, or NULL. A zip archive names its first member at byte 30. */
static const char *binary_kind(const char *bytes, size_t size) {
    static const char *const office[] = {"[Content_Types]", "_rels/", "xl/", "docProps/", "mimetype", "Index/"};
    static const char workbook[] = "a workbook; open it in a spreadsheet and save the sheet as CSV";
    if (has_bytes(bytes, size, 0, "\xD0\xCF\x11\xE0"))
        return workbook;
    if (has_bytes(bytes, size, 4, "ftyp") || has_bytes(bytes, size, 8, "AVI ") ||
        has_bytes(bytes, size, 0, "\x1A\x45\xDF\xA3"))
        return "a film; follow the bob in a program such as Tracker, and export its positions as CSV";
    if (!has_bytes(bytes, size, 0, "PK\3\4"))
        return NULL;
    for (int i = 0; i < COUNT_OF(office); i++)
        if (has_bytes(bytes, size, 30, office[i]))
            return workbook;
    return "a zip archive or a program's own file; unpack the CSV in it, or open it and export the data as CSV";
}

pnd_status text_refuse_binary(const char *bytes, size_t size, const char *name, pnd_error *error) {
    const char *kind = binary_kind(bytes, size);
    return FAIL(error, PND_BAD_FILE, "%s is not a text file%s%s", name, kind ? " but " : "", kind ? kind : "");
}

pnd_status text_decode(text *contents, const char *name, pnd_error *error) {
    text_append(contents, "");
    if (contents->failed || !contents->data)
        return FAIL_NO_MEMORY(error);
    if (memchr(contents->data, 0, contents->size) && binary_kind(contents->data, contents->size))
        return text_refuse_binary(contents->data, contents->size, name, error);
    const unsigned char *bytes = (const unsigned char *)contents->data;
    int high = utf16_high_byte(bytes, contents->size);
    if (high >= 0 || (strlen(contents->data) == contents->size && !is_utf8(contents->data))) {
        text decoded = {0};
        if (high >= 0)
            from_utf16(bytes, contents->size, high, &decoded);
        else
            from_windows(contents->data, &decoded);
        text_free(contents);
        *contents = decoded;
        if (decoded.failed || !decoded.data)
            return FAIL_NO_MEMORY(error);
    }
    if (strlen(contents->data) != contents->size)
        return text_refuse_binary("", 0, name, error);
    unify_line_ends(contents);
    return PND_OK;
}
