/* Channels from tracked points: each is on one link, and the next link swings about it. */
#include "fit/recording/reader.h"

#include "fit/recording/samples.h"
#include "fit/recording/tracks.h"

#include <math.h>

#define STILL 0.02    /* a track that moves less than this share of the liveliest one marks the pivot */
#define SLACK 0.08    /* how far a link's length may vary, as a share of it */
#define UNSURE 0.05   /* how large a share of the radius its error may be */
#define FLAT 0.2      /* how much a small swing may move up and down, as a share of its sideways motion */
#define MOST_METRES 8 /* a longer link with no unit is in pixels, or centimetres */

typedef struct {
    marker_path tracks[MAX_CHANNELS + 1]; /* `column` is the place of x in the choice */
    int count;
    size_t rows;
    circle pivot;
    marker_path cart;                                                /* if the scene has one */
    double radii[MAX_CHANNELS + 1], radius_errors[MAX_CHANNELS + 1]; /* of each track from its joint */
    const char *pivot_source;
} tracked_chain;

static void swap_tracks(tracked_chain *seen, int a, int b) {
    marker_path kept = seen->tracks[a];
    seen->tracks[a] = seen->tracks[b];
    seen->tracks[b] = kept;
}

static void gather_tracks(recording_reader *from, tracked_chain *seen) {
    for (int i = 1; i + 1 < from->choice.count; i += 2)
        seen->tracks[seen->count++] = (marker_path){from->numbers.values[i], from->numbers.values[i + 1], i};
    for (int mark = -1; mark <= 0; mark++) { /* what tracking scripts write when they see nothing */
        size_t lost = 0;
        for (int i = 0; i < seen->count; i++)
            lost += marker_drop_marks(&seen->tracks[i], seen->rows, mark);
        if (lost > 0)
            text_printf(&from->data->account, "(%d, %d) is taken to mark a lost frame, in %zu of the points\n", mark,
                        mark, lost);
    }
    for (int i = 1; i < from->choice.count; i++)
        for (size_t row = 0; row < seen->rows; row++)
            from->numbers.values[i][row] *= from->choice.at[i].is.scale;
}

/* Takes the pivot from the option, or from a track that stays still or is named x0, y0. */
static void take_known_pivot(const recording_reader *from, tracked_chain *seen) {
    double liveliest = 0;
    for (int i = 0; i < seen->count; i++)
        liveliest = fmax(liveliest, marker_extent(&seen->tracks[i], seen->rows).radius);
    for (int i = 0; i < seen->count && !seen->pivot_source; i++) {
        circle extent = marker_extent(&seen->tracks[i], seen->rows);
        if (seen->count == 1 || (extent.radius >= STILL * liveliest && from->choice.at[seen->tracks[i].column].is.part))
            continue;
        seen->pivot = extent;
        seen->pivot_source = "from the track that stays still";
        for (seen->count--; i < seen->count; i++)
            seen->tracks[i] = seen->tracks[i + 1];
    }
    if (from->options->has_pivot) {
        seen->pivot.x = from->options->pivot[0] * from->choice.at[1].is.scale;
        seen->pivot.y = from->options->pivot[1] * from->choice.at[2].is.scale;
        seen->pivot_source = "as given";
    }
}

/* A cart's track is the one named x0, y0, or else the most level. The others become positions from the cart. */
static pnd_status take_cart(const recording_reader *from, tracked_chain *seen, pnd_error *error) {
    if (seen->count < 2 || from->options->has_pivot)
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: a cart's pivot moves, so track it as well as the links, and give no `pivot`",
                    from->table.name, reader_top_line(from));
    int cart = 0;
    for (int i = 1; i < seen->count && from->choice.at[1].is.part != 0; i++)
        if (samples_summarise(seen->tracks[i].y, seen->rows).deviation <
            samples_summarise(seen->tracks[cart].y, seen->rows).deviation)
            cart = i;
    seen->cart = seen->tracks[cart];
    for (seen->count--; cart < seen->count; cart++)
        seen->tracks[cart] = seen->tracks[cart + 1];
    for (int i = 0; i < seen->count; i++)
        for (size_t row = 0; row < seen->rows; row++) {
            seen->tracks[i].x[row] -= seen->cart.x[row];
            seen->tracks[i].y[row] -= seen->cart.y[row];
        }
    seen->pivot_source = "on the cart";
    return PND_OK;
}

