#include "lab/systems/list.h"

const lab_system *const LAB_SYSTEMS[] = {&chain_in_lab, &cart_in_lab, &ball_in_lab, &mechanism_in_lab, NULL};
