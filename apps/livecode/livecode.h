/* Controllers in C. The scene's file is compiled and run by the helper program pendula-law, so that nothing it does
 * can take this process down. Objects are independent: each may be used from any thread, one thread at a time. */
#pragma once

#include "base/watcher.h"
#include "control/outside.h"

#define LIVECODE_MAX_BYTES                                                                               \
    ((size_t)1 << 20)           /* of a controller file, and of each file of the user's that it includes \
                                 */
#define LIVECODE_CALL_SECONDS 2 /* a call that takes longer has hung */
#define LIVECODE_COMPILE_SECONDS 5

/* ---- For commands ---- */

/* Compiles the C file that control.law names. A compile error is PND_BAD_FILE and names file:line. The law's `decide`
 * waits for the answer, and gives PND_LAW_FAILED with the cause and the time, or PND_CANCELLED after Ctrl-C. It may be
 * used again after a failure. `reset` gives fresh statics. Prints go to standard error. Free it with `destroy`. */
pnd_status livecode_open_blocking(const pnd_scene *scene, law **made, pnd_error *error);

/* That, and the batches below, as the library's options take them. */
extern const law_loader livecode_loader;

/* ---- For the lab ---- */

typedef struct livecode livecode;

/* Compiles the file and watches it. A missing file or a compile error is no failure here: the status tells of it, and
 * u is 0 until a good save. */
pnd_status livecode_open(const pnd_scene *scene, livecode **made, pnd_error *error);
void livecode_close(livecode *self); /* may be NULL */

/* Belongs to `self`. Its `decide` never fails: it gives PND_BUSY after a few milliseconds without an answer, and u = 0
 * after a crash, a hang, an exit or a u that is not finite, until the next save or reset. */
law *livecode_law(livecode *self);

/* Call it every frame; it never waits. It notices saves, swaps in a law that has compiled and gathers prints. Returns
 * whether the status or the log has changed since the last call. */
bool livecode_poll(livecode *self);
/* A descriptor that is readable whenever livecode_poll has work, for a front end that sleeps. Do not read it. */
int livecode_wake_descriptor(const livecode *self);

typedef struct {
    const char *name;    /* the file's, without its folder */
    const char *problem; /* to keep on screen: a compile error with file:line, or a failure with its time; or "" */
    unsigned loads;      /* how many versions have taken over, the first included */
} livecode_status;

/* Its strings are clean UTF-8, and hold until the next call on `self` or its law. */
livecode_status livecode_state(const livecode *self);

#define LIVECODE_LOG_LINES 200

/* The last lines that the law printed, and the compiler's warnings, cleaned. Line 0 is the oldest kept. A line
 * holds until the next is asked for. */
int livecode_log_count(const livecode *self);
const char *livecode_log_line(const livecode *self, int index);

/* If the file that control.law names does not exist, writes a commented controller that works on this scene. */
pnd_status livecode_write_starter(const pnd_scene *scene, bool *written, pnd_error *error);

/* ---- For maps ---- */

/* One helper that runs whole pixels of `map --measure balanced`. Keep one for each thread. */
typedef struct law_batch livecode_batch;

/* Compiles the scene's C file, failing as livecode_open_blocking does. Each run lasts `time` s. Prints are
 * dropped. */
pnd_status livecode_batch_open(const pnd_scene *scene, key_ref x, key_ref y, double time, livecode_batch **made,
                               pnd_error *error);
void livecode_batch_close(livecode_batch *self); /* may be NULL */

/* `xy` has `count` pairs, which go to scene_set_number as they are, x first. A value is 1 or 0 as balance_measure
 * finds with fresh statics, or NaN where the scene is impossible or the law fails. The call itself fails only after
 * Ctrl-C (PND_CANCELLED) or if the helper cannot be started again. Give it some tens of pixels or more at once. */
pnd_status livecode_batch_balanced(livecode_batch *self, const double *xy, int count, double *values, pnd_error *error);
/* Why the first NaN so far came about, or "". */
const char *livecode_batch_first_failure(const livecode_batch *self);
