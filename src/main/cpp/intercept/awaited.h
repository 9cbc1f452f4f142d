// Whom a call has waited for. It is worked out only for a call that was sampled.
#pragma once

#include "abi/family.h"
#include "intercept/roles.h"
#include "recorder/records.h"

namespace rankgauge {

// Up to about this size a message's latency outweighs its bytes, in a node and between nodes.
constexpr uint64_t kLargestSmallMessage = 8 << 10;

// A call with more requests than this counts as waiting for any rank, and the first ones tell its
// size.
constexpr int kMaxRequests = 128;

// The requests that a call has completed, or that it has polled in vain.
struct Completion {
  const MPI_Request* requests;
  int requestCount;
  int count;
  // Null for the first `count` requests.
  const int* indices;
  // One for each of the `count`, or null.
  const MPI_Status* statuses;
};

// Whether all are point-to-point requests whose transfer cannot make a poll take long.
bool areSmallMessages(const Completion& polled);

class Awaited {
 public:
  void setSize(bool isLarge) {
    activity_ = isLarge ? RankActivity::kLargeMessage : RankActivity::kSmallMessage;
  }

  void add(Peer peer) {
    if (peer != kNoPeer && count_ < kMaxRequests) peers_[count_++] = peer;
  }

  void add(const Completion& completion);

  // Neighbours, windows and files need calls of MPI, which wait until describe.
  void addLater(Awaits kind, int64_t object) {
    laterKind_ = kind;
    laterObject_ = object;
  }

  // Completes the recorder's samples. `caller` is the address that the call returns to.
  void describe(const void* caller);

 private:
  RankActivity activity_ = RankActivity::kOtherCall;
  Awaits laterKind_ = Awaits::kNothing;
  int64_t laterObject_ = 0;
  int count_ = 0;
  // Whether the requests, if there are any, all send large messages.
  bool onlySendsLarge_ = false;
  Peer peers_[kMaxRequests];
};

}  // namespace rankgauge
