/* The man page, from the same tables as --help. */
#include "cli/catalogue.h"

#include "scene/formats.h"

#include <string.h>

/* Appends text as roff, and ends the line. */
static void write_line(text *out, const char *words) {
    bool line_start = true;
    for (unsigned code; (code = utf8_next(&words)); line_start = code == '\n') {
        if (line_start && (code == '.' || code == '\'' || code == '\n'))
            text_append(out, code == '\n' ? ".sp" : "\\&");
        if (code == '-' || code == '\\')
            text_append(out, code == '-' ? "\\-" : "\\e");
        else
            text_printf(out, code < 0x80 ? "%c" : "\\[u%04X]", code);
    }
    text_append(out, line_start ? "" : "\n");
}

static void write_item(text *out, const char *term, const char *after, const char *meaning) {
    text line = {0};
    text_printf(&line, "%s%s%s", term, after && *after ? " " : "", after ? after : "");
    text_append(out, ".TP\n.B\n");
    write_line(out, text_string(&line));
    write_line(out, meaning);
    text_free(&line);
}

static void write_command(const command *which, text *out) {
    text usage = {0};
    help_usage(which, &usage);
    text_append(out, ".SS ");
    write_line(out, text_string(&usage));
    text_free(&usage);
    write_line(out, which->about);
    const cli_option *option;
    for (int nth = 0; (option = catalogue_option(which, nth)); nth++)
        write_item(out, strcmp(option->name, "--output") == 0 ? "-o, --output" : option->name, option->value,
                   option->help);
    text_append(out, ".PP\n.RS\n.EX\n");
    write_line(out, which->examples);
    text_append(out, ".EE\n.RE\n");
}

void manual_write(text *out) {
    text_printf(out, ".TH PENDULA 1 \"\" \"Pendula %s\" \"User Commands\"\n", pnd_version());
    text_append(out, ".SH NAME\npendula \\- a mechanics lab for pendulums, cart-poles and bouncing balls\n"
                     ".SH SYNOPSIS\n.B pendula\n[COMMAND] [SCENE] [key=value...] [options]\n"
                     ".SH DESCRIPTION\nSCENE is a built-in scene, a scene file or a shared link, and each key=value "
                     "changes one of its values.\nData goes to standard output or to a file, and messages to standard "
                     "error.\n.SH COMMANDS\n");
    for (int i = 0; i < catalogue_count(); i++)
        write_command(catalogue_at(i), out);
    text_append(out, ".SH SCENES\n");
    for (int i = 0; i < builtin_scene_count(); i++)
        write_item(out, builtin_scene_at(i)->name, NULL, builtin_scene_at(i)->summary);
    text_append(out, ".SH KEYS\n");
    for (key_walk key = all_keys(); key_next(&key);) {
        key_id id = key.id;
        text unit = {0};
        if (*id->unit)
            text_printf(&unit, "(%s)", id->unit);
        write_item(out, id->name, text_string(&unit), id->help);
        text_free(&unit);
    }
    text_append(out, ".SH EXIT STATUS\n0 on success, 2 for bad usage or input, 1 for a run that failed.\n");
}
