#include "analysis/measure/spectrum.h"
#include "analysis/chaos/poise.h"
#include "api/call.h"
#include "fit/recording/options.h"
#include "sim/columns.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_TIME 100 /* s */
#define USUAL_PEAKS 10
#define LEAST_SAMPLES 2048
#define SAMPLES_A_STEP 2    /* of a solver, which itself keeps well within the fastest motion */
#define SAMPLES_A_FLIGHT 64 /* of a ball, whose impacts have harmonics without end */
#define SLICE 20000         /* steps of one link between reports */
#define SHOWN 1e-8          /* of the highest point: the table ends soon after the curve stays below this */
#define AT_REST 1e-3        /* of the furthest that a column strays from its last value */

typedef struct {
    api_call *call;
    const char *of;
    double skip, time; /* s; the second is NaN if it is not given */
    named_column column;
    spectrum_request series;
    double *samples; /* a run's times, and then its values */
    pnd_sim *sim;
    recording data;
    const channel *measured; /* in it */
    spectrum found;
} spectrum_job;

static pnd_status restart(spectrum_job *job, pnd_error *error) {
    pnd_sim_free(job->sim);
    TRY(sim_create(job->call->scene, job->call->outside, &job->sim, error));
    return column_find(job->sim, job->of, "`of`", &job->column, error);
}

/* Each of the two runs is a third of the work. */
static pnd_status advance(spectrum_job *job, double t, int run, pnd_error *error) {
    for (;;) {
        long budget = SLICE / sim_model(job->sim)->cost + 1;
        pnd_status status = sim_advance_within(job->sim, t, &budget, error);
        if (status != PND_BUSY)
            TRY(status);
        TRY(watcher_report(&job->call->watcher, (run + sim_time(job->sim) / (job->skip + job->time)) / 3, error));
        if (status == PND_OK)
            return PND_OK;
    }
}

/* A first run counts the segments, which say how finely the motion must be sampled. */
static pnd_status count_samples(spectrum_job *job, pnd_error *error) {
    TRY(restart(job, error));
    TRY(advance(job, job->skip, 0, error));
    unsigned long skipped = sim_motion(job->sim)->index;
    TRY(advance(job, job->skip + job->time, 0, error));
    const system_model *model = sim_model(job->sim);
    double steps = (double)(sim_motion(job->sim)->index - skipped);
    double wanted = steps * (model->system->smooth ? SAMPLES_A_STEP : SAMPLES_A_FLIGHT);
    job->series.count = 1 + (size_t)fmin(fmax(wanted, LEAST_SAMPLES), SPECTRUM_MAX_SAMPLES);
    if (wanted > 2.0 * SPECTRUM_MAX_SAMPLES)
        CALL_NOTE(job->call, "this `time` is sampled every %.3g s, so a quicker motion would show at a false frequency",
                  job->time / SPECTRUM_MAX_SAMPLES);
    return PND_OK;
}

static pnd_status sample_run(spectrum_job *job, pnd_error *error) {
    job->time = isnan(job->time) ? USUAL_TIME : job->time;
    if (!(job->time > 1e-9 * job->skip && job->time > 1e-9))
        return FAIL(error, PND_BAD_ARGUMENT, "`time` is %g s, too short for a spectrum", job->time);
    if (!job->sim)
        TRY(call_open_law(job->call, error));
    TRY(count_samples(job, error));
    size_t count = job->series.count;
    free(job->samples);
    double *times = job->samples = malloc(2 * count * sizeof *times);
    if (!times)
        return FAIL_NO_MEMORY(error);
    job->series.times = times;
    job->series.values = times + count;
    TRY(restart(job, error));
    for (size_t i = 0; i < count; i++) {
        times[i] = job->skip + job->time * (double)i / (double)(count - 1);
        TRY(advance(job, times[i], 1, error));
        times[count + i] = column_at(&job->column, job->sim, times[i]);
    }
    job->series.scale = column_scale(&job->column, job->sim, sim_time(job->sim));
    return PND_OK;
}

/* The one that `of` names, by preference in the same letter case; or else the first. NULL if there is none. */
static const channel *find_channel(const recording *data, const char *of) {
    const channel *chosen = of ? NULL : data->channels;
    for (const channel *each = data->channels; of && each < data->channels + data->channel_count; each++)
        if (chosen ? strcmp(of, each->name) == 0 : text_equal_fold(of, each->name))
            chosen = each;
    return chosen;
}

