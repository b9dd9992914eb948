#include "lab/core/manuscript.h"

#include <stdlib.h>
#include <string.h>

manuscript *manuscript_create(const char *words) {
    size_t size = strlen(words);
    manuscript *made = size <= LONGEST_MANUSCRIPT ? calloc(1, sizeof *made + size + 1) : NULL;
    if (made) {
        made->references = 1;
        memcpy(made->words, words, size + 1);
    }
    return made;
}

manuscript *manuscript_share(manuscript *of) {
    if (of)
        of->references++;
    return of;
}

void manuscript_release(manuscript *of) {
    while (of && --of->references == 0) {
        manuscript *opened = of->opened;
        free(of);
        of = opened;
    }
}
