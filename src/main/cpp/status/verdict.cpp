#include "status/verdict.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "status/deadlock_cause.h"
#include "status/rank_groups.h"

namespace rankgauge::status {
namespace {

constexpr const char* kRunning = "running";
constexpr const char* kStuck = "stuck";

constexpr int64_t kStuckNanos = 5 * kSecond;
// A call with a partner counts as a transfer for a second per MB. If the partner is sure it has a
// minute more, since it may be queued behind a transfer that nobody waits for yet.
constexpr int64_t kLongestSmallTransfer = 60 * kSecond;
constexpr int64_t kLargestTransfer = int64_t{1} << 50U;
constexpr int64_t kSlowestNanosPerByte = 1000;

bool accessesFileAlone(const HeldCall& call) {
  return (startsWith(call.function, "MPI_File_read") ||
          startsWith(call.function, "MPI_File_write")) &&
         !contains(call.function, "_all") && !contains(call.function, "_ordered");
}

// Whether it holds others up by something other than waiting.
bool isOutside(const RankPlace& place) {
  if (place.hasExited) return true;
  return !place.hasLeft() && !place.activity.empty() &&
         std::all_of(place.calls.begin(), place.calls.end(), accessesFileAlone);
}

void addEfficiency(const JobPlaces& job, Verdict& verdict) {
  double useful = 0;
  double recentUseful = 0;
  double known = 0;
  for (int64_t rank = 0; rank < job.worldSize; ++rank) {
    const RankPlace& place = job.at(rank);
    // A rank in MPI_Finalize is no longer measured, and only waits.
    const int64_t left = place.activity == kFinalizing ? place.held : 0;
    const int64_t own = std::max<int64_t>(place.elapsed - place.inMpi - left, 0);
    const int64_t recent =
        place.endedAt != 0 ? 0
                           : std::max<int64_t>(place.recentElapsed - place.recentInMpi - left, 0);
    known += place.isKnown ? 1 : 0;
    useful += static_cast<double>(own);
    recentUseful += static_cast<double>(recent);
    verdict.elapsed = std::max(verdict.elapsed, place.elapsed);
    verdict.mostUseful = std::max(verdict.mostUseful, own);
    verdict.recentElapsed = std::max(verdict.recentElapsed, place.recentElapsed);
    verdict.recentMostUseful = std::max(verdict.recentMostUseful, recent);
  }
  verdict.meanUseful = static_cast<int64_t>(useful / std::max(known, 1.0));
  verdict.recentMeanUseful = static_cast<int64_t>(recentUseful / std::max(known, 1.0));
}

class Judgement {
 public:
  explicit Judgement(const JobPlaces& job) : job_(job), graph_(job), words_(graph_) {}

  Verdict verdict() {
    verdict_.state = kRunning;
    const std::vector<bool> proved = graph_.blockedNodes(true);
    if (graph_.holdsCall(proved)) {
      verdict_.state = kDeadlocked;
      verdict_.nanos = leastHeld([&](int32_t rank) { return proved[rank]; });
      explainDeadlock(graph_, proved, words_, verdict_);
    } else if (!isAnyRankOnItsWay()) {
      judgeStandstill();
    }
    verdict_.groups = groupsOf(graph_, words_);
    return verdict_;
  }

 private:
  template <class Holds>
  RankSet ranksWhere(Holds holds) const {
    RankSet ranks;
    for (int32_t rank = 0; rank < job_.worldSize; ++rank) {
      if (holds(rank)) ranks.push_back(rank);
    }
    return ranks;
  }

  template <class Counts>
  int64_t leastHeld(Counts counts) const {
    int64_t least = 0;
    for (const int32_t rank : ranksWhere(counts)) {
      const RankPlace& place = job_.at(rank);
      if (!place.activity.empty() && !place.hasExited && !place.finalized &&
          (least == 0 || place.held < least))
        least = place.held;
    }
    return least;
  }

  // As far as is known.
  bool isAnyRankOnItsWay() {
    const RankSet unseen = ranksWhere([this](int32_t rank) {
      return !job_.at(rank).isKnown || (job_.at(rank).isLate && !job_.isOver);
    });
    if (!unseen.empty())
      verdict_.message =
          "There is no news of " + named(unseen) + ": no probe is there, or the node is late.";
    return !unseen.empty() || !ranksWhere([this](int32_t rank) {
                                 const RankPlace& place = job_.at(rank);
                                 return !place.hasExited && !place.finalized &&
                                        (place.activity.empty() || place.held < kStuckNanos);
                               }).empty();
  }

  void judgeStandstill() {
    const int64_t held = leastHeld([](int32_t /*rank*/) { return true; });
    const RankSet outside = ranksWhere([this](int32_t rank) { return isOutside(job_.at(rank)); });
    const std::vector<bool> blocked = graph_.blockedNodes(false);
    if (graph_.holdsCall(blocked)) {
      explainDeadlock(graph_, blocked, words_, verdict_);
      addDoubt(blocked);
    } else if (held == 0 || 2 * outside.size() > static_cast<size_t>(job_.worldSize)) {
      // As with a master that waits for its workers.
      return;
    } else if (isTransferring(held)) {
      verdict_.message = "Calls that match each other have not ended yet, as in a slow transfer.";
      return;
    } else if (!outside.empty()) {
      explainOutside(outside);
    } else {
      verdict_.cause = "unknown";
      verdict_.message =
          "All ranks are in MPI and none gets further, but no deadlock can be proved.";
      verdict_.nextStep =
          "Check that the calls of the smallest group have partners, with equal counts and types.";
    }
    verdict_.state = kStuck;
    verdict_.nanos = held;
    verdict_.isUsual =
        !ranksWhere([&](int32_t rank) { return held <= 2 * job_.at(rank).longestHeld; }).empty();
  }

