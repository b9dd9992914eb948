/* The systems that the lab can show. */
#pragma once

#include "lab/core/system.h"

extern const lab_system chain_in_lab, cart_in_lab, ball_in_lab, mechanism_in_lab;

/* Ends with NULL. */
extern const lab_system *const LAB_SYSTEMS[];
