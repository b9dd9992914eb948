#include "sim/loop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static pnd_status choose_law(const control_loop *loop, const pnd_scene *scene, law_id choice, law **chosen,
                             pnd_error *error) {
    if (!*chosen && loop->owns_law && loop->choice == choice && loop->law->retune)
        *chosen = loop->law;
    if (*chosen)
        return (*chosen)->retune ? (*chosen)->retune(*chosen, scene, error) : PND_OK;
    if (choice == LAW_SCRIPT)
        return FAIL(error, PND_UNSUPPORTED,
                    "control.law is script, which is JavaScript and runs only in the page; use 'pendula web', or "
                    "choose another control.law");
    if (choice == LAW_FILE)
        return FAIL(error, PND_UNSUPPORTED,
                    "control.law is the C file %s, which cannot be run here; choose a built-in law",
                    scene_text(scene, KEY_CONTROL_LAW));
    return choice == LAW_NONE ? PND_OK : law_create_builtin(scene, chosen, error);
}

static void free_parts(control_loop *loop) {
    estimator_free(loop->estimator);
    free(loop->sensors);
    free(loop->reading);
}

void loop_free(control_loop *loop) {
    if (loop->owns_law)
        law_destroy(loop->law);
    free_parts(loop);
    *loop = (control_loop){0};
}

static void inherit_memory(control_loop *to, const control_loop *from) {
    to->random = from->random;
    to->acting = fmax(-to->limit, fmin(from->acting, to->limit));
    to->previous = from->previous;
    to->asked = from->asked;
    if (to->estimator && from->estimator)
        estimator_inherit(to->estimator, from->estimator);
    memcpy(to->reading, from->reading, (size_t)to->state_size * sizeof *to->reading);
    for (int i = 0; i < to->delay; i++)
        to->waiting[i] = i < from->delay ? from->waiting[(from->oldest + i) % from->delay] : from->previous;
}

void loop_skip(control_loop *loop, double now) {
    if (!loop->law || loop->tick_time >= now)
        return;
    loop->tick = time_grid_last(loop->ticks, now);
    loop->tick += time_grid_at(loop->ticks, loop->tick) < now;
    loop->tick_time = time_grid_at(loop->ticks, loop->tick);
    loop->asked = false;
}

static void schedule(control_loop *to, const control_loop *from, double now) {
    bool same_ticks =
        from->law && from->ticks.numerator == to->ticks.numerator && from->ticks.denominator == to->ticks.denominator;
    to->asked &= same_ticks;
    if (same_ticks) {
        to->tick = from->tick;
        to->tick_time = from->tick_time;
    } else {
        loop_skip(to, now);
    }
}

/* The law comes last, since retuning it cannot be undone. */
static pnd_status equip(control_loop *made, const control_loop *before, const pnd_scene *scene, pnd_error *error) {
    if (!(made->reading = calloc((size_t)made->state_size + (size_t)made->delay, sizeof *made->reading)))
        return FAIL_NO_MEMORY(error);
    TRY(sensors_create(scene, made->state_size, &made->sensors, error));
    bool built_in = made->law ? made->law->built_in : !law_has(scene, LAW_IS_OUTSIDE);
    if (built_in && !sensors_are_complete(made->sensors))
        TRY(estimator_create(scene, made->sensors, &made->estimator, error));
    return choose_law(before, scene, made->choice, &made->law, error);
}

pnd_status loop_configure(control_loop *loop, const pnd_scene *scene, law *outside, int state_size, double now,
                          pnd_error *error) {
    control_loop made = {.tick_time = INFINITY};
    law_id choice = (law_id)scene_int(scene, KEY_CONTROL_LAW);
    if (scene_uses(scene, KEY_CONTROL_LAW) && (outside || choice != LAW_NONE)) {
        made = (control_loop){.law = outside,
                              .owns_law = !outside,
                              .choice = choice,
                              .ticks = time_grid_of(scene_number(scene, KEY_CONTROL_PERIOD)),
                              .limit = scene_number(scene, KEY_CONTROL_LIMIT),
                              .random = {(uint64_t)scene_int(scene, KEY_CONTROL_SEED)},
                              .delay = scene_int(scene, KEY_CONTROL_DELAY),
                              .state_size = state_size};
        pnd_status status = equip(&made, loop, scene, error);
        if (status != PND_OK) {
            free_parts(&made);
            return status;
        }
        made.waiting = made.reading + state_size;
        if (loop->law && made.law == loop->law) {
            inherit_memory(&made, loop);
            loop->owns_law = false;
        }
        schedule(&made, loop, now);
    }
    loop_free(loop);
    *loop = made;
    return PND_OK;
}

pnd_status loop_detach(control_loop *loop, pnd_error *error) {
    if (!loop->law)
        return PND_OK;
    size_t bytes = ((size_t)loop->state_size + (size_t)loop->delay) * sizeof *loop->reading;
    const double *memory = loop->reading;
    loop->reading = malloc(bytes);
    loop->sensors = sensors_clone(loop->sensors);
    bool estimates = loop->estimator;
    if (estimates)
        loop->estimator = estimator_clone(loop->estimator);
    if (loop->owns_law)
        loop->law = loop->law->clone(loop->law);
    if (!loop->reading || !loop->sensors || (estimates && !loop->estimator) || !loop->law)
        return FAIL_NO_MEMORY(error);
    memcpy(loop->reading, memory, bytes);
    loop->waiting = loop->reading + loop->state_size;
    return PND_OK;
}

double loop_delay(const control_loop *loop, double *ring, double entering) {
    if (!loop->delay)
        return entering;
    double *slot = &ring[(loop->oldest + loop->delay - 1) % loop->delay], leaving = *slot;
    *slot = entering;
    return leaving;
}

const double *loop_estimate(const control_loop *loop) {
    return loop->law && loop->law->estimate && !loop->estimator ? loop->law->estimate(loop->law) : loop->reading;
}

pnd_status loop_tick(control_loop *loop, const double *state, pnd_error *error) {
    if (!loop->asked) {
        sensors_read(loop->sensors, state, &loop->random, loop->reading);
        if (loop->estimator)
            estimator_update(loop->estimator, loop->tick_time, loop->acting, loop->reading);
    }
    double u = 0;
    pnd_status status =
        loop->law->decide(loop->law, &(law_reading){loop->tick_time, loop->reading, loop->previous}, &u, error);
    loop->asked = status == PND_BUSY;
    TRY(status);
    if (!isfinite(u))
        return FAIL(error, PND_LAW_FAILED, "the law gave a u that is not finite (%s) at t = %g s",
                    isnan(u) ? "NaN" : "infinity", loop->tick_time);

    loop->previous = u > loop->limit ? loop->limit : u < -loop->limit ? -loop->limit : u;
    loop->oldest = loop->oldest + 1 < loop->delay ? loop->oldest + 1 : 0;
    loop->acting = loop_delay(loop, loop->waiting, loop->previous);
    loop->tick_time = time_grid_at(loop->ticks, ++loop->tick);
    return PND_OK;
}
