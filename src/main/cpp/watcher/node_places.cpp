#include "watcher/node_places.h"

#include <utility>

#include "base/json_fields.h"
#include "base/output_file.h"
#include "watcher/held_rank.h"

namespace rankgauge::watcher {
namespace {

using status::kHeldNanos;
using status::kSecond;

constexpr int64_t kLookPeriod = kSecond / 2;
constexpr int64_t kLongestBetweenDescriptions = 4 * kSecond;
// All nodes together write about ten files a second, where a node has a hundred ranks.
constexpr int64_t kRanksPerSecondOfPeriod = 1000;
constexpr int64_t kChannelsOfJob = 2000000;
constexpr int64_t kLeastChannels = 64;

// Whether only a step of the rank can change it.
bool isFinal(const status::Place& place) {
  const auto isKnown = [](const status::HeldCall& call) {
    return !call.polls && !call.site.empty();
  };
  return place.activity == status::kFinalizing
             ? !place.site.empty()
             : !place.calls.empty() && !place.hasFreeThreads &&
                   std::all_of(place.calls.begin(), place.calls.end(), isKnown);
}

// What is worth writing at once.
std::string summaryOf(const status::Place& place) {
  std::string text =
      place.activity + (place.hasFreeThreads ? "?" : "") + (place.stack.empty() ? "" : "+");
  for (const status::HeldCall& call : place.calls) text += call.function + call.site;
  return text;
}

}  // namespace

void PlacesFile::look(const JobHeader& job, std::vector<Rank>& ranks, const std::string& path) {
  const Moment now = Moment::now();
  // A thousandth of the ranks' cores, and at least 1% of one.
  const auto share = static_cast<int64_t>(std::max<size_t>(ranks.size(), 10));
  const int64_t passed = now.monotonicNanos - std::exchange(lookedAt_, now.monotonicNanos);
  credit_ = std::min(credit_ + passed / 1000 * share, kMostCredit);
  mostChannels_ = std::max(kChannelsOfJob / std::max<int64_t>(job.worldSize, 1), kLeastChannels);
  bool anyHasEnded = false;
  for (Rank& rank : ranks) {
    if (rank.number < 0 || rank.place.endedAt != 0) continue;
    anyHasEnded = anyHasEnded || rank.end;
    errorOf([&] { hasChanged_ = lookAt(rank, now) || hasChanged_; });
  }
  if (!path.empty() &&
      (anyHasEnded || now.monotonicNanos >= writeDueAt_ || (hasChanged_ && credit_ > 0)))
    errorOf([&] { write(job, ranks, path); });
  lookDueAt_ = monotonicNanos() + kLookPeriod;
}

bool PlacesFile::lookAt(Rank& rank, const Moment& now) {
  const bool wasHeld = !rank.place.activity.empty();
  const bool hasMoved = rank.progress.look({rank.arena, rank.arenaAddress}, rank.end.value_or(now));
  if (hasMoved) {
    rank.place = {};
    rank.describedAt = 0;
  }
  if (rank.end) {
    noteEnd(rank, *rank.end);
    return true;
  }
  if (hasMoved) return wasHeld;
  if (!isStopped(rank)) rank.progress.countAsRunnable();
  return describeIfDue(rank, now);
}

// Its counts are final, and the rest stays as it was when the rank last lived.
void PlacesFile::noteEnd(Rank& rank, const Moment& end) {
  rank.place.endedAt = end.wallNanos;
  rank.place.finalized = rank.state.finalized;
  if (rank.place.activity.empty()) readCounts(rank, true);
}

void PlacesFile::readCounts(Rank& rank, bool withCounts) {
  const ArenaView arena(rank.arena, rank.arenaAddress);
  TableCopy(arena, rank.watched.table, withCounts, signatures_)
      .fillCounts(rank.place, mostChannels_);
}

bool PlacesFile::describeIfDue(Rank& rank, const Moment& now) {
  const int64_t held = rank.progress.held();
  const bool isFirst = rank.describedAt == 0;
  const int64_t pause = std::min((held - kHeldNanos) / 2, kLongestBetweenDescriptions);
  // A rank that has just been continued may not have had the time to get on.
  const bool wasStopped = rank.progress.heldWhileRunnable() < kHeldNanos;
  if (isFinal(rank.place) || held < kHeldNanos || now.monotonicNanos < rank.describedAt + pause)
    return false;
  if (wasStopped && !isStopped(rank)) return !std::exchange(rank.place, {}).activity.empty();
  if (credit_ < (isFirst ? 0 : kMostCredit / 2)) return false;
  const int64_t start = monotonicNanos();
  const ArenaView arena(rank.arena, rank.arenaAddress);
  const status::Place before = rank.place;
  TableCopy table(arena, rank.watched.table, true, signatures_);
  table.fillCounts(rank.place, mostChannels_);
  describeHeld(rank, table, code_, credit_ > kMostCredit / 2);
  rank.describedAt = now.monotonicNanos;
  // What was read belongs together only if the rank is still where it was.
  int64_t steps = 0;
  for (const ThreadView& thread : arena.threads()) steps += thread.pending().progress();
  if (steps != rank.progress.steps()) rank.place = {};
  // A rank that is being killed loses its memory before its connection.
  char byte = 0;
  if (rank.memory >= 0 && ProcessMemory(rank.memory).read(rank.arenaAddress, &byte, 1) == 0)
    rank.place = before;
  credit_ -= monotonicNanos() - start;
  return summaryOf(rank.place) != summaryOf(before);
}

void PlacesFile::write(const JobHeader& job, std::vector<Rank>& ranks, const std::string& path) {
  const int64_t start = monotonicNanos();
  const int64_t period = std::clamp<int64_t>(job.worldSize / kRanksPerSecondOfPeriod, 2, 60) *
                         kSecond * (credit_ > 0 ? 1 : 10);
  writeDueAt_ = start + period - kLookPeriod / 2;
  hasChanged_ = false;
  status::NodePlaces node{status::kPlacesFormat,
                          1,
                          job.program,
                          job.worldSize,
                          job.spawned,
                          nanosOf(CLOCK_REALTIME),
                          period,
                          {},
                          {}};
  for (Rank& rank : ranks) {
    if (rank.number < 0) continue;
    if (rank.place.activity.empty() && !rank.end) readCounts(rank, false);
    rank.place.rank = rank.number;
    rank.progress.fillTimes(rank.place);
    node.ranks.push_back(rank.place);
  }
  node.signatures = signatures_.values();
  const int64_t cpuBefore = nanosOf(CLOCK_THREAD_CPUTIME_ID);
  OutputFile file(path + status::kPlacesEnding);
  JsonWriter json(file.stream());
  writeJson(json, node);
  file.commit(true);
  credit_ -= nanosOf(CLOCK_THREAD_CPUTIME_ID) - cpuBefore;
}

}  // namespace rankgauge::watcher
