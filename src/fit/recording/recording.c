#include "fit/recording/reader.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_TILT (20 * DEGREE) /* that is left to the fit without a question */
#define LARGEST_VALUE 1e9          /* in SI units */

recording_options recording_defaults(const pnd_scene *scene) {
    return (recording_options){.scene = scene, .from = -INFINITY, .to = INFINITY};
}

channel channel_of(const system_model *model, int variable, double *values) {
    const state_variable *about = variable < model->size ? &model->variables[variable] : NULL;
    const column_info *column = measured_column(model, variable);
    channel made = {about ? variable : NO_VARIABLE,
                    "",
                    column->unit,
                    about && about->rate < 0,
                    about && about->periodic,
                    .values = values,
                    .column = (int)(column - model->columns)};
    memcpy(made.name, column->name, sizeof made.name);
    return made;
}

static const char *part_name(const recording_reader *from) {
    const char *name = scene_schema_of(from->options->scene)->part_name;
    return name ? name : "coordinate";
}

int reader_top_line(const recording_reader *from) {
    return table_top_line(&from->table);
}

pnd_status reader_check_part(const recording_reader *from, int part, pnd_error *error) {
    key_id size_key = scene_schema_of(from->options->scene)->size_key;
    if (angle_variable(from->model, part) >= 0 && part <= MAX_CHANNELS)
        return PND_OK;
    return FAIL(error, PND_BAD_FILE, "%s:%d: the file measures %s %d, but %s is %d; set that, or choose with `columns`",
                from->table.name, reader_top_line(from), part_name(from), part,
                size_key ? size_key->name : "the number of angles", model_angle_count(from->model));
}

channel *reader_add_channel(recording_reader *from, int chosen, int variable) {
    channel *added = &from->data->channels[from->data->channel_count++];
    *added = channel_of(from->model, variable, from->numbers.values[chosen]);
    from->numbers.values[chosen] = NULL;
    return added;
}

/* Takes u out of the choice. Where it is lost, it stays as it was. */
static pnd_status take_input(recording_reader *from, pnd_error *error) {
    const chosen_column *source = &from->choice.at[from->choice.count - 1];
    if (source->is.role != COLUMN_INPUT)
        return PND_OK;
    recording *data = from->data;
    double *values = from->numbers.values[--from->choice.count];
    samples_summary all = samples_summarise(values, data->rows);
    if (all.count == 0 || values[all.farthest] == 0)
        return PND_OK;
    if (fabs(values[all.farthest]) > LARGEST_VALUE)
        return FAIL(error, PND_BAD_FILE, "%s:%d: u is too large to be a measurement", from->table.name,
                    from->numbers.lines[all.farthest]);
    for (size_t i = 0; i < data->rows; i++)
        values[i] = !isnan(values[i]) ? values[i] * source->is.scale : i ? values[i - 1] : 0;
    data->input = values;
    from->numbers.values[from->choice.count] = NULL;
    char label[LABEL_SIZE];
    text_printf(&data->account, "u is %s: %s, in %s%s\n", table_label(&from->table, source->column, label),
                from->model->input_name, from->model->input_unit, source->is.scale < 0 ? ", reversed" : "");
    if (all.count < data->rows)
        text_printf(&data->account, "u is lost in %zu of the rows, and taken to stay as it was\n",
                    data->rows - all.count);
    return PND_OK;
}

static pnd_status check_channel(const recording_reader *from, const channel *measured, pnd_error *error) {
    recording *data = from->data;
    samples_summary all = samples_summarise(measured->values, data->rows);

    if (all.count < FEWEST_ROWS)
        return FAIL(error, PND_BAD_FILE, "%s:%d: %s has only %zu values; leave it out with `columns`", from->table.name,
                    reader_top_line(from), measured->name, all.count);
    if (fabs(measured->values[all.farthest]) > LARGEST_VALUE)
        return FAIL(error, PND_BAD_FILE, "%s:%d: %s is too large to be a measurement", from->table.name,
                    from->numbers.lines[all.farthest], measured->name);
    if (all.count < data->rows)
        text_printf(&data->account, "%s is lost in %zu of the rows\n", measured->name, data->rows - all.count);
    return PND_OK;
}

/* A link that swings to and fro without ever hanging is measured from some other direction. So is a tracked one that
 * spends most of its time on top. */
static pnd_status question_zero(const recording_reader *from, const channel *measured, pnd_error *error) {
    const recording *data = from->data;
    samples_summary all = samples_summarise(measured->values, data->rows);
    double evenness, middle = samples_mean_direction(measured->values, data->rows);
    bool hangs = floor(all.low / TAU) != floor(all.high / TAU) || fabs(middle) < LARGEST_TILT || all.low == 0;
    bool stands = from->choice.positions && measured == data->channels && fabs(middle) > 0.75 * PI;
    if ((hangs && !stands) ||
        samples_crossings(data->times, measured->values, data->rows, all.mean, all.deviation / 2, &evenness) < 3)
        return PND_OK;
    if (from->choice.positions && fabs(middle) > PI / 2)
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: %s %d swings above its pivot. If y grows downward, as in a picture, add `y-axis` down; "
                    "if not, `y-axis` up",
                    from->table.name, reader_top_line(from), part_name(from), measured->variable / 2 + 1);
    return FAIL(error, PND_BAD_FILE,
                "%s:%d: %s %d swings about %.0f° and never through 0, which should be hanging. Say where zero is "
                "with `zero` up, left, right or auto, or give what a hanging link reads, as in `zero` %.0fdeg",
                from->table.name, reader_top_line(from), part_name(from), measured->variable / 2 + 1, middle / DEGREE,
                middle / DEGREE);
}

