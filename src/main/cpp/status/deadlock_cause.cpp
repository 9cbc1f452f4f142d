#include "status/deadlock_cause.h"

#include <algorithm>
#include <set>

namespace rankgauge::status {
namespace {

constexpr size_t kStepsShown = 3;
// With more ranks in cycles than this, only those in the rarest place are named.
constexpr size_t kMostSuspects = 16;

// One rank's need, in one of its calls.
struct Wait {
  int32_t rank;
  const HeldCall* call;
  const Need* need;

  const AwaitedOperation& operation() const { return *need->operation; }
};

class DeadlockCause {
 public:
  DeadlockCause(const WaitGraph& graph, const std::vector<bool>& blocked, PlaceWords& words,
                Verdict& verdict)
      : graph_(graph), job_(graph.job), blocked_(blocked), words_(words), verdict_(verdict) {
    findWaits();
    findCycles();
  }

  void explain() {
    if (!explainMessage() && !explainCollective() && !explainLeft()) explainCycle();
  }

 private:
  const WaitNode& nodeOf(const Wait& wait) const { return graph_.nodes()[wait.need->node]; }

  void findWaits() {
    for (int32_t rank = 0; rank < job_.worldSize; ++rank) {
      for (const WaitingCall& waiting : graph_.callsOf(rank)) {
        for (const Need& need : waiting.needs) {
          if (blocked_[rank] && blocked_[need.node]) waits_.push_back({rank, waiting.call, &need});
        }
      }
    }
  }

  // Strips the nodes that no blocked node awaits, again and again.
  void findCycles() {
    const std::vector<WaitNode>& nodes = graph_.nodes();
    std::vector<int32_t> waiters(nodes.size());
    for (size_t node = 0; node < nodes.size(); ++node) {
      for (const int32_t other : nodes[node].awaited) waiters[other] += blocked_[node] ? 1 : 0;
    }
    std::vector<int32_t> stripped;
    for (size_t node = 0; node < nodes.size(); ++node) {
      if (blocked_[node] && waiters[node] == 0) stripped.push_back(static_cast<int32_t>(node));
    }
    inCycle_ = blocked_;
    while (!stripped.empty()) {
      const int32_t node = stripped.back();
      stripped.pop_back();
      inCycle_[node] = false;
      for (const int32_t other : nodes[node].awaited) {
        if (--waiters[other] == 0 && blocked_[other]) stripped.push_back(other);
      }
    }
  }

  void conclude(const char* cause, const Wait& wait, const RankSet& suspects,
                const std::string& message, const std::string& nextStep) {
    verdict_.cause = cause;
    verdict_.site = words_.nameOf(wait.call->site);
    verdict_.suspects = rangesOf(suspects);
    verdict_.message = capitalized(message) + ".";
    verdict_.nextStep = nextStep;
  }

  std::string waitsIn(const Wait& wait, bool isPlural = false) const {
    const std::string verb = wait.call->polls ? "poll" : "wait";
    return verb + (isPlural ? "" : "s") + (wait.call->polls ? " " : " in ") +
           words_.placeOf(*wait.call);
  }

  static std::string tagOf(int64_t tag) {
    return tag < 0 ? "any tag" : "tag " + std::to_string(tag);
  }

  // The call in which a rank is sending on a channel.
  const HeldCall* callSending(const Unreceived& message) const {
    for (const WaitingCall& waiting : graph_.callsOf(message.sender)) {
      for (const Need& need : waiting.needs) {
        const AwaitedOperation& own = *need.operation;
        if (own.kind == kSend && own.comm == message.channel->comm &&
            own.peer == message.channel->peer && own.tag == message.channel->latestTag)
          return waiting.call;
      }
    }
    return nullptr;
  }

  // A receive whose sender has sent something else. Only where that sender is itself at the root,
  // since a rank that is merely ahead leaves messages too.
  bool explainMessage() {
    for (const Wait& wait : waits_) {
      const AwaitedOperation& receive = wait.operation();
      if (receive.kind != kReceive) continue;
      const Membership& own = job_.at(wait.rank).communicators[receive.comm];
      for (const Unreceived& message : graph_.messages.unreceivedBy(wait.rank)) {
        const bool isSameComm = message.sendersOwn->id == own.id;
        const int64_t tag = message.channel->latestTag;
        const bool isSameTag = receive.tag < 0 || tag == receive.tag;
        const bool isAtRoot =
            job_.at(message.sender).hasLeft() || (inCycle_[wait.rank] && inCycle_[message.sender]);
        if (isAtRoot && isSameComm != isSameTag &&
            (receive.peer < 0 || wait.need->node == message.sender)) {
          describeMessage(wait, own, message);
          return true;
        }
      }
    }
    return false;
  }

