#include "status/message_matching.h"

#include <algorithm>

#include "recorder/match_table.h"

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

bool hasSeveralTags(const ChannelCount* channel) {
  return channel != nullptr && channel->beforeLatestTag != 0;
}

uint32_t checksumOf(const ChannelCount& channel) {
  return hasSeveralTags(&channel) ? static_cast<uint32_t>(channel.checksum)
                                  : recorder::Channel::checksumOf(channel.latestTag, channel.count);
}

// Whether `part` has the tags of `whole`, but for some of the latest. Messages with different tags
// may overtake each other, so only then can their counts be compared.
bool isBeginningOf(const ChannelCount& part, const ChannelCount* whole) {
  if (whole == nullptr || part.cancelled != 0 || whole->cancelled != 0) return false;
  const int64_t more = whole->count - part.count;
  return more >= 0 && part.count >= whole->beforeLatestTag &&
         checksumOf(part) + recorder::Channel::checksumOf(whole->latestTag, more) ==
             checksumOf(*whole);
}

Partner partnerByCounts(const AwaitedOperation& message, const ChannelCount* own,
                        const ChannelCount* theirs) {
  if (!mayHold(theirs, message.tag)) return Partner::kNone;
  const int64_t ordinal = message.ordinal == 0
                              ? certainCount(own) + 1
                              : message.ordinal - (own == nullptr ? 0 : own->cancelled);
  if (!hasSeveralTags(own) && !hasSeveralTags(theirs) &&
      (own == nullptr || mayHold(own, message.tag))) {
    if (theirs->count < ordinal) return Partner::kNone;
    return certainCount(theirs) >= std::max(ordinal, message.ordinal) ? Partner::kSure
                                                                      : Partner::kPossible;
  }
  if (isBeginningOf(*theirs, own))
    return theirs->count >= ordinal ? Partner::kSure : Partner::kNone;
  return own != nullptr && message.ordinal != 0 && isBeginningOf(*own, theirs) ? Partner::kSure
                                                                               : Partner::kPossible;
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
      if (!mayHold(received, sent.latestTag) || sent.count > certainCount(received) ||
          ((hasSeveralTags(&sent) || hasSeveralTags(received)) && !isBeginningOf(sent, received)))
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

Partner MessageMatching::partnerOf(int64_t rank, const AwaitedOperation& message,
                                   const Member* peer) const {
  if (peer == nullptr || message.tag < 0)
    return message.hasLaterReceives || fitsWildcard(rank, message) ? Partner::kPossible
                                                                   : Partner::kNone;
  const bool isSend = message.kind == kSend;
  const RankPlace& own = job_.at(rank);
  const int64_t ownRank = own.communicators[message.comm].rank;
  const RankPlace& other = job_.at(peer->worldRank);
  const Partner counted =
      partnerByCounts(message, own.channelOf(message.comm, isSend, message.peer, message.tag),
                      other.channelOf(peer->comm, !isSend, ownRank, message.tag));
  // An open wildcard may have taken the message.
  if (isSend && counted == Partner::kNone &&
      hasOpenWildcard(other, peer->comm, ownRank, message.tag))
    return Partner::kPossible;
  if (!isSend && counted == Partner::kSure &&
      hasOpenWildcard(own, message.comm, message.peer, message.tag))
    return Partner::kPossible;
  return counted;
}

}  // namespace rankgauge::status
