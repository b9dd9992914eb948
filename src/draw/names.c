#include "draw/names.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

const char *key_in_words(key_ref key, char out[WORDS_SIZE]) {
    const char *label = key.id->label, *before = "";
    if (key.id->roles & ROLE_START) {
        before = "starting ";
        label += text_starts_fold(label, "Start ") ? strlen("Start ") : 0;
    }
    snprintf(out, WORDS_SIZE, key.item == KEY_ALL ? "%s%.70s" : "%s%.70s %d", before, label, key.item + 1);
    /* A word loses its capital, but not a symbol or a name of the user's own. */
    char *first = out + strlen(before);
    bool is_own = key.id->given_name && strcmp(label, key.id->given_name) == 0;
    if (!is_own && *first >= 'A' && *first <= 'Z' && strspn(first + 1, "abcdefghijklmnopqrstuvwxyz") > 1)
        *first = (char)(*first - 'A' + 'a');
    return out;
}

const char *column_in_words(const char *name, int parts, char out[WORDS_SIZE]) {
    static const struct {
        const char *name, *words;
        bool numbered;
    } known[] = {{"angle", "angle", true},
                 {"rate", "angular velocity", true},
                 {"lean", "lean", true},
                 {"t", "time", false},
                 {"cart_x", "cart position", false},
                 {"cart_v", "cart velocity", false},
                 {"kinetic", "kinetic energy", false},
                 {"potential", "potential energy", false}};
    size_t stem = strcspn(name, "0123456789");
    const char *number = name + stem;
    snprintf(out, WORDS_SIZE, "%s", name);
    for (int i = 0; i < COUNT_OF(known); i++) {
        if (strlen(known[i].name) != stem || strncmp(name, known[i].name, stem) != 0 ||
            known[i].numbered != (*number != '\0'))
            continue;
        bool bare = !*number || (parts == 1 && strcmp(number, "1") == 0);
        snprintf(out, WORDS_SIZE, "%s%s%s", known[i].words, bare ? "" : " ", bare ? "" : number);
    }
    return out;
}
