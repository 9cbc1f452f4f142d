#include "collectives/reductions.h"

#include "collectives/steps.h"

namespace rankgauge::collectives {
namespace {

using Kind = SharedSegment::Kind;

constexpr int kRadix = CombiningTree::kRadix;

// The scratch memory from this index on is combineRun's and combineUp's.
constexpr int kFirstLevel = 1;

// From this size on each rank reduces a share, for which it reads a line or two of every other.
bool isLarge(const SharedSegment& segment, int64_t bytes) {
  return segment.size() > 2 &&
         bytes >= std::clamp<int64_t>(2 * kLineBytes * segment.size(), 2048, kSlotBytes);
}

// Combines what `operandOf` gives for up to `span` ranks from `first` on. Returns `result`, or the
// operand if there is only one. `result` may be the operand of the first or the second rank.
template <class OperandOf>
const char* combineRun(SharedSegment& segment, int first, int span, int level, char* result,
                       int64_t bytes, const Operator& op, OperandOf& operandOf) {
  const int part = span / kRadix;
  const auto partAt = [&](int rank, char* into) {
    return part == 1 ? operandOf(rank)
                     : combineRun(segment, rank, part, level + 1, into, bytes, op, operandOf);
  };
  const char* earlier = partAt(first, result);
  for (int rank = first + part; rank < std::min(first + span, segment.size()); rank += part) {
    const char* later = partAt(rank, segment.scratch(level));
    if (!segment.isOutOfStep()) op.combine(result, earlier, later, bytes);
    earlier = result;
  }
  return earlier;
}

// For more than one rank.
template <class OperandOf>
void combineAll(SharedSegment& segment, char* result, int64_t bytes, const Operator& op,
                OperandOf operandOf) {
  int span = kRadix;
  while (span < segment.size()) span *= kRadix;
  combineRun(segment, 0, span, kFirstLevel, result, bytes, op, operandOf);
}

// A step in which each rank combines the runs that it leads, and posts that for its parent.
void combineUp(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
               const Operator& op, int root) {
  const CombiningTree tree{segment.size(), root};
  const int self = segment.rank();
  const int longest = tree.spanOf(self);
  segment.beginStep();
  char* result = self == root ? receive : segment.ownSlot(Readers::only(tree.parentOf(self)));
  const char* own = send;
  for (int span = 1, level = kFirstLevel; span < longest; span *= kRadix, ++level) {
    const int first = CombiningTree::startOf(self, span * kRadix);
    const auto partAt = [&](int start) {
      const int leader = tree.leaderOf(start, span);
      return leader == self ? own : segment.awaitSlot(leader);
    };
    const int end = std::min(first + span * kRadix, tree.size);
    const char* earlier = partAt(first);
    for (int start = first + span; start < end; start += span) {
      // Only the last result may overwrite an operand, as in place.
      char* into =
          span * kRadix == longest && start + span >= end ? result : segment.scratch(level);
      const char* later = partAt(start);
      if (!segment.isOutOfStep()) op.combine(into, earlier, later, bytes);
      earlier = into;
    }
    own = earlier;
  }
  if (own != result && !segment.isOutOfStep()) memcpy(result, own, bytes);
  if (self != root) segment.post();
}

void reduceByEach(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
                  const Operator& op) {
  const int self = segment.rank();
  const char* slot = beginWith(segment, send, bytes);
  // In place, the first two ranks' result would overwrite a later rank's own operand.
  const char* own = send == receive && self > 1 ? slot : send;
  combineAll(segment, receive, bytes, op,
             [&](int rank) { return rank == self ? own : segment.awaitSlot(rank); });
  segment.noteAllBegan();
}

// A reduce-scatter, and a step in which the root, or with kNoRank every rank, gathers the shares.
void reduceInShares(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
                    const Operator& op, int root) {
  const int self = segment.rank();
  const int64_t lines = (bytes + kLineBytes - 1) / kLineBytes;
  const auto startOf = [&](int rank) {
    return std::min(rank * lines / segment.size() * kLineBytes, bytes);
  };
  const int64_t from = startOf(self);
  const int64_t length = startOf(self + 1) - from;
  char* share = segment.scratch(0);
  beginWith(segment, send, bytes);
  combineAll(segment, share, length, op,
             [&](int rank) { return (rank == self ? send : segment.awaitSlot(rank)) + from; });
  segment.noteAllBegan();
  if (segment.isOutOfStep()) return;
  if (self == root) {
    segment.beginStep();
  } else {
    beginWith(segment, share, length, Readers::only(root));
    if (root != kNoRank) return;
  }
  memcpy(receive + from, share, length);
  forEachPeer(segment, [&](int rank) {
    copySlot(segment, rank, receive + startOf(rank), startOf(rank + 1) - startOf(rank));
  });
  segment.noteAllBegan();
}

void allReducePiece(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
                    const Operator& op) {
  if (isLarge(segment, bytes)) {
    reduceInShares(segment, send, receive, bytes, op, kNoRank);
  } else if (segment.size() <= kMostFlatRanks) {
    reduceByEach(segment, send, receive, bytes, op);
  } else {
    combineUp(segment, send, receive, bytes, op, 0);
    spread(segment, receive, bytes, 0);
    segment.noteAllBegan(1);
  }
}

uint64_t signatureOf(int64_t bytes, const Operator& op) { return bytes * 1000003 + op.id; }

}  // namespace

void allReduce(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
               Operator op) {
  if (segment.size() == 1) {
    memmove(receive, send, bytes);
    return;
  }
  segment.describeCall(Kind::kAllReduce, signatureOf(bytes, op));
  forEachPiece(segment, bytes, kSlotBytes, [&](int64_t done) {
    allReducePiece(segment, send + done, receive + done, pieceOf(bytes, done), op);
  });
  segment.prefetchNextSlot(bytes);
}

void reduce(SharedSegment& segment, const char* send, char* receive, int64_t bytes, Operator op,
            int root) {
  segment.describeCall(Kind::kReduce, signatureOf(bytes, op), root);
  const int64_t most = isLarge(segment, bytes) ? kSlotBytes : pieceOfOneWay(bytes);
  forEachPiece(segment, bytes, most, [&](int64_t done) {
    const int64_t piece = pieceOf(bytes, done, most);
    char* into = segment.rank() == root ? receive + done : nullptr;
    if (isLarge(segment, piece)) {
      reduceInShares(segment, send + done, into, piece, op, root);
    } else {
      combineUp(segment, send + done, into, piece, op, root);
    }
  });
}

void reduceScatter(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
                   Operator op) {
  const int self = segment.rank();
  const int size = segment.size();
  if (size == 1) {
    memcpy(receive, send, bytes);
    return;
  }
  segment.describeCall(Kind::kReduceScatter, signatureOf(bytes, op));
  // Blocks that are parts of a cache line cost less as one vector.
  if (size > kMostFlatRanks && bytes <= 8 && bytes * size <= kSlotBytes) {
    char* all = segment.scratch(0);
    combineUp(segment, send, all, bytes * size, op, 0);
    spread(segment, all, bytes * size, 0);
    segment.noteAllBegan(1);
    if (!segment.isOutOfStep()) memcpy(receive, all + self * bytes, bytes);
    return;
  }
  const int64_t share = shareOfSlot(size);
  forEachPiece(segment, bytes, share, [&](int64_t done) {
    const int64_t piece = pieceOf(bytes, done, share);
    beginWithPieces(segment, send + done, bytes, piece);
    combineAll(segment, receive + done, piece, op, [&](int rank) {
      return rank == self ? send + self * bytes + done
                          : segment.awaitSlot(rank) + placeOfPiece(rank, self, piece);
    });
    segment.noteAllBegan();
  });
  segment.prefetchNextSlot(bytes * (size - 1));
}

}  // namespace rankgauge::collectives
