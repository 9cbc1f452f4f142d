// Gives regions and MPI functions their ids.
#pragma once

#include <string_view>

#include "recorder/state.h"

namespace rankgauge {

// Needs the lock. Returns -1 when there is no room.
int findOrAddRegion(State& target, std::string_view name);

int functionId(const char* name);
int regionId(const char* name, size_t length);
int regionCount();
const char* regionName(int region, size_t* length);

}  // namespace rankgauge
