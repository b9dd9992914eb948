#include "systems/list.h"

#include "systems/ball/keys.h"
#include "systems/chain/keys.h"

static const scene_schema *systems[MAX_SYSTEMS] = {&chain_schema, &cart_schema, &ball_schema};

const scene_schema *schema_at(int index) {
    return index < MAX_SYSTEMS ? systems[index] : NULL;
}

bool systems_add(const scene_schema *schema) {
    int count = 0;
    while (schema_at(count))
        count++;
    if (count == MAX_SYSTEMS)
        return false;
    systems[count] = schema;
    schemas_changed();
    return true;
}
