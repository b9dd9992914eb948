/* The flags that are the command line's own. */
#include "cli/cli.h"

#include "io/output.h"

#include <string.h>

const char *cli_text(const cli_call *call, const char *flag) {
    return option_text(call->options, flag + strlen("--"));
}

bool cli_flag(const cli_call *call, const char *flag) {
    return cli_text(call, flag) != NULL;
}

pnd_status cli_require_ending(const cli_call *call, const char *endings, pnd_error *error) {
    const char *path = cli_text(call, "--output");
    if (!path || strcmp(path, "-") == 0 || strncmp(path, "/dev/", 5) == 0)
        return PND_OK;
    char listed[128] = "";
    for (const char *at = endings; *at;) {
        char ending[16];
        size_t length = strcspn(at, " "), used = strlen(listed);
        snprintf(ending, sizeof ending, ".%.*s", (int)length, at);
        if (text_ends_fold(path, ending))
            return PND_OK;
        at += length + (at[length] == ' ');
        snprintf(listed + used, sizeof listed - used, "%s%s", !used ? "" : *at ? ", " : " or ", ending);
    }
    return FAIL(error, PND_BAD_ARGUMENT, "-o is %s; %s writes a file that ends in %s", path, call->command->name,
                listed);
}

pnd_status cli_deliver(const cli_call *call, text *report, pnd_error *error) {
    if (!text_ends_fold(text_string(report), "\n"))
        text_append(report, "\n");
    pnd_status status = report->failed ? FAIL_NO_MEMORY(error)
                                       : output_save(cli_text(call, "--output"), report->data, report->size, error);
    text_free(report);
    return status;
}