  void addDoubt(const std::vector<bool>& blocked) {
    const RankSet threaded =
        ranksWhere([&](int32_t rank) { return blocked[rank] && job_.at(rank).hasFreeThreads; });
    if (threaded.empty()) {
      verdict_.message += " That is no proof of a deadlock, since a rank that polls may give up.";
      return;
    }
    const RankPlace& place = job_.at(threaded[0]);
    verdict_.message +=
        " That is no proof of a deadlock, since another thread of " + named(threaded[0]) +
        " may yet call MPI" +
        (place.site.empty() ? "." : ". It is at " + words_.nameOf(place.site) + ".");
    verdict_.stack = PlaceWords::stackOf(place);
  }

  bool isTransferring(int64_t held) {
    for (int64_t rank = 0; rank < job_.worldSize; ++rank) {
      for (const WaitingCall& waiting : graph_.callsOf(rank)) {
        for (const Need& need : waiting.needs) {
          const bool isSure = need.certainty == Need::kMatched;
          const int64_t bytes = std::clamp<int64_t>(need.operation->bytes, 0, kLargestTransfer);
          if ((isSure || need.certainty == Need::kPerhapsMatched) &&
              held < (isSure ? kLongestSmallTransfer : 0) + bytes * kSlowestNanosPerByte &&
              !needsRankOutside(rank, need))
            return true;
        }
      }
    }
    return false;
  }

  // A partner may have to be in MPI to drive a transfer that it has started.
  bool needsRankOutside(int64_t rank, const Need& need) {
    if (need.node < job_.worldSize) return isOutside(job_.at(need.node));
    const AwaitedOperation& operation = *need.operation;
    if (operation.kind != kCollective || !startsWith(job_.signatures[operation.tag], "MPI_I"))
      return false;
    const Membership& own = job_.at(rank).communicators[operation.comm];
    const auto [known, isNew] = hasMemberOutside_.try_emplace(own.id, false);
    const std::vector<Member>& members = graph_.communicators.of(own).members;
    for (size_t i = 0; isNew && i < members.size(); ++i)
      known->second = known->second || isOutside(job_.at(members[i].worldRank));
    return known->second;
  }

  void explainOutside(const RankSet& outside) {
    std::map<int32_t, bool> awaitsOutside;
    std::set<int32_t> awaited;
    RankSet waiters;
    const HeldCall* first = nullptr;
    for (int32_t rank = 0; rank < job_.worldSize; ++rank) {
      for (const WaitingCall& waiting : graph_.callsOf(rank)) {
        bool waits = false;
        for (const Need& need : waiting.needs) {
          const auto [known, isNew] = awaitsOutside.try_emplace(need.node, false);
          const RankSet& shown = graph_.nodes()[need.node].shown;
          for (size_t i = 0; isNew && i < shown.size(); ++i) {
            if (!isOutside(job_.at(shown[i]))) continue;
            awaited.insert(shown[i]);
            known->second = true;
          }
          waits = waits || known->second;
        }
        if (waits && first == nullptr) first = waiting.call;
        if (waits && waiting.call->site == first->site &&
            waiting.call->function == first->function &&
            (waiters.empty() || waiters.back() != rank))
          waiters.push_back(rank);
      }
    }
    const RankSet suspects = awaited.empty() ? outside : RankSet(awaited.begin(), awaited.end());
    const RankPlace& place = job_.at(suspects[0]);
    const std::string who = first == nullptr
                                ? "The other ranks wait"
                                : capitalized(named(waiters)) +
                                      (waiters.size() == 1 ? " waits in " : " wait in ") +
                                      words_.placeOf(*first);
    verdict_.cause = "late-rank";
    verdict_.suspects = rangesOf(suspects);
    verdict_.site = words_.nameOf(place.calls.empty() ? place.site : place.calls[0].site);
    verdict_.message =
        who + " for " + named(suspects) +
        (suspects.size() == 1 ? ", which " : ". " + capitalized(named(suspects[0])) + " ") +
        words_.stateOf(suspects[0]) + ".";
    verdict_.stack = PlaceWords::stackOf(place);
    verdict_.nextStep =
        place.hasExited              ? "Find out why it has exited."
        : place.activity == kStopped ? "Continue it, or leave its debugger."
        : place.activity == kComputing
            ? "It may only be slow. If it should be done by now, look for a loop that does not end."
        : place.activity == kSleeping
            ? "It may only be slow. If it should be done by now, find out what it waits for."
            : "It may only be slow. If it should be done by now, check the file system, or "
              "whatever feeds it.";
  }

  const JobPlaces& job_;
  WaitGraph graph_;
  PlaceWords words_;
  Verdict verdict_;
  std::map<int64_t, bool> hasMemberOutside_;
};

}  // namespace

bool isDeadlocked(const JobPlaces& job) {
  bool isAnyInCall = false;
  for (int64_t rank = 0; rank < job.worldSize; ++rank)
    isAnyInCall = isAnyInCall || (!job.at(rank).calls.empty() && job.at(rank).endedAt == 0);
  if (!isAnyInCall) return false;
  const WaitGraph graph(job);
  return graph.holdsCall(graph.blockedNodes(true));
}

Verdict judge(const JobPlaces& job) {
  Verdict verdict = Judgement(job).verdict();
  verdict.isOver = job.isOver;
  verdict.program = job.program;
  verdict.worldSize = job.worldSize;
  verdict.spawned = job.spawned;
  verdict.writtenAt = job.writtenAt;
  addEfficiency(job, verdict);
  return verdict;
}

}  // namespace rankgauge::status
