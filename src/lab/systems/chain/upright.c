/* For trying a law that balances: a start near the top, and a word when the chain has fallen from there. */
#include "lab/systems/chain/pendulum.h"
#include "numeric/elementary.h"

#define NEAR_TOP 0.5 /* rad */
#define HELD 0.5     /* s near the top, which is longer than a swing through it takes */
#define ADVICE 8     /* s for which a fall is mentioned */

void upright_follow(trajectory *of) {
    const chain_model *model = pendulum_model(of);
    upright_record *record = of->own;
    double now = sim_time(of->sim), lean = 0;
    for (int i = 0; i < model->links; i++)
        lean = fmax(lean, fabs(wrap_angle(sim_state(of->sim)[chain_angle_index(model, i)] - PI)));
    if (lean >= NEAR_TOP)
        record->away = now;
    else if (now == 0 || now - record->away > HELD)
        record->held = true;
    if (record->held && lean > PI / 2)
        record->advice_ends = now + ADVICE;
    record->held &= lean <= PI / 2;
    /* Plain feedback has no way up, so under it a chain that starts low has fallen too. */
    bool linear = law_has(sim_scene(of->sim), LAW_IS_LINEAR);
    if (linear && !record->linear && lean > PI / 2)
        record->advice_ends = now + ADVICE;
    record->linear = linear;
}

const char *upright_warning(const experiment *of) {
    const trajectory *main = &of->trial.main;
    const upright_record *record = main->own;
    bool only_holds =
        law_has(of->scene, LAW_IS_LINEAR | LAW_IS_OUTSIDE) && scene_int(of->scene, KEY_CONTROL_ABOUT) == ABOUT_UP;
    return only_holds && !record->held && sim_time(main->sim) < record->advice_ends
               ? "It has fallen. “Near upright” starts it again from near the top."
               : NULL;
}

action_state upright_state(const void *owner, const action *row) {
    (void)row;
    const experiment *of = owner;
    return law_has(of->scene, LAW_ACTS) && scene_int(of->scene, KEY_CONTROL_ABOUT) == ABOUT_UP ? ACTION_OFFERED
                                                                                               : ACTION_HIDDEN;
}

/* Several links can be caught from a far smaller lean than one. */
void upright_start(void *owner, const action *row) {
    (void)row;
    experiment *of = owner;
    double degrees = scene_int(of->scene, KEY_CHAIN_LINKS) == 1 ? 170 : 179;
    const key_value start[] = {
        {KEY_CHAIN_ANGLE, degrees * DEGREE}, {KEY_CHAIN_RATE, 0}, {KEY_CART_X, 0}, {KEY_CART_V, 0}};
    if (experiment_change(of, CHANGE_START, start, scene_uses(of->scene, KEY_CART_X) ? 4 : 2) == PND_OK)
        of->paused = false;
}
