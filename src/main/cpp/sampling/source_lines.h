// Source lines and inlined functions from DWARF, through elfutils' libdw where the node has it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace rankgauge {

// What is not known is empty, or 0.
struct SourceFrame {
  // As the linker knows it, if it does.
  std::string function;
  std::string file;
  int line = 0;
};

// By address: its function, and then those that were inlined there.
using SourceFrames = std::map<uintptr_t, std::vector<SourceFrame>>;

// For the addresses that a file's debug information covers. Without `withFunctions` each gets only
// its innermost line.
void findSourceLines(const std::string& path, bool withFunctions, SourceFrames& frames);

}  // namespace rankgauge
