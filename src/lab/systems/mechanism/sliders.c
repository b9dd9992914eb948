/* The sliders of the keys that a mechanism names. A range is built round the value that the scene came with, and a
 * parameter's unit and help are read from its line of the text: `k = 20  # N/m, the spring's stiffness`. */
#include "lab/systems/mechanism/mechanism.h"

#include "numeric/elementary.h"
#include "scene/formats.h"
#include "scene/value.h"

#include <stdio.h>
#include <string.h>

#define SPAN 10 /* a positive parameter goes from this many times less to this many times more */

static bool is_unit(const char *word, size_t length) {
    static const char *const symbols[] = {"kg", "m", "s", "N", "J", "W", "rad", "Nm",
                                          "Ns", "1", "A", "V", "T", "C", "Pa",  "K"};
    for (int i = 0; i < COUNT_OF(symbols); i++)
        if (length == strlen(symbols[i]) && strncmp(word, symbols[i], length) == 0)
            return true;
    return false;
}

/* How much of a comment, up to a comma or a colon, is SI units and their powers: all of that or none. */
static size_t unit_length(const char *comment) {
    static const char between[] = " /*^()-23·²³⁴⁻¹";
    size_t length = strcspn(comment, ",:;\n");
    for (const char *at = comment; (at += strspn(at, between)) < comment + length;) {
        size_t size = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1");
        if (!is_unit(at, size))
            return 0;
        at += size;
    }
    return length;
}

/* The SI unit that a value's own suffix stands for. */
static const char *unit_of_value(const char *value) {
    static const struct {
        key_quantity quantity;
        const char *unit;
    } kinds[] = {{QUANTITY_PLAIN, ""}, {QUANTITY_LENGTH, "m"},  {QUANTITY_MASS, "kg"},
                 {QUANTITY_TIME, "s"}, {QUANTITY_ANGLE, "rad"}, {QUANTITY_RATE, "rad/s"}};
    double number;
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (value_parse(value, kinds[i].quantity, "", &number, NULL) == PND_OK)
            return kinds[i].unit;
    return "";
}

static void read_note(slider_note *note, scene_entry entry) {
    char value[VALUE_TEXT_SIZE];
    snprintf(value, sizeof value, "%.*s", (int)(entry.end - entry.value), entry.value);
    const char *comment = entry.comment + strspn(entry.comment, "#; \t"), *unit = unit_of_value(value);
    size_t length = unit_length(comment);
    snprintf(note->unit, sizeof note->unit, "%.*s", (int)(*unit ? strlen(unit) : length), *unit ? unit : comment);
    text_trim(note->unit);
    note->degrees = strcmp(unit, "rad") == 0 && !strstr(value, "rad");
    comment += length + strspn(comment + length, ",:; ");
    snprintf(note->help, sizeof note->help, "%.*s", (int)strcspn(comment, "\n"), comment);
    utf8_clean(note->unit);
    utf8_clean(note->help);
}

static slider_note *note_for(workbench *bench, key_id id) {
    for (int i = 0; i < bench->note_count; i++)
        if (bench->notes[i].id == id)
            return &bench->notes[i];
    bench->note_count %= MOST_SLIDERS; /* names come and go while they are typed */
    bench->notes[bench->note_count] = (slider_note){.id = id, .usual = NAN};
    return &bench->notes[bench->note_count++];
}

static void read_notes(const experiment *of) {
    workbench *bench = workbench_of(of);
    if (bench->noted == of->written || manuscript_is_refused(of->written))
        return;
    manuscript_release(bench->noted);
    bench->noted = manuscript_share(of->written);
    bench->note_count = 0;
    const char *words = manuscript_words(of->written);
    pnd_scene *read = NULL;
    if (scene_read(words, "", &read, NULL) != PND_OK)
        return;
    for (key_walk key = scene_keys(read); key_next(&key) && bench->note_count < MOST_SLIDERS / 2;) {
        scene_entry entry = key.id->pattern == KEY_PARAM ? scene_find_entry(words, read, key.id) : (scene_entry){0};
        if (entry.line)
            read_note(note_for(bench, key.id), entry);
    }
    pnd_scene_free(read);
}

/* `least` is the half width of a range about zero; 0 for a parameter, which keeps its sign if it is positive. */
static void fit_range(slider *range, double usual, double least) {
    range->logarithmic = usual > 0 && least == 0;
    double size = clamp(fmax(2 * fabs(usual), least), 1e-100, 1e100);
    range->high = range->logarithmic ? size / 2 * SPAN : usual == 0 && least == 0 ? 1 : round_step_above(size);
    range->low = range->logarithmic ? size / 2 / SPAN : usual == 0 && least == 0 ? 0 : -range->high;
}

static void keep_in_range(slider_note *note, slider *range, double value, double least) {
    fit_range(range, note->usual, least);
    if (isnan(note->usual) || (value != 0 && (value < 0.95 * range->low - (range->low < 0) * 0.1 * range->high ||
                                              value > 1.05 * range->high)))
        note->usual = value;
    fit_range(range, note->usual, least);
}

static void tune_named(const experiment *of, key_id id, slider *range) {
    read_notes(of);
    slider_note *note = note_for(workbench_of(of), id);
    double value = scene_number(of->scene, id);
    bool is_param = id->pattern == KEY_PARAM;
    if (is_param) {
        range->unit_name = note->degrees ? "°" : note->unit;
        range->help = *note->help ? note->help : NULL;
    }
    if (note->degrees || id->quantity == QUANTITY_ANGLE) {
        range->unit = DEGREE;
        range->high = PI * fmax(ceil(fabs(value) / PI - 1e-9), 1);
        range->low = -range->high;
    } else {
        keep_in_range(note, range, value, is_param ? 0 : id->quantity == QUANTITY_RATE ? 10 : of->trial.main.size);
    }
}

void sliders_tune(const experiment *of, key_id id, slider *range) {
    const trajectory *main = &of->trial.main;
    if (id->pattern && key_is_numeric(id))
        tune_named(of, id, range);
    if (id == KEY_CAMERA_AZIMUTH || id == KEY_CAMERA_ELEVATION || id == KEY_CAMERA_SPIN)
        range->hidden = !parts_of(main)->leaves_plane;
    else if (id->group == &GROUP_CONTROL)
        range->hidden = !sim_model(main->sim)->input_unit;
}
