// Who waits for whom. A node is released once so many of the nodes that it awaits are; one that
// needs none is free. The first nodes are the ranks.
#pragma once

#include <tuple>

#include "status/message_matching.h"

namespace rankgauge::status {

struct WaitNode {
  int64_t needed = 0;
  std::vector<int32_t> awaited;
  // The ranks to name as those that it waits for.
  std::vector<int32_t> shown;
  // Of a collective that its members disagree on: the ranks by signature.
  std::map<int64_t, std::vector<int32_t>> disagreement;
};

struct Need {
  enum Certainty {
    kUnknown,
    kPerhapsMatched,
    // It has a partner, so it is complete or under way.
    kMatched,
    // It has none, but MPI may complete it alone, as it does a small send.
    kMaybe,
    kCertain,
  };

  const AwaitedOperation* operation;
  Certainty certainty;
  int32_t node;
};

struct WaitingCall {
  const HeldCall* call;
  // Those that hold it up, as far as that is known.
  std::vector<Need> needs;
};

class WaitGraph {
 public:
  explicit WaitGraph(const JobPlaces& job);

  const JobPlaces& job;
  const CommunicatorIndex communicators;
  const MessageMatching messages;

  const std::vector<WaitNode>& nodes() const { return nodes_; }
  // None for a rank that has left.
  const std::vector<WaitingCall>& callsOf(int64_t rank) const { return calls_[rank]; }

  // The nodes that nothing can release. With `provedOnly` a rank is free if it polls, or has a
  // thread that could yet call MPI.
  std::vector<bool> blockedNodes(bool provedOnly) const;
  // Whether one of them is a rank in a call.
  bool holdsCall(const std::vector<bool>& blocked) const;

 private:
  int32_t add(WaitNode node);
  int32_t addCall(int64_t rank, const HeldCall& call);
  Need needOf(int64_t rank, const AwaitedOperation& operation);
  Need needOfMessage(int64_t rank, const AwaitedOperation& message, const Membership& own);
  Need needOfCollective(const AwaitedOperation& collective, const Membership& own);
  int32_t anySenderIn(const Membership& own);

  std::vector<WaitNode> nodes_;
  std::vector<std::vector<WaitingCall>> calls_;
  int32_t nobody_;
  std::map<std::pair<int64_t, int64_t>, int32_t> senders_;
  std::map<std::tuple<int64_t, int64_t, int64_t>, Need> collectives_;
  // Ranks may each be in another collective, which must not take quadratic time.
  int64_t membersToVisit_ = 20000000;
};

}  // namespace rankgauge::status
