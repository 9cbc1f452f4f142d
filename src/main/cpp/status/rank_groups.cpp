#include "status/rank_groups.h"

#include <algorithm>
#include <array>
#include <set>

namespace rankgauge::status {
namespace {

// With more groups than this, ranks at one site are one group whatever their tags and
// communicators.
constexpr size_t kFewGroups = 8;
constexpr size_t kMostListed = 4;

struct Gathered {
  RankGroup group;
  RankSet ranks;
  RankSet peers;
  bool hasAnyPeer = false;
  std::set<int32_t> awaited;
};

// The activity, the function, the site, the communicator and the tag.
using Key = std::array<std::string, 5>;

std::string listOf(const std::set<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : ", ") + word;
  return words.size() > kMostListed ? "" : text;
}

std::string activityOf(const RankPlace& place, bool isOver) {
  return !place.isKnown            ? "unknown"
         : place.hasExited         ? "exited"
         : place.finalized         ? "finalized"
         : place.isLate && !isOver ? "late"
         : place.activity.empty()  ? "running"
                                   : place.activity;
}

class Grouping {
 public:
  Grouping(const WaitGraph& graph, PlaceWords& words, bool byDetails)
      : graph_(graph), words_(words), byDetails_(byDetails) {
    for (int32_t rank = 0; rank < graph.job.worldSize; ++rank) {
      const RankPlace& place = graph.job.at(rank);
      for (const WaitingCall& waiting : graph.callsOf(rank)) addCall(rank, waiting);
      if (!graph.callsOf(rank).empty()) continue;
      const std::string activity = activityOf(place, graph.job.isOver);
      const bool isHeld = activity == place.activity;
      add(rank,
          {activity, activity == kFinalizing ? "MPI_Finalize" : "",
           isHeld ? words.nameOf(place.site) : "", "", ""},
          isHeld ? place.held : 0);
    }
  }

  size_t size() const { return all_.size(); }

  std::vector<RankGroup> groups() {
    std::vector<Gathered*> order;
    for (auto& [key, gathered] : all_) order.push_back(&gathered);
    std::sort(order.begin(), order.end(), [](const Gathered* one, const Gathered* other) {
      return std::pair(one->ranks.size(), one->ranks[0]) <
             std::pair(other->ranks.size(), other->ranks[0]);
    });
    std::vector<RankGroup> groups;
    for (Gathered* gathered : order) {
      RankGroup& group = groups.emplace_back(gathered->group);
      group.ranks = rangesOf(gathered->ranks);
      group.peer = gathered->hasAnyPeer ? "any" : rangesOf(gathered->peers);
      group.waitsFor = rangesOf(awaitedBy(*gathered));
    }
    return groups;
  }

 private:
  Gathered& add(int32_t rank, Key key, int64_t held) {
    const RankGroup own{"", key[0], key[1], key[3], "", key[4], key[2], "", held};
    if (!byDetails_) key[3] = key[4] = "";
    const auto [entry, isNew] = all_.try_emplace(std::move(key));
    Gathered& gathered = entry->second;
    RankGroup& group = gathered.group;
    if (isNew) group = own;
    if (group.communicator != own.communicator) group.communicator.clear();
    if (group.tag != own.tag) group.tag.clear();
    group.nanos = std::max(group.nanos, held);
    if (isNew || gathered.ranks.back() != rank) gathered.ranks.push_back(rank);
    return gathered;
  }

  void addCall(int32_t rank, const WaitingCall& waiting) {
    const RankPlace& place = graph_.job.at(rank);
    std::set<std::string> communicators;
    std::set<std::string> tags;
    for (const Need& need : waiting.needs) {
      const AwaitedOperation& operation = *need.operation;
      if (operation.comm < 0) continue;
      communicators.insert(words_.nameOf(place.communicators[operation.comm]));
      if (operation.kind != kCollective)
        tags.insert(operation.tag < 0 ? "any" : std::to_string(operation.tag));
    }
    const std::string activity = place.isLate && !graph_.job.isOver ? "late"
                                 : waiting.call->polls              ? "polling"
                                                                    : kInMpi;
    Gathered& gathered = add(rank,
                             {activity, waiting.call->function, words_.nameOf(waiting.call->site),
                              listOf(communicators), listOf(tags)},
                             place.held);
    for (const Need& need : waiting.needs) {
      const AwaitedOperation& operation = *need.operation;
      gathered.awaited.insert(need.node);
      if (operation.comm < 0) continue;
      const int64_t peer =
          graph_.communicators.worldRankOf(place.communicators[operation.comm], operation.peer);
      if (peer >= 0) gathered.peers.push_back(static_cast<int32_t>(peer));
      gathered.hasAnyPeer =
          gathered.hasAnyPeer || (operation.kind == kReceive && operation.peer < 0);
    }
  }

  RankSet awaitedBy(const Gathered& gathered) const {
    RankSet ranks;
    for (const int32_t node : gathered.awaited) {
      for (const int32_t rank : graph_.nodes()[node].shown) {
        // A wildcard could be met by its own rank too.
        if (rank == node || gathered.ranks.size() > 1 || gathered.ranks[0] != rank)
          ranks.push_back(rank);
      }
    }
    for (int32_t rank = 0; gathered.group.activity == kFinalizing && rank < graph_.job.worldSize;
         ++rank) {
      const RankPlace& place = graph_.job.at(rank);
      if (place.hasExited || !place.hasLeft()) ranks.push_back(rank);
    }
    return ranks;
  }

  const WaitGraph& graph_;
  PlaceWords& words_;
  bool byDetails_;
  std::map<Key, Gathered> all_;
};

}  // namespace

std::vector<RankGroup> groupsOf(const WaitGraph& graph, PlaceWords& words) {
  Grouping detailed(graph, words, true);
  return detailed.size() <= kFewGroups ? detailed.groups() : Grouping(graph, words, false).groups();
}

}  // namespace rankgauge::status