/* How far a track is from being the end of link `place`, counted from 0. */
static double misfit_as(const tracked_chain *seen, int place, int candidate) {
    if (place == 0 && !seen->pivot_source)
        return marker_circle(&seen->tracks[candidate], seen->rows).scatter;
    double mean, deviation;
    marker_distance(place ? &seen->tracks[place - 1] : NULL, &seen->pivot, &seen->tracks[candidate], seen->rows, &mean,
                    &deviation);
    return deviation;
}

/* Tracks are saved in the order they were made. One moves up the chain only if it clearly fits better there. */
static void order_tracks(tracked_chain *seen) {
    for (int place = 0; place + 1 < seen->count; place++)
        for (int other = place + 1; other < seen->count; other++)
            if (3 * misfit_as(seen, place, other) < misfit_as(seen, place, place))
                swap_tracks(seen, place, other);
}

static const char *track_label(const recording_reader *from, const marker_path *of, char out[LABEL_SIZE]) {
    return table_label(&from->table, from->choice.at[of->column].column, out);
}

/* Phones save their sensors under the headings x, y and z too. */
static const char *sensor_hint(const recording_reader *from) {
    for (int i = 0; i < from->table.columns; i++)
        if (text_equal_fold(from->table.headings[i].text, "z"))
            return ". If x, y and z are an accelerometer's, record the gyroscope instead; name a gyroscope's axis as "
                   "in `columns` rate1=z";
    return "";
}

/* A small swing is too flat to show its circle, but its x alone gives the angle, if that is a true length. */
static bool take_as_sideways(recording_reader *from, const tracked_chain *seen) {
    const marker_path *end = seen->tracks;
    if (from->model->size != 2 || from->choice.count != 3 ||
        !(samples_summarise(end->y, seen->rows).deviation < FLAT * samples_summarise(end->x, seen->rows).deviation))
        return false;
    for (size_t row = 0; row < seen->rows; row++)
        end->x[row] /= from->choice.at[1].is.scale;
    if (reader_take_sideways(from, NULL) != PND_OK)
        return false;
    text_append(&from->data->account, "the swing is too small to show where its pivot is, so y is not used\n");
    from->choice.count = 2;
    from->choice.positions = false;
    return true;
}

static pnd_status find_pivot(recording_reader *from, tracked_chain *seen, pnd_error *error) {
    char label[LABEL_SIZE];
    size_t slips = marker_drop_slips(&seen->tracks[0], seen->rows);
    if (slips > 0)
        text_printf(&from->data->account,
                    "link 1's track lies far off its circle in %zu of the rows, which count as lost\n", slips);
    seen->pivot = marker_circle(&seen->tracks[0], seen->rows);
    seen->pivot_source = "from a circle through link 1's track";
    if (!(seen->pivot.radius_error < UNSURE * seen->pivot.radius))
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the track in %s does not show where the pivot is. If it is a short arc, add `pivot` X,Y; "
                    "if it is no arc, track every joint%s",
                    from->table.name, reader_top_line(from), track_label(from, &seen->tracks[0], label),
                    sensor_hint(from));
    double rounding = marker_rounding_error(&seen->tracks[0], seen->rows, &seen->pivot);
    from->data->pivot_doubt = fmax(seen->pivot.radius_error, rounding) / seen->pivot.radius;
    return PND_OK;
}

bool length_is_in_metres(double length, const char *unit) {
    return *unit ? *unit == 'm' : length < MOST_METRES;
}

static const char *length_unit(const column_meaning *is) {
    return !*is->unit ? "" : is->unit[0] == 'p' ? "px" : "m";
}

