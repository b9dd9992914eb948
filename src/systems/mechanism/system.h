#pragma once

#include "system/system.h"

extern const system_info mechanism_system;
