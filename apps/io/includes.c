#include "io/includes.h"

#include "base/file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_INCLUDES 100

typedef struct {
    size_t limit;
    source_visitor *visit;
    void *context;
    int room; /* ends a circle of includes */
} walk;

/* Writes the path of the file that a line includes in quotes, if it does. */
static bool included_path(const char *line, const char *beside, char path[PATH_MAX]) {
    char name[256];
    line += strspn(line, " \t");
    if (*line != '#')
        return false;
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return false;
    line += strlen("include");
    line += strspn(line, " \t");
    if (*line != '"')
        return false;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(line + 1, "\"\n"), line + 1);
    const char *slash = strrchr(beside, '/');
    snprintf(path, PATH_MAX, "%.*s%s", slash && *name != '/' ? (int)(slash + 1 - beside) : 0, beside, name);
    return true;
}

static pnd_status visit_source(walk *self, const char *path, pnd_error *error) {
    text source = {0};
    pnd_status status = file_read_text(path, self->limit, &source, error);
    self->visit(self->context, path, text_string(&source));
    char included[PATH_MAX];
    for (const char *line = text_string(&source); *line && self->room > 0; line += *line == '\n') {
        if (included_path(line, path, included)) {
            self->room--;
            struct stat facts;
            if (stat(included, &facts) == 0 && S_ISREG(facts.st_mode))
                visit_source(self, included, NULL);
        }
        line += strcspn(line, "\n");
    }
    text_free(&source);
    return status;
}

pnd_status includes_visit(const char *path, size_t limit, source_visitor *visit, void *context, pnd_error *error) {
    return visit_source(&(walk){limit, visit, context, MOST_INCLUDES}, path, error);
}
