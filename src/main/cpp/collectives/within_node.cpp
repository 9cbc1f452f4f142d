#include "collectives/within_node.h"

#include <numeric>

#include "collectives/steps.h"

namespace rankgauge::collectives {
namespace {

using Kind = SharedSegment::Kind;

// Two steps: the blocks go up the ranks' tree, side by side, and then all come down.
void allGatherByTrees(SharedSegment& segment, const char* own, const Layout& blocks) {
  const int self = segment.rank();
  const auto bytesOf = [&](int first, int span) {
    return std::accumulate(blocks.bytes + first, blocks.bytes + std::min(first + span, blocks.size),
                           int64_t{0});
  };
  const CombiningTree tree{blocks.size, 0};
  char* all = segment.scratch(0);
  segment.beginStep();
  char* end = self == 0 ? all : segment.ownSlot(Readers::only(tree.parentOf(self)));
  if (segment.isOutOfStep()) return;
  memcpy(end, own, blocks.bytes[self]);
  end += blocks.bytes[self];
  for (int span = 1; span < tree.spanOf(self); span *= CombiningTree::kRadix) {
    const int last = std::min(self + span * CombiningTree::kRadix, blocks.size);
    for (int child = self + span; child < last; child += span) {
      copySlot(segment, child, end, bytesOf(child, span));
      end += bytesOf(child, span);
    }
  }
  if (self != 0) segment.post();
  spread(segment, all, bytesOf(0, blocks.size), 0);
  segment.noteAllBegan(1);
  for (int rank = 0; rank < blocks.size && !segment.isOutOfStep(); ++rank) {
    memcpy(blocks.at(rank), all, blocks.bytes[rank]);
    all += blocks.bytes[rank];
  }
}

}  // namespace

void barrier(SharedSegment& segment) {
  segment.describeCall(Kind::kBarrier, 0);
  segment.beginStep();
  if (segment.size() <= kMostFlatRanks) {
    segment.ownSlot(Readers::all());
    segment.post();
    forEachPeer(segment, [&](int rank) { segment.awaitSlot(rank); });
    segment.noteAllBegan();
    return;
  }
  // Nothing is combined, so both ways can follow the caches.
  const SpreadingTree& tree = segment.treeFrom(0);
  for (const int child : tree.children) segment.awaitSlot(child);
  if (tree.parent != kNoRank) {
    segment.ownSlot(Readers::only(tree.parent));
    segment.post();
  }
  spread(segment, segment.scratch(0), 0, 0);
  segment.noteAllBegan(1);
}

void broadcast(SharedSegment& segment, char* data, int64_t bytes, int root) {
  segment.describeCall(Kind::kSpread, bytes, root);
  const int64_t most = pieceOfOneWay(bytes);
  forEachPiece(segment, bytes, most, [&](int64_t done) {
    spread(segment, data + done, pieceOf(bytes, done, most), root);
  });
}

void allGather(SharedSegment& segment, const char* own, const Layout& blocks) {
  const int self = segment.rank();
  int64_t largest = 0;
  int64_t total = 0;
  for (int rank = 0; rank < blocks.size; ++rank) {
    largest = std::max(largest, blocks.bytes[rank]);
    total += blocks.bytes[rank];
  }
  segment.describeCall(Kind::kAllGather, blocks.digest());
  // From a cache line a block on, a rank cannot read less than a line of every other.
  if (blocks.size > kMostFlatRanks && total < std::min(kLineBytes * blocks.size, kSlotBytes))
    return allGatherByTrees(segment, own, blocks);
  forEachPiece(segment, largest, kSlotBytes, [&](int64_t done) {
    const int64_t ownBytes = pieceOf(blocks.bytes[self], done);
    beginWith(segment, own + done, ownBytes);
    if (own != blocks.at(self)) memcpy(blocks.at(self) + done, own + done, ownBytes);
    forEachPeer(segment, [&](int rank) {
      copySlot(segment, rank, blocks.at(rank) + done, pieceOf(blocks.bytes[rank], done));
    });
    segment.noteAllBegan();
  });
  segment.prefetchNextSlot(blocks.bytes[self]);
}

void allToAll(SharedSegment& segment, const char* send, char* receive, int64_t bytes) {
  const int self = segment.rank();
  const int64_t share = shareOfSlot(segment.size());
  segment.describeCall(Kind::kAllToAll, bytes);
  forEachPiece(segment, bytes, share, [&](int64_t done) {
    const int64_t piece = pieceOf(bytes, done, share);
    beginWithPieces(segment, send + done, bytes, piece);
    memcpy(receive + self * bytes + done, send + self * bytes + done, piece);
    forEachPeer(segment, [&](int rank) {
      copySlot(segment, rank, receive + rank * bytes + done, piece,
               placeOfPiece(rank, self, piece));
    });
    segment.noteAllBegan();
  });
  segment.prefetchNextSlot(bytes * (segment.size() - 1));
}

}  // namespace rankgauge::collectives