static pnd_status take_recording(spectrum_job *job, pnd_error *error) {
    const recording *data = &job->data;
    size_t first = 0, end = data->rows;
    while (first < end && data->times[first] < job->skip)
        first++;
    while (end > first && data->times[end - 1] > job->skip + job->time)
        end--;
    if (end - first > SPECTRUM_MAX_SAMPLES)
        return FAIL(error, PND_TOO_LARGE, "a spectrum takes at most %d rows; choose some with `skip` and `time`",
                    SPECTRUM_MAX_SAMPLES);
    job->series.times = data->times + first;
    job->series.values = job->measured->values + first;
    job->series.count = end - first;
    job->time = end > first ? data->times[end - 1] - job->skip : 0;
    return PND_OK;
}

static void describe_recording(spectrum_job *job) {
    const recording *data = &job->data;
    memcpy(job->column.name, job->measured->name, sizeof job->measured->name);
    job->column.unit = job->measured->unit;
    if (job->measured->unsure_unit)
        CALL_NOTE(job->call, "the recording gives %s no unit, so its amplitudes are in the file's own",
                  job->column.name);
    for (const char *line = text_string(&data->account); *line; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        /* How much of the scene is measured, and where its zero lies, matter only to a fit. */
        const char *zero = strstr(line, "when hanging");
        if (!text_starts_fold(line, "only ") && !(zero && zero < line + length))
            CALL_NOTE(job->call, "%.*s", length, line);
        line += length;
    }
}

static void describe_curve(pnd_result *result, const spectrum *found, const char *unit) {
    double highest = 0;
    size_t last = 0;
    for (size_t k = 0; k < found->points; k++) {
        highest = fmax(highest, found->curve[k]);
        last = found->curve[k] >= SHOWN * highest ? k : last;
    }
    size_t count = (size_t)fmin(1.25 * (double)last + 2, (double)found->points);
    pnd_result *names = result_add_list(result, "columns"), *units = result_add_list(result, "units");
    result_add_text(names, NULL, "frequency");
    result_add_text(units, NULL, "rad/s");
    result_add_text(names, NULL, "amplitude");
    result_add_text(units, NULL, "%s", unit);
    double *rows = result_add_matrix(result, "rows", NULL, count, 2);
    for (size_t k = 0; rows && k < count; k++) {
        rows[2 * k] = (double)k * found->step;
        rows[2 * k + 1] = found->curve[k];
    }
}

static void describe(const spectrum_job *job) {
    pnd_result *result = job->call->result;
    const spectrum *found = &job->found;
    size_t count = (size_t)found->peak_count;
    double *frequencies = result_add_vector(result, "frequencies", NULL, count);
    double *amplitudes = result_add_vector(result, "amplitudes", NULL, count);
    double *phases = result_add_vector(result, "phases", NULL, count);
    for (size_t i = 0; i < count && !result_failed(result); i++) {
        frequencies[i] = found->peaks[i].frequency;
        amplitudes[i] = found->peaks[i].amplitude;
        phases[i] = found->peaks[i].phase;
    }
    result_add_text(result, "of", "%s", job->column.name);
    result_add_text(result, "unit", "%s", job->column.unit);
    result_add_number(result, "skip", job->skip);
    result_add_number(result, "time", job->time);
    result_add_number(result, "resolution", found->resolution);
    result_set_extras(result, true);
    describe_curve(result, found, job->column.unit);
    if (found->is_flat)
        CALL_NOTE(job->call, "%s does not swing in this time, so it has no peaks", job->column.name);
    else if (count == 0)
        CALL_NOTE(job->call, "no peak stands out. Chaos and noise have such a spectrum, and so has too short a `time`");
}

/* Where the angles have their zero makes no difference to a spectrum, so the reader need not ask. */
static pnd_status read_columns(const spectrum_job *job, const pnd_options *options, const char *verbatim,
                               recording *data, pnd_error *error) {
    pnd_options all = *options;
    if (!(all.entries = calloc((size_t)all.count + 2, sizeof *all.entries)))
        return FAIL_NO_MEMORY(error);
    all.count = 0;
    all.entries[all.count++] = (option_entry){.name = (char[]){"zero"}, .text = (char[]){"auto"}};
    char heading[HEADING_SIZE];
    snprintf(heading, sizeof heading, "%s", verbatim ? verbatim : "");
    option_entry plain = {.name = (char[]){RECORDING_VERBATIM}, .text = heading};
    if (verbatim)
        all.entries[all.count++] = plain;
    for (int i = 0; i < options->count; i++)
        all.entries[all.count++] = options->entries[i];
    pnd_status status = recording_from_options(job->call->scene, &all, data, error);
    free(all.entries);
    return status;
}

