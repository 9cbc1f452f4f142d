// Large blocks can be read straight from the other ranks' memory, in one copy by the kernel, where
// the slots take two. Which is faster depends on the processor, so the calls themselves find out.
#pragma once

#include <array>

#include "collectives/layout.h"
#include "collectives/shared_segment.h"

namespace rankgauge::collectives {

class DirectReads {
 public:
  // As those of within_node.h, which they use where the slots are faster.
  void allGather(SharedSegment& segment, const char* own, const Layout& blocks);
  void allToAll(SharedSegment& segment, const char* send, char* receive, int64_t bytes);

 private:
  // For one collective and one power of two of its size. All ranks count the same calls.
  struct Trials {
    int64_t calls;
    // The shortest time through the slots, and then directly.
    std::array<int64_t, 2> nanos;
  };

  template <class BySlots, class Directly>
  void choose(SharedSegment& segment, Trials& trials, BySlots bySlots, Directly directly);

  // The kernel has refused some rank.
  bool refused_ = false;
  std::array<Trials, 64> ofAllGather_{};
  std::array<Trials, 64> ofAllToAll_{};
};

}  // namespace rankgauge::collectives
