// The steps that the collectives over a SharedSegment are made of.
#pragma once

#include <algorithm>
#include <cstring>

#include "collectives/shared_segment.h"

namespace rankgauge::collectives {

constexpr int64_t kSlotBytes = SharedSegment::kSlotBytes;
constexpr int64_t kLineBytes = 64;

inline int64_t pieceOf(int64_t bytes, int64_t done, int64_t most = kSlotBytes) {
  return std::clamp<int64_t>(bytes - done, 0, most);
}

// Where data goes one way, a reader can work on one piece while the next is written, so even a
// message that fits a slot goes in several.
inline int64_t pieceOfOneWay(int64_t bytes) {
  return std::clamp<int64_t>(bytes / 8 & -kLineBytes, 4096, kSlotBytes);
}

// Calls step(done) for each piece. An empty call takes a step too: otherwise a rank that does have
// data would get one call ahead unnoticed.
template <class Step>
inline void forEachPiece(const SharedSegment& segment, int64_t bytes, int64_t piece, Step step) {
  int64_t done = 0;
  do {
    step(done);
    done += piece;
  } while (done < bytes && !segment.isOutOfStep());
}

inline char* beginWith(SharedSegment& segment, const char* data, int64_t bytes,
                       Readers readers = Readers::all()) {
  segment.beginStep();
  char* slot = segment.ownSlot(readers);
  if (segment.isOutOfStep()) return slot;
  memcpy(slot, data, bytes);
  segment.post();
  return slot;
}

// The slot of a rank that is in another call may hold an earlier message's bytes.
inline void copySlot(SharedSegment& segment, int rank, char* to, int64_t bytes, int64_t from = 0) {
  const char* slot = segment.awaitSlot(rank);
  if (!segment.isOutOfStep()) memcpy(to, slot + from, bytes);
}

// Each rank starts with a different peer, so that they do not all read the same cache lines at
// once.
template <class Visit>
inline void forEachPeer(const SharedSegment& segment, Visit visit) {
  const int size = segment.size();
  for (int rank = segment.rank() + 1; rank < segment.rank() + size; ++rank)
    visit(rank < size ? rank : rank - size);
}

// A step in which the root's data reaches every rank's.
inline void spread(SharedSegment& segment, char* data, int64_t bytes, int root) {
  const SpreadingTree& tree = segment.treeFrom(root);
  if (tree.parent == kNoRank) {
    beginWith(segment, data, bytes, Readers::childrenIn(tree));
    return;
  }
  segment.beginStep();
  copySlot(segment, tree.parent, data, bytes);
  if (tree.children.empty()) return;
  char* slot = segment.ownSlot(Readers::childrenIn(tree));
  if (!segment.isOutOfStep()) memcpy(slot, data, bytes);
  segment.post();
}

// The bytes that a slot has for each other rank, in whole cache lines if it can.
inline int64_t shareOfSlot(int ranks) {
  const int64_t share = kSlotBytes / std::max(ranks - 1, 1);
  return share & -(share >= kLineBytes ? kLineBytes : 8);
}

// Where a rank's slot has its piece for a reader. It has no gap for its owner, so that on two ranks
// a small piece shares the mark's line.
inline int64_t placeOfPiece(int owner, int reader, int64_t bytes) {
  return (reader > owner ? reader - 1 : reader) * bytes;
}

// Begins a step with a piece of so many bytes of each other rank's block.
inline void beginWithPieces(SharedSegment& segment, const char* first, int64_t blockBytes,
                            int64_t bytes) {
  segment.beginStep();
  char* slot = segment.ownSlot(Readers::all());
  if (segment.isOutOfStep()) return;
  forEachPeer(segment, [&](int rank) {
    memcpy(slot + placeOfPiece(segment.rank(), rank, bytes), first + rank * blockBytes, bytes);
  });
  segment.post();
}

}  // namespace rankgauge::collectives
