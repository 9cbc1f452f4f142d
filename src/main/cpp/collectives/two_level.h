// Hierarchical collectives: shared memory within each node, and MPI between the nodes' first ranks.
// Functions that return int return MPI's error code.
#pragma once

#include <vector>

#include "collectives/message.h"
#include "collectives/node_memory.h"
#include "collectives/reductions.h"
#include "collectives/within_node.h"

namespace rankgauge::collectives {

class TwoLevel {
 public:
  // Collective.
  int open(MPI_Comm comm);
  void freeCommunicators();

  SharedSegment& segment() { return segment_; }
  bool hasSegments() const { return hasSegments_; }
  int nodes() const { return static_cast<int>(ranksOfNode_.size()); }
  int mostRanksOnNode() const;

  int barrier();
  int broadcast(char* data, int64_t bytes, int root);
  int allGather(const char* own, const Layout& blocks);
  int allReduce(const char* send, char* receive, int64_t count, int type, int op);

 private:
  bool leads() const { return segment_.rank() == 0; }
  int exchangeBetweenNodes(const std::vector<Message>& ofNode);

  NodeMemory memory_;
  SharedSegment segment_;
  bool hasSegments_ = false;
  MPI_Comm node_ = MPI_COMM_NULL;
  MPI_Comm leaders_ = MPI_COMM_NULL;
  int ownNode_ = 0;
  std::vector<int> nodeOfRank_;
  std::vector<std::vector<int>> ranksOfNode_;
  std::vector<char> staging_;
};

}  // namespace rankgauge::collectives
