#include "web/web.h"

#include "scene/formats.h"

#include <stdint.h>
#include <string.h>

/* The bytes of a file that the build made, from NAME up to NAME_end, where there is a NUL. */
#define EMBED(name, file) \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" BUNDLE "/" file "\"\n" #name "_end: .byte 0\n.popsection")

#pragma GCC visibility push(hidden)
extern const char bundled_page[], bundled_engine[], bundled_engine_end[];
#pragma GCC visibility pop
EMBED(bundled_page, "page.html");
EMBED(bundled_engine, "pendula.wasm.gz");

static void append_base64(text *out, const char *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        unsigned long group = 0;
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < size ? (unsigned char)bytes[i] : 0U);
        for (size_t i = 0; i < 4; i++)
            text_append_bytes(out, at + i <= size ? &digits[group >> (18 - 6 * i) & 63] : "=", 1);
    }
}

/* Appends the page up to a marker, and returns what follows the marker. */
static const char *append_up_to(text *out, const char *from, const char *marker) {
    const char *found = strstr(from, marker);
    text_append_bytes(out, from, found ? (size_t)(found - from) : 0);
    out->failed |= !found;
    return found ? found + strlen(marker) : from;
}

/* The name is in base64 and the scene is percent-encoded, so neither can hold a character that HTML would act on. */
void web_write(const pnd_scene *scene, const char *name, const char *words, text *out) {
    const char *rest = append_up_to(out, bundled_page, "@NAME@");
    append_base64(out, name, strlen(name));
    rest = append_up_to(out, rest, "@SCENE@");
    scene_write_noted_link(scene, "", "", words, out);
    rest = append_up_to(out, rest, "@ENGINE@");
    append_base64(out, bundled_engine, (size_t)((uintptr_t)bundled_engine_end - (uintptr_t)bundled_engine));
    text_append(out, rest);
}
