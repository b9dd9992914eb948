/* The systems that world.system chooses from. */
#pragma once

#include "scene/schema.h"

/* Adds one, before any scene exists. False if the list is full. */
bool systems_add(const scene_schema *schema);
