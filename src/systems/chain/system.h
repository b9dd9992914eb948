/* The chain's descriptors, and the parts that they are made of. */
#pragma once

#include "integrate/recurrence.h"
#include "systems/chain/model.h"

extern const system_info chain_system, cart_system;

extern const recurrence chain_values, chain_duals, chain_double_doubles;
extern const recurrence short_values, short_values_avx2, pair_values, pair_values_avx2;
extern const recurrence chain_friction_values, chain_friction_duals;
extern const lane_ops chain_lane_ops;
extern const actuator_ops chain_actuator;
extern const fitting_ops chain_fitting;

const char *chain_stiff_key(const system_model *of, double step);
void chain_damp(const system_model *model, const double *augmented, double h, double *slopes, double *memory);

pnd_status chain_write_equations(const pnd_scene *scene, bool latex, text *out, pnd_error *error);

/* From the chain held straight. */
natural_units chain_units(const chain_model *model);
