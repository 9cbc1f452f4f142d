#include "recorder/peers.h"

namespace rankgauge {
namespace {

constexpr int kMaxGroups = 1024;

template <class Action>
void forEachPeerRow(Action action) {
  for (const Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    for (PeerRow* row = thread->peerRows; row != nullptr; row = row->next) action(*row);
  }
}

}  // namespace

SentMessages* recorder::sentMessagesTo(Peer peer) {
  Thread& thread = *ownThread();
  if (peer < 0) return &thread.sentOutside;
  PeerRow** place = &thread.peerRows;
  for (auto bits = static_cast<uint32_t>(peer); *place != nullptr; bits >>= 1U) {
    if ((*place)->peer == peer) return &(*place)->sent;
    place = &(*place)->children[bits & 1U];
  }
  const Guard guard;
  auto* row = state->arena.allocate<PeerRow>();
  if (row == nullptr) {
    state->overflowed = true;
    return &thread.sentOutside;
  }
  row->peer = peer;
  // The root is also the head of the list.
  if (thread.peerRows != nullptr) row->next = std::exchange(thread.peerRows->next, row);
  *place = row;
  return &row->sent;
}

Peer recorder::groupOf(const GroupKey& key, bool isMember) {
  if (!prepare()) return kAllRanks;
  const Guard guard;
  if (state->groups == nullptr) state->groups = state->arena.allocate<Group>(kMaxGroups);
  if (state->groups == nullptr) return kAllRanks;
  int index = 0;
  while (index < state->groupCount && state->groups[index].key != key) ++index;
  if (index == kMaxGroups) return kAllRanks;
  state->groups[index].key = key;
  state->groups[index].isMember |= isMember;
  state->groupCount = std::max(state->groupCount, index + 1);
  return kFirstGroup - index;
}

void recorder::forgetCommunicator(int64_t comm) {
  if (!prepare()) return;
  const Guard guard;
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    for (KnownPeer& known : thread->knownPeers) {
      if (known.comm == comm) known.comm = 0;
    }
  }
}

bool recorder::hasOtherThreads() {
  const Guard guard;
  return state->threads != nullptr && state->threads->next != nullptr;
}

void forgetSentMessages() {
  forEachPeerRow([](PeerRow& row) {
    row.sent.count.set(0);
    row.sent.bytes.set(0);
  });
}

void recorder::readSentMessages(void (*visit)(void* context, Peer to, const SentMessages& sent),
                                void* context) {
  if (!prepare()) return;
  const Guard guard;
  forEachPeerRow([&](const PeerRow& row) {
    if (row.sent.count.get() > 0) visit(context, row.peer, row.sent);
  });
}

}  // namespace rankgauge
