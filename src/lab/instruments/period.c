#include "lab/instruments/period.h"

#define MOST_DIGITS 7
#define REPEATS 1e-5        /* the misfit of a motion that repeats */
#define NEARLY_REPEATS 1e-3 /* and of a part of that, which is then the period of a motion that is still settling */
#define STEADY 4e-3         /* the spread of the times between the maxima of a swing that dies away or grows */
#define STEADY_SWINGS 8
#define OVERDUE 1.5 /* periods since the last maximum, after which the swing has ended */

static double span(const waveform *wave, int from, int maxima) {
    return wave->maxima[from].t - wave->maxima[from + maxima].t;
}

/* How far the latest maxima are from those `lag` before them, relative to the period and to the column's range. */
static double misfit(const waveform *wave, int lag) {
    int pairs = lag + 2;
    if (pairs + lag > wave->maximum_count)
        return INFINITY;
    double period = span(wave, 0, lag), range = wave->tally.highest - wave->tally.lowest, worst = 0;
    for (int i = 0; i < pairs; i++) {
        worst = fmax(worst, fabs(span(wave, i, lag) / period - 1));
        worst = fmax(worst, fabs(wave->maxima[i].height - wave->maxima[i + lag].height) / range);
    }
    return worst;
}

static period_reading reading_of(double seconds, double doubt) {
    period_reading reading = {seconds, 1};
    for (double unit = 0.1; reading.digits < MOST_DIGITS && doubt < unit; reading.digits++)
        unit /= 10;
    return reading;
}

/* A wave may have many maxima in a period, as after a doubling. */
static period_reading find_repeat(const waveform *wave) {
    for (int lag = 1; 2 * lag < wave->maximum_count; lag++) {
        if (misfit(wave, lag) > REPEATS)
            continue;
        int least = 1;
        while (lag % least != 0 || misfit(wave, least) > NEARLY_REPEATS)
            least++;
        return reading_of(span(wave, 0, least), misfit(wave, least));
    }
    return (period_reading){NAN, 0};
}

/* One mode of several keeps its time while it dies away. */
static period_reading find_steady_swing(const waveform *wave) {
    if (wave->maximum_count <= STEADY_SWINGS)
        return (period_reading){NAN, 0};
    double mean = span(wave, 0, STEADY_SWINGS) / STEADY_SWINGS, spread = 0;
    int falls = 0;
    for (int i = 0; i < STEADY_SWINGS; i++) {
        double off = fabs(span(wave, i, 1) / mean - 1);
        spread = off > spread ? off : spread; /* gcc 12 for aarch64 crashes on fmax here */
        falls += wave->maxima[i].height < wave->maxima[i + 1].height;
    }
    bool one_way = falls == 0 || falls == STEADY_SWINGS;
    bool steady = spread < STEADY && (one_way || misfit(wave, 1) < 5 * STEADY);
    return steady ? reading_of(mean, spread) : (period_reading){NAN, 0};
}

period_reading period_read(const trajectory *of) {
    const waveform *wave = &of->wave;
    period_reading reading = {NAN, 0};
    if (!of->sim || wave->maximum_count < 2)
        return reading;
    /* With one coordinate and nothing to push it, the motion can only swing, and one swing tells its time. */
    const system_model *model = sim_model(of->sim);
    if (model->size == 2 && !model->driven && !sim_law(of->sim) && wave->column.variable >= 0)
        reading = (period_reading){span(wave, 0, 1), MOST_DIGITS};
    else
        reading = find_repeat(wave);
    if (isnan(reading.seconds) && !model->driven)
        reading = find_steady_swing(wave);
    return sim_time(of->sim) - wave->maxima[0].t < OVERDUE * reading.seconds ? reading : (period_reading){NAN, 0};
}
