#include "collectives/within_node.h"

#include <cstring>

namespace rankgauge::collectives {
namespace {

constexpr int64_t kSlotBytes = Board::kSlotBytes;

// Above this, more than two ranks share the combining, which takes a second step.
constexpr int64_t kCombinedByEach = 2048;

enum Kind { kBarrier, kAllGather, kAllReduce, kBroadcastFrom };

int64_t pieceOf(int64_t bytes, int64_t done) {
  return std::clamp<int64_t>(bytes - done, 0, kSlotBytes);
}

char* beginWith(Board& board, const char* data, int64_t bytes) {
  board.beginStep();
  char* slot = board.ownSlot();
  memcpy(slot, data, bytes);
  board.post();
  return slot;
}

// The slot of a rank that is in another call may hold an earlier message's bytes.
void copySlot(Board& board, int rank, char* to, int64_t bytes) {
  const char* slot = board.awaitSlot(rank);
  if (!board.isOutOfStep()) memcpy(to, slot, bytes);
}

// Combines a part of every rank's slot. `own` stands in for this rank's.
void combineSlots(Board& board, const char* own, char* result, int64_t from, int64_t bytes,
                  Operator op) {
  const auto operand = [&](int rank) {
    return (rank == board.rank() ? own : board.awaitSlot(rank)) + from;
  };
  const char* earlier = operand(0);
  for (int rank = 1; rank < board.size(); ++rank) {
    const char* later = operand(rank);
    if (!board.isOutOfStep()) op.combine(result, earlier, later, bytes);
    earlier = result;
  }
}

void reduceByEach(Board& board, const char* send, char* receive, int64_t bytes, Operator op) {
  const char* slot = beginWith(board, send, bytes);
  // In place, the first two ranks' result would overwrite a later rank's own operand.
  combineSlots(board, send == receive && board.rank() > 1 ? slot : send, receive, 0, bytes, op);
  board.endStepOfAll();
}

void reduceInShares(Board& board, const char* send, char* receive, int64_t bytes, Operator op) {
  const int64_t share = (bytes / board.size() / 64 + 1) * 64;
  const auto startOf = [=](int rank) { return std::min(rank * share, bytes); };
  const int64_t from = startOf(board.rank());
  const int64_t length = startOf(board.rank() + 1) - from;
  const char* slot = beginWith(board, send, bytes);
  combineSlots(board, slot, receive + from, from, length, op);
  board.endStepOfAll();
  if (board.isOutOfStep()) return;
  beginWith(board, receive + from, length);
  for (int rank = 0; rank < board.size(); ++rank) {
    if (rank == board.rank()) continue;
    copySlot(board, rank, receive + startOf(rank), startOf(rank + 1) - startOf(rank));
  }
  board.endStepOfAll();
}

}  // namespace

void barrier(Board& board) {
  board.describeCall(kBarrier, 0);
  board.beginStep();
  board.ownSlot();
  board.post();
  for (int rank = 0; rank < board.size(); ++rank) {
    if (rank != board.rank()) board.awaitSlot(rank);
  }
  board.endStepOfAll();
}

void broadcast(Board& board, char* data, int64_t bytes, int root) {
  board.describeCall(kBroadcastFrom + root, bytes);
  // An empty one takes a step too, or a root with data would be a call ahead unnoticed.
  for (int64_t done = 0; done < std::max<int64_t>(bytes, 1) && !board.isOutOfStep();
       done += kSlotBytes) {
    if (board.rank() == root) {
      beginWith(board, data + done, pieceOf(bytes, done));
    } else {
      board.beginStep();
      copySlot(board, root, data + done, pieceOf(bytes, done));
    }
    board.endStep();
  }
}

void allGather(Board& board, const char* own, const Layout& blocks) {
  const int self = board.rank();
  int64_t largest = 0;
  uint64_t digest = 0;
  for (int rank = 0; rank < blocks.size; ++rank) {
    largest = std::max(largest, blocks.bytes[rank]);
    digest = digest * 1000003 + blocks.bytes[rank];
  }
  board.describeCall(kAllGather, digest);
  int64_t done = 0;
  do {
    const int64_t ownBytes = pieceOf(blocks.bytes[self], done);
    beginWith(board, own + done, ownBytes);
    if (own != blocks.at(self)) memcpy(blocks.at(self) + done, own + done, ownBytes);
    // Each begins with another rank, so that not all ask for the same cache lines at once.
    for (int turn = 1; turn < blocks.size; ++turn) {
      const int rank = self + turn - (self + turn < blocks.size ? 0 : blocks.size);
      copySlot(board, rank, blocks.at(rank) + done, pieceOf(blocks.bytes[rank], done));
    }
    board.endStepOfAll();
    done += kSlotBytes;
  } while (done < largest && !board.isOutOfStep());
  board.claimNextSlot(blocks.bytes[self]);
}

void allReduce(Board& board, const char* send, char* receive, int64_t bytes, Operator op) {
  if (board.size() == 1) {
    memmove(receive, send, bytes);
    return;
  }
  board.describeCall(kAllReduce, bytes * 1000003 + op.id);
  const auto reduce = board.size() > 2 && bytes > kCombinedByEach ? reduceInShares : reduceByEach;
  int64_t done = 0;
  do {
    reduce(board, send + done, receive + done, pieceOf(bytes, done), op);
    done += kSlotBytes;
  } while (done < bytes && !board.isOutOfStep());
  board.claimNextSlot(bytes);
}

}  // namespace rankgauge::collectives
