#include "control/outside.h"
#include "glue.h"

#include <stdlib.h>
#include <string.h>

/* A question is these numbers and then the state. worker.js reads them in the same order. */
enum { TIME, PREVIOUS, LINKS, LENGTH, MASS, CART_MASS, CART_DAMPING, PERIOD, GRAVITY, TARGET, LIMIT, STATE };

/* Gives PND_BUSY until the worker has answered. A failure's message goes in `message`. */
pnd_status IMPORTED(script_decide)(int channel, const double *question, int count, double *u, char *message, int room);
void IMPORTED(script_reset)(int channel);

static pnd_status decide(law *base, const law_reading *reading, double *u, pnd_error *error) {
    script_law *self = (script_law *)base;
    self->question[TIME] = reading->t;
    self->question[PREVIOUS] = reading->previous;
    memcpy(self->question + STATE, reading->state, (size_t)self->state_size * sizeof(double));
    char message[sizeof error->text] = "";
    pnd_status status =
        script_decide(self->channel, self->question, STATE + self->state_size, u, message, sizeof message);
    return status == PND_OK || status == PND_BUSY ? status : FAIL(error, status, "%s", message);
}

static pnd_status retune(law *base, const pnd_scene *scene, pnd_error *error) {
    (void)error;
    script_law *self = (script_law *)base;
    controller_facts facts = controller_facts_of(scene);
    self->state_size = 2 * (facts.links + facts.has_cart);
    self->question[LINKS] = facts.links;
    self->question[LENGTH] = facts.length;
    self->question[MASS] = facts.mass;
    self->question[CART_MASS] = facts.cart_mass;
    self->question[CART_DAMPING] = facts.cart_damping;
    self->question[PERIOD] = facts.period;
    self->question[GRAVITY] = -facts.gravity;
    self->question[TARGET] = facts.target;
    self->question[LIMIT] = facts.limit;
    return PND_OK;
}

static void reset(law *base) {
    script_reset(((script_law *)base)->channel);
}

script_law *script_law_create(int channel) {
    script_law *self = calloc(1, sizeof *self + (STATE + MAX_STATE_ITEMS) * sizeof(double));
    if (self)
        *self = (script_law){{.decide = decide, .retune = retune, .reset = reset}, channel, 0};
    return self;
}
