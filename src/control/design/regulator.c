#include "control/design/regulator.h"

#include "control/design/krylov.h"
#include "control/design/riccati.h"
#include "numeric/matrix.h"
#include "system/system.h"

#include <math.h>

#define PATIENCE 1e8        /* time units; a motion that outlasts this is not being controlled */
#define GREATEST_GAIN 1e14  /* input units a radian; past it, the rounding of an angle is worth a large u */
#define GREATEST_GROWTH 1e8 /* in one period; past it, rounding hides the motions that shrink */

static pnd_status compile(const pnd_scene *scene, const char *purpose, int most, double tolerance, system_model **model,
                          pnd_error *error) {
    *model = NULL;
    TRY(system_require_input(scene, purpose, error));
    TRY(model_create(scene, &(model_options){.undriven = true, .without_dry_friction = true, .tolerance = tolerance},
                     model, error));
    int count = (*model)->size / 2 - (*model)->cart;
    if (count <= most)
        return PND_OK;
    model_release(*model);
    *model = NULL;
    key_id size_key = scene_schema_of(scene)->size_key;
    return FAIL(error, PND_TOO_LARGE, "%s is %d; %s takes at most %d",
                size_key ? size_key->name : "the number of coordinates", count, purpose, most);
}

pnd_status regulator_model(const pnd_scene *scene, const char *purpose, int most, system_model **model,
                           pnd_error *error) {
    return compile(scene, purpose, most, 0, model, error);
}

regulator_weights regulator_weights_given(const pnd_scene *scene, const system_model *model) {
    regulator_weights weights = {.r = scene_number(scene, KEY_CONTROL_R)};
    for (int i = 0; i < model->size; i++)
        weights.q[i] = scene_item(scene, KEY_CONTROL_Q, i);
    return weights;
}

regulator_weights regulator_weights_natural(const system_model *model, double limit, double track) {
    natural_units units = model->units;
    double input = limit > 0 ? fmin(limit, units.input) : units.input;
    regulator_weights weights = {.r = 1 / (input * input)};
    for (int i = 0; i < model->size; i += 2) {
        double size =
            model->cart && i == 0 ? fmin(2 * units.length, fmax(track, units.length / 10)) : model->variables[i].scale;
        weights.q[i] = 1 / (size * size);
        weights.q[i + 1] = weights.q[i] * units.time * units.time;
    }
    return weights;
}

/* A position that no force depends on drifts unseen unless it has a weight. */
static pnd_status check_weights(const system_model *model, const linear_plant *plant, const regulator_weights *weights,
                                pnd_error *error) {
    if (!(weights->r > 0))
        return FAIL(error, PND_BAD_SCENE, "control.r is %g; it must be above zero, or any u would be free", weights->r);
    int n = plant->size;
    for (int j = 0; j < n; j += 2) {
        bool felt = weights->q[j] > 0;
        for (int i = 0; i < n; i++)
            felt |= plant->a[i * n + j] != 0;
        if (!felt)
            return FAIL(error, PND_BAD_SCENE,
                        "control.q gives %s no weight, so no gain would bring it back. Set control.q.%d above zero",
                        model_variable_column(model, j)->name, j + 1);
    }
    return PND_OK;
}

static pnd_status solve(const system_model *model, const regulator_weights *weights, double period, double *gain,
                        double *cost, pnd_error *error) {
    natural_units units = model->units;
    linear_plant plant;
    pnd_status status = linear_plant_about(model, true, &plant, error);
    if (status == PND_OK)
        status = check_weights(model, &plant, weights, error);
    if (status == PND_OK && period > 0)
        status = linear_plant_sample(&plant, period, error);
    if (status == PND_OK && period > 0 && !(vector_peak(plant.size * plant.size, plant.a) < GREATEST_GROWTH))
        status = PND_NO_SOLUTION;
    if (status == PND_OK)
        status = riccati_solve(&plant, weights->q, weights->r, PATIENCE * units.time, gain, cost, error);
    linear_plant_free(&plant);
    return status == PND_OK && vector_peak(model->size, gain) > GREATEST_GAIN * units.input ? PND_NO_SOLUTION : status;
}

