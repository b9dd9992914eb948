#include "glue.h"
#include "systems/chain/keys.h"

#include <stdlib.h>
#include <string.h>

/* A question is these numbers and then the state. worker.js reads them in the same order. */
enum { TIME, PREVIOUS, LINKS, LENGTH, MASS, CART_MASS, CART_DAMPING, PERIOD, GRAVITY, STATE };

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
    bool cart = scene_schema_of(scene) == &cart_schema;
    self->state_size = scene_item_count(scene, KEY_CONTROL_Q);
    self->question[LINKS] = scene_number(scene, KEY_CHAIN_LINKS);
    self->question[LENGTH] = scene_item(scene, KEY_CHAIN_LENGTH, 0);
    self->question[MASS] = scene_item(scene, KEY_CHAIN_MASS, 0);
    self->question[CART_MASS] = cart ? scene_number(scene, KEY_CART_MASS) : 0;
    self->question[CART_DAMPING] = cart ? scene_number(scene, KEY_CART_DAMPING) : 0;
    self->question[PERIOD] = scene_number(scene, KEY_CONTROL_PERIOD);
    self->question[GRAVITY] = -scene_number(scene, KEY_WORLD_GRAVITY);
    return PND_OK;
}

static void reset(law *base) {
    script_reset(((script_law *)base)->channel);
}

script_law *script_law_create(int channel) {
    script_law *self = calloc(1, sizeof *self + (STATE + 2 * MAX_LINKS + 2) * sizeof(double));
    if (self)
        *self = (script_law){{.decide = decide, .retune = retune, .reset = reset}, channel, 0};
    return self;
}
