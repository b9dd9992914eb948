/* From a scene to a compiled mechanism. A map makes a model for every pixel, so the last few are kept. */
#include "systems/mechanism/calculus.h"
#include "systems/mechanism/keys.h"
#include "systems/mechanism/mechanism.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define KEPT 4

typedef struct {
    lagrangian *from;
    graph *graph;
    graph_map derivative, expansion;
    text nodes; /* for the next readout */
    text frequencies;
} compiler;

static node_id expanded(compiler *self, node_id of) {
    return graph_image(self->graph, &self->expansion, of);
}

static void add_results(compiler *self, const node_id *nodes, int count) {
    text_append_bytes(&self->nodes, nodes, (size_t)count * sizeof *nodes);
}

static void finish_readout(compiler *self, readout *made) {
    const mechanism_parts *parts = &self->from->parts;
    leaf_slots leaves = leaf_slots_for(FIRST_OWN_PARAM + parts->param_count, parts->coordinate_count, 0, 1);
    program_writer writer;
    program_begin(&writer, self->graph, leaves, leaves.end, &made->program);
    made->results = (int *)self->nodes.data;
    made->count = (int)(self->nodes.size / sizeof(node_id));
    for (int i = 0; i < made->count; i++)
        made->results[i] = program_slot(&writer, expanded(self, made->results[i]));
    program_finish(&writer);
    if (self->nodes.failed)
        self->graph->failure = PND_NO_MEMORY;
    self->nodes = (text){0};
}

/* Its image is ONE for a node that has t other than in sin(ωt + φ) or cos(ωt + φ). */
static int frequency_rule(graph *g, graph_map *map, node_id of, int a, int b) {
    compiler *self = map->context;
    node at = g->nodes[of];
    if ((at.op == OP_SIN || at.op == OP_COS) && at.depends == ON_TIME) {
        node_id frequency = graph_image(g, &self->derivative, at.a);
        if (!graph_depends(g, frequency, ~0U)) {
            text_append_bytes(&self->frequencies, &frequency, sizeof frequency);
            return ZERO;
        }
    }
    return at.op == OP_TIME || a == ONE || b == ONE ? ONE : ZERO;
}

static void read_constants(compiler *self, compiled_mechanism *made) {
    const lagrangian *from = self->from;
    graph_map search = {frequency_rule, .context = self};
    add_results(self, from->masses, from->parts.body_count);
    made->periodic = true;
    for (int i = 0; i < from->parts.coordinate_count; i++) {
        add_results(self, graph_depends(self->graph, from->frictions[i], ~0U) ? &(node_id){ONE} : &from->frictions[i],
                    1);
        made->periodic &= graph_image(self->graph, &search, from->residuals[i]) == ZERO &&
                          graph_image(self->graph, &search, from->frictions[i]) == ZERO;
    }
    graph_map_close(&search);
    made->timed = !made->periodic || self->frequencies.size || graph_depends(self->graph, from->kinetic, ON_TIME) ||
                  graph_depends(self->graph, from->potential, ON_TIME);
    text_append_bytes(&self->nodes, text_string(&self->frequencies), self->frequencies.size);
    self->nodes.failed |= self->frequencies.failed;
    text_free(&self->frequencies);
    finish_readout(self, &made->constants);
}

/* The energy Σ q'·∂L/∂q' - L, in the parts that come from each side of L. */
static void make_readouts(lagrangian *from, compiled_mechanism *made) {
    graph *g = &from->graph;
    compiler self = {from, g, .derivative = total_time_derivative()};
    self.expansion = prime_expansion(&self.derivative);
    add_results(&self, from->positions, 3 * from->parts.body_count);
    finish_readout(&self, &made->pose);

    graph_map along = derivative_along_rates();
    node_id whole = expanded(&self, from->kinetic), potential = expanded(&self, from->potential), imposed = ZERO;
    node_id kinetic = graph_subtract(g, graph_image(g, &along, whole), whole);
    for (int i = 0; i < 3 * from->parts.body_count; i++)
        if (graph_depends(g, from->positions[i], ON_TIME))
            imposed = graph_subtract(g, whole, kinetic);
    potential = graph_subtract(g, potential, graph_image(g, &along, potential));
    add_results(&self, from->positions, 3 * from->parts.body_count);
    add_results(&self, (node_id[]){kinetic, potential, imposed}, 3);
    finish_readout(&self, &made->row);

    add_results(&self, &(node_id){graph_image(g, &along, expanded(&self, from->dissipation))}, 1);
    add_results(&self, from->forces, from->parts.coordinate_count);
    finish_readout(&self, &made->losses);

    read_constants(&self, made);
    graph_map_close(&along);
    graph_map_close(&self.expansion);
    graph_map_close(&self.derivative);
}

static pnd_status build(const pnd_scene *scene, lagrangian *from, compiled_mechanism *made, pnd_error *error) {
    make_readouts(from, made);
    tape_make(from, &made->tape);
    TRY(lagrangian_check_size(from, scene, error));
    made->input_at = -1;
    for (int i = from->parts.coordinate_count - 1; i >= 0; i--)
        if (graph_depends(&from->graph, from->forces[i], ON_INPUT))
            made->input_at = i;
    made->parts = from->parts;
    from->parts = (mechanism_parts){0};
    if (!(made->shaping_values = calloc((size_t)made->parts.param_count + 1, sizeof(double))))
        return FAIL_NO_MEMORY(error);
    made->shaping_values[0] = from->shapes_graph[PARAM_GRAVITY] ? scene_number(scene, KEY_WORLD_GRAVITY) : NAN;
    for (int i = 0; i < made->parts.param_count; i++)
        made->shaping_values[i + 1] =
            from->shapes_graph[FIRST_OWN_PARAM + i] ? scene_number(scene, made->parts.params[i]) : NAN;
    return PND_OK;
}