static pnd_status describe_part(recording_reader *from, tracked_chain *seen, int part, pnd_error *error) {
    char x[LABEL_SIZE], y[LABEL_SIZE];
    const marker_path *end = &seen->tracks[part];
    const column_meaning *is = &from->choice.at[end->column].is;
    double length, deviation;
    marker_distance(part ? end - 1 : NULL, &seen->pivot, end, seen->rows, &length, &deviation);
    if (!(deviation < SLACK * length))
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the track in %s does not keep its distance from %s, so it is not the end of link %d. Track "
                    "every joint, or name the tracks with `columns`",
                    from->table.name, reader_top_line(from), track_label(from, end, x),
                    part ? "the track before it" : "one pivot", part + 1);
    seen->radii[part] = length;
    seen->radius_errors[part] = deviation + (part ? 0 : from->data->pivot_doubt * length);
    text_printf(&from->data->account, "angle%d is from %s and %s, %.4g%s%s from %s\n", part + 1,
                track_label(from, end, x), table_label(&from->table, from->choice.at[end->column + 1].column, y),
                length, *is->unit ? " " : "", length_unit(is), part ? "the joint before" : "the pivot");
    return PND_OK;
}

static pnd_status describe_pivot(recording_reader *from, const tracked_chain *seen, pnd_error *error) {
    if (!seen->cart.x) {
        text_printf(&from->data->account, "the pivot is at (%.4g, %.4g), %s",
                    seen->pivot.x / from->choice.at[1].is.scale, seen->pivot.y / from->choice.at[2].is.scale,
                    seen->pivot_source);
        return PND_OK;
    }
    char label[LABEL_SIZE];
    const char *unit = length_unit(&from->choice.at[seen->cart.column].is);
    if (!length_is_in_metres(seen->radii[0], unit))
        return FAIL(
            error, PND_BAD_FILE,
            "%s:%d: a cart's travel cannot be in pixels; calibrate the film, or put the unit in the heading of %s",
            from->table.name, reader_top_line(from), track_label(from, &seen->cart, label));
    text_printf(&from->data->account, "the pivot is on the cart, whose position is %s, in m%s",
                track_label(from, &seen->cart, label), *unit ? "" : " (assumed)");
    return PND_OK;
}

/* Gives the chosen columns the numbers of the links that they turned out to be on, with 0 for the pivot. */
static void number_tracks(column_choice *choice, const tracked_chain *seen) {
    for (int i = 1; i < choice->count; i++)
        choice->at[i].is.part = 0;
    for (int part = 0; part < seen->count; part++)
        for (int axis = 0; axis < 2; axis++)
            choice->at[seen->tracks[part].column + axis].is.part = part + 1;
}

/* Writes each link's angles over the x of its track, from the tip inward so that each joint is still there. */
static void turn_into_angles(const tracked_chain *seen, const fitting_ops *system, double up) {
    for (int part = seen->count - 1; part >= 0; part--) {
        const marker_path *end = &seen->tracks[part];
        for (size_t i = 0; i < seen->rows; i++) {
            double x = part ? end[-1].x[i] : seen->pivot.x, y = part ? end[-1].y[i] : seen->pivot.y;
            end->x[i] = system->part_angle(end->x[i] - x, up * (end->y[i] - y));
        }
    }
}

pnd_status reader_take_positions(recording_reader *from, pnd_error *error) {
    tracked_chain seen = {.rows = from->data->rows};
    gather_tracks(from, &seen);
    if (from->model->cart)
        TRY(take_cart(from, &seen, error));
    else
        take_known_pivot(from, &seen);
    TRY(reader_check_part(from, seen.count, error));
    if (!from->choice.numbered)
        order_tracks(&seen);
    number_tracks(&from->choice, &seen);
    if (!seen.pivot_source && find_pivot(from, &seen, error) != PND_OK)
        return take_as_sideways(from, &seen) ? PND_OK : PND_BAD_FILE;
    for (int part = 0; part < seen.count; part++)
        TRY(describe_part(from, &seen, part, error));
    bool y_is_down = from->options->y == Y_DOWN;
    TRY(describe_pivot(from, &seen, error));
    text_printf(&from->data->account, "; y points %s\n", y_is_down ? "down" : "up");
    turn_into_angles(&seen, from->model->system->fitting, y_is_down ? -1 : 1);
    for (int part = 0; part < seen.count; part++) {
        channel *made = reader_add_channel(from, seen.tracks[part].column, angle_variable(from->model, part + 1));
        samples_unwrap(from->data->times, made->values, seen.rows);
        made->radius = seen.radii[part];
        made->radius_error = seen.radius_errors[part];
        made->radius_unit = length_unit(&from->choice.at[seen.tracks[part].column].is);
    }
    if (seen.cart.x)
        reader_add_channel(from, seen.cart.column, 0);
    return PND_OK;
}
