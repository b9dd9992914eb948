#include "livecode/runner/program.h"

#include "base/file.h"
#include "livecode/livecode.h"
#include "livecode/runner/source.h"

#include <fcntl.h>
#include <libtcc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef double entry_point(const source_facts *facts, double *q, double *dq, int links, int has_cart);

typedef struct {
    char *start;
    size_t size;
} span;

typedef struct {
    char error[sizeof(pnd_error){0}.text]; /* the first, or "" */
    bool error_is_in_include;
    text warnings;
} findings;

static struct {
    TCCState *compiler; /* owns the code */
    entry_point *entry;
    double *g;
    span data, zeros;
    char *first_data;
    text *opened; /* while compiling: the user's files that were looked for */
} program;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names */
int __real_open(const char *path, int flags, ...);
int __wrap_open(const char *path, int flags, ...);

/* libtcc's own calls to open() come here. Compiling happens in the controller's folder, so a relative path is a file of
 * the user's: it is noted, to be watched, and decoded like the main file. */
int __wrap_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    unsigned mode = flags & O_CREAT ? va_arg(rest, unsigned) : 0;
    va_end(rest);
    text *opened = program.opened;
    if (!opened || path[0] == '/')
        return __real_open(path, flags, mode);

    text_append_bytes(opened, path, strlen(path) + 1);
    text contents = {0};
    program.opened = NULL;
    int copy = file_read_text(path, LIVECODE_MAX_BYTES, &contents, NULL) == PND_OK ? memfd_create("include", 0) : -1;
    program.opened = opened;
    if (copy >= 0 && pwrite(copy, text_string(&contents), contents.size, 0) != (ssize_t)contents.size) {
        close(copy);
        copy = -1;
    }
    text_free(&contents);
    return copy;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const char *advice_on(const char *message) {
    static const char *const advice[][2] = {
        {"implicit declaration", " (check its spelling, or #include its header)"},
        {"cannot use local functions", " (to have functions, write a whole file that defines control)"},
        {"redefinition of 'control'", " (it must be double control(State state, Sys sys, double u, double t))"},
        {"redefinition of 'g'", " (g is given: it is minus world.gravity)"},
        {"'g' defined twice", " (g is given: it is minus world.gravity)"},
        {"'stddef.h' not found", " (C controllers need the package tcc)"},
        {"'math.h' not found", " (C controllers need the C library's headers, in libc6-dev)"},
    };
    for (int i = 0; i < COUNT_OF(advice); i++)
        if (strstr(message, advice[i][0]))
            return advice[i][1];
    return "";
}

/* Code that would compute rubbish is refused, though the compiler only warns of it. */
static bool is_grave(const char *warning) {
    return strstr(warning, "implicit declaration") || strstr(warning, "'return' with no value") ||
           strstr(warning, "read-only location");
}

static void note_message(void *context, const char *message) {
    findings *found = context;
    const char *newline = strrchr(message, '\n'); /* after the lines of "In file included from" */
    const char *line = newline ? newline + 1 : message;
    const char *warning = strstr(line, ": warning: ");
    if (warning && !is_grave(warning)) {
        text_printf(&found->warnings, "%s\n", line);
        return;
    }
    if (found->error[0])
        return;
    found->error_is_in_include = newline;
    if (warning)
        snprintf(found->error, sizeof found->error, "%.*s: error: %s%s", (int)(warning - line), line,
                 warning + strlen(": warning: "), advice_on(line));
    else
        snprintf(found->error, sizeof found->error, "%s%s", line, advice_on(line));
}

static span span_between(TCCState *compiler, const char *first, const char *last) {
    char *start = tcc_get_symbol(compiler, first);
    return (span){start, (size_t)((char *)tcc_get_symbol(compiler, last) - start)};
}

static int relocate(TCCState *compiler) {
#ifdef TCC_RELOCATE_AUTO
    return tcc_relocate(compiler, TCC_RELOCATE_AUTO);
#else
    return tcc_relocate(compiler);
#endif
}

/* Units are laid out in order, so one before and one after mark where the controller's variables lie. */
static bool compile_as(const char *contents, const char *name, source_form form, findings *found) {
    text unit = {0};
    source_wrap(contents, name, form, &unit);
    TCCState *compiler = unit.failed ? NULL : tcc_new();
    bool good = compiler;
    if (good) {
        tcc_set_error_func(compiler, found, note_message);
        tcc_set_options(compiler, "-fno-common -Wimplicit-function-declaration");
        tcc_set_output_type(compiler, TCC_OUTPUT_MEMORY);
        good = tcc_compile_string(compiler, "double g = 1; char pendula_data = 1, pendula_zeros;") == 0 &&
               tcc_compile_string(compiler, unit.data) == 0 && !found->error[0] &&
               tcc_compile_string(compiler, "char pendula_data_end = 1, pendula_zeros_end;") == 0 &&
               relocate(compiler) == 0;
    }
    text_free(&unit);
    if (good)
        program.compiler = compiler;
    else if (compiler)
        tcc_delete(compiler);
    return good;
}

/* libtcc reports a syntax error on reading the token after it, which may be lines later. That token is the first of
 * the reported line if the report stays the same with the rest of the line moved down. */
