#include "collectives/two_level.h"

#include <cstring>

#include "abi/predefined.h"

namespace rankgauge::collectives {
namespace {

constexpr int64_t kStagingBytes = 1 << 20;
constexpr int64_t kLeastOfNode = 1 << 10;

}  // namespace

int TwoLevel::open(MPI_Comm comm) {
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(comm, &rank);
  PMPI_Comm_size(comm, &size);
  int code = PMPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node_);
  if (code != MPI_SUCCESS) return code;
  int opened = memory_.open(node_, segment_) ? 1 : 0;
  PMPI_Allreduce(MPI_IN_PLACE, &opened, 1, MPI_INT, MPI_MIN, comm);
  hasSegments_ = opened != 0;
  code = PMPI_Comm_split(comm, leads() ? 0 : MPI_UNDEFINED, rank, &leaders_);
  if (code != MPI_SUCCESS) return code;
  if (leads()) PMPI_Comm_rank(leaders_, &ownNode_);
  PMPI_Bcast(&ownNode_, 1, MPI_INT, 0, node_);
  nodeOfRank_.resize(size);
  code = PMPI_Allgather(&ownNode_, 1, MPI_INT, nodeOfRank_.data(), 1, MPI_INT, comm);
  ranksOfNode_.resize(*std::max_element(nodeOfRank_.begin(), nodeOfRank_.end()) + 1);
  for (int other = 0; other < size; ++other) ranksOfNode_[nodeOfRank_[other]].push_back(other);
  return code;
}

void TwoLevel::freeCommunicators() {
  if (leaders_ != MPI_COMM_NULL) PMPI_Comm_free(&leaders_);
  if (node_ != MPI_COMM_NULL) PMPI_Comm_free(&node_);
}

int TwoLevel::mostRanksOnNode() const {
  size_t most = 0;
  for (const std::vector<int>& ranks : ranksOfNode_) most = std::max(most, ranks.size());
  return static_cast<int>(most);
}

int TwoLevel::barrier() {
  collectives::barrier(segment_);
  const int code = leads() ? PMPI_Barrier(leaders_) : MPI_SUCCESS;
  collectives::barrier(segment_);
  return code;
}

int TwoLevel::broadcast(char* data, int64_t bytes, int root) {
  const int rootsNode = nodeOfRank_[root];
  if (ownNode_ == rootsNode) {
    const std::vector<int>& here = ranksOfNode_[ownNode_];
    const auto place = std::lower_bound(here.begin(), here.end(), root) - here.begin();
    collectives::broadcast(segment_, data, bytes, static_cast<int>(place));
  }
  const Elements all(bytes, toLong(MPI_BYTE));
  const int code =
      leads() ? PMPI_Bcast(data, all.count(), all.type(), rootsNode, leaders_) : MPI_SUCCESS;
  if (ownNode_ != rootsNode) collectives::broadcast(segment_, data, bytes, 0);
  return code;
}

int TwoLevel::allReduce(const char* send, char* receive, int64_t count, int type, int op) {
  const Operator combining = operatorOf(type, op);
  collectives::allReduce(segment_, send, receive, count * combining.elementBytes, combining);
  if (segment_.isOutOfStep()) return MPI_SUCCESS;
  const int64_t datatype = predefinedType(type);
  const auto reduce = [&](const void* from, void* to, int length) {
    return MPI_Allreduce(from, to, length, typeOf(datatype), opOf(predefinedOp(op, datatype)),
                         leaders_);
  };
  const int code = leads() ? reduceInPieces(MPI_IN_PLACE, receive, count, typeOf(datatype), reduce)
                           : MPI_SUCCESS;
  collectives::broadcast(segment_, receive, count * combining.elementBytes, 0);
  return code;
}

int TwoLevel::allGather(const char* own, const Layout& blocks) {
  std::vector<int64_t> bytes;
  std::vector<int64_t> offsets;
  for (const int rank : ranksOfNode_[ownNode_]) {
    bytes.push_back(blocks.bytes[rank]);
    offsets.push_back(blocks.offsets[rank]);
  }
  collectives::allGather(segment_, own,
                         {blocks.base, bytes.data(), offsets.data(), segment_.size()});
  std::vector<Message> ofNode(nodes());
  for (int rank = 0; rank < blocks.size; ++rank) {
    ofNode[nodeOfRank_[rank]].add(blocks.at(rank), blocks.bytes[rank]);
  }
  return exchangeBetweenNodes(ofNode);
}

// A node's blocks may be scattered, so each round packs a part of every node's blocks into the
// staging buffer.
int TwoLevel::exchangeBetweenNodes(const std::vector<Message>& ofNode) {
  const int64_t part = std::max(kLeastOfNode, kStagingBytes / nodes());
  std::vector<int> counts(nodes());
  std::vector<int> starts(nodes() + 1);
  int code = MPI_SUCCESS;
  for (int64_t done = 0; !segment_.isOutOfStep(); done += part) {
    for (int node = 0; node < nodes(); ++node) {
      counts[node] = static_cast<int>(std::clamp<int64_t>(ofNode[node].bytes() - done, 0, part));
      starts[node + 1] = starts[node] + counts[node];
    }
    if (starts.back() == 0) break;
    staging_.resize(std::max<size_t>(staging_.size(), starts.back()));
    char* at = staging_.data() + starts[ownNode_];
    if (leads() && code == MPI_SUCCESS) {
      ofNode[ownNode_].forEachPart(
          done, part, [&at](char* start, int64_t length) { at = std::copy_n(start, length, at); });
      code = PMPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, staging_.data(), counts.data(),
                             starts.data(), MPI_BYTE, leaders_);
    }
    collectives::broadcast(segment_, staging_.data(), starts.back(), 0);
    for (int node = 0; node < nodes(); ++node) {
      if (node == ownNode_) continue;
      at = staging_.data() + starts[node];
      ofNode[node].forEachPart(done, part, [&at](char* start, int64_t length) {
        memcpy(start, at, length);
        at += length;
      });
    }
  }
  return code;
}

}  // namespace rankgauge::collectives
