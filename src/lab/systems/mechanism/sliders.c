/* The sliders of the keys that a mechanism names. A range is built round the value that the scene came with, and a
 * parameter's unit and help are read from its line of the text: `k = 20 N/m  # the spring's stiffness`. */
#include "lab/systems/mechanism/mechanism.h"

#include "numeric/elementary.h"
#include "scene/formats.h"
#include "scene/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPAN 10 /* a positive parameter goes from this many times less to this many times more */

/* The SI value of 1 in a unit, or NaN if the text is none. */
static double value_of_unit(const char *unit) {
    bool is_word = *unit && !strchr("*/.,0123456789", *unit) && strncmp(unit, "pi", 2) != 0;
    char one[VALUE_TEXT_SIZE];
    double value = NAN;
    snprintf(one, sizeof one, "1 %s", unit);
    return is_word && value_parse(one, QUANTITY_ANY, "", &value, NULL) == PND_OK ? value : NAN;
}

static void read_note(slider_note *note, scene_entry entry) {
    char *unit = NULL;
    (void)strtod(entry.value, &unit);
    unit += strspn(unit, " ");
    snprintf(note->unit, sizeof note->unit, "%.*s", unit < entry.end ? (int)(entry.end - unit) : 0, unit);
    note->one = value_of_unit(note->unit);
    const char *comment = entry.comment + strspn(entry.comment, "#; \t");
    if (isnan(note->one)) { /* a comment may begin with an SI unit */
        size_t length = strcspn(comment, ",:\n");
        snprintf(note->unit, sizeof note->unit, "%.*s", (int)length, comment);
        bool is_si = value_of_unit(text_trim(note->unit)) == 1;
        comment += is_si ? length + strspn(comment + length, ",: ") : 0;
        note->unit[is_si ? sizeof note->unit - 1 : 0] = '\0';
        note->one = 1;
    }
    snprintf(note->help, sizeof note->help, "%.*s", (int)strcspn(comment, "\n"), comment);
    utf8_clean(note->help);
}

static slider_note *note_for(workbench *bench, key_id id) {
    for (int i = 0; i < bench->note_count; i++)
        if (bench->notes[i].id == id)
            return &bench->notes[i];
    bench->note_count %= MOST_SLIDERS; /* names come and go while they are typed */
    bench->notes[bench->note_count] = (slider_note){.id = id, .usual = NAN, .one = 1};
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
        range->unit_name = note->one == DEGREE && !strchr(note->unit, '/') ? "°" : note->unit;
        range->unit = note->one;
        range->help = *note->help ? note->help : NULL;
    }
    if ((is_param && strcmp(range->unit_name, "°") == 0) || id->quantity == QUANTITY_ANGLE) {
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
    else if (id->group == &GROUP_CONTROL || id->group == &GROUP_DISTURBANCE)
        range->hidden = !sim_model(main->sim)->input_unit;
}
