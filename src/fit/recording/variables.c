/* Channels from columns of angles, rates and other state variables. */
#include "fit/recording/reader.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <string.h>

#define FASTEST_SWING 40 /* rad/s, RMS: no pendulum that swings to and fro is faster */

/* Whether angles that were taken as radians make a motion that no pendulum has: leaps from row to row, or swings of
 * over a turn that are regular or very fast. */
static bool can_only_be_degrees(const double *times, const double *angles, size_t rows, int part,
                                const system_model *model) {
    samples_summary all = samples_summarise(angles, rows);
    if (all.high - all.low < TAU + 0.5)
        return false;
    double steps = 0, leaps = 0, squares = 0, evenness;
    for (size_t i = 1; i < rows; i++) {
        double step = fabs(angles[i] - angles[i - 1]);
        if (isnan(step))
            continue;
        steps++;
        leaps += step > 1.5;
        squares += pow(step / (times[i] - times[i - 1]), 2);
    }
    int passes = samples_crossings(times, angles, rows, all.mean, PI, &evenness);
    if (leaps > steps / 4 || (passes >= 2 && squares > steps * FASTEST_SWING * FASTEST_SWING))
        return true;
    /* Left to itself, a single link never swings back through a whole turn, and the first of several not regularly. */
    return part == 1 && !model->driven && (model->size == 2 ? passes >= 2 : passes >= 4 && evenness > 0.7);
}

static pnd_status question_unit(const recording_reader *from, int chosen, pnd_error *error) {
    const chosen_column *source = &from->choice.at[chosen];
    const double *values = from->numbers.values[chosen];
    samples_summary all = samples_summarise(values, from->data->rows);
    bool is_rate = source->is.role == COLUMN_RATE;
    if (*source->is.unit ||
        (is_rate ? all.deviation < FASTEST_SWING
                 : !can_only_be_degrees(from->data->times, values, from->data->rows, source->is.part, from->model)))
        return PND_OK;
    char label[LABEL_SIZE];
    const char *degrees = is_rate ? "deg/s" : "deg", *radians = is_rate ? "rad/s" : "rad";
    return FAIL(error, PND_BAD_FILE,
                "%s:%d: %s has no unit, so it would be read in radians, but it reaches %g and moves as if in degrees. "
                "Put (%s) or (%s) in its heading, or name it in `columns` as %s%d:%s",
                from->table.name, from->numbers.lines[all.farthest], table_label(&from->table, source->column, label),
                values[all.farthest], degrees, radians, is_rate ? "rate" : "angle", source->is.part, degrees);
}

static pnd_status add_angle_before(const recording_reader *from, channel *joint, int part, pnd_error *error) {
    if (joint == from->data->channels || joint[-1].variable != angle_variable(from->model, part - 1))
        return FAIL(error, PND_BAD_FILE, "%s:%d: joint%d is measured from link %d, whose angle is not in the file",
                    from->table.name, reader_top_line(from), part, part - 1);
    for (size_t i = 0; i < from->data->rows; i++)
        joint->values[i] += joint[-1].values[i];
    return PND_OK;
}

/* Tracker saves θr without its unit. It keeps within a turn, and unless the axes were turned, it swings about -90°. */
static void find_polar_unit(column_meaning *is, const double *angles, size_t rows) {
    samples_summary all = samples_summarise(angles, rows);
    bool degrees = fabs(angles[all.farthest]) > TAU;
    if (!is->polar || *is->unit || !(degrees || (all.high < 0 && fabs(all.mean + PI / 2) < PI / 6)))
        return;
    column_meaning unit = heading_read(degrees ? "θ (deg)" : "θ (rad)");
    memcpy(is->unit, unit.unit, sizeof is->unit);
    is->scale *= unit.scale;
}

static pnd_status take_column(recording_reader *from, int chosen, pnd_error *error) {
    column_meaning *is = &from->choice.at[chosen].is;
    find_polar_unit(is, from->numbers.values[chosen], from->data->rows);
    int variable = is->part;
    if (is->role != COLUMN_VARIABLE) {
        TRY(reader_check_part(from, is->part, error));
        TRY(question_unit(from, chosen, error));
        variable = angle_variable(from->model, is->part) + (is->role == COLUMN_RATE);
    }
    bool is_relative = is->role == COLUMN_JOINT && is->part > 1;
    channel *made = reader_add_channel(from, chosen, variable);
    made->unsure_unit = is->role != COLUMN_VARIABLE && !*is->unit;
    for (size_t i = 0; i < from->data->rows; i++)
        made->values[i] *= is->scale;
    char label[LABEL_SIZE];
    text *account = &from->data->account;
    text_printf(account, "%s is %s, in %s%s%s%s", made->name,
                table_label(&from->table, from->choice.at[chosen].column, label), *is->unit ? is->unit : made->unit,
                *is->unit ? "" : " (assumed)", is->scale < 0 ? ", reversed" : "",
                is_relative ? ", from the link before" : "");
    if (made->periodic && samples_unwrap(from->data->times, made->values, from->data->rows) > 0)
        text_append(account, ", unwrapped");
    text_append(account, "\n");
    return is_relative ? add_angle_before(from, made, is->part, error) : PND_OK;
}

pnd_status reader_take_variables(recording_reader *from, pnd_error *error) {
    if (from->choice.gyroscope) {
        int axis = 1;
        TRY(reader_find_axis(from, &axis, error));
        for (int i = 1; i < from->choice.count; i++)
            from->choice.at[i].is.role = i == axis ? COLUMN_RATE : COLUMN_NONE;
        return take_column(from, axis, error);
    }
    for (int i = 1; i < from->choice.count; i++) {
        column_meaning *is = &from->choice.at[i].is;
        bool of_body = is->role == COLUMN_VARIABLE && is->part >= from->model->size;
        samples_summary all = samples_summarise(from->numbers.values[i], from->data->rows);
        if (of_body && (from->data->channel_count == MAX_CHANNELS || !(all.high - all.low > 1e-12)))
            is->role = COLUMN_NONE;
        else
            TRY(take_column(from, i, error));
    }
    if (from->data->channel_count == 0)
        return FAIL(error, PND_BAD_FILE, "%s: the recording shows no motion", from->table.name);
    return PND_OK;
}
