// Maps the memory of a node's SharedSegment, and finds out where its ranks run.
#pragma once

#include "abi/family.h"
#include "collectives/shared_segment.h"

namespace rankgauge::collectives {

class NodeMemory {
 public:
  NodeMemory() = default;
  ~NodeMemory();
  NodeMemory(const NodeMemory&) = delete;
  NodeMemory& operator=(const NodeMemory&) = delete;

  // Collective over a node's communicator. Fails on all its ranks or on none; the segment then
  // knows only its rank and its size.
  bool open(MPI_Comm node, SharedSegment& segment);

 private:
  void* memory_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace rankgauge::collectives
