// Source lines from DWARF, through elfutils' libdw where the node has it.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace rankgauge {

// Replaces the name of each address in a file with its "file:line", if it has one.
void findSourceLines(const std::string& path, std::map<uintptr_t, std::string>& names);

}  // namespace rankgauge
