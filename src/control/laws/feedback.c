#include "control/laws/builtin.h"

#include <stdlib.h>
#include <string.h>

static void destroy(law *self) {
    design_basis_free(&((feedback_law *)self)->basis);
    free(self);
}

static law *clone(const law *self) {
    size_t bytes = ((const feedback_law *)self)->bytes;
    feedback_law *copy = malloc(bytes);
    if (!copy || design_basis_detach(&((feedback_law *)memcpy(copy, self, bytes))->basis))
        return (law *)copy;
    destroy(&copy->law);
    return NULL;
}

law *feedback_law_create(law calls, size_t bytes) {
    feedback_law *made = calloc(1, bytes);
    calls.destroy = destroy;
    calls.clone = clone;
    if (made)
        *made = (feedback_law){calls, .bytes = bytes};
    return (law *)made;
}
