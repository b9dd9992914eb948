/* The systems that world.system chooses from. */
#pragma once

#include "system/system.h"

/* Adds one, before any scene exists. False if the list is full. */
bool systems_add(const system_info *system);
