// What a rank tells the process that samples it.
#pragma once

#include <map>

#include "base/packing.h"
#include "stacks/python_stacks.h"

namespace rankgauge {

struct SampledRank {
  struct Facts {
    // As the rank's own namespace numbers them.
    int64_t process;
    int64_t mainThread;
    // The address of that thread's ThreadCounters.
    uint64_t counters;
    PythonInterpreter python;
  } facts{};
  // The names of MPI's functions by their addresses, and by those of their hooks.
  std::map<uint64_t, std::string> mpiFunctions;

  std::string pack() const {
    std::string packed;
    put(packed, facts);
    for (const auto& [address, name] : mpiFunctions) {
      put(packed, address);
      packed.append(name) += '\n';
    }
    return packed;
  }

  static SampledRank unpack(std::string_view packed) {
    SampledRank rank{take<Facts>(packed), {}};
    for (; !packed.empty(); takeBytes(packed, 1)) {
      const auto address = take<uint64_t>(packed);
      rank.mpiFunctions[address] = takeBytes(packed, packed.find('\n'));
    }
    return rank;
  }
};

}  // namespace rankgauge
