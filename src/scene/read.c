/* The scene file reader. */
#include "scene/formats.h"
#include "scene/store.h"
#include "scene/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINES = 200000, MAX_VALUES = 20000 };

typedef struct {
    pnd_scene *scene;
    char *rest; /* the lines not read yet; NULL at the end */
    int line, values;
    char section[KEY_NAME_SIZE];
    text postponed; /* of postponed_value */
} reader;

/* Whether it is an angle may be said further down the file. */
typedef struct {
    key_id id;
    const char *value;
    int line;
} postponed_value;

static bool is_blank(unsigned code) {
    char bytes[5] = {0};
    utf8_encode(code, bytes);
    text_plain_signs(bytes);
    return !*text_trim(bytes);
}

/* Trims spaces of any kind and leaves the inside alone, since it may be a path. */
static char *trim(char *string) {
    char *start = NULL, *end = string;
    for (const char *at = string; *at;) {
        char *before = string + (at - string);
        unsigned code = utf8_next(&at);
        if ((code > ' ' && code < 0x80) || !is_blank(code)) {
            start = start ? start : before;
            end = string + (at - string);
        }
    }
    *end = '\0';
    return start ? start : end;
}

static char *without_comment(char *string) {
    string[strcspn(string, "#;")] = '\0';
    return trim(string);
}

static char *next_line(reader *in) {
    char *line = in->rest, *end = strchr(line, '\n');
    if (end)
        *end = '\0';
    in->rest = end ? end + 1 : NULL;
    in->line++;
    return line;
}

/* The byte that \x{1b} and its like stand for, or 0. The braces set it apart from a script's own escapes. */
static char escaped_byte(const char *at) {
    bool matches = strncmp(at, "\\x{", 3) == 0 && strspn(at + 3, "0123456789abcdefABCDEF") == 2 && at[5] == '}';
    return (char)(matches ? strtol(at + 3, NULL, 16) : 0);
}

/* Inside quotes, # and ; are plain text, and \n, \r, \", \\ and \x{HH} are escapes. */
static pnd_status unquote(char *value, pnd_error *error) {
    char quote = *value, *to = value, *at = value + 1;
    for (; *at && *at != quote; at++) {
        char byte = escaped_byte(at);
        if (byte) {
            *to++ = byte;
            at += strlen("\\x{HH}") - 1;
            continue;
        }
        bool escaped = *at == '\\' && at[1] && strchr("nr\"\\", at[1]);
        at += escaped;
        *to++ = (char)(escaped && *at == 'n' ? '\n' : escaped && *at == 'r' ? '\r' : *at);
    }
    if (!*at || *without_comment(at + 1))
        return FAIL(error, PND_BAD_FILE, "a value that starts with %c must end with one", quote);
    *to = '\0';
    return PND_OK;
}

/* A list that ends in a comma, or a formula that ends in a sign, goes on in the lines below, up to the next key or
 * section. */
static void join_continuation(reader *in, char *value) {
    char *end = value + strlen(value);
    while (in->rest && end > value && strchr(",+-*/(", end[-1])) {
        char stop = in->rest[strcspn(in->rest, end[-1] == ',' ? "=[#;\n" : "=:[#;\n")];
        if (stop == '=' || stop == ':' || stop == '[')
            return;
        const char *more = without_comment(next_line(in));
        size_t length = strlen(more);
        if (length) {
            memmove(end + 1, more, length + 1);
            *end = ' ';
            end += length + 1;
        }
    }
}

pnd_status check_format(const char *value, int newest, pnd_error *error) {
    double format;
    TRY(value_parse(value, QUANTITY_PLAIN, "the format", &format, error));
    if (format != 1 && format != newest)
        return FAIL(error, PND_UNSUPPORTED,
                    "the format is %.20s, and this release reads format %d; a newer Pendula may open it", value,
                    newest);
    return PND_OK;
}

