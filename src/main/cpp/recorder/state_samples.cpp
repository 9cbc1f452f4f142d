#include "recorder/state_samples.h"

#include <cstdlib>
#include <memory>

#include "recorder/peers.h"
#include "recorder/state.h"

namespace rankgauge {
namespace {

constexpr int kMaxOpenRegions = 128;

bool isInMpi(RankActivity activity) { return activity > RankActivity::kComputing; }

}  // namespace

int64_t StateSamples::commonTime(Ticks ticks) const {
  return anchor_.nanos +
         static_cast<int64_t>(static_cast<double>(ticks - anchor_.ticks) * nanosPerTick_);
}

void StateSamples::readClocks() {
  const Clock::Reading now = state->clock.correlate(2, monotonicNanos);
  state->commonClock.copyTo(mapping_);
  const Ticks counter = state->clock.usesCounter() ? now.ticks : processorCounter();
  const int64_t nodeTime =
      mapping_.counter.isUsed() ? mapping_.counter.at(counter) : now.nanos + shift_;
  anchor_ = {now.ticks, mapping_.commonTime(nodeTime)};
  nanosPerTick_ = state->clock.nanosPerTickUntil(now) * (1 + mapping_.drift);
}

void StateSamples::startAt(int64_t nanos) {
  cells_ = {0, instants::cellAfter(0, nanos), 0};
  ended_ = 0;
  polls_ = 0;
  described_ = 0;
  dueAt_ = 0;
  for (int id = 0; id < state->regionCount; ++id) state->regions[id]->firstInstant = 0;
}

void StateSamples::restart(Ticks now) {
  shift_ = nodeTimeShift();
  readClocks();
  startAt(commonTime(now));
}

StateSamples::Sample StateSamples::sampleOf(const Thread& thread) {
  if (!state->global.timed)
    return {0, 0, 0, 0, 0, RankActivity::kPaused, CallOutcome::kDone, false};
  int32_t open[kMaxOpenRegions] = {kGlobalRegion};
  int count = 1;
  // Bounded by steps, since another thread may be unlinking a visit.
  const Visit* visit = thread.visits.first;
  for (int step = 1; visit != nullptr && step < kMaxOpenRegions; ++step) {
    if (visit->timed) open[count++] = visit->region->id;
    visit = visit->inThread.next;
  }
  const bool inCall = thread.enteredAt.get() != 0;
  return {0,
          0,
          0,
          regionLists_.idOf(open, count),
          static_cast<int16_t>(inCall ? thread.function.get() : 0),
          inCall ? RankActivity::kOtherCall : RankActivity::kComputing,
          CallOutcome::kDone,
          false};
}

void StateSamples::fillUpTo(int64_t nanos, const Sample& sample) {
  while (instants::cellAfter(cells_.level, nanos) - cells_.first > kCapacity &&
         cells_.level < instants::kMaxLevel) {
    const int64_t first = cells_.parentFrom(cells_.first);
    for (int64_t* index : {&ended_, &polls_, &described_})
      *index = cells_.parentFrom(cells_.first + *index) - first;
    cells_.coarsen(samples_);
  }
  const int64_t count =
      std::min(instants::cellAfter(cells_.level, nanos) - cells_.first, kCapacity);
  for (; cells_.count < count; ++cells_.count) samples_[cells_.count] = sample;
}

void StateSamples::advance(const Thread& thread, Ticks now, Ticks preempted) {
  isAdvancing_ = true;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  const bool wasAligned = mapping_.isAligned();
  // Every transition after this moment has come here.
  const Ticks unsampledFrom = std::clamp(dueAt_, anchor_.ticks, std::max(now, anchor_.ticks));
  readClocks();
  // The samples that were taken before the clocks were aligned have no partners on other nodes.
  if (!wasAligned && mapping_.changesTime()) startAt(commonTime(unsampledFrom));
  if (commonTime(now) >= nextInstant()) {
    Sample sample = sampleOf(thread);
    // Where in the call the CPU was lost is not known, but any place gives the right share.
    if (isInMpi(sample.activity) && preempted > 0 &&
        preempted < 2 * (now - thread.enteredAt.get())) {
      fillUpTo(commonTime(now - preempted), sample);
      sample.activity = RankActivity::kDescheduled;
    }
    fillUpTo(commonTime(now), sample);
  }
  dueAt_ = anchor_.ticks +
           static_cast<Ticks>(static_cast<double>(nextInstant() - anchor_.nanos) / nanosPerTick_);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  isAdvancing_ = false;
}

void StateSamples::advanceOverFileAccess(const Thread& thread, Ticks began, Ticks now) {
  if (isAdvancing_) return;
  advance(thread, now, 0);
  const int64_t first = instants::cellAfter(cells_.level, commonTime(began)) - cells_.first;
  for (int64_t i = std::max(first, ended_); i < cells_.count; ++i) samples_[i].accessesFile = true;
}

void StateSamples::endInterval(Ticks at, int64_t function) {
  for (const int64_t end = commonTime(at); ended_ < cells_.count; ++ended_) {
    Sample& sample = samples_[ended_];
    sample.end = end;
    if (!isInMpi(sample.activity)) sample.function = static_cast<int16_t>(function);
    if (sample.function == 0 && described_ == ended_) ++described_;
    if (!sample.isPolling() && polls_ == ended_) ++polls_;
  }
}

void StateSamples::endCall(Ticks began, Ticks at, CallOutcome outcome) {
  for (int64_t i = cells_.count - 1;
       i >= ended_ && isInMpi(samples_[i].activity) && samples_[i].outcome == CallOutcome::kDone;
       --i) {
    samples_[i].outcome = outcome;
  }
  if (outcome == CallOutcome::kQuery) return;
  for (int64_t i = described_; outcome != CallOutcome::kDone && i < ended_; ++i) {
    if (samples_[i].activity != RankActivity::kComputing) continue;
    samples_[i].outcome = outcome;
    polls_ = std::min(polls_, i);
  }
  endInterval(at);
  for (; outcome == CallOutcome::kDone && polls_ < cells_.count; ++polls_) {
    Sample& sample = samples_[polls_];
    if (sample.isPolling()) sample.end = commonTime(isInMpi(sample.activity) ? at : began);
  }
}

void StateSamples::describe(const CallDescription& call) {
  const int32_t site = sites_.idOf(call.site);
  int32_t peers = -1;
  for (; described_ < cells_.count; ++described_) {
    Sample& sample = samples_[described_];
    if (sample.outcome == CallOutcome::kQuery) continue;
    sample.site = site;
    // The receivers of what a rank is sending do not wait for the work between its tests.
    if (!isInMpi(sample.activity) && !(call.testsLargeSends && sample.isPolling())) continue;
    if (peers < 0) peers = peerLists_.idOf(call.peers, call.peerCount);
    sample.peers = peers == 0 && call.peerCount > 0 ? -1 : peers;
    if (!isInMpi(sample.activity)) {
      sample.peers = peers;
    } else if (sample.activity != RankActivity::kDescheduled) {
      sample.activity = call.activity;
    }
  }
}

void StateSamples::extend(Ticks now) { fillUpTo(commonTime(now), sampleOf(*state->global.thread)); }

void StateSamples::dropAfter(Ticks time) {
  cells_.count = std::clamp<int64_t>(
      instants::cellAfter(cells_.level, commonTime(time)) - cells_.first, 0, cells_.count);
}

void StateSamples::read(SampleReader& reader) const {
  ClockMapping latest = mapping_;
  state->commonClock.copyTo(latest);
  // A mapping that came after the last transition has not been applied.
  const bool isAligned = mapping_.isAligned() || (latest.isAligned() && !latest.changesTime());
  reader.begin(cells_.level, cells_.first, isAligned ? latest.error : -1);
  for (int64_t i = 0; i < cells_.count; ++i) {
    const Sample& sample = samples_[i];
    const int64_t instant = instants::timeOf(cells_.level, cells_.first + i);
    int32_t regions[kMaxOpenRegions] = {kGlobalRegion};
    size_t regionCount = sample.activity != RankActivity::kPaused && sample.regions == 0 ? 1 : 0;
    for (std::string_view ids = regionLists_.at(sample.regions); !ids.empty();) {
      const auto id = take<int32_t>(ids);
      if (instant >= state->regions[id]->firstInstant) regions[regionCount++] = id;
    }
    // A call that has not ended, or whose peers found no room, may wait for any rank.
    const bool knowsPeers = sample.peers >= 0 && (i < described_ || !isInMpi(sample.activity) ||
                                                  sample.outcome == CallOutcome::kQuery);
    const bool hasEnded = i < ended_ && (i < polls_ || !sample.isPolling());
    const std::string_view peers = peerLists_.at(knowsPeers ? sample.peers : 0);
    reader.add({{sample.activity, sites_.at(sample.site),
                 knowsPeers ? reinterpret_cast<const Peer*>(peers.data()) : &kAllRanks,
                 knowsPeers ? peers.size() / sizeof(Peer) : 1, false},
                sample.function == 0 ? "" : state->functions[sample.function],
                regions,
                regionCount,
                hasEnded ? std::max<int64_t>(sample.end - instant, 0) : kUnfinished,
                sample.accessesFile});
  }
}

void recorder::describeCall(const CallDescription& call) {
  state->samples->describe(call);
  updateDueTimes(*ownThread());
  addProbeTime(*ownThread(), ownThread()->slowCallEnd);
}

void recorder::readSamples(SampleReader& reader) {
  if (!prepare() || state->samples == nullptr) return;
  // A copy, since the sampled thread may be running.
  const std::unique_ptr<StateSamples, void (*)(void*)> copy(
      static_cast<StateSamples*>(malloc(sizeof(StateSamples))), free);
  if (copy == nullptr) return;
  memcpy(copy.get(), state->samples, sizeof(StateSamples));
  if (state->global.timed) copy->extend(state->clock.now());
  forEachGroup([&](Peer group, const GroupKey& key, bool isMember) {
    reader.addGroup(group, key, isMember);
  });
  copy->read(reader);
}

void recorder::alignClock(const ClockMapping& mapping) {
  if (prepare()) state->commonClock.publish(mapping);
}

}  // namespace rankgauge
