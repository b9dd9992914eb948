/* A scene in the fragment of an address. */
#include "scene/formats.h"
#include "scene/store.h"

#include <stdlib.h>
#include <string.h>

bool scene_is_link(const char *source) {
    const char *hash = strchr(source, '#'), *scheme = strstr(source, "://");
    if (scheme && scheme > source && scheme == source + strspn(source, "abcdefghijklmnopqrstuvwxyz"))
        return true;
    return hash && (hash == source || strstr(source, ".html#") || strncmp(hash, "#v=", 3) == 0);
}

static int hex_digit(char c) {
    return c >= '0' && c <= '9'   ? c - '0'
           : c >= 'A' && c <= 'F' ? c - 'A' + 10
           : c >= 'a' && c <= 'f' ? c - 'a' + 10
                                  : -1;
}

static pnd_status decode(char *field, pnd_error *error) {
    char *to = field;
    for (const char *at = field; *at; at++) {
        if (*at != '%') {
            *to++ = (char)(*at == '+' ? ' ' : *at);
            continue;
        }
        int high = hex_digit(at[1]), low = high < 0 ? -1 : hex_digit(at[2]);
        if (low < 0 || high + low == 0)
            return FAIL(error, PND_BAD_FILE, "'%.3s' is not a character; the link may have been cut short", at);
        *to++ = (char)(16 * high + low);
        at += 2;
    }
    *to = '\0';
    return PND_OK;
}

static pnd_status read_field(pnd_scene *scene, char *field, link_notes *notes, pnd_error *error) {
    if (strcmp(field, "end") == 0)
        return PND_OK;
    TRY(decode(field, error));
    char *value = strchr(field, '=');
    if (!value)
        return FAIL(error, PND_BAD_FILE, "'%.60s' has no value; the link may have been cut short", field);
    *value++ = '\0';
    if (strcmp(field, "v") == 0)
        return check_format(value, LINK_FORMAT, error);
    text *note = strcmp(field, "name") == 0    ? &notes->name
                 : strcmp(field, "draft") == 0 ? &notes->draft
                 : strcmp(field, "text") == 0  ? &notes->words
                                               : NULL;
    if (note) {
        text_clear(note);
        text_append(note, value);
        return note->failed ? FAIL_NO_MEMORY(error) : PND_OK;
    }
    key_ref key;
    TRY(key_find_near(scene, field, &key, error));
    if (key.id->form == FORM_PATH)
        return FAIL(error, PND_UNTRUSTED, "a link may not read a file, as %s would", key.id->name);
    return store_parsed(scene, key, value, (origin){LAYER_OPENED, 0}, error);
}

/* Fields may be added by hand after the end. */
static bool is_cut_short(const char *fragment) {
    bool has_end = text_ends_fold(fragment, "&end") || strstr(fragment, "&end&");
    return strcmp(fragment, "v=") == 0 || strcmp(fragment, "v=2") == 0 ||
           (text_starts_fold(fragment, "v=2&") && !has_end);
}

static pnd_status read_fields(pnd_scene *scene, char *fragment, link_notes *notes, pnd_error *error) {
    enum { MAX_FIELDS = 20000 };
    if (is_cut_short(fragment))
        return FAIL(error, PND_BAD_FILE, "it has been cut short; a whole one ends in &end");
    int fields = 0;
    for (char *rest, *field = strtok_r(fragment, "&", &rest); field; field = strtok_r(NULL, "&", &rest)) {
        if (++fields > MAX_FIELDS)
            return FAIL(error, PND_TOO_LARGE, "it has more than %d fields", MAX_FIELDS);
        TRY(read_field(scene, field, notes, error));
    }
    return fields ? PND_OK : FAIL(error, PND_BAD_FILE, "there is no scene after a '#' (in a shell, quote the link)");
}

pnd_status scene_read_noted_link(const char *link, pnd_scene **scene, link_notes *notes, pnd_error *error) {
    *scene = NULL;
    if (strlen(link) > MAX_SCENE_BYTES)
        return FAIL(error, PND_TOO_LARGE, "the link is longer than the limit of %zu MiB", MAX_SCENE_BYTES >> 20);
    const char *hash = strchr(link, '#');
    char *fragment = strdup(hash ? hash + 1 : "");
    pnd_scene *made = scene_create();
    pnd_status status = fragment && made ? read_fields(made, text_trim(fragment), notes, error) : FAIL_NO_MEMORY(error);
    free(fragment);
    if (status == PND_OK) {
        *scene = made;
        return PND_OK;
    }
    error_prefix(error, "in the link: ");
    pnd_scene_free(made);
    return status;
}

void link_notes_free(link_notes *notes) {
    text_free(&notes->name);
    text_free(&notes->draft);
    text_free(&notes->words);
}

pnd_status scene_read_link(const char *link, pnd_scene **scene, pnd_error *error) {
    link_notes notes = {0};
    pnd_status status = scene_read_noted_link(link, scene, &notes, error);
    link_notes_free(&notes);
    return status;
}

static void encode(const char *value, bool is_list, text *out) {
    for (const char *at = value; *at; at++) {
        bool plain = (*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') || strchr("0123456789.-_,/", *at);
        if (plain)
            text_append_bytes(out, at, 1);
        else if (*at != ' ')
            text_printf(out, "%%%02X", (unsigned char)*at);
        else if (!is_list)
            text_append(out, "+");
    }
}

static void write_field(const char *name, const char *value, bool is_list, text *out) {
    text_append(out, "&");
    encode(name, false, out);
    text_append(out, "=");
    encode(value, is_list, out);
}

void scene_write_noted_link(const pnd_scene *scene, const char *name, const char *draft, const char *words, text *out) {
    text_printf(out, "v=%d", LINK_FORMAT);
    if (*name)
        write_field("name", name, false, out);
    text value = {0};
    for (key_walk key = scene_keys(scene); key_next(&key);) {
        key_id id = key.id;
        if (!scene_is_set(scene, id) || !key_is_stored(scene, id))
            continue;
        text_clear(&value);
        scene_write_value(scene, (key_ref){id, KEY_ALL}, &value);
        write_field(id->name, text_string(&value), key_is_numeric(id) && id != KEY_CONTROL_NOISE, out);
        out->failed |= value.failed;
    }
    text_free(&value);
    if (*draft)
        write_field("draft", draft, false, out);
    if (*words)
        write_field("text", words, false, out);
    text_append(out, "&end");
}

void scene_write_link(const pnd_scene *scene, text *out) {
    scene_write_noted_link(scene, "", "", "", out);
}
