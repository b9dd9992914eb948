/* What a command is, and what it is given. Each file commands/NAME.c defines `const command NAME_command`. */
#pragma once

#include "scene/value.h"
#include "sim/sim.h"

typedef struct {
    const char *name;  /* "--time"; "--output" also answers to -o */
    const char *value; /* "T" in the help, or NULL for a flag */
    const char *help;  /* one line, with the default */
} cli_option;

extern const cli_option cli_trust_option;

typedef struct cli_call cli_call;

typedef struct {
    const char *name;
    int rank;                  /* its place in the list of commands */
    const char *summary;       /* one line */
    const char *about;         /* a paragraph or two, wrapped when shown */
    const cli_option *options; /* ends with {0} */
    const char *examples;      /* whole commands, one a line; a line that starts with # is a comment */
    bool takes_scene;          /* [SCENE] [key=value…], and --trust */
    bool never_runs_law;       /* so that a scene's C file needs no --trust */
    bool keeps_checkpoint;     /* beside its --output */
    const char *bare_scene;    /* opened when neither a scene nor a key is given; NULL for the defaults */
    pnd_status (*run)(cli_call *call, pnd_error *error);
} command;

#define CLI_MAX_GIVEN 64

struct cli_call {
    const command *command;
    pnd_scene *scene;       /* with the key=value arguments set, and checked */
    const char *scene_name; /* a built-in name, a path, "link", or "" */
    struct {
        const cli_option *option;
        const char *value;
    } given[CLI_MAX_GIVEN];
    int given_count;
};

/* Reads, and may overwrite, the words after the command's name. Free call->scene whatever the result. */
pnd_status cli_parse(const command *which, int count, char **words, cli_call *call, pnd_error *error);

/* An option's last value, its nth value, or NULL if it was not given. */
const char *cli_text(const cli_call *call, const char *name);
const char *cli_nth_text(const cli_call *call, const char *name, int nth);
bool cli_flag(const cli_call *call, const char *name);

/* These leave the result as it is when the option was not given, so set the default first. */
pnd_status cli_number(const cli_call *call, const char *name, key_quantity quantity, double *value, pnd_error *error);
pnd_status cli_seconds(const cli_call *call, const char *name, double *seconds, pnd_error *error); /* finite, ≥ 0 */
pnd_status cli_integer(const cli_call *call, const char *name, int low, int high, int *value, pnd_error *error);
/* `choices` ends in NULL. */
pnd_status cli_choice(const cli_call *call, const char *name, const char *const *choices, int *index, pnd_error *error);
/* --size WxH, or one number for a square. */
pnd_status cli_size(const cli_call *call, int longest_side, int *width, int *height, pnd_error *error);
/* KEY=LO:HI, for a numeric key that the scene uses. */
pnd_status cli_axis(const cli_call *call, const char *name, key_ref *key, double *low, double *high, pnd_error *error);

/* --threads N, or every core. */
pnd_status cli_threads(const cli_call *call, int *threads, pnd_error *error);
/* Refuses an --output whose ending is not among `endings`, given as "csv npy png". */
pnd_status cli_require_ending(const cli_call *call, const char *endings, pnd_error *error);

/* Writes a finished report, and a newline if it lacks one, to --output or standard output. Frees the text. */
pnd_status cli_deliver(const cli_call *call, text *report, pnd_error *error);

/* Starts the scene's C controller if it names one, and otherwise gives NULL: the `outside` of sim_create. */
pnd_status cli_law_open(const pnd_scene *scene, law **outside, pnd_error *error);
void cli_law_close(law *outside);
