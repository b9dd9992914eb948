/* The text of --when, and the search for whatever rule it gives. */
#include "support/fuzz.h"

#include "analysis/chaos/section.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *string = calloc(size + 1, 1);
    pnd_scene *scene = NULL;
    pnd_sim *sim = NULL;
    section *cut = NULL;
    section_rule rule;
    if (string && pnd_scene_open(size % 2 ? "double" : "room", &scene, NULL) == PND_OK &&
        pnd_sim_create(scene, &sim, NULL) == PND_OK &&
        section_parse_rule(sim, memcpy(string, data, size), "--when", &rule, NULL) == PND_OK &&
        section_create(sim, rule, &cut, NULL) == PND_OK) {
        double before = 0;
        for (const double *row; section_advance(cut, sim, 2, NULL, &row, NULL) == PND_OK && row; before = row[0])
            if (!(row[0] >= before && row[0] <= 2))
                abort();
    }
    section_free(cut);
    pnd_sim_free(sim);
    pnd_scene_free(scene);
    free(string);
    return 0;
}
