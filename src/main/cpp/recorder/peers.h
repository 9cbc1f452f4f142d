// What a rank has sent to each peer, and the groups of ranks that its calls have involved.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

// A node of a thread's search tree, which branches on the bits of the world rank. So memory follows
// the peers, and a node never moves.
struct PeerRow {
  SentMessages sent;
  Peer peer;
  PeerRow* children[2];
  PeerRow* next;
};

struct Group {
  GroupKey key;
  bool isMember;
};

template <class Action>
void forEachGroup(Action action) {
  for (int i = 0; i < state->groupCount; ++i) {
    action(kFirstGroup - i, state->groups[i].key, state->groups[i].isMember);
  }
}

// Needs the lock.
void forgetSentMessages();

}  // namespace rankgauge
