// Tells from two ranks' counts whether a message has a partner.
#pragma once

#include "status/communicator_index.h"

namespace rankgauge::status {

// A channel with more sends than receives.
struct Unreceived {
  int64_t sender;
  const Membership* sendersOwn;
  const ChannelCount* channel;
};

enum class Partner { kNone, kPossible, kSure };

class MessageMatching {
 public:
  MessageMatching(const JobPlaces& job, const CommunicatorIndex& communicators);

  // The rank's own counts must be there, and those of `peer`, which is null for any source.
  Partner partnerOf(int64_t rank, const AwaitedOperation& message, const Member* peer) const;

  const std::vector<Unreceived>& unreceivedBy(int64_t rank) const;

 private:
  bool fitsWildcard(int64_t rank, const AwaitedOperation& receive) const;

  const JobPlaces& job_;
  std::unordered_map<int64_t, std::vector<Unreceived>> unreceived_;
};

}  // namespace rankgauge::status
