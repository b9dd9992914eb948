/* The measures that maps and sweeps share, and taking them of one scene, a slice of work at a time. */
#pragma once

#include "analysis/chaos/lyapunov.h"
#include "analysis/measure/balance.h"
#include "analysis/measure/tally.h"

#define MOST_MEASURES 12

typedef struct map_measure map_measure;
typedef struct measurement measurement;

typedef struct {
    const map_measure *measure;
    int link; /* the angle to watch for a flip, from 0, or FLIP_ANY_ANGLE */
} measure_choice;

typedef struct {
    measure_choice chosen[MOST_MEASURES];
    int count;
    char of[2 * COLUMN_NAME_SIZE]; /* a column, or "" for the first coordinate */
    double skip, time;             /* s; the measures are taken from skip to skip + time */
    bool keeps_end;                /* see measurement.end */
} measure_plan;

typedef struct {
    double value; /* NaN if the motion has none */
    double error; /* one standard error, where the value is an estimate; else 0 */
} measured;

struct map_measure {
    const char *name;
    const char *label, *unit;                             /* for a legend. A unit of NULL is the column's */
    enum { MAP_TIMES, MAP_NUMBERS, MAP_VERDICTS } values; /* times above zero or inf; any numbers; 0 or 1 */
    int usual_side;                                       /* of a map, in pixels: what takes some seconds */
    bool even;                                            /* a scene and its mirror image have the same value */
    bool estimated;                                       /* it has a standard error */
    const char *missing;                                  /* why a value may be NaN */

    /* A measure of a column says what to tally, and reads it from that. */
    unsigned tallies;
    double (*read)(const column_tally *tally);
    /* Any other has a run of its own, which it opens if it must and works on as measurement_advance does. */
    pnd_status (*advance)(measurement *self, long *budget, measured *result, pnd_error *error);
};

extern const map_measure map_flip, map_lyapunov, map_balanced, map_period, map_amplitude, map_min, map_max, map_mean,
    map_final, map_phase;

/* Reads a name: "period", "flip", "flip2"… */
pnd_status measure_find(const char *name, measure_choice *found, pnd_error *error);
/* Writes that name, and returns it. */
const char *measure_name(measure_choice choice, char out[COLUMN_NAME_SIZE]);

/* Refuses a plan that no value of the two keys, which may be the same, could give this scene. Spells `of` as the column
 * does, and gives its unit, which lasts. */
pnd_status measure_check(measure_plan *plan, const pnd_scene *scene, key_ref x, key_ref y, const char **unit,
                         pnd_error *error);

/* How many angles a scene's state has, or -1 if it does not compile, which an axis may mend. */
int scene_angle_count(const pnd_scene *scene);

/* One thread's working space. Start from {.plan, .judge.outside}, the second as for sim_create. */
struct measurement {
    measure_plan plan;
    balance_judge judge;
    const watcher *progress; /* for a law that plans before an exponent's run; may be NULL */
    bool alone;              /* measurement_take_all is to leave the vector lanes out */
    measured results[MOST_MEASURES];
    double *end; /* if the plan keeps it: the state at skip + time, or at the next whole period of a drive */

    /* The rest is for the measures. */
    const pnd_scene *scene;
    int stage; /* the measure under way, or -1 for all those of the column */
    pnd_sim *sim;
    lyapunov_run *exponent;
    named_column column;
    column_tally tally;
    balance_tally balance;
    lane_seat seat;
    struct measurement_crew *crew;
    double *angles; /* a state: where flips are counted from */
};

/* Takes up a checked scene, which must last until the work is done. */
void measurement_begin(measurement *self, const pnd_scene *scene);
/* Fills in the results, or gives PND_BUSY once a law is busy or *budget is spent (it is counted down, in steps of one
 * link). */
pnd_status measurement_advance(measurement *self, long *budget, pnd_error *error);
/* How much is done, from 0 to 1. */
double measurement_fraction(const measurement *self);
/* Both, to the end. `progress` may be NULL. */
pnd_status measurement_take(measurement *self, const pnd_scene *scene, const watcher *progress, pnd_error *error);

/* Where many runs come from, and where their results go. */
typedef struct {
    bool (*take)(void *context, int *run); /* false when there are no more */
    /* The run's checked scene, which need hold only until this is next asked. It may be asked again for any run. */
    pnd_status (*scene)(void *context, int run, const pnd_scene **scene, pnd_error *error);
    /* Is told how a run ended, and why if it failed. Any status but PND_OK that it returns ends the work. */
    pnd_status (*give)(void *context, int run, pnd_status status, const measured *results, pnd_error *error);
    void *context;
} run_feed;

/* Takes the measures of every run, several at a time where they can share vector lanes. That changes no bit. `error`
 * may not be NULL. */
pnd_status measurement_take_all(measurement *self, const run_feed *feed, const watcher *progress, pnd_error *error);

void measurement_close(measurement *self);

/* All that the plan's measures of a column need tallied. */
unsigned measure_plan_tallies(const measure_plan *plan);
/* Fills in those measures' results from a tally that is complete. */
void measure_plan_read(const measure_plan *plan, column_tally *tally, measured *results);

/* For the measures: opens `sim` if it is not open, and takes one sim_step towards t within the budget. */
pnd_status measurement_open_sim(measurement *self, pnd_error *error);
pnd_status measurement_step(measurement *self, double t, long *budget, pnd_error *error);
/* Frees all but the crew. */
void measurement_release(measurement *self);
