/* Pendula: pendulums, cart-poles and bouncing balls, right to rounding. This is the whole API; base.h has its rules. */
#ifndef PENDULA_PENDULA_H
#define PENDULA_PENDULA_H

#include "analysis.h"
#include "base.h"
#include "batch.h"
#include "control.h"
#include "fit.h"
#include "plants.h"
#include "scene.h"
#include "sim.h"

#endif