static pnd_status store(reader *in, const char *name, const char *value, int line, pnd_error *error) {
    char full[3 * KEY_NAME_SIZE];
    const char *dot = strchr(name, '.');
    bool has_section = !in->section[0] || (dot && !(dot[1] >= '0' && dot[1] <= '9'));
    snprintf(full, sizeof full, "%s%s%s", has_section ? "" : in->section, has_section ? "" : ".", name);
    if (text_equal_fold(full, "scene.format"))
        return check_format(value, SCENE_FORMAT, error);
    key_ref key;
    TRY(key_find_near(in->scene, full, &key, error));
    if (++in->values > MAX_VALUES)
        return FAIL(error, PND_TOO_LARGE, "a scene file holds at most %d values", MAX_VALUES);
    if (key.id->form == FORM_PATH && slot_of(in->scene, key.id))
        return FAIL(error, PND_BAD_FILE, "%s is given twice", key.id->name);
    if (key.id->rival && *value && scene_is_set(in->scene, key.id->rival))
        return FAIL(error, PND_BAD_FILE, "%s and %s give the same shape; keep one of them", key.id->rival->name,
                    key.id->name);
    if (!key_plain(key.id)->as_angle)
        return store_parsed(in->scene, key, value, (origin){LAYER_OPENED, line}, error);
    text_append_bytes(&in->postponed, &(postponed_value){key.id, value, line}, sizeof(postponed_value));
    return in->postponed.failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

static pnd_status read_section(reader *in, char *line, pnd_error *error) {
    line = without_comment(line);
    if (!text_ends_fold(line, "]"))
        return FAIL(error, PND_BAD_FILE, "'%.60s' should be a section's name in brackets, such as [chain]", line);
    line[strlen(line) - 1] = '\0';
    snprintf(in->section, sizeof in->section, "%s", trim(line + 1));
    return PND_OK;
}

static pnd_status read_entry(reader *in, pnd_error *error) {
    char *line = trim(next_line(in));
    if (in->line > MAX_LINES)
        return FAIL(error, PND_TOO_LARGE, "a scene file has at most %d lines", MAX_LINES);
    if (!*line || *line == '#' || *line == ';')
        return PND_OK;
    if (*line == '[')
        return read_section(in, line, error);
    char *equals = line + strcspn(line, "=:#;");
    if (*equals != '=' && *equals != ':')
        return FAIL(error, PND_BAD_FILE, "'%.60s' is neither a [section] nor a key = value", without_comment(line));
    *equals = '\0';
    char *value = trim(equals + 1);
    int first_line = in->line;
    if (*value == '"' || *value == '\'') {
        TRY(unquote(value, error));
    } else {
        value = without_comment(value);
        join_continuation(in, value);
    }
    return store(in, trim(line), value, first_line, error);
}

static pnd_status read_entries(reader *in, const char *path, pnd_error *error) {
    while (in->rest) {
        int line = in->line + 1;
        pnd_status status = read_entry(in, error);
        if (status != PND_OK && in->values == 0 && (text_ends_fold(path, ".csv") || text_ends_fold(path, ".tsv")))
            return FAIL(error, PND_BAD_FILE,
                        "%s is a table, not a scene; give a recording as `data`, or an outline as room.file", path);
        if (status != PND_OK && in->values == 0 && text_ends_fold(path, ".svg"))
            return FAIL(error, PND_BAD_FILE, "%s is a drawing, not a scene; write world.system=ball room.file=%s", path,
                        path);
        if (status != PND_OK) {
            error_prefix(error, "%s:%d: ", path, line);
            return status;
        }
    }
    for (size_t i = 0; i < in->postponed.size / sizeof(postponed_value); i++) {
        postponed_value at = ((const postponed_value *)in->postponed.data)[i];
        key_ref key = {scene_key_form(in->scene, at.id), KEY_ALL};
        pnd_status status = store_parsed(in->scene, key, at.value, (origin){LAYER_OPENED, at.line}, error);
        if (status != PND_OK) {
            error_prefix(error, "%s:%d: ", path, at.line);
            return status;
        }
    }
    return PND_OK;
}

pnd_status scene_read(const char *contents, const char *path, pnd_scene **scene, pnd_error *error) {
    char *lines = strdup(contents);
    reader in = {.scene = scene_create(), .rest = lines};
    if (in.scene)
        in.scene->file = strdup(path);
    pnd_status status = lines && in.scene && in.scene->file ? read_entries(&in, path, error) : FAIL_NO_MEMORY(error);
    free(lines);
    text_free(&in.postponed);
    *scene = status == PND_OK ? in.scene : NULL;
    if (status != PND_OK)
        pnd_scene_free(in.scene);
    return status;
}