  void describeMessage(const Wait& wait, const Membership& own, const Unreceived& message) {
    const bool isOfTag = message.sendersOwn->id == own.id;
    const std::string otherName = words_.nameOf(*message.sendersOwn);
    const std::string sent =
        isOfTag ? "it " + tagOf(message.channel->latestTag)
                : "that in " + (otherName == words_.nameOf(own) ? "another" : otherName);
    const HeldCall* sending = callSending(message);
    const std::string wanted =
        tagOf(wait.operation().tag) + (isOfTag ? "" : " in " + words_.nameOf(own));
    const std::string sender = wait.operation().peer < 0 ? "any rank, but " + named(message.sender)
                                                         : named(message.sender) + ", which";
    conclude(
        isOfTag ? "tag" : "communicator", wait, {wait.rank, static_cast<int32_t>(message.sender)},
        named(wait.rank) + " " + waitsIn(wait) + " for " + wanted + " from " + sender +
            (sending != nullptr ? " is sending " + sent + " in " + words_.placeOf(*sending)
                                : " has sent " + sent + " and " + words_.stateOf(message.sender)),
        isOfTag
            ? "Make the tags agree, or receive the messages in the order in which they are sent."
            : "Send and receive in the same communicator.");
  }

  // "MPI_Bcast with root 1 at solve.c:12". The site is known only of a rank that is still there.
  std::string collectiveOf(int64_t signature, int32_t rank, const Wait& wait) const {
    std::string text = job_.signatures[signature];
    if (const size_t space = text.find(' '); space != std::string::npos)
      text.insert(space, " with root");
    const int64_t id = job_.at(wait.rank).communicators[wait.operation().comm].id;
    for (const HeldCall& call : job_.at(rank).calls) {
      for (const AwaitedOperation& own : call.operations) {
        if (own.kind == kCollective && own.ordinal == wait.operation().ordinal && own.comm >= 0 &&
            job_.at(rank).communicators[own.comm].id == id && !call.site.empty())
          return text + " at " + words_.nameOf(call.site);
      }
    }
    return text;
  }

  bool explainCollective() {
    const Wait* first = nullptr;
    for (const Wait& wait : waits_) {
      if (nodeOf(wait).disagreement.size() < 2) continue;
      if (first == nullptr || wait.operation().ordinal < first->operation().ordinal) first = &wait;
    }
    if (first == nullptr) return false;
    std::vector<std::pair<int64_t, RankSet>> sides(nodeOf(*first).disagreement.begin(),
                                                   nodeOf(*first).disagreement.end());
    std::sort(sides.begin(), sides.end(), [](const auto& one, const auto& other) {
      return std::pair(one.second.size(), one.second[0]) <
             std::pair(other.second.size(), other.second[0]);
    });
    const auto& [fewsSignature, few] = sides.front();
    const auto& [mostsSignature, most] = sides.back();
    RankSet suspects;
    for (const auto& [signature, ranks] : sides) {
      if (ranks.size() < most.size() || few.size() == most.size())
        suspects.insert(suspects.end(), ranks.begin(), ranks.end());
    }
    const auto functionOf = [this](int64_t signature) {
      return job_.signatures[signature].substr(0, job_.signatures[signature].find(' '));
    };
    const bool isOfRoot = functionOf(fewsSignature) == functionOf(mostsSignature);
    const auto calls = [](const RankSet& ranks) {
      return named(ranks) + (ranks.size() == 1 ? " calls " : " call ");
    };
    conclude(
        isOfRoot ? "root" : "collective", *first, suspects,
        calls(few) + collectiveOf(fewsSignature, few[0], *first) + ", where " + calls(most) +
            collectiveOf(mostsSignature, most[0], *first) + ". That is collective number " +
            std::to_string(first->operation().ordinal) + " in " +
            words_.nameOf(job_.at(first->rank).communicators[first->operation().comm]),
        isOfRoot
            ? "Give every rank the same root."
            : "Have every rank of the communicator call the same collectives, in the same order.");
    return true;
  }

  bool explainLeft() {
    std::map<int32_t, RankSet> leftOfNode;
    const Wait* first = nullptr;
    RankSet waiters;
    RankSet suspects;
    for (const Wait& wait : waits_) {
      const auto [entry, isNew] = leftOfNode.try_emplace(wait.need->node);
      for (size_t i = 0; isNew && i < nodeOf(wait).shown.size(); ++i) {
        const int32_t rank = nodeOf(wait).shown[i];
        if (job_.at(rank).hasLeft()) entry->second.push_back(rank);
      }
      if (entry->second.empty()) continue;
      if (isNew) suspects.insert(suspects.end(), entry->second.begin(), entry->second.end());
      if (first == nullptr) first = &wait;
      if (wait.need->node == first->need->node && wait.call->site == first->call->site &&
          (waiters.empty() || waiters.back() != wait.rank))
        waiters.push_back(wait.rank);
    }
    if (first == nullptr) return false;
    const RankSet& left = leftOfNode[first->need->node];
    const bool hasExited = job_.at(left[0]).hasExited;
    const std::string& kind = first->operation().kind;
    const std::string missing = kind == kCollective ? "make that call"
                                : kind == kSend     ? "receive that message"
                                                    : "send that message";
    conclude(
        hasExited ? "exited" : "finalized", *first, suspects,
        named(waiters) + " " + waitsIn(*first, waiters.size() > 1) + " for " +
            (left.size() == 1 ? named(left) + ", which "
                              : named(left) + ", but " + named(left[0]) + " ") +
            words_.stateOf(left[0]),
        hasExited
            ? "Find out why it has exited. A rank that gives up should call MPI_Abort."
            : "Have " + named(left) + " " + missing +
                  " before it ends, or take it out. A rank that gives up should call MPI_Abort.");
    return true;
  }

