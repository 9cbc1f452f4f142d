#include "watcher/node_clock.h"

#include <unistd.h>

#include "base/errors.h"
#include "recorder/state.h"

namespace rankgauge::watcher {

void NodeClock::add(const Rank& rank, const Job& job) {
  job_ = job;
  hasRankZero_ = hasRankZero_ || rank.number == 0;
  const std::lock_guard guard(lock_);
  arenas_.push_back(rank.arena);
  if (mapping_.isAligned()) writeInto(rank.arena);
}

void NodeClock::update(const std::vector<Rank>& ranks) {
  const auto isSilent = [](const Rank& rank) { return rank.number < 0 && !rank.end; };
  if (!isWaiting() || (!hasRankZero_ && std::any_of(ranks.begin(), ranks.end(), isSilent))) return;
  errorOf([this] {
    const FileGather folder(job_);
    if (!folder.spansNodes()) return;
    begun_ = true;
    alignment_.emplace(counterTime());
    if (hasRankZero_) {
      folder.announceClock(alignment_->serve());
      publish(alignment_->ofServer());
    } else {
      alignment_->follow([folder] { return folder.announcedClock(); },
                         [this](const ClockMapping& mapping) { publish(mapping); });
    }
  });
}

CounterTime NodeClock::counterTime() const {
  if (!clock_.usesCounter()) return {};
  const Clock::Reading now = clock_.correlate(4, monotonicNanos);
  return {{now.ticks, now.nanos + nodeTimeShift()}, clock_.nanosPerTickUntil(now)};
}

void NodeClock::publish(const ClockMapping& mapping) {
  const std::lock_guard guard(lock_);
  mapping_ = mapping;
  version_ += 2;
  for (const int arena : arenas_) writeInto(arena);
}

// As PublishedMapping::publish does.
void NodeClock::writeInto(int arena) const {
  const auto write = [arena](const auto& value, size_t offset) {
    return pwrite(arena, &value, sizeof value,
                  static_cast<off_t>(offsetof(State, commonClock) + offset)) > 0;
  };
  if (write(version_ - 1, offsetof(PublishedMapping, version)) &&
      write(mapping_, offsetof(PublishedMapping, mapping))) {
    write(version_, offsetof(PublishedMapping, version));
  }
}

}  // namespace rankgauge::watcher
