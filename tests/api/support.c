#include "api/support.h"

#include <stdio.h>
#include <stdlib.h>

request request_from(const char *words) {
    char line[1024], *rest;
    snprintf(line, sizeof line, "%s", words);
    pnd_error error;
    request made;
    assert_ok(pnd_scene_open(strtok_r(line, " ", &rest), &made.scene, &error));
    assert_ok(pnd_options_create(&made.options, &error));
    for (char *word; (word = strtok_r(NULL, " ", &rest));) {
        char *equals = strchr(word, '=');
        const char *value = equals ? equals + 1 : "true";
        if (equals)
            *equals = '\0';
        assert_ok(*word == '-' ? pnd_options_set(made.options, word + 2, value, &error)
                               : pnd_scene_set(made.scene, word, value, &error));
    }
    return made;
}

void request_free(request *asked) {
    pnd_options_free(asked->options);
    pnd_scene_free(asked->scene);
}

pnd_result *result_of(result_call *call, request asked) {
    pnd_error error;
    pnd_result *result;
    assert_ok(call(asked.scene, asked.options, &result, &error));
    request_free(&asked);
    return result;
}

pnd_rows *rows_of(rows_call *call, request asked) {
    pnd_error error;
    pnd_rows *rows;
    assert_ok(call(asked.scene, asked.options, &rows, &error));
    request_free(&asked);
    return rows;
}

double *read_all(pnd_rows *rows, size_t *count) {
    enum { BLOCK = 7, MOST = 1 << 16 };
    size_t width = (size_t)pnd_result_count(pnd_result_field(pnd_rows_about(rows), "columns")), got = BLOCK;
    double *values = calloc(MOST, sizeof *values);
    pnd_error error;
    for (*count = 0; got == BLOCK; *count += got * width) {
        require(values && *count + BLOCK * width <= MOST);
        assert_ok(pnd_rows_read(rows, values + *count, BLOCK, &got, &error));
    }
    return values;
}

const char *text_at(const pnd_result *result, const char *list, int index) {
    return pnd_result_text(pnd_result_item(pnd_result_field(result, list), index), NULL);
}
