#include "cli/catalogue.h"

#include "cli/figure_options.h"

#include <string.h>

#define COMMAND(name) extern const command name##_command;
#include "commands.inc"
#undef COMMAND

static const command *const COMMANDS[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc"
#undef COMMAND
};

int catalogue_count(void) {
    return (int)(sizeof COMMANDS / sizeof(const command *));
}

const command *catalogue_at(int index) {
    for (int i = 0; i < catalogue_count(); i++) {
        int before = 0;
        for (int j = 0; j < catalogue_count(); j++)
            before += COMMANDS[j]->rank < COMMANDS[i]->rank || (COMMANDS[j]->rank == COMMANDS[i]->rank && j < i);
        if (before == index)
            return COMMANDS[i];
    }
    return COMMANDS[0];
}

const command *catalogue_find(const char *name) {
    for (int i = 0; i < catalogue_count(); i++)
        if (text_equal_fold(name, COMMANDS[i]->name))
            return COMMANDS[i];
    return NULL;
}

const cli_option *catalogue_option(const command *which, int nth) {
    for (const cli_option *option = which->options; option && option->name; option++)
        if (nth-- == 0)
            return option;
    for (const cli_option *option = figure_options; which->plots && option->name; option++)
        if (nth-- == 0)
            return option;
    return nth == 0 && which->takes_scene && !which->never_runs_law ? &cli_trust_option : NULL;
}
