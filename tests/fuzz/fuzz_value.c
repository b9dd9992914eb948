#include "support/fuzz.h"

#include "scene/value.h"

#include <math.h>

/* Tries the input as the value of every numeric key, and as a key's name. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pnd_error error;
    char *string = fuzz_string(data, size), written[VALUE_TEXT_SIZE];
    for (key_walk walk = all_keys(); key_next(&walk);) {
        key_ref key = {walk.id, KEY_ALL};
        double value, again;
        if (!key_is_numeric(key.id) || value_parse_for(key, string, &value, &error) != PND_OK ||
            value_check(key, value, &error) != PND_OK)
            continue;
        insist(value_parse_for(key, value_format(key.id, value, written), &again, &error) == PND_OK);
        insist(again == value || (isnan(again) && isnan(value)));
    }
    key_ref found;
    key_find(string, &found, &error);
    free(string);
    return 0;
}
