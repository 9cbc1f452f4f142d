#include "collectives/within_node.h"

#include <cstring>

namespace rankgauge::collectives {
namespace {

constexpr int64_t kSlotBytes = SharedSegment::kSlotBytes;

// Above this size, with more than two ranks, each reduces only a share, which takes a second step.
constexpr int64_t kCombinedByEach = 2048;

enum Kind { kBarrier, kAllGather, kAllReduce, kBroadcastFrom };

int64_t pieceOf(int64_t bytes, int64_t done) {
  return std::clamp<int64_t>(bytes - done, 0, kSlotBytes);
}

char* beginWith(SharedSegment& segment, const char* data, int64_t bytes) {
  segment.beginStep();
  char* slot = segment.ownSlot();
  memcpy(slot, data, bytes);
  segment.post();
  return slot;
}

// The slot of a rank that is in another call may hold an earlier message's bytes.
void copySlot(SharedSegment& segment, int rank, char* to, int64_t bytes) {
  const char* slot = segment.awaitSlot(rank);
  if (!segment.isOutOfStep()) memcpy(to, slot, bytes);
}

// Combines a part of every rank's slot. `own` stands in for this rank's.
void combineSlots(SharedSegment& segment, const char* own, char* result, int64_t from,
                  int64_t bytes, Operator op) {
  const auto operand = [&](int rank) {
    return (rank == segment.rank() ? own : segment.awaitSlot(rank)) + from;
  };
  const char* earlier = operand(0);
  for (int rank = 1; rank < segment.size(); ++rank) {
    const char* later = operand(rank);
    if (!segment.isOutOfStep()) op.combine(result, earlier, later, bytes);
    earlier = result;
  }
}

void reduceByEach(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
                  Operator op) {
  const char* slot = beginWith(segment, send, bytes);
  // In place, the first two ranks' result would overwrite a later rank's own operand.
  combineSlots(segment, send == receive && segment.rank() > 1 ? slot : send, receive, 0, bytes, op);
  segment.endStepOfAll();
}

void reduceInShares(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
                    Operator op) {
  const int64_t share = (bytes / segment.size() / 64 + 1) * 64;
  const auto startOf = [=](int rank) { return std::min(rank * share, bytes); };
  const int64_t from = startOf(segment.rank());
  const int64_t length = startOf(segment.rank() + 1) - from;
  const char* slot = beginWith(segment, send, bytes);
  combineSlots(segment, slot, receive + from, from, length, op);
  segment.endStepOfAll();
  if (segment.isOutOfStep()) return;
  beginWith(segment, receive + from, length);
  for (int rank = 0; rank < segment.size(); ++rank) {
    if (rank == segment.rank()) continue;
    copySlot(segment, rank, receive + startOf(rank), startOf(rank + 1) - startOf(rank));
  }
  segment.endStepOfAll();
}

}  // namespace

void barrier(SharedSegment& segment) {
  segment.describeCall(kBarrier, 0);
  segment.beginStep();
  segment.ownSlot();
  segment.post();
  for (int rank = 0; rank < segment.size(); ++rank) {
    if (rank != segment.rank()) segment.awaitSlot(rank);
  }
  segment.endStepOfAll();
}

void broadcast(SharedSegment& segment, char* data, int64_t bytes, int root) {
  segment.describeCall(kBroadcastFrom + root, bytes);
  // An empty broadcast takes a step too. Otherwise a root that does send data would get one call
  // ahead unnoticed.
  for (int64_t done = 0; done < std::max<int64_t>(bytes, 1) && !segment.isOutOfStep();
       done += kSlotBytes) {
    if (segment.rank() == root) {
      beginWith(segment, data + done, pieceOf(bytes, done));
    } else {
      segment.beginStep();
      copySlot(segment, root, data + done, pieceOf(bytes, done));
    }
    segment.endStep();
  }
}

void allGather(SharedSegment& segment, const char* own, const Layout& blocks) {
  const int self = segment.rank();
  int64_t largest = 0;
  uint64_t digest = 0;
  for (int rank = 0; rank < blocks.size; ++rank) {
    largest = std::max(largest, blocks.bytes[rank]);
    digest = digest * 1000003 + blocks.bytes[rank];
  }
  segment.describeCall(kAllGather, digest);
  int64_t done = 0;
  do {
    const int64_t ownBytes = pieceOf(blocks.bytes[self], done);
    beginWith(segment, own + done, ownBytes);
    if (own != blocks.at(self)) memcpy(blocks.at(self) + done, own + done, ownBytes);
    // Each rank starts with a different peer, so that they do not all read the same cache lines at
    // once.
    for (int turn = 1; turn < blocks.size; ++turn) {
      const int rank = self + turn - (self + turn < blocks.size ? 0 : blocks.size);
      copySlot(segment, rank, blocks.at(rank) + done, pieceOf(blocks.bytes[rank], done));
    }
    segment.endStepOfAll();
    done += kSlotBytes;
  } while (done < largest && !segment.isOutOfStep());
  segment.prefetchNextSlot(blocks.bytes[self]);
}

void allReduce(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
               Operator op) {
  if (segment.size() == 1) {
    memmove(receive, send, bytes);
    return;
  }
  segment.describeCall(kAllReduce, bytes * 1000003 + op.id);
  const auto reduce = segment.size() > 2 && bytes > kCombinedByEach ? reduceInShares : reduceByEach;
  int64_t done = 0;
  do {
    reduce(segment, send + done, receive + done, pieceOf(bytes, done), op);
    done += kSlotBytes;
  } while (done < bytes && !segment.isOutOfStep());
  segment.prefetchNextSlot(bytes);
}

}  // namespace rankgauge::collectives