static pnd_status move_zero(const recording_reader *from, channel *measured, pnd_error *error) {
    const recording_options *options = from->options;
    recording *data = from->data;
    bool from_x_axis = options->zero == ZERO_UNSAID && measured == data->channels && from->choice.at[1].is.polar &&
                       fabs(samples_mean_direction(measured->values, data->rows) + PI / 2) < PI / 6;
    if (options->zero == ZERO_UNSAID && !from_x_axis)
        return from->model->driven || data->input || options->y != Y_UNSAID ? PND_OK
                                                                            : question_zero(from, measured, error);
    double hanging = options->zero == ZERO_AUTO ? samples_mean_direction(measured->values, data->rows)
                     : from_x_axis              ? -PI / 2
                                                : options->hanging;
    text_printf(&data->account, "%s reads %s%.4g° when hanging\n", measured->name,
                options->zero == ZERO_AUTO ? "about " : "", hanging / DEGREE);
    size_t first = 0;
    while (isnan(measured->values[first]))
        first++;
    hanging += TAU * round((measured->values[first] - hanging) / TAU);
    for (size_t i = 0; i < data->rows; i++)
        measured->values[i] -= hanging;
    return PND_OK;
}

/* The channel has the heading's own name and unit, as in "Voltage (mV)". */
static pnd_status take_verbatim(recording_reader *from, pnd_error *error) {
    recording *data = from->data;
    int column = from->choice.at[1].column;
    const char *heading = from->table.headings[column].text, *bracket = heading + strcspn(heading, "([");
    int length = (int)(bracket - heading);
    while (length > 0 && heading[length - 1] == ' ')
        length--;
    channel *made = &data->channels[data->channel_count++];
    *made = (channel){NO_VARIABLE, .unit = data->verbatim_unit, .values = from->numbers.values[1]};
    from->numbers.values[1] = NULL;
    if (length > 0)
        snprintf(made->name, sizeof made->name, "%.*s", length, heading);
    else
        snprintf(made->name, sizeof made->name, "column %d", column + 1);
    if (*bracket)
        snprintf(data->verbatim_unit, sizeof data->verbatim_unit, "%.*s", (int)strcspn(bracket + 1, ")]"), bracket + 1);
    utf8_clean(made->name);
    utf8_clean(data->verbatim_unit);
    char label[LABEL_SIZE];
    text_printf(&data->account, "%s is taken as it stands\n", table_label(&from->table, column, label));
    return check_channel(from, made, error);
}

static void describe_unmeasured(const recording_reader *from) {
    recording *data = from->data;
    key_id size_key = scene_schema_of(from->options->scene)->size_key;
    text_printf(&data->account, "only %d of the scene's %d %ss %s measured", data->channel_count, from->model->size / 2,
                part_name(from), data->channel_count == 1 ? "is" : "are");
    if (size_key && !from->model->cart && !scene_is_set(from->options->scene, size_key))
        text_printf(&data->account, "; if there is no other, set %s=%d", size_key->name, data->channel_count);
    text_append(&data->account, "\n");
}

static pnd_status read_table(recording_reader *from, const char *contents, const char *name, pnd_error *error) {
    TRY(reader_open(from, contents, name, error));
    TRY(reader_take_rows(from, error));
    if (from->options->verbatim)
        return take_verbatim(from, error);
    TRY(take_input(from, error));
    TRY(from->choice.positions  ? reader_take_positions(from, error)
        : from->choice.sideways ? reader_take_sideways(from, error)
                                : reader_take_variables(from, error));
    recording *data = from->data;
    for (int i = 0; i < data->channel_count; i++) {
        TRY(check_channel(from, &data->channels[i], error));
        if (data->channels[i].periodic)
            TRY(move_zero(from, &data->channels[i], error));
    }
    if (data->channel_count < from->model->size / 2 && data->channels[data->channel_count - 1].variable != NO_VARIABLE)
        describe_unmeasured(from);
    if (isinf(from->options->from) && !from->model->driven && !data->input)
        recording_skip_held_start(data);
    data->unsure_zero = from->options->zero == ZERO_AUTO;
    return data->account.failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

pnd_status recording_parse(char *contents, const char *name, const recording_options *options, recording *data,
                           pnd_error *error) {
    *data = (recording){0};
    cells_plain_text(contents);
    labels_into_table(contents);
    recording_reader from = {.options = options, .data = data};
    pnd_status status = read_table(&from, contents, name, error);
    pnd_status described = reader_describe_columns(&from, error);
    status = described == PND_OK ? status : described;
    rows_free(&from.numbers);
    free(from.left_out);
    model_release(from.model);
    return table_close(&from.table, status, error);
}

pnd_status recording_read(const char *path, const recording_options *options, recording *data, pnd_error *error) {
    *data = (recording){0};
    text contents = {0};
    pnd_status status = rows_read_file(path, &contents, error);
    if (status == PND_OK)
        status = contents.size ? recording_parse(contents.data, path, options, data, error)
                               : FAIL(error, PND_BAD_FILE, "%s is empty", path);
    text_free(&contents);
    return status;
}

void recording_free(recording *data) {
    for (int i = 0; i < data->channel_count; i++)
        free(data->channels[i].values);
    free(data->times);
    free(data->input);
    text_free(&data->account);
    free(data->layout.columns);
    text_free(&data->layout.runs);
    *data = (recording){0};
}