static int line_of_syntax_error(const char *contents, const char *name, source_form form, int line, const char *error) {
    text broken = {0};
    findings again = {0};
    int earlier = source_break_line(contents, line, &broken);
    bool same = !broken.failed && !compile_as(broken.data, name, form, &again) && strcmp(again.error, error) == 0;
    text_free(&broken);
    text_free(&again.warnings);
    return same ? earlier : line;
}

static void correct_line(const char *contents, const char *name, source_form form, findings *found) {
    static const char stray[] = ": error: unrecognized character \\x"; /* put a line early if it begins one */
    size_t length = strlen(name);
    if (found->error_is_in_include || strncmp(found->error, name, length) != 0 || found->error[length] != ':')
        return;
    findings as_reported = *found;
    char *rest;
    int line = (int)strtol(as_reported.error + length + 1, &rest, 10);
    if (text_starts_fold(rest, stray))
        line = source_line_of_stray(contents, (char)strtol(rest + strlen(stray), NULL, 16));
    else if (strstr(rest, " expected") || strstr(rest, " undeclared"))
        line = line_of_syntax_error(contents, name, form, line, found->error);
    if (line > 0)
        snprintf(found->error, sizeof found->error, "%s:%d%s", name, line, rest);
}

static bool compile(const char *contents, const char *name, findings *found) {
    source_form form = source_form_of(contents);
    if (compile_as(contents, name, form, found))
        return true;
    correct_line(contents, name, form, found);
    if (form != SOURCE_BODY || !found->error_is_in_include)
        return false;
    findings inside = {0};
    bool good = compile_as(contents, name, SOURCE_BODY_INSIDE, &inside);
    bool got_further = good || !inside.error_is_in_include;
    text_free(got_further ? &found->warnings : &inside.warnings);
    if (got_further)
        *found = inside;
    return good;
}

static bool compile_in_folder(const char *path, const char *name, const char *contents, findings *found) {
    const char *slash = strrchr(path, '/');
    char *folder = slash ? strndup(path, (size_t)(slash - path) + 1) : NULL;
    int home = openat(AT_FDCWD, ".", O_PATH | O_CLOEXEC);
    bool moved = folder && home >= 0 && chdir(folder) == 0;
    bool good = compile(contents, name, found);
    if (moved && fchdir(home) != 0)
        good = false;
    if (home >= 0)
        close(home);
    free(folder);
    return good;
}

static bool keep_first_state(void) {
    void *entry = tcc_get_symbol(program.compiler, "pendula_call");
    memcpy(&program.entry, &entry, sizeof entry);
    program.g = tcc_get_symbol(program.compiler, "g");
    program.data = span_between(program.compiler, "pendula_data", "pendula_data_end");
    program.zeros = span_between(program.compiler, "pendula_zeros", "pendula_zeros_end");
    program.first_data = malloc(program.data.size);
    if (program.first_data)
        memcpy(program.first_data, program.data.start, program.data.size);
    return program.first_data;
}

bool program_compile(const char *path, const char *name, const char *contents, text *verdict) {
    findings found = {0};
    text opened = {0};
    program.opened = &opened;
    bool good = compile_in_folder(path, name, contents, &found) && keep_first_state();
    program.opened = NULL;
    if (good) {
        if (found.warnings.data)
            utf8_clean(found.warnings.data);
        fputs(text_string(&found.warnings), stderr);
    } else if (!found.error[0]) {
        text_printf(verdict, "%s could not be compiled", name);
    } else {
        /* The linker's messages name no file. */
        const char *place_end = strchr(found.error, ':');
        bool placeless = text_starts_fold(found.error, "tcc:") || text_starts_fold(found.error, "<string>:");
        text_printf(verdict, "%s%s", placeless ? name : "", placeless ? place_end : found.error);
    }
    text_append_bytes(verdict, "", 1);
    text_append_bytes(verdict, text_string(&opened), opened.size);
    text_free(&opened);
    text_free(&found.warnings);
    return good;
}

void program_refresh(void) {
    memcpy(program.data.start, program.first_data, program.data.size);
    memset(program.zeros.start, 0, program.zeros.size);
    srand(1);
}

double program_call(const controller_facts *plant, const law_reading *reading) {
    static double q[MAX_STATE_ITEMS / 2], dq[MAX_STATE_ITEMS / 2];
    for (int i = 0; i < plant->has_cart + plant->links; i++) {
        q[i] = reading->state[2 * i];
        dq[i] = reading->state[2 * i + 1];
    }
    source_facts facts = {.x = plant->has_cart ? reading->state[0] : 0,
                          .dx = plant->has_cart ? reading->state[1] : 0,
                          .l = plant->length,
                          .M = plant->cart_mass,
                          .m = plant->mass,
                          .d = plant->cart_damping,
                          .dt = plant->period,
                          .u = reading->previous,
                          .t = reading->t,
                          .target = plant->target,
                          .limit = plant->limit};
    if (*program.g != -plant->gravity) /* a write so near the code stalls the processor */
        *program.g = -plant->gravity;
    return program.entry(&facts, q, dq, plant->links, plant->has_cart);
}
