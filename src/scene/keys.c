/* From a name to its key. */
#include "scene/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A row that was made from a pattern. It is interned: made once for its name and never freed, so that its address
 * stands for it in every scene and thread. */
typedef struct named_key {
    key_info row, as_angle;
    struct named_key *next;
    char name[KEY_NAME_SIZE], given_name[KEY_NAME_SIZE], label[KEY_NAME_SIZE];
} named_key;

static named_key *_Atomic interned[1024];

const char *key_name(key_ref key, char out[KEY_NAME_SIZE]) {
    if (key.item == KEY_ALL)
        snprintf(out, KEY_NAME_SIZE, "%s", key.id->name);
    else
        snprintf(out, KEY_NAME_SIZE, "%s.%d", key.id->name, key.item + 1);
    return out;
}

/* Returns the length that the whole would have. */
static int substitute(const char *pattern, const char *given_name, char out[KEY_NAME_SIZE]) {
    const char *mark = strstr(pattern, "NAME");
    if (!mark)
        return snprintf(out, KEY_NAME_SIZE, "%s", pattern);
    return snprintf(out, KEY_NAME_SIZE, "%.*s%s%s", (int)(mark - pattern), pattern, given_name, mark + strlen("NAME"));
}

static bool is_valid_name(const char *name) {
    for (const char *at = name; *at;) {
        char c = *at;
        bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80);
        if (!(letter || (c >= '0' && c <= '9' && at > name)) || !utf8_next_is_printable(&at))
            return false;
    }
    return *name;
}

static key_id intern(named_key *made) {
    unsigned hash = 0;
    for (const char *at = made->name; *at; at++)
        hash = 31 * hash + (unsigned char)*at;
    named_key *_Atomic *bucket = &interned[hash % COUNT_OF(interned)];
    made->next = atomic_load(bucket);
    do {
        for (const named_key *old = made->next; old; old = old->next)
            if (old->row.pattern == made->row.pattern && strcmp(old->name, made->name) == 0) {
                free(made);
                return &old->row;
            }
    } while (!atomic_compare_exchange_weak(bucket, &made->next, made));
    return &made->row;
}

static key_info named_row(const named_key *of, key_id like, key_id pattern) {
    key_info row = *like;
    row.name = of->name;
    row.label = of->label;
    row.given_name = of->given_name;
    row.pattern = pattern;
    return row;
}

