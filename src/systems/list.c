#include "systems/list.h"

#include "systems/ball/system.h"
#include "systems/chain/system.h"
#include "systems/mechanism/system.h"

static const system_info *systems[MAX_SYSTEMS] = {&chain_system, &cart_system, &ball_system, &mechanism_system};

const scene_schema *schema_at(int index) {
    return index < MAX_SYSTEMS && systems[index] ? systems[index]->schema : NULL;
}

const system_info *system_of(const pnd_scene *scene) {
    return systems[scene_int(scene, KEY_WORLD_SYSTEM)];
}

bool systems_add(const system_info *system) {
    int count = 0;
    while (schema_at(count))
        count++;
    if (count == MAX_SYSTEMS)
        return false;
    systems[count] = system;
    schemas_changed();
    return true;
}