  // A shortest way from a rank back to it. There is none if it only lies between cycles, and then
  // the result is empty and `rank` is one that is further on.
  std::vector<const Wait*> cycleThrough(int32_t& rank) const {
    std::map<int32_t, const Wait*> reachedBy;
    std::set<int32_t> nodes;
    std::vector<int32_t> queue{rank};
    for (size_t i = 0; i < queue.size() && reachedBy.count(rank) == 0; ++i) {
      auto wait = std::partition_point(waits_.begin(), waits_.end(),
                                       [&](const Wait& any) { return any.rank < queue[i]; });
      for (; wait != waits_.end() && wait->rank == queue[i]; ++wait) {
        const RankSet& awaited = nodeOf(*wait).shown;
        // A wildcard's node has the rank itself, which counts only on the way back.
        if (i > 0 && !nodes.insert(wait->need->node).second) continue;
        for (const int32_t next : awaited) {
          if (inCycle_[next] && (next != queue[i] || awaited.size() == 1) &&
              reachedBy.try_emplace(next, &*wait).second)
            queue.push_back(next);
        }
      }
    }
    std::vector<const Wait*> cycle;
    if (reachedBy.count(rank) == 0) rank = queue.back();
    for (int32_t at = rank; queue[0] == rank && (cycle.empty() || at != rank);
         at = cycle.back()->rank)
      cycle.push_back(reachedBy.at(at));
    return {cycle.rbegin(), cycle.rend()};
  }

  // It begins with a rank in the rarest place, which has most likely gone astray.
  void explainCycle() {
    std::map<std::pair<std::string, std::string>, RankSet> places;
    RankSet suspects;
    for (const Wait& wait : waits_) {
      if (!inCycle_[wait.rank] || (!suspects.empty() && suspects.back() == wait.rank)) continue;
      suspects.push_back(wait.rank);
      places[{wait.call->function, wait.call->site}].push_back(wait.rank);
    }
    const auto isRarer = [](const auto& one, const auto& other) {
      return std::pair(one.second.size(), one.second[0]) <
             std::pair(other.second.size(), other.second[0]);
    };
    const RankSet& rarest = std::min_element(places.begin(), places.end(), isRarer)->second;
    std::vector<const Wait*> cycle;
    for (int32_t start = rarest[0]; cycle.empty();) cycle = cycleThrough(start);
    describeCycle(cycle, suspects.size() > kMostSuspects ? rarest : suspects);
  }

  void describeCycle(const std::vector<const Wait*>& cycle, const RankSet& suspects) {
    std::string message = named(cycle[0]->rank);
    for (size_t i = 0; i < std::min(cycle.size(), kStepsShown); ++i) {
      const bool isFromAny =
          cycle[i]->operation().kind == kReceive && cycle[i]->operation().peer < 0;
      message += (i == 0 ? " " : ", which ") + waitsIn(*cycle[i]) + " for " +
                 (isFromAny ? "any rank, such as " : "") +
                 (cycle.size() == 1 ? "itself" : named(cycle[(i + 1) % cycle.size()]->rank));
    }
    if (cycle.size() > kStepsShown)
      message += ", and so on: the cycle has " + std::to_string(cycle.size()) + " ranks";
    const auto allAre = [&cycle](const char* kind) {
      return std::all_of(cycle.begin(), cycle.end(),
                         [kind](auto* wait) { return wait->operation().kind == kind; });
    };
    if (allAre(kReceive)) {
      conclude("receive-cycle", *cycle[0], suspects, message,
               "Each receives before it sends. Use MPI_Sendrecv, or post the receives with "
               "MPI_Irecv and wait after sending.");
    } else if (allAre(kSend)) {
      conclude("send-cycle", *cycle[0], suspects, message,
               "Each sends before it receives, which works only while MPI buffers the message. Use "
               "MPI_Sendrecv, or post the receives first with MPI_Irecv.");
    } else {
      conclude("cycle", *cycle[0], suspects, message,
               "Look for a call that one of these ranks leaves out, or makes in another order than "
               "the others.");
    }
  }

  const WaitGraph& graph_;
  const JobPlaces& job_;
  const std::vector<bool>& blocked_;
  PlaceWords& words_;
  Verdict& verdict_;
  // The needs that can never be met, by rank.
  std::vector<Wait> waits_;
  // The nodes in a cycle, and those that a cycle waits for.
  std::vector<bool> inCycle_;
};

}  // namespace

void explainDeadlock(const WaitGraph& graph, const std::vector<bool>& blocked, PlaceWords& words,
                     Verdict& verdict) {
  DeadlockCause(graph, blocked, words, verdict).explain();
}

}  // namespace rankgauge::status
