/* Shorthand for the files that define keys. A row reads
 *
 *     const key_info KEY_SPRING_STIFFNESS[] = {{"spring.stiffness", "Stiffness", "N/m", "the force per metre",
 *         &GROUP_SPRING, ROLE_PLANT, NUMBER(PLAIN), RANGE(POSITIVE | LOG, 10, 0, BIG, 1, 100)}};
 */
#pragma once

#include "scene/keys.h"

#include <math.h>

enum { POSITIVE = KEY_ABOVE_LOW, LOG = KEY_LOG_SLIDER, INF = KEY_MAY_BE_INF, AUTO = KEY_MAY_BE_AUTO };

/* Beyond any rig, and small enough that products of a few values stay finite. */
#define BIG 1e12

#define NUMBER(kind) .form = FORM_NUMBER, .quantity = QUANTITY_##kind
#define PER_PART(kind) .form = FORM_PER_PART, .quantity = QUANTITY_##kind
#define OF(kind) .form = FORM_##kind

/* The flags, the default, the bounds of what is accepted, and the slider's ends. */
#define RANGE(with, usual, least, most, left, right) \
    .flags = (with), .preset = (usual), .low = (least), .high = (most), .slider_low = (left), .slider_high = (right)

/* The first is the default. */
#define ONE_OF(...) \
    .choices = (const char *const[]){__VA_ARGS__, NULL}, .high = COUNT_OF(((const char *[]){__VA_ARGS__})) - 1