static pnd_status refuse_period(const system_model *model, double period, pnd_error *error) {
    return FAIL(error, PND_BAD_SCENE,
                "control.period is %g s, too long to stabilise this rig: it falls over in about %.2g s", period,
                model->units.time);
}

static pnd_status refuse_reach(const system_model *model, const char *reason, pnd_error *error) {
    text advice = {0};
    if (model->system->actuator)
        model->system->actuator->advise_on_reach(model, &advice);
    error_set(error, PND_BAD_SCENE, "%s%s%s", reason, advice.size ? ". " : "", text_string(&advice));
    text_free(&advice);
    return PND_BAD_SCENE;
}

pnd_status regulator_design(const system_model *model, const regulator_weights *weights, double period, double *gain,
                            double *cost, pnd_error *error) {
    const actuator_ops *actuator = model->system->actuator;
    if (actuator)
        TRY(actuator->check_reach(model, error));
    pnd_status status = solve(model, weights, period, gain, cost, error);
    if (status != PND_NO_SOLUTION)
        return status;

    /* Find what is to blame by taking away the weights, and then the sampling. */
    regulator_weights natural = regulator_weights_natural(model, INFINITY, INFINITY);
    if (solve(model, &natural, period, gain, NULL, NULL) == PND_OK)
        return FAIL(error, PND_BAD_SCENE,
                    "control.q and control.r are too far apart in size to give gains for this rig");
    if (period > 0 && solve(model, &natural, 0, gain, NULL, NULL) == PND_OK)
        return refuse_period(model, period, error);
    return refuse_reach(
        model, "this rig cannot be stabilised: one of its motions does not die out, and u has next to no hold on it",
        error);
}

pnd_status regulator_place(const system_model *model, const pole *poles, double period, double *gain,
                           pnd_error *error) {
    if (model->system->actuator)
        TRY(model->system->actuator->check_reach(model, error));
    int n = model->size;
    pole scaled[REGULATOR_MAX_SIZE];
    double time = period > 0 ? 1 : model->units.time;
    for (int i = 0; i < n; i++)
        scaled[i] = (pole){poles[i].real * time, poles[i].imaginary * time};
    linear_plant plant;
    pnd_status status = linear_plant_about(model, true, &plant, error);
    if (status == PND_OK && period > 0)
        status = linear_plant_sample(&plant, period, error);
    if (status == PND_OK && period > 0 && !(vector_peak(n * n, plant.a) < GREATEST_GROWTH))
        status = refuse_period(model, period, error);
    if (status == PND_OK)
        linear_plant_scale(&plant, model);
    if (status == PND_OK && !place_poles(&plant, scaled, gain))
        status = refuse_reach(
            model,
            "this rig is not controllable: u has next to no hold on one of its motions, so that pole cannot be moved",
            error);
    linear_plant_free(&plant);
    TRY(status);
    if (!(vector_peak(n, gain) <= GREATEST_GAIN * model->units.input))
        return FAIL(error, PND_BAD_ARGUMENT,
                    "these `poles` need gains so large that u would be all rounding; choose slower ones");
    for (int i = 0; i < n; i++)
        gain[i] /= model->variables[i].scale;
    return PND_OK;
}

bool design_is_current(const design_basis *basis, const pnd_scene *scene) {
    return basis->scene && !scene_differs(basis->scene, scene, ROLE_PLANT | ROLE_DESIGN);
}

pnd_status design_basis_create(design_basis *basis, const pnd_scene *scene, const char *purpose, int most,
                               double tolerance, pnd_error *error) {
    *basis = (design_basis){.scene = scene_clone(scene)};
    return basis->scene ? compile(scene, purpose, most, tolerance, &basis->model, error) : FAIL_NO_MEMORY(error);
}

bool design_basis_detach(design_basis *basis) {
    model_share(basis->model);
    return (basis->scene = scene_clone(basis->scene)) != NULL;
}

void design_basis_free(design_basis *basis) {
    pnd_scene_free(basis->scene);
    model_release(basis->model);
    *basis = (design_basis){0};
}
