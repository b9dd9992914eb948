/* Reads a recording for the fit's panel, and suggests a scene and the keys to fit. */
#include "fit_request.h"

#include "api/fit_reading.h"
#include "fit/fit.h"
#include "glue.h"
#include "scene/formats.h"

#include <stdio.h>
#include <string.h>

#define LINKS "chain.links"

pnd_result *fit_describe(const pnd_result *request, const char *bytes, size_t size);

static pnd_status take_options(fit_job *job, const char *bytes, size_t size, pnd_error *error) {
    const char *name = pnd_result_text(job->request, "name");
    TRY(pnd_options_create(&job->options, error));
    const pnd_result *given = pnd_result_field(job->request, "options"), *option;
    for (int i = 0; (option = pnd_result_item(given, i)); i++)
        TRY(pnd_options_set(job->options, pnd_result_name(option), pnd_result_text(option, NULL), error));
    TRY(pnd_options_set(job->options, "data", name, error));
    text contents = {0};
    text_append_bytes(&contents, bytes, size);
    pnd_status status = contents.failed ? FAIL_NO_MEMORY(error) : text_decode(&contents, name, error);
    if (status == PND_OK)
        status = contents.size ? pnd_options_set(job->options, "text", contents.data, error)
                               : FAIL(error, PND_BAD_FILE, "%s is empty", name);
    text_free(&contents);
    return status;
}

/* Adds links for as long as the reader asks for more. */
static pnd_status read_with_enough_links(fit_job *job, pnd_error *error) {
    for (double links = 1;; links++) {
        pnd_result_free(job->reading);
        job->reading = NULL;
        TRY(pnd_scene_set_numbers(job->scene, LINKS, &links, 1, error));
        TRY(fit_describe_reading(job->scene, job->options, &job->reading, error));
        const char *problem = pnd_result_text(job->reading, "problem");
        if (!problem || !strstr(problem, LINKS) || links == MAX_CHANNELS)
            break;
    }
    return PND_OK;
}

/* The tracked angle whose distance from its joint is this link's length in metres, or NULL. Tracker writes no unit, but
 * a distance under 8 can be neither pixels nor centimetres. */
static const pnd_result *measuring_channel(const pnd_result *reading, int link) {
    const pnd_result *channel = pnd_result_item(pnd_result_field(reading, "channels"), link);
    const char *unit = pnd_result_text(channel, "radius_unit");
    return unit && (strcmp(unit, "m") == 0 || (!*unit && pnd_result_number(channel, "radius") < 8)) ? channel : NULL;
}

/* A plain pendulum's lengths are what the file measures, as far as they are shown, or else unknown. */
static pnd_status suggest_length(fit_job *job, key_ref key, pnd_result *row, pnd_error *error) {
    const pnd_result *channel = measuring_channel(job->reading, key.item < 0 ? 0 : key.item);
    result_add_text(row, "source",
                    !channel                                   ? "unknown"
                    : *pnd_result_text(channel, "radius_unit") ? "file"
                                                               : "unitless");
    if (!channel)
        return PND_OK;
    char length[32];
    snprintf(length, sizeof length, "%.4g", pnd_result_number(channel, "radius"));
    result_add_text(row, "error", "%.2g", pnd_result_number(channel, "radius_error"));
    return pnd_scene_set(job->scene, pnd_result_text(row, "key"), length, error);
}

/* One pendulum is there to find g, and a chain to find the masses that its first link carries. */
static bool is_free_at_first(key_ref key, int links) {
    const char *name = key.id->name;
    return strcmp(name, "chain.damping") == 0 || (key.id == KEY_WORLD_GRAVITY && links == 1) ||
           (strcmp(name, "chain.mass") == 0 && key.item > 0);
}

static pnd_status add_key(fit_job *job, key_ref key, int links, pnd_result *keys, pnd_error *error) {
    pnd_result *row = result_add_record(keys, NULL);
    result_add_text(row, "key", "%s", key_name(key, (char[KEY_NAME_SIZE]){0}));
    result_add_text(row, "label", key.item < 0 ? "%s" : "%s %d", key.id->label, key.item + 1);
    result_add_text(row, "unit", "%s", key.id->unit);
    result_add_text(row, "help", "%s", key.id->help);
    if (!*pnd_result_text(job->request, "scene") && strcmp(key.id->name, "chain.length") == 0)
        TRY(suggest_length(job, key, row, error));
    bool is_auto = key.id->resolve && !scene_is_set(job->scene, key.id), is_free = is_free_at_first(key, links);
    double value = scene_item(job->scene, key.id, key.item < 0 ? 0 : key.item);
    result_add_text(row, "value", is_auto ? "auto" : "%.6g", value);
    result_add_boolean(row, "free", is_free);
    result_add_boolean(row, "main", is_free || (value != 0 && !is_auto));
    return PND_OK;
}

/* Lists whatever the fit accepts as free, but for the keys of a drive that the scene does not have. */
static pnd_status add_keys(fit_job *job, pnd_error *error) {
    key_ref size;
    TRY(key_find(LINKS, &size, error));
    int links = scene_int(job->scene, size.id);
    if (!*pnd_result_text(job->request, "scene"))
        result_add_text(job->reading, "model", links == 1 ? "a simple pendulum" : "a pendulum of %d links", links);
    bool driven = false;
    for (key_walk key = scene_keys(job->scene); key_next(&key);)
        driven = driven || (key.id->roles & ROLE_DRIVE && scene_number(job->scene, key.id) != 0);
    pnd_result *keys = result_add_list(job->reading, "keys");
    for (key_walk key = scene_keys(job->scene); key_next(&key);) {
        free_keys items = {0};
        pnd_error refusal;
        if ((key.id->roles & ROLE_DRIVE && !driven) ||
            free_keys_add(&items, key.id->name, job->scene, &refusal) != PND_OK)
            continue;
        for (int i = 0; i < items.count; i++)
            TRY(add_key(job, items.at[i], links, keys, error));
    }
    return result_failed(job->reading) ? FAIL_NO_MEMORY(error) : PND_OK;
}

pnd_status fit_job_open(fit_job *job, const pnd_result *request, const char *bytes, size_t size, pnd_error *error) {
    *job = (fit_job){.request = request};
    const char *link = pnd_result_text(request, "scene");
    TRY(take_options(job, bytes, size, error));
    TRY(*link ? scene_read_link(link, &job->scene, error) : pnd_scene_open(NULL, &job->scene, error));
    TRY(*link ? fit_describe_reading(job->scene, job->options, &job->reading, error)
              : read_with_enough_links(job, error));
    return pnd_result_field(job->reading, "problem") ? PND_OK : add_keys(job, error);
}

void fit_job_close(fit_job *job) {
    pnd_result_free(job->reading);
    pnd_options_free(job->options);
    pnd_scene_free(job->scene);
}

/* Gives the job's reading, or NULL on failure. */
pnd_result *EXPORTED(fit_describe)(const pnd_result *request, const char *bytes, size_t size) {
    fit_job job;
    pnd_result *reading = NULL;
    if (fit_job_open(&job, request, bytes, size, &page_failure) == PND_OK) {
        reading = job.reading;
        job.reading = NULL;
    }
    fit_job_close(&job);
    return reading;
}
