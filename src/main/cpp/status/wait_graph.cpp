#include "status/wait_graph.h"

#include <algorithm>

namespace rankgauge::status {
namespace {

// Between ranks that have both been in MPI for seconds, so much has surely arrived.
constexpr int64_t kSmallBytes = 64 << 10;

// None of these ends on any member before all have entered it.
bool synchronizes(const std::string& signature) {
  constexpr const char* kAll[] = {"MPI_Barrier", "MPI_Ibarrier", "MPI_Allreduce", "MPI_Allgather",
                                  "MPI_Alltoall"};
  return std::count(std::begin(kAll), std::end(kAll), signature) > 0;
}

// Of a call that ends with all of its needs, and has no certain one. A send that has no partner is
// large, and blocks; or it is small, and so is every transfer that is no larger.
void dropFinishedTransfers(const JobPlaces& job, std::vector<Need>& needs) {
  int64_t finished = -1;
  for (const Need& need : needs) {
    if (need.certainty == Need::kMaybe)
      finished = std::max({finished, kSmallBytes, need.operation->bytes});
  }
  const auto hasFinished = [&](const Need& need) {
    return need.certainty == Need::kMatched && need.operation->bytes >= 0 &&
           need.operation->bytes <= finished && need.node < job.worldSize &&
           (job.at(need.node).activity == kInMpi || job.at(need.node).activity == kFinalizing ||
            job.at(need.node).finalized);
  };
  needs.erase(std::remove_if(needs.begin(), needs.end(), hasFinished), needs.end());
}

}  // namespace

WaitGraph::WaitGraph(const JobPlaces& places)
    : job(places),
      communicators(places),
      messages(places, communicators),
      nodes_(places.worldSize),
      calls_(places.worldSize),
      nobody_(add({})) {
  for (int32_t rank = 0; rank < job.worldSize; ++rank) {
    const RankPlace& place = job.at(rank);
    WaitNode own{place.hasLeft() || !place.calls.empty() ? 1 : 0, {}, {rank}, {}};
    for (size_t i = 0; i < place.calls.size() && !place.hasLeft(); ++i)
      own.awaited.push_back(addCall(rank, place.calls[i]));
    nodes_[rank] = std::move(own);
  }
}

int32_t WaitGraph::add(WaitNode node) {
  nodes_.push_back(std::move(node));
  return static_cast<int32_t>(nodes_.size() - 1);
}

int32_t WaitGraph::addCall(int64_t rank, const HeldCall& call) {
  std::vector<Need> needs;
  needs.reserve(call.operations.size());
  for (const AwaitedOperation& operation : call.operations)
    needs.push_back(needOf(rank, operation));
  const auto isUncertain = [](const Need& need) { return need.certainty != Need::kCertain; };
  const bool needsAll = !call.endsWithAny && !std::all_of(needs.begin(), needs.end(), isUncertain);
  if (needsAll) {
    needs.erase(std::remove_if(needs.begin(), needs.end(), isUncertain), needs.end());
  } else if (!call.endsWithAny) {
    dropFinishedTransfers(job, needs);
  }
  WaitNode node{needsAll ? static_cast<int64_t>(needs.size()) : needs.empty() ? 0 : 1, {}, {}, {}};
  for (const Need& need : needs) {
    node.awaited.push_back(need.node);
    if (need.certainty < Need::kMaybe) node.needed = 0;
  }
  calls_[rank].push_back({&call, std::move(needs)});
  return add(std::move(node));
}

Need WaitGraph::needOf(int64_t rank, const AwaitedOperation& operation) {
  if (operation.comm < 0) return {&operation, Need::kUnknown, nobody_};
  const Membership& own = job.at(rank).communicators[operation.comm];
  if (operation.kind == kSend || operation.kind == kReceive)
    return needOfMessage(rank, operation, own);
  if (operation.kind != kCollective) return {&operation, Need::kUnknown, nobody_};
  const std::tuple key(own.id, operation.ordinal, operation.tag);
  auto known = collectives_.find(key);
  if (known == collectives_.end())
    known = collectives_.emplace(key, needOfCollective(operation, own)).first;
  return {&operation, own.counted ? known->second.certainty : Need::kUnknown, known->second.node};
}

Need WaitGraph::needOfMessage(int64_t rank, const AwaitedOperation& message,
                              const Membership& own) {
  const bool isFromAny = message.peer < 0 && message.kind == kReceive;
  const Member* peer = isFromAny ? nullptr : communicators.peerOf(own, message.peer);
  const int64_t worldRank = communicators.worldRankOf(own, message.peer);
  const int32_t node = isFromAny       ? anySenderIn(own)
                       : worldRank < 0 ? nobody_
                                       : static_cast<int32_t>(worldRank);
  if (!own.counted || (!isFromAny && (peer == nullptr || !peer->own->counted)))
    return {&message, Need::kUnknown, node};
  const Partner partner = messages.partnerOf(rank, message, peer);
  if (partner != Partner::kNone)
    return {&message, partner == Partner::kSure ? Need::kMatched : Need::kPerhapsMatched, node};
  return {&message, message.kind == kSend ? Need::kMaybe : Need::kCertain, node};
}

int32_t WaitGraph::anySenderIn(const Membership& own) {
  const auto [known, isNew] = senders_.try_emplace({own.id, sideOfPeers(own)});
  if (!isNew) return known->second;
  const JobCommunicator& comm = communicators.of(own);
  WaitNode node{comm.isComplete ? 1 : 0, {}, {}, {}};
  for (const Member& member : comm.members) {
    if (member.own->side != sideOfPeers(own)) continue;
    node.awaited.push_back(static_cast<int32_t>(member.worldRank));
    if (!member.own->counted) node.needed = 0;
  }
  node.shown = node.awaited;
  return known->second = add(std::move(node));
}

Need WaitGraph::needOfCollective(const AwaitedOperation& collective, const Membership& own) {
  const JobCommunicator& comm = communicators.of(own);
  membersToVisit_ -= static_cast<int64_t>(comm.members.size());
  if (membersToVisit_ < 0) return {nullptr, Need::kUnknown, nobody_};
  WaitNode node;
  bool knowsAll = comm.isComplete;
  int stillInIt = 0;
  for (const Member& member : comm.members) {
    const auto rank = static_cast<int32_t>(member.worldRank);
    const std::vector<int64_t>& recent = member.own->recent;
    const int64_t since = member.own->collectives - collective.ordinal;
    knowsAll = knowsAll && member.own->counted;
    stillInIt += since == 0 && !job.at(rank).hasLeft() ? 1 : 0;
    if (since < 0) {
      node.shown.push_back(rank);
      if (member.own->counted) node.awaited.push_back(rank);
    } else if (static_cast<size_t>(since) < recent.size()) {
      node.disagreement[recent[recent.size() - 1 - since]].push_back(rank);
    }
  }
  // The two sides of an intercommunicator name a root differently.
  const bool isInter = own.remoteSize > 0;
  const auto functionOf = [this](const auto& entry) {
    return job.signatures[entry.first].substr(0, job.signatures[entry.first].find(' '));
  };
  const bool disagree =
      std::any_of(node.disagreement.begin(), node.disagreement.end(), [&](auto& entry) {
        return entry.first != collective.tag &&
               (!isInter || functionOf(entry) != functionOf(std::pair(collective.tag, 0)));
      });
  // One that all others have got past has probably been given other counts.
  const Need::Certainty entered = stillInIt == 1 ? Need::kPerhapsMatched : Need::kMatched;
  Need::Certainty certainty = node.awaited.empty() ? entered : Need::kMaybe;
  node.needed = 1;
  if (disagree) {
    // A library may get past such calls, so all members must be blocked.
    certainty = Need::kMaybe;
    node.awaited.clear();
    for (const Member& member : comm.members)
      node.awaited.push_back(static_cast<int32_t>(member.worldRank));
    for (const auto& [signature, ranks] : node.disagreement) {
      if (signature != collective.tag)
        node.shown.insert(node.shown.end(), ranks.begin(), ranks.end());
    }
  } else {
    node.disagreement.clear();
    if (!node.awaited.empty() && !isInter && synchronizes(job.signatures[collective.tag])) {
      certainty = Need::kCertain;
      node.needed = static_cast<int64_t>(node.awaited.size());
    }
  }
  return {nullptr, knowsAll || certainty == Need::kCertain ? certainty : Need::kUnknown,
          add(std::move(node))};
}

std::vector<bool> WaitGraph::blockedNodes(bool provedOnly) const {
  std::vector<std::vector<int32_t>> awaitedBy(nodes_.size());
  std::vector<int64_t> needed(nodes_.size());
  std::vector<int32_t> released;
  for (int32_t node = 0; node < static_cast<int32_t>(nodes_.size()); ++node) {
    for (const int32_t other : nodes_[node].awaited) awaitedBy[other].push_back(node);
    needed[node] = nodes_[node].needed;
    if (provedOnly && node < job.worldSize) {
      for (const WaitingCall& waiting : calls_[node]) {
        if (waiting.call->polls || job.at(node).hasFreeThreads) needed[node] = 0;
      }
    }
    if (needed[node] == 0) released.push_back(node);
  }
  std::vector<bool> blocked(nodes_.size(), true);
  while (!released.empty()) {
    const int32_t node = released.back();
    released.pop_back();
    blocked[node] = false;
    for (const int32_t other : awaitedBy[node]) {
      if (--needed[other] == 0) released.push_back(other);
    }
  }
  return blocked;
}

bool WaitGraph::holdsCall(const std::vector<bool>& blocked) const {
  for (int64_t rank = 0; rank < job.worldSize; ++rank) {
    if (blocked[rank] && !calls_[rank].empty()) return true;
  }
  return false;
}

}  // namespace rankgauge::status