pnd_status key_from_pattern(key_id pattern, const char *given_name, key_id *id, pnd_error *error) {
    char name[KEY_NAME_SIZE];
    if (substitute(pattern->name, given_name, name) >= KEY_NAME_SIZE)
        return FAIL(error, PND_TOO_LARGE, "the key '%s…' is longer than the limit of %d bytes", name,
                    KEY_NAME_SIZE - 1);
    if (strcmp(pattern->name, "start.NAME") == 0 && text_ends_fold(given_name, "'"))
        return FAIL(error, PND_UNKNOWN_KEY, "%s has a prime; a rate at the start is rate.%.*s, under [rate]", name,
                    (int)strlen(given_name) - 1, given_name);
    if (!is_valid_name(given_name))
        return FAIL(error, PND_UNKNOWN_KEY,
                    "'%s' cannot be the NAME in %s; start with a letter, and go on with letters, digits or _",
                    given_name, pattern->name);
    named_key *made = malloc(sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    substitute(pattern->name, given_name, made->name);
    substitute("NAME", given_name, made->given_name);
    substitute(pattern->label, given_name, made->label);
    made->row = named_row(made, pattern, pattern);
    if (pattern->as_angle) {
        made->as_angle = named_row(made, pattern->as_angle, pattern);
        made->as_angle.as_plain = &made->row;
        made->row.as_angle = &made->as_angle;
    }
    *id = intern(made);
    return PND_OK;
}

/* If the name fits the pattern, cuts it down to what stands for NAME. Letter case counts only there. */
static const char *match_pattern(key_id pattern, char *name) {
    char start[KEY_NAME_SIZE];
    const char *mark = strstr(pattern->name, "NAME"), *ending = mark + strlen("NAME");
    snprintf(start, sizeof start, "%.*s", (int)(mark - pattern->name), pattern->name);
    if (!text_starts_fold(name, start))
        return NULL;
    char *given_name = name + strlen(start), *end = given_name + strcspn(given_name, ".");
    if (!text_equal_fold(end, ending))
        return NULL;
    *end = '\0';
    return given_name;
}

/* Near is a slip or two in the word or in the whole name, or the word's start. A right word under a wrong section, or
 * under none, counts too. Gives `best` or more if it is not near. */
static int nearness(const char *name, const char *known, int best) {
    const char *dot = strchr(name, '.'), *word = dot ? dot + 1 : name, *known_word = strchr(known, '.') + 1;
    int whole = text_distance(name, known), part = text_distance(word, known_word);
    bool near =
        text_nearer(word, NULL, known_word) || whole <= 1 || (strlen(word) >= 3 && text_starts_fold(known_word, word));
    return !near ? best : dot ? whole + 3 * part : part < whole ? part : whole;
}

/* The name that a pattern of the scene's system would have, if this is a slip for it: params.k, or body.bob.mas. */
static bool is_near_pattern(const pnd_scene *scene, const char *name, char meant[KEY_NAME_SIZE]) {
    const char *dot = strchr(name, '.');
    int best = 3;
    for (key_walk key = all_keys(); scene && dot && key_next(&key);) {
        if (!key_is_pattern(key.id) || !system_uses(scene->system, key.id))
            continue;
        char given_name[KEY_NAME_SIZE], whole[KEY_NAME_SIZE];
        snprintf(given_name, sizeof given_name, "%.*s", (int)strcspn(dot + 1, "."), dot + 1);
        substitute(key.id->name, given_name, whole);
        size_t section = strcspn(whole, ".");
        bool lengthened = strncmp(name, whole, section) == 0 && strcmp(dot, whole + section) == 0;
        bool shortened = strchr(dot + 1, '.') && strlen(name) < strlen(whole) && text_starts_fold(whole, name);
        const char *ending = strrchr(key.id->name, '.');
        if (strncmp(name, whole, section) == 0 && strchr(". _", name[section]) && strcmp(dot, ending) == 0) {
            /* Under [body], or [body bob]. */
            snprintf(given_name, sizeof given_name, "%.*s", (int)(dot - name) - (int)section - 1, name + section + 1);
            substitute(key.id->name, name[section] == '.' ? "NAME" : given_name, meant);
            return true;
        }
        int distance = lengthened || shortened ? 1 : text_distance(name, whole);
        if (distance > 0 && distance < best) {
            best = distance;
            memcpy(meant, whole, sizeof whole);
        }
    }
    return best < 3;
}

/* The keys that `scene` has named are candidates too, if there is a scene. */
static pnd_status refuse_unknown(const pnd_scene *scene, const char *name, pnd_error *error) {
    char meant[KEY_NAME_SIZE];
    key_ref fitting;
    if (scene && key_find_near(NULL, name, &fitting, NULL) != PND_OK && is_near_pattern(scene, name, meant))
        return FAIL(error, PND_UNKNOWN_KEY, "unknown key '%s'; the nearest is %s", name, meant);
    key_id nearest = NULL;
    int best = 1 << 20;
    key_walk walks[] = {all_keys(), scene_keys(scene)};
    for (key_walk *key = walks; key < walks + COUNT_OF(walks); key++)
        while (key_next(key)) {
            int distance = key_is_pattern(key->id) ? best : nearness(name, key->id->name, best);
            if (distance < best) {
                best = distance;
                nearest = key->id;
            }
        }
    if (!nearest)
        return FAIL(error, PND_UNKNOWN_KEY, "unknown key '%s'", name);
    return FAIL(error, PND_UNKNOWN_KEY, "unknown key '%s'; the nearest is %s", name, nearest->name);
}

static pnd_status find_row(const pnd_scene *scene, char *name, key_id *id, pnd_error *error) {
    for (key_walk key = all_keys(); key_next(&key);)
        if (text_equal_fold(name, key.id->name) && !key_is_pattern(key.id)) {
            *id = key.id;
            return PND_OK;
        }
    for (key_walk key = all_keys(); key_next(&key);) {
        const char *given_name = key_is_pattern(key.id) ? match_pattern(key.id, name) : NULL;
        if (given_name)
            return key_from_pattern(key.id, given_name, id, error);
    }
    return refuse_unknown(scene, name, error);
}

static pnd_status choose_item(key_ref *key, const char *digits, pnd_error *error) {
    key_id id = key->id;
    if (!key_is_list(id))
        return FAIL(error, PND_UNKNOWN_KEY, "%s has only one value, so leave out the .%s", id->name, digits);
    long number = strtol(digits, NULL, 10), most = id->form == FORM_PER_PART ? MAX_PARTS : MAX_STATE_ITEMS;
    if (number < 1 || number > most)
        return FAIL(error, PND_UNKNOWN_KEY, "there is no %s.%s; its items count from 1 to at most %ld", id->name,
                    digits, most);
    key->item = (int)number - 1;
    return PND_OK;
}

pnd_status key_find_near(const pnd_scene *scene, const char *name, key_ref *key, pnd_error *error) {
    char buffer[2 * KEY_NAME_SIZE];
    snprintf(buffer, sizeof buffer, "%s", name);
    text_plain_signs(buffer);
    char *plain = text_trim(buffer), *dot = strrchr(plain, '.');
    bool numbered = dot && dot[1] && strspn(dot + 1, "0123456789") == strlen(dot + 1);
    if (numbered)
        *dot = '\0';
    *key = (key_ref){KEY_WORLD_SYSTEM, KEY_ALL};
    TRY(find_row(scene, plain, &key->id, error));
    key->id = scene ? scene_key_form(scene, key->id) : key->id;
    return numbered ? choose_item(key, dot + 1, error) : PND_OK;
}

pnd_status key_find(const char *name, key_ref *key, pnd_error *error) {
    return key_find_near(NULL, name, key, error);
}

pnd_status scene_find_key(const pnd_scene *scene, const char *name, key_ref *key, pnd_error *error) {
    TRY(key_find_near(scene, name, key, error));
    return !key->id->pattern || scene_uses(scene, key->id) ? PND_OK : refuse_unknown(scene, key->id->name, error);
}
