/* What a command is, and what it is given. Each file commands/NAME.c defines `const command NAME_command`. */
#pragma once

#include "scene/options.h"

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
    bool plots;                /* so it takes the options of figure_options.h */
    bool keeps_checkpoint;     /* beside its --output */
    const char *bare_scene;    /* opened when neither a scene nor a key is given; NULL for the defaults */
    pnd_status (*run)(cli_call *call, pnd_error *error);
} command;

#define CLI_MAX_GIVEN 64

struct cli_call {
    const command *command;
    pnd_scene *scene;       /* with the key=value arguments set, and checked */
    const char *scene_name; /* a built-in name, a path, "link", or "" */
    pnd_options *options;   /* every flag that was given, without its dashes, and the loader of C files */
};

/* Reads, and may overwrite, the words after the command's name. Free the call whatever the result. */
pnd_status cli_parse(const command *which, int count, char **words, cli_call *call, pnd_error *error);
void cli_call_free(cli_call *call);

/* Opens a second scene: the first word may name one, and otherwise the call's is copied. The rest are key=value. Free
 * it whatever the result. */
pnd_status cli_open_other_scene(const cli_call *call, char **words, int count, pnd_scene **scene, pnd_error *error);

/* A flag's last value, or NULL if it was not given. scene/options.h reads numbers and the like. */
const char *cli_text(const cli_call *call, const char *flag);
bool cli_flag(const cli_call *call, const char *flag);

/* Refuses an --output whose ending is not among `endings`, given as "csv npy png". */
pnd_status cli_require_ending(const cli_call *call, const char *endings, pnd_error *error);

/* Writes a finished report, and a newline if it lacks one, to --output or standard output. Frees the text. */
pnd_status cli_deliver(const cli_call *call, text *report, pnd_error *error);
