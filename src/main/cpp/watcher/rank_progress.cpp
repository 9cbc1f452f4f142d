#include "watcher/rank_progress.h"

#include <utility>

namespace rankgauge::watcher {
namespace {

constexpr int64_t kRecentNanos = 10 * status::kSecond;
// A longer pause was the watcher's own, as in a suspended job.
constexpr int64_t kLongestPause = status::kSecond;

}  // namespace

bool RankProgress::look(const ArenaView& arena, const Moment& now) {
  earlierThreads_ = std::exchange(threads_, arena.threads());
  Look look{now.monotonicNanos, now.on(arena.at(&arena.root()->clock)), 0};
  int64_t steps = 0;
  for (const ThreadView& thread : threads_) {
    steps += thread.pending().progress();
    const Ticks entered = thread.counters().enteredAt.get();
    if (thread.isMain)
      look.inMpi = thread.counters().mpiTicks.get() + (entered == 0 ? 0 : look.ticks - entered);
  }
  if (looks_.empty()) {
    first_ = look;
    lookedAt_ = movedAt_ = now;
    looks_.push_back(look);
  }
  const bool hasMoved = std::exchange(steps_, steps) != steps;
  if (hasMoved) {
    longestHeld_ = std::max(longestHeld_, held());
    beforeMove_ = lookedAt_;
    movedAt_ = now;
    threadsAtMove_ = threads_;
    runnable_ = 0;
  }
  sinceLastLook_ = std::min(now.monotonicNanos - lookedAt_.monotonicNanos, kLongestPause);
  lookedAt_ = now;
  looks_.push_back(look);
  while (looks_[1].nanos <= look.nanos - kRecentNanos) looks_.pop_front();
  return hasMoved;
}

void RankProgress::fillTimes(status::Place& place) const {
  const Look& last = looks_.back();
  const auto fill = [&last](const Look& from, int64_t& elapsed, int64_t& inMpi) {
    const double share = static_cast<double>(last.inMpi - from.inMpi) /
                         static_cast<double>(std::max<Ticks>(last.ticks - from.ticks, 1));
    elapsed = last.nanos - from.nanos;
    inMpi = static_cast<int64_t>(std::clamp(share, 0.0, 1.0) * static_cast<double>(elapsed));
  };
  fill(first_, place.elapsed, place.inMpi);
  fill(looks_.front(), place.recentElapsed, place.recentInMpi);
  place.held = held();
  place.longestHeld = longestHeld_;
}

const ThreadCounters* RankProgress::earlier(const ThreadView& thread) const {
  for (const ThreadView& view : earlierThreads_) {
    if (view.address == thread.address) return &view.counters();
  }
  return nullptr;
}

bool RankProgress::isBlocked(const ThreadView& thread) const {
  const ThreadCounters* before = earlier(thread);
  const Ticks entered = thread.counters().enteredAt.get();
  return (thread.pending().isInside && !thread.pending().isPoll) ||
         (entered != 0 && before != nullptr && before->enteredAt.get() == entered);
}

// One that works between its polls spends far less of its time in them.
bool RankProgress::isPolling(const ThreadView& thread) const {
  const ThreadCounters* before = earlier(thread);
  const Ticks interval = looks_.back().ticks - looks_[looks_.size() - 2].ticks;
  return before != nullptr && thread.pending().isPoll &&
         thread.counters().mpiTicks.get() - before->mpiTicks.get() > interval / 4;
}

}  // namespace rankgauge::watcher
