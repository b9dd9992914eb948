/* Whether the data call for a law of friction that is not free. */
#include "fit/assess/assess.h"

#include <math.h>

#define CONVINCING 8 /* the fall in χ² that a law must bring, */
#define PER_VALUE 3  /* beyond this much for each value that it frees */

/* Regular motion that the model cannot follow as one run is too far from the right answer to start from. */
static bool is_astray(const solution *of) {
    return of->path.regular && (of->path.last.count > 1 || residuals_are_poor(&of->fit, &of->path.residuals));
}

/* Replaces `best` if freeing this law beats its `margin` clearly, so that of two that do as well the plainer stays. */
static pnd_status try_law(const pnd_scene *scene, const solution *from, key_id law, progress_span progress,
                          solution **best, double *margin) {
    free_keys keys = from->keys;
    if (!scene_uses(scene, law) || free_keys_add(&keys, law->name, scene, NULL) != PND_OK ||
        keys.count == from->keys.count)
        return PND_OK;
    solution *tried;
    bool astray = is_astray(from);
    pnd_status status = solution_find(scene, astray ? from->fit.given : from->fit.data, &keys, astray ? NULL : from,
                                      progress, &tried, from->fit.error);
    if (status == PND_OK)
        tried->fit.given = from->fit.given; /* with its outliers, so that both are judged on one scale */
    double gain = status == PND_OK ? solution_evidence(from, tried) - PER_VALUE * (keys.count - from->keys.count) : 0;
    bool better = gain > *margin;
    solution_free(better ? *best : tried);
    if (better) {
        *best = tried;
        *margin = 1.02 * gain + 1;
    }
    return unless_fatal(status);
}

/* A law is tried from where the wrong one led, which may be far from its own best. So the winner is also fitted afresh.
 */
static pnd_status fit_afresh(const pnd_scene *scene, const solution *of, progress_span progress, solution **best) {
    solution *afresh;
    pnd_status status = solution_find(scene, of->fit.given, &(*best)->keys, NULL, progress, &afresh, of->fit.error);
    bool as_good = status == PND_OK && solution_evidence(afresh, *best) < CONVINCING;
    solution_free(as_good ? *best : afresh);
    *best = as_good ? afresh : *best;
    return unless_fatal(status);
}

/* Takes a fifth of what is left. */
static progress_span next_part(progress_span *left) {
    progress_span part = {left->watch, left->from, left->from + (left->to - left->from) / 5};
    left->from = part.to;
    return part;
}

pnd_status friction_try_laws(const pnd_scene *scene, const solution *of, progress_span progress, solution **fuller) {
    const fitting_ops *own = system_of(scene)->fitting;
    pnd_status status = PND_OK;
    *fuller = NULL;
    for (bool found = own && own->friction_laws; found && status == PND_OK;) {
        const solution *from = *fuller ? *fuller : of;
        solution *best = NULL;
        double margin = CONVINCING;
        for (const key_id *law = own->friction_laws; *law && status == PND_OK; law++)
            status = try_law(scene, from, *law, next_part(&progress), &best, &margin);
        if (best && status == PND_OK && !is_astray(from))
            status = fit_afresh(scene, of, next_part(&progress), &best);
        if ((found = best != NULL)) {
            solution_free(*fuller);
            *fuller = best;
        }
    }
    return status;
}

/* A law that was freed early may have been left with nothing to do by a later one. */
static bool is_needed(const solution *of, const solution *fuller, key_id law) {
    for (int i = of->keys.count; i < fuller->keys.count; i++)
        if (fuller->keys.at[i].id == law &&
            (law == fuller->keys.at[fuller->keys.count - 1].id ||
             fabs(solution_value(fuller, i) - fuller->fit.guess.at[i]) > 2 * solution_error(fuller, i)))
            return true;
    return false;
}

void assess_friction(const solution *of, const solution *fuller, fit_result *result) {
    text *out = &result->warnings;
    const char *joint = "the data show friction that the model lacks: add ";
    for (int i = of->keys.count; i < fuller->keys.count; i++) {
        key_id law = fuller->keys.at[i].id;
        if ((i > of->keys.count && law == fuller->keys.at[i - 1].id) || !is_needed(of, fuller, law))
            continue;
        text_printf(out, "%s%s", joint, law->name);
        joint = " and ";
    }
    double fall = 1 - fuller->path.residuals.relative_rms / of->path.residuals.relative_rms;
    text_printf(out, " to `free`, and the residual falls by %.0f%%", fmin(fmax(100 * fall, 1), 99));
    if (assess_list_changes(result, fuller, ". Then ", out))
        text_append(out, "; the errors here are widened to reach that");
    text_append(out, "\n");
    assess_widen(result, fuller);
}
