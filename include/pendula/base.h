/* What every part of Pendula shares: errors, options and results.
 *
 * The library returns errors. It never prints, exits, handles signals or keeps global state, so separate objects may
 * be used from separate threads. Units are SI. Every `error` argument may be NULL. */
#ifndef PENDULA_BASE_H
#define PENDULA_BASE_H

#include <stddef.h>

#if defined(__GNUC__)
#define PND_API __attribute__((visibility("default")))
#else
#define PND_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Values from 1 to 99 blame the input; values from 100 blame the run. */
typedef enum pnd_status {
    PND_OK = 0,
    PND_BAD_ARGUMENT = 1, /* a call or an option that makes no sense */
    PND_UNKNOWN_KEY = 2,
    PND_BAD_VALUE = 3,   /* one value is unreadable or out of range */
    PND_BAD_SCENE = 4,   /* values that do not fit together */
    PND_BAD_FILE = 5,    /* a file or link is missing, unreadable or malformed */
    PND_TOO_LARGE = 6,   /* past a documented limit */
    PND_UNTRUSTED = 7,   /* a scene names code that the user did not ask to run */
    PND_UNSUPPORTED = 8, /* this system, build or machine cannot do it */
    PND_NO_MEMORY = 100,
    PND_BLEW_UP = 101, /* the state stopped being finite */
    PND_STALLED = 102, /* too many steps for one simulated second */
    PND_LAW_FAILED = 103,
    PND_NO_SOLUTION = 104,
    PND_WRITE_FAILED = 105,
    PND_CANCELLED = 106,
    PND_BUSY = 107 /* not done yet: call again. The public functions never return it */
} pnd_status;

/* Filled when a call fails. `text` is a sentence in UTF-8 that names the key, the file and line, or an option in
 * backticks. */
typedef struct pnd_error {
    pnd_status status;
    char text[512];
} pnd_error;

/* The release, as "major.minor.patch". */
PND_API const char *pnd_version(void);

/* Gives u from the state: cart_x and cart_v if there is a cart, then angle1, rate1, angle2, rate2… */
typedef double pnd_controller(void *user, double t, const double *state, size_t size);

/* Is told how much of a call is done, from 0 to 1, on the thread that made the call. Returns nonzero to go on, or 0 to
 * end the call with PND_CANCELLED. */
typedef int pnd_progress(void *user, double fraction);

/* The options of a call, named as the command's flags are without their dashes: "time", "skip", "measure"… A call takes
 * NULL for its defaults, refuses a name that it does not know, and keeps no pointer to the options. */
typedef struct pnd_options pnd_options;

PND_API pnd_status pnd_options_create(pnd_options **options, pnd_error *error);
PND_API void pnd_options_free(pnd_options *options);

/* Each of these copies a value in place of the option's last. The call that takes the options checks it.
 * Text is read as on the command line: ("time", "2min"). A switch is "true" or "false", and NULL unsets the option. */
PND_API pnd_status pnd_options_set(pnd_options *options, const char *name, const char *value, pnd_error *error);
/* Numbers are SI, with angles in radians: one for "time", two for "size", 1 or 0 for a switch. */
PND_API pnd_status pnd_options_set_numbers(pnd_options *options, const char *name, const double *values, size_t count,
                                           pnd_error *error);
/* What KEY=LO:HI is as text: ("x", "chain.angle.1", -3, 3). */
PND_API pnd_status pnd_options_set_axis(pnd_options *options, const char *name, const char *key, double low,
                                        double high, pnd_error *error);

/* A function of NULL takes the last one away. */
PND_API pnd_status pnd_options_progress(pnd_options *options, pnd_progress *progress, void *user, pnd_error *error);
/* Puts a function in place of control.law. It is called on the caller's thread alone, and a u that is not finite fails
 * the run. A call that makes several runs asks the one function about them all, in any order. */
PND_API pnd_status pnd_options_control(pnd_options *options, pnd_controller *controller, void *user, pnd_error *error);

/* What a call found: a record with the fields of its command's JSON, and some more. A call that takes options adds
 * "notes", a list of sentences that its user should see. A field is itself a result, and lasts until the whole is
 * freed. */
typedef struct pnd_result pnd_result;

typedef enum pnd_kind {
    PND_ABSENT = 0,  /* the kind of NULL */
    PND_NUMBERS = 1, /* one number, or an array. Where JSON has null, there is NaN or an infinity */
    PND_BOOLEAN = 2, /* read as the number 1 or 0 */
    PND_TEXT = 3,
    PND_LIST = 4,  /* items without names */
    PND_RECORD = 5 /* items with names */
} pnd_kind;

/* Frees what a call gave. For NULL or a field, it does nothing. */
PND_API void pnd_result_free(pnd_result *result);

/* All of these take NULL, and give NULL, 0 or NaN for what is not there. */
PND_API pnd_kind pnd_result_kind(const pnd_result *result);
PND_API int pnd_result_count(const pnd_result *result);
PND_API const pnd_result *pnd_result_item(const pnd_result *result, int index);
PND_API const pnd_result *pnd_result_field(const pnd_result *result, const char *name);
PND_API const char *pnd_result_name(const pnd_result *field);

/* These read the field `name`, or the result itself if that is NULL. An array lies row by row, and its shape has `rank`
 * lengths: none for one number. `count` and `rank` may be NULL. */
PND_API const char *pnd_result_text(const pnd_result *result, const char *name);
PND_API double pnd_result_number(const pnd_result *result, const char *name);
PND_API const double *pnd_result_numbers(const pnd_result *result, const char *name, size_t *count);
PND_API const size_t *pnd_result_shape(const pnd_result *result, const char *name, int *rank);

#ifdef __cplusplus
}
#endif
#endif
