/* A scene's text as its author wrote it, with comments and layout. It never changes, so Undo's steps share it. Sliders
 * and poses change only the scene, and scene_rewrite brings a copy of the text up to date when one is wanted. */
#pragma once

#include "base/error.h"

#define TYPED_NAME "line"                    /* for typed text, so that an error begins "line:12: " */
#define LONGEST_MANUSCRIPT ((size_t)1 << 20) /* bytes */

typedef struct manuscript manuscript;
struct manuscript {
    int references;
    manuscript *opened; /* the one that the scene was opened with, if this was typed over one */
    bool typed, builtin;
    bool own;          /* it has been typed here, or has come in a link */
    pnd_error problem; /* why the text is not in effect, unless the status is PND_OK */
    char words[];
};

/* NULL, which stands for no text everywhere, if it is too long or when out of memory. */
manuscript *manuscript_create(const char *words);
/* Takes another reference, and drops one. */
manuscript *manuscript_share(manuscript *of);
void manuscript_release(manuscript *of);

static inline const char *manuscript_words(const manuscript *of) {
    return of ? of->words : "";
}

static inline bool manuscript_is_refused(const manuscript *of) {
    return of && of->problem.status != PND_OK;
}

static inline manuscript *manuscript_as_opened(manuscript *of) {
    return of && of->typed ? of->opened : of;
}
