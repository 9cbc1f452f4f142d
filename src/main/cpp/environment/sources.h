// Where a process's facts come from. None of these starts anything in the process, or communicates.
#pragma once

#include "environment/facts.h"

namespace rankgauge {

// The node, the CPUs, a JVM, the GPUs and the variables.
OwnFacts processFacts();
// Those, and the MPI library's. It is built for each family; MPI must be running.
OwnFacts rankFacts();

std::string programName();

void addVariables(OwnFacts& facts);

struct MemoryLimit {
  int64_t bytes;
  // The control group that sets it; empty if it is the node's whole memory.
  std::string group;
};
MemoryLimit memoryLimit();

// What follows a label on the first line that begins with it; empty if there is none.
std::string lineOf(const std::string& path, const std::string& label = "");
// Empty if it is unset.
std::string variable(const char* name);
// The names in a folder, in order; none if it cannot be read.
std::vector<std::string> entriesOf(const std::string& folder);
// Adds an item to a list with commas.
void extend(std::string& list, const std::string& item);

}  // namespace rankgauge
