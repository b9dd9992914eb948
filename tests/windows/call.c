/* A few commands through the shared library alone, for a platform that the command line does not run on. It takes the
 * command's words. Rows are printed as the command prints them. Other results are cut to 9 digits, since some pass
 * through the platform's own logarithm. */
#include "base/number.h"
#include "pendula/pendula.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COPIES = 1000 };

static pnd_error error;

static void must(pnd_status status) {
    if (status != PND_OK) {
        fprintf(stderr, "%s\n", error.text);
        exit(1);
    }
}

static void print_row(const double *values, size_t count) {
    char written[NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < count; i++) {
        number_format(values[i], written);
        printf("%s%c", written, i + 1 < count ? ',' : '\n');
    }
}

static void run(const pnd_scene *scene, const pnd_options *options) {
    pnd_rows *rows;
    must(pnd_run(scene, options, &rows, &error));
    const pnd_result *columns = pnd_result_field(pnd_rows_about(rows), "columns");
    int width = pnd_result_count(columns);
    for (int i = 0; i < width; i++)
        printf("%s%c", pnd_result_text(pnd_result_item(columns, i), NULL), i + 1 < width ? ',' : '\n');
    double *row = calloc((size_t)width, sizeof *row);
    for (size_t count = 1; count;) {
        must(pnd_rows_read(rows, row, 1, &count, &error));
        print_row(row, count * (size_t)width);
    }
    free(row);
    pnd_rows_free(rows);
}

static void step_batch(const pnd_scene *scene, const pnd_options *options) {
    pnd_batch *batch;
    must(pnd_batch_create(scene, COPIES, options, &batch, &error));
    size_t size = COPIES * pnd_batch_state_size(batch);
    double pushes[COPIES], *states = calloc(size, sizeof *states);
    for (int i = 0; i < COPIES; i++)
        pushes[i] = 0.001 * i;
    for (int step = 0; step < 50; step++)
        must(pnd_batch_step(batch, pushes, 0.02, &error));
    must(pnd_batch_states(batch, 0, COPIES, states, &error));
    print_row(states, size);
    free(states);
    pnd_batch_free(batch);
}

static void compute(const char *name, const pnd_scene *scene, const pnd_options *options) {
    static const struct {
        const char *name;
        pnd_status (*call)(const pnd_scene *, const pnd_options *, pnd_result **, pnd_error *);
    } calls[] = {{"map", pnd_map}, {"lyapunov", pnd_lyapunov}, {"bifurcation", pnd_bifurcation}, {"fit", pnd_fit}};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        if (strcmp(name, calls[i].name) != 0)
            continue;
        pnd_result *result;
        must(calls[i].call(scene, options, &result, &error));
        for (int field = 0; field < pnd_result_count(result); field++) {
            size_t count;
            const double *values = pnd_result_numbers(pnd_result_item(result, field), NULL, &count);
            for (size_t k = 0; k < count; k++)
                printf("%.9g\n", values[k]);
        }
        pnd_result_free(result);
        return;
    }
    fprintf(stderr, "there is no command %s\n", name);
    exit(2);
}

int main(int count, char **words) {
    if (count < 3)
        return 2;
    pnd_scene *scene;
    pnd_options *options;
    bool named = !strchr(words[2], '=');
    must(pnd_scene_open(named ? words[2] : NULL, &scene, &error));
    must(pnd_options_create(&options, &error));
    for (char **word = words + 2 + named; *word; word++) {
        char *equals = strchr(*word, '=');
        if (strncmp(*word, "--", 2) == 0 && word[1]) {
            must(pnd_options_set(options, *word + 2, word[1], &error));
            word++;
        } else if (equals) {
            *equals = '\0';
            must(pnd_scene_set(scene, *word, equals + 1, &error));
        }
    }
    if (strcmp(words[1], "run") == 0)
        run(scene, options);
    else if (strcmp(words[1], "batch") == 0)
        step_batch(scene, options);
    else
        compute(words[1], scene, options);
    pnd_options_free(options);
    pnd_scene_free(scene);
    return 0;
}
