#include "status/message_matching.h"

#include <algorithm>

namespace rankgauge::status {
namespace {

bool mayHold(const ChannelCount* channel, int64_t tag) {
  return channel != nullptr &&
         (channel->beforeLatestTag != 0 ? shareChannel(channel->latestTag, tag)
                                        : channel->latestTag == tag);
}

int64_t certainCount(const ChannelCount* channel) {
  return channel == nullptr ? 0 : channel->count - channel->cancelled;
}

bool hasOpenWildcard(const RankPlace& receiver, int64_t comm, int64_t source, int64_t tag) {
  return receiver.channelOf(comm, false, -1, -1) != nullptr ||
         receiver.channelOf(comm, false, source, -1) != nullptr ||
         mayHold(receiver.channelOf(comm, false, -1, tag), tag);
}

}  // namespace

MessageMatching::MessageMatching(const JobPlaces& job, const CommunicatorIndex& communicators)
    : job_(job) {
  for (int64_t sender = 0; sender < job.worldSize; ++sender) {
    for (const ChannelCount& sent : job.at(sender).counts) {
      const Membership& own = job.at(sender).communicators[sent.comm];
      const Member* receiver = sent.isSend != 0 ? communicators.peerOf(own, sent.peer) : nullptr;
      if (receiver == nullptr || !receiver->own->counted) continue;
      const ChannelCount* received =
          job.at(receiver->worldRank).channelOf(receiver->comm, false, own.rank, sent.latestTag);
      if (!mayHold(received, sent.latestTag) || sent.count > certainCount(received))
        unreceived_[receiver->worldRank].push_back({sender, &own, &sent});
    }
  }
}

const std::vector<Unreceived>& MessageMatching::unreceivedBy(int64_t rank) const {
  static const std::vector<Unreceived> none;
  const auto found = unreceived_.find(rank);
  return found == unreceived_.end() ? none : found->second;
}

bool MessageMatching::fitsWildcard(int64_t rank, const AwaitedOperation& receive) const {
  const int64_t id = job_.at(rank).communicators[receive.comm].id;
  const std::vector<Unreceived>& all = unreceivedBy(rank);
  return std::any_of(all.begin(), all.end(), [&](const Unreceived& message) {
    return message.sendersOwn->id == id &&
           (receive.peer < 0 || receive.peer == message.sendersOwn->rank) &&
           (receive.tag < 0 || mayHold(message.channel, receive.tag));
  });
}

bool MessageMatching::hasPartner(int64_t rank, const AwaitedOperation& message,
                                 const Member* peer) const {
  if (peer == nullptr || message.tag < 0) return fitsWildcard(rank, message);
  const bool isSend = message.kind == kSend;
  const int64_t ownRank = job_.at(rank).communicators[message.comm].rank;
  const RankPlace& other = job_.at(peer->worldRank);
  if (isSend && hasOpenWildcard(other, peer->comm, ownRank, message.tag)) return true;
  const ChannelCount* theirs = other.channelOf(peer->comm, !isSend, ownRank, message.tag);
  if (!mayHold(theirs, message.tag)) return false;
  const ChannelCount* own =
      job_.at(rank).channelOf(message.comm, isSend, message.peer, message.tag);
  const int64_t ordinal = message.ordinal == 0
                              ? certainCount(own) + 1
                              : message.ordinal - (own == nullptr ? 0 : own->cancelled);
  if (theirs->count >= ordinal) return true;
  // Messages with different tags may overtake each other, so the counts may be out of step.
  return theirs->latestTag == message.tag && own != nullptr &&
         (own->latestTag != message.tag || own->beforeLatestTag > theirs->beforeLatestTag);
}

}  // namespace rankgauge::status
