// Walks the stack of a thread in another process.
#pragma once

#include <bitset>

#include "stacks/code_map.h"
#include "stacks/process_memory.h"

namespace rankgauge {

struct ThreadState {
  uint64_t instruction = 0;
  std::array<uint64_t, kRegisters> registers{};
  std::bitset<kRegisters> known;
  // A copy, from the stack pointer up. The rest is read from the process, where outer frames seldom
  // change.
  std::string_view stack;
};

struct NativeStack {
  struct Frame {
    // Within the instruction that runs, or that has made the call.
    CodeAddress at;
    // In the process; 0 if it is not known.
    uint64_t functionStart;
  };

  // The innermost comes first.
  std::vector<Frame> frames;
  bool isComplete = false;
};

NativeStack unwind(ThreadState thread, CodeMap& code, const ProcessMemory& memory);

}  // namespace rankgauge
