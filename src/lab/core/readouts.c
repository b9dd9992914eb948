#include "lab/core/readouts.h"

#include <stdarg.h>
#include <stdio.h>

static void add_text(readouts *list, unsigned flags, const char *label, int number, const char *format, ...)
    PRINTF_LIKE(5, 6);
static void add_text(readouts *list, unsigned flags, const char *label, int number, const char *format, ...) {
    int row = list->count < MAX_READOUTS ? list->count++ : MAX_READOUTS - 1;
    char *name = list->strings[row].label, *value = list->strings[row].text;
    snprintf(name, sizeof list->strings[row].label, number ? "%s %d" : "%s", label, number);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof list->strings[row].text, format, arguments);
    va_end(arguments);
    list->rows[row] = (lab_readout){name, value, flags};
}

const char *readouts_number(double value, int decimals, char out[READING_SIZE]) {
    double last_places = fabs(value);
    for (int i = 0; i < decimals; i++)
        last_places *= 10;
    for (; decimals > 0 && last_places >= 1e5; decimals--)
        last_places /= 10;
    if (fabs(value) < 1e5)
        snprintf(out, READING_SIZE, "%.*f", decimals, last_places <= 0.5 ? 0 : value);
    else
        snprintf(out, READING_SIZE, "%.1e", value);
    return out;
}

void readouts_add(readouts *list, unsigned flags, const char *label, int number, double value, int decimals,
                  const char *unit) {
    if (isnan(value)) { /* outside a formula's domain */
        add_text(list, flags, label, number, "—");
        return;
    }
    char digits[READING_SIZE];
    add_text(list, flags, label, number, "%s%s", readouts_number(value, decimals, digits), unit);
}

void readouts_add_law(readouts *list, const pnd_sim *sim) {
    const law *in_charge = sim_law(sim);
    if (!in_charge)
        return;
    char unit[16];
    snprintf(unit, sizeof unit, " %s", sim_model(sim)->input_unit);
    readouts_add(list, 0, "u", 0, sim_input(sim), 2, unit);
    if (in_charge->phase && in_charge->phase(in_charge))
        add_text(list, LAB_READOUT_BESIDE | LAB_READOUT_STATUS, "Law", 0, "%s", in_charge->phase(in_charge));
}

static void add_energy_change(readouts *list, unsigned flags, const char *label, const trajectory *of) {
    double change = trajectory_energy(of) - of->energy;
    if (change != 0 && fabs(change) < 0.01)
        add_text(list, flags, label, 0, "%.1e J", change);
    else
        readouts_add(list, flags, label, 0, change, fabs(change) >= 100 || change == 0 ? 0 : 2, " J");
}

static void add_energies(readouts *list, const trial *of) {
    const trajectory *main = &of->main;
    double potential = sim_potential(main->sim);
    bool conserved = sim_conserves_energy(main->sim);
    add_energy_change(list, 0, conserved ? "Energy error" : "Energy change", main);
    if (of->ghost.sim)
        add_energy_change(list, LAB_READOUT_BESIDE, conserved ? "Ghost's error" : "Ghost's change", &of->ghost);
    readouts_add(list, 0, "Kinetic", 0, trajectory_energy(main) - potential, 3, " J");
    readouts_add(list, LAB_READOUT_BESIDE, "Potential", 0, potential, 3, " J");
}

static void add_horizon(readouts *list, const trial *of, double speed) {
    const horizon_reading *reading = &of->reading;
    unsigned flags = LAB_READOUT_STATUS | LAB_READOUT_PHRASE;
    bool outside = of->main.sim && law_has(sim_scene(of->main.sim), LAW_IS_OUTSIDE); /* which twins cannot ask */
    if (!of->main.sim || outside || (of->measuring && !reading->known))
        return;
    if (!of->measuring) {
        add_text(list, flags, "Horizon", 0,
                 trial_time(of) == 0 ? "exact at the start" : "accuracy counted from here on");
    } else if (reading->passed) {
        add_text(list, flags, "Horizon", 0, "past the horizon: plausible, no longer a prediction");
    } else {
        int exponent = -15;
        for (double bound = 1e-15; bound < reading->error && exponent < 99; exponent++) // NOLINT: a short count
            bound *= 10;
        add_text(list, flags, "Horizon", 0,
                 reading->time < trial_time(of) - 0.25 * speed ? "accurate to 1e%d %s up to %.1f s"
                                                               : "accurate to 1e%d %s",
                 exponent, reading->unit, reading->time);
    }
}

void readouts_gather(readouts *list, const trial *of, double speed, period_reading period) {
    list->count = 0;
    readouts_add(list, 0, "Time", 0, trial_time(of), 2, " s");
    if (speed != 1)
        add_text(list, LAB_READOUT_BESIDE | LAB_READOUT_STATUS, "Playback", 0, "%.3g×", speed);
    if (of->main.sim) {
        of->main.system->add_readouts(&of->main, list);
        /* The row stays when there is no period, so that those below it do not jump. */
        add_text(list, 0, "Period", 0, isnan(period.seconds) ? "–" : "%#.*g s", period.digits, period.seconds);
        add_energies(list, of);
    }
    add_horizon(list, of, speed);
}

void readouts_blank(readouts *list) {
    list->count -= (list->rows[list->count - 1].flags & LAB_READOUT_PHRASE) != 0;
    for (int row = 1; row < list->count; row++)
        if (!(list->rows[row].flags & LAB_READOUT_STATUS))
            list->rows[row].text = "–";
}