void mechanism_release(compiled_mechanism *self) {
    if (!self || atomic_fetch_sub(&self->references, 1) > 1)
        return;
    readout *readouts[] = {&self->pose, &self->row, &self->constants, &self->losses};
    for (int i = 0; i < COUNT_OF(readouts); i++) {
        free(readouts[i]->program.instructions);
        free(readouts[i]->results);
    }
    tape_free(&self->tape);
    parts_free(&self->parts);
    text_free(&self->signature);
    free(self->shaping_values);
    free(self);
}

static void sign_key(const pnd_scene *scene, key_id key, text *signature) {
    const char *value = scene_text(scene, key);
    text_append_bytes(signature, key->name, strlen(key->name) + 1);
    text_append_bytes(signature, value, strlen(value) + 1);
}

static text signature_of(const pnd_scene *scene, mechanism_variant variant) {
    text signature = {0};
    text_append_bytes(&signature, &variant, sizeof variant);
    const key_id keys[] = {KEY_MECHANISM_COORDINATES, KEY_MECHANISM_ANGLES,      KEY_MECHANISM_KINETIC,
                           KEY_MECHANISM_POTENTIAL,   KEY_MECHANISM_DISSIPATION, KEY_DRAW_RODS,
                           KEY_DRAW_SPRINGS,          KEY_DRAW_WHEELS,           KEY_DRAW_TRAILS};
    for (int i = 0; i < COUNT_OF(keys); i++)
        sign_key(scene, keys[i], &signature);
    for (key_walk key = scene_named_keys(scene); key_next(&key);)
        if (key.id->form == FORM_TEXT || key.id->pattern == KEY_PARAM)
            sign_key(scene, key.id, &signature);
    return signature;
}

static bool is_signed(const compiled_mechanism *of, const text *signature) {
    return of->signature.size == signature->size && memcmp(of->signature.data, signature->data, signature->size) == 0;
}

bool mechanisms_are_alike(const compiled_mechanism *a, const compiled_mechanism *b) {
    size_t bytes = (size_t)(a->parts.param_count + 1) * sizeof(double);
    return a == b || (is_signed(a, &b->signature) && memcmp(a->shaping_values, b->shaping_values, bytes) == 0);
}

static bool fits(const compiled_mechanism *old, const pnd_scene *scene, const text *signature) {
    if (!old || !is_signed(old, signature))
        return false;
    for (int i = 0; i <= old->parts.param_count; i++)
        if (!isnan(old->shaping_values[i]) &&
            old->shaping_values[i] != scene_number(scene, i ? old->parts.params[i - 1] : KEY_WORLD_GRAVITY))
            return false;
    return true;
}

/* The latest first. The lock is held only to compare and to count. */
static compiled_mechanism *kept[KEPT];
static atomic_flag kept_lock = ATOMIC_FLAG_INIT;

/* Finds one that fits, or else takes in `made`, which may be NULL. Gives the caller a reference to it. */
static compiled_mechanism *find_or_keep(const pnd_scene *scene, const text *signature, compiled_mechanism *made) {
    while (atomic_flag_test_and_set(&kept_lock))
        continue;
    int at = 0;
    while (at < KEPT - 1 && !fits(kept[at], scene, signature))
        at++;
    compiled_mechanism *old = kept[at], *chosen = fits(old, scene, signature) ? old : made;
    if (chosen) {
        memmove((void *)(kept + 1), (void *)kept, (size_t)at * sizeof(compiled_mechanism *));
        kept[0] = chosen;
        atomic_fetch_add(&chosen->references, 1);
    }
    atomic_flag_clear(&kept_lock);
    if (chosen)
        mechanism_release(chosen == old ? made : old);
    return chosen;
}

/* When the program ends, or the library is unloaded. */
__attribute__((destructor)) static void release_kept(void) {
    if (atomic_flag_test_and_set(&kept_lock))
        return;
    for (int i = 0; i < KEPT; i++) {
        mechanism_release(kept[i]);
        kept[i] = NULL;
    }
    atomic_flag_clear(&kept_lock);
}

pnd_status mechanism_compile(const pnd_scene *scene, mechanism_variant variant, compiled_mechanism **made,
                             pnd_error *error) {
    text signature = signature_of(scene, variant);
    *made = signature.failed ? NULL : find_or_keep(scene, &signature, NULL);
    compiled_mechanism *fresh = *made || signature.failed ? NULL : calloc(1, sizeof *fresh);
    if (!fresh) {
        text_free(&signature);
        return *made ? PND_OK : FAIL_NO_MEMORY(error);
    }
    fresh->references = 1;
    fresh->signature = signature;
    lagrangian from;
    pnd_status status = lagrangian_read(scene, variant, &from, error);
    if (status == PND_OK)
        status = build(scene, &from, fresh, error);
    lagrangian_close(&from);
    if (status == PND_OK)
        *made = find_or_keep(scene, &fresh->signature, fresh);
    else
        mechanism_release(fresh);
    return status;
}
