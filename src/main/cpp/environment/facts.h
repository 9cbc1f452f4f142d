// Facts about a rank's environment; docs/environment.md lists them. Reading them starts nothing in
// the process, and does not communicate.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace rankgauge {

struct RankFacts {
  std::map<std::string, std::string> values;

  // What is not printable UTF-8 becomes a question mark, and a very long value is cut.
  void add(const std::string& name, std::string_view value);
  void add(const std::string& name, int64_t value) { add(name, std::to_string(value)); }
  void addUnlessEmpty(const std::string& name, std::string_view value) {
    if (!value.empty()) add(name, value);
  }
};

// The node, the CPUs, a JVM, the GPUs and the variables.
RankFacts processFacts();

// The process's facts and the MPI library's. Built for each family; MPI must be running.
RankFacts rankFacts();

std::string programName();

void addVariables(RankFacts& facts);

struct MemoryLimit {
  int64_t bytes;
  // The control group that sets it; empty if it is the node's whole memory.
  std::string group;
};

MemoryLimit memoryLimit();

// Appends an item to a comma-separated list.
inline void appendToList(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ",") + item;
}

}  // namespace rankgauge
