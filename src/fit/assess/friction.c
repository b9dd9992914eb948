/* Whether the data call for a law of friction that is not free. */
#include "fit/assess/assess.h"

#include <math.h>

#define CONVINCING 8 /* the fall in χ² that a law must bring, */
#define PER_VALUE 3  /* beyond this much for each value that it frees */

/* Replaces `best` if freeing this law beats its `margin` clearly, so that of two that do as well the plainer stays. */
static pnd_status try_law(const pnd_scene *scene, const solution *from, key_id law, progress_span progress,
                          solution **best, double *margin) {
    free_keys keys = from->keys;
    if (!scene_uses(scene, law) || free_keys_add(&keys, law->name, scene, NULL) != PND_OK ||
        keys.count == from->keys.count)
        return PND_OK;
    solution *tried;
    pnd_status status = solution_find(scene, from->fit.data, &keys, from, progress, &tried, from->fit.error);
    double gain = status == PND_OK ? solution_evidence(from, tried) - PER_VALUE * (keys.count - from->keys.count) : 0;
    bool better = gain > *margin;
    solution_free(better ? *best : tried);
    if (better) {
        *best = tried;
        *margin = 1.02 * gain + 1;
    }
    return unless_fatal(status);
}

pnd_status friction_try_laws(const pnd_scene *scene, const solution *of, progress_span progress, solution **fuller) {
    const fitting_ops *own = system_of(scene)->fitting;
    pnd_status status = PND_OK;
    *fuller = NULL;
    for (bool found = own && own->friction_laws; found && status == PND_OK;) {
        solution *best = NULL;
        double margin = CONVINCING;
        for (const key_id *law = own->friction_laws; *law && status == PND_OK; law++) {
            progress.from += (progress.to - progress.from) / 4;
            status = try_law(scene, *fuller ? *fuller : of, *law,
                             (progress_span){progress.watch, progress.from, progress.from}, &best, &margin);
        }
        if ((found = best)) {
            best->fit.given = of->fit.data; /* the same values, which outlive the solution before */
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
