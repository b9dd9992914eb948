/* The list of measures, and the two that take one scene at a time. */
#include "analysis/chaos/lyapunov.h"
#include "analysis/map/sampler.h"

#include <stdlib.h>
#include <string.h>

static pnd_status check_lyapunov(const map_question *question, pnd_error *error) {
    if (question->time == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "an exponent needs a time above zero");
    return lyapunov_check_scene(question->scene, error);
}

static pnd_status measure_lyapunov(map_sampler *sampler, const watcher *progress, double *value, pnd_error *error) {
    return lyapunov_largest(sampler->pixel, sampler->judge.outside, sampler->question.time, progress, value, error);
}

const map_measure map_lyapunov = {.name = "lyapunov",
                                  .label = "largest Lyapunov exponent",
                                  .unit = "1/s",
                                  .values = MAP_NUMBERS,
                                  .usual_side = 128,
                                  .check = check_lyapunov,
                                  .one = measure_lyapunov};

static pnd_status check_balanced(const map_question *question, pnd_error *error) {
    return system_require_input(question->scene, "the measure balanced", error);
}

static pnd_status measure_balanced(map_sampler *sampler, const watcher *progress, double *value, pnd_error *error) {
    bool balanced = false;
    TRY(balance_measure(&sampler->judge, sampler->pixel, sampler->question.time, progress, &balanced, error));
    *value = balanced;
    return PND_OK;
}

const map_measure map_balanced = {.name = "balanced",
                                  .label = "balanced at the end",
                                  .unit = "",
                                  .values = MAP_VERDICTS,
                                  .usual_side = 128,
                                  .check = check_balanced,
                                  .one = measure_balanced};

const map_measure *map_usual_measure(const pnd_scene *scene) {
    int angles = scene_angle_count(scene);
    bool flips = angles > 0 || (angles < 0 && system_of(scene)->flip_times);
    return law_has(scene, LAW_ACTS) ? &map_balanced : flips ? &map_flip : &map_lyapunov;
}

pnd_status map_choose_measure(map_question *question, const char *name, pnd_error *error) {
    static const map_measure *const measures[] = {&map_flip, &map_lyapunov, &map_balanced};
    question->link = FLIP_ANY_ANGLE;
    for (int i = 0; i < COUNT_OF(measures); i++) {
        question->measure = measures[i];
        if (text_equal_fold(name, measures[i]->name))
            return PND_OK;
    }
    question->measure = &map_flip;
    if (text_starts_fold(name, map_flip.name)) {
        const char *digits = name + strlen(map_flip.name);
        long link = digits[strspn(digits, "0123456789")] ? 0 : strtol(digits, NULL, 10);
        if (link >= 1 && link <= MAX_PARTS) {
            question->link = (int)link - 1;
            return PND_OK;
        }
    }
    return FAIL(error, PND_BAD_ARGUMENT, "there is no measure '%s'; choose flip, flip1, flip2…, lyapunov or balanced",
                name);
}