static bool has_measurement(const recording_layout *layout) {
    for (int i = 0; i < layout->column_count; i++)
        if (*layout->columns[i].name && strcmp(layout->columns[i].name, "t") != 0)
            return true;
    return false;
}

/* A column that is no variable of the scene, such as a voltage or an acceleration, has a spectrum too. */
static pnd_status read_recording(spectrum_job *job, const pnd_options *options, pnd_error *error) {
    if (!options)
        return PND_OK;
    recording *data = &job->data;
    pnd_status status = read_columns(job, options, NULL, data, error);
    bool understood = has_measurement(&data->layout);
    if (status == PND_OK && (!data->rows || (job->measured = find_channel(data, job->of))))
        return PND_OK;
    if (status != PND_OK && (status != PND_BAD_FILE || (understood && !job->of)))
        return status;
    recording_free(data);
    job->measured = data->channels;
    bool keep_reason = status != PND_OK && understood;
    pnd_status again = read_columns(job, options, job->of ? job->of : "", data, keep_reason ? NULL : error);
    return again != PND_OK && keep_reason ? status : again;
}

/* The time from `skip` after which the series stays at rest, if that is under half of it; otherwise 0. */
static double time_to_rest(const spectrum_job *job) {
    const spectrum_request *series = &job->series;
    size_t end = series->count;
    while (end > 0 && isnan(series->values[end - 1]))
        end--;
    double last = end ? series->values[end - 1] : 0, furthest = 0;
    for (size_t i = 0; i < end; i++)
        furthest = fmax(furthest, fabs(series->values[i] - last));
    if (!(furthest > 1e-9 * fmax(fabs(last), series->scale)))
        return 0;
    while (!(fabs(series->values[end - 1] - last) > AT_REST * furthest))
        end--;
    double moving = series->times[end] - job->skip;
    return moving < job->time / 2 && (end >= SPECTRUM_MIN_SAMPLES || !job->data.rows) ? moving : 0;
}

/* The window sees the middle of the time, so it would find little of a motion that is over by then. */
static pnd_status take_series(spectrum_job *job, pnd_error *error) {
    bool time_is_given = !isnan(job->time);
    if (job->data.rows)
        describe_recording(job);
    TRY(job->data.rows ? take_recording(job, error) : sample_run(job, error));
    double moving = time_to_rest(job);
    if (moving == 0)
        return PND_OK;
    CALL_NOTE(job->call, "%s has come to rest after %.3g s, so %s", job->column.name, moving,
              time_is_given ? "these peaks show little of its motion; give no more `time` than that"
                            : "the spectrum is of that time alone");
    if (time_is_given)
        return PND_OK;
    job->time = moving;
    return job->data.rows ? take_recording(job, error) : sample_run(job, error);
}

static pnd_status find(spectrum_job *job, const pnd_options *options, pnd_error *error) {
    TRY(option_seconds(options, "skip", &job->skip, error));
    TRY(option_seconds(options, "time", &job->time, error));
    TRY(option_integer(options, "peaks", 1, SPECTRUM_MAX_PEAKS, &job->series.most_peaks, error));
    TRY(read_recording(job, options, error));
    static const char *const of_a_recording[] = {"columns", "run", "rate", "zero", "y-axis", "pivot", "from", "to"};
    for (int i = 0; i < COUNT_OF(of_a_recording) && !job->data.rows; i++)
        if (option_find(options, of_a_recording[i]))
            return FAIL(error, PND_BAD_ARGUMENT, "`%s` describes a recording, so it needs `data` FILE",
                        of_a_recording[i]);
    TRY(take_series(job, error));
    TRY(spectrum_begin(&job->found, &job->series, error));
    for (long budget = SLICE; !spectrum_advance(&job->found, &budget); budget = SLICE)
        TRY(watcher_report(&job->call->watcher, 2.0 / 3, error));
    bool tipped = false;
    if (!job->data.rows)
        TRY(poise_try(job->call->scene, job->skip + job->time, &job->call->watcher, &tipped, error));
    if (tipped)
        CALL_NOTE(job->call, "the start is an unstable equilibrium, and only rounding tips it over, so rounding sets "
                             "these frequencies; move the start a little");
    describe(job);
    return PND_OK;
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    spectrum_job job = {call, option_text(options, "of"), .time = NAN, .series.most_peaks = USUAL_PEAKS};
    pnd_status status = find(&job, options, error);
    spectrum_free(&job.found);
    recording_free(&job.data);
    pnd_sim_free(job.sim);
    free(job.samples);
    return status;
}

pnd_status pnd_spectrum(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"spectrum", "of skip time peaks " RECORDING_OPTION_NAMES, work};
    return call_run(&kind, NULL, scene, options, result, error);
}
