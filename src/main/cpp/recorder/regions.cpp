#include "recorder/regions.h"

#include "recorder/calls.h"
#include "recorder/collector.h"
#include "recorder/devices.h"
#include "recorder/files.h"
#include "recorder/peers.h"
#include "recorder/rank_record.h"
#include "recorder/sections.h"

namespace rankgauge {
namespace {

template <Links Visit::*kLinks>
void push(VisitList& list, Visit& visit) {
  visit.*kLinks = {nullptr, list.first};
  if (list.first != nullptr) (list.first->*kLinks).previous = &visit;
  list.first = &visit;
}

template <Links Visit::*kLinks>
void remove(VisitList& list, Visit& visit) {
  const Links links = visit.*kLinks;
  (links.previous == nullptr ? list.first : (links.previous->*kLinks).next) = links.next;
  if (links.next != nullptr) (links.next->*kLinks).previous = links.previous;
}

template <class Action>
void forEachVisit(const Region& region, Action action) {
  for (Visit* visit = region.visits.first; visit != nullptr; visit = visit->inRegion.next) {
    action(*visit);
  }
}

// Global is not on its thread's list, where it would hide the regions that were open before it.
template <class Action>
void forEachVisit(const Thread& thread, Action action) {
  for (Visit* visit = thread.visits.first; visit != nullptr; visit = visit->inThread.next) {
    action(*visit);
  }
  if (state->global.thread == &thread) action(state->global);
}

Visit* visitBy(const Region& region, const Thread* thread) {
  Visit* visit = region.visits.first;
  while (visit != nullptr && visit->thread != thread) visit = visit->inRegion.next;
  return visit;
}

bool shouldTime(const Visit& visit) {
  return state->switches.get() > 0 && visit.thread->pauses == 0;
}

inline bool coversOpenSection(const Visit& visit) {
  return __builtin_expect(visit.thread->depth > visit.sectionDepth, false);
}

inline void noteThreads(Region& region, int team) {
  region.sums.mostThreads = std::max(region.sums.mostThreads, region.timedThreads);
  region.sums.widestTeam = std::max(region.sums.widestTeam, team);
}

inline void beginTiming(Visit& visit, Ticks now) {
  Region& region = *visit.region;
  int team = visit.thread->widths[visit.sectionDepth];
  visit.timed = true;
  visit.start.set(*visit.thread, now);
  if (coversOpenSection(visit)) {
    visit.start.advance(progressIfEnded(*visit.thread, visit.sectionDepth, now, team));
  }
  visit.width = std::max(team, 1);
  if (region.timedVisits++ == 0) {
    region.timedSince = now;
    region.collectorAtStart = state->collector.at(now);
  }
  region.timedThreads += visit.width;
  region.sums.mostVisitors = std::max(region.sums.mostVisitors, region.timedVisits);
  noteThreads(region, team);
}

inline void addGrowth(RegionSums& sums, const Visit& visit, Ticks now) {
  visit.start.addGrowth(*visit.thread, now, sums.threads);
  if (coversOpenSection(visit)) {
    int team = 0;
    sums.threads.add(progressIfEnded(*visit.thread, visit.sectionDepth, now, team));
    sums.mostThreads = std::max(sums.mostThreads, team);
    sums.widestTeam = std::max(sums.widestTeam, team);
  }
}

inline void addElapsed(RegionSums& sums, const Region& region, Ticks now) {
  sums.elapsed += now - region.timedSince;
  sums.collector += state->collector.at(now) - region.collectorAtStart;
}

inline void endTiming(Visit& visit, Ticks now) {
  if (!visit.timed) return;
  Region& region = *visit.region;
  visit.timed = false;
  addGrowth(region.sums, visit, now);
  region.timedThreads -= visit.width;
  if (--region.timedVisits > 0) return;
  addElapsed(region.sums, region, now);
  if (__builtin_expect(state->gpus.expectsWork, false)) recordOpenInterval(region, now);
}

// Clears the region's sums. Open visits count from now on.
void restart(Region& region, Ticks now) {
  forEachVisit(region, [now](Visit& visit) { endTiming(visit, now); });
  region.sums = {};
  forgetDeviceTimes(region);
  forEachVisit(region, [&](Visit& visit) {
    ++region.sums.measurements;
    if (shouldTime(visit)) beginTiming(visit, now);
  });
}

void changeSwitches(int change) {
  state->switches.add(change);
  recorder::measuring = state->switches.get() > 0;
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    updateSlowPath(*thread);
  }
}

}  // namespace

bool recorder::switchOn() noexcept {
  Thread* thread = currentThread();
  if (thread == nullptr) return false;
  watchCollector();
  const Guard guard;
  if (state->switches.get() == 0) {
    for (Thread* any = state->threads; any != nullptr; any = any->next) {
      any->widths = {};
      // Tracing may have stopped in the middle of a call.
      any->gpu.depth = 0;
      any->gpu.enteredAt = 0;
    }
    forEachCallRow([](CallRow& row) {
      row.set({});
      row.atLastReset = {};
    });
    forgetSentMessages();
    state->memory = {};
    measureProcess();
    if (state->samples == nullptr) state->samples = state->arena.allocate<StateSamples>();
    if (state->files == nullptr) state->files = state->arena.allocate<FileTable>();
    if (state->samples != nullptr) state->samples->restart(state->clock.now());
    thread->forgetPolling();
    thread->dueAt.set(0);
    state->global.region = state->regions[kGlobalRegion];
    state->global.thread = thread;
    state->global.region->visits.first = &state->global;
  }
  changeSwitches(1);
  if (state->switches.get() == 1) {
    // The first reading opens the counters, which can take milliseconds.
    transitionTime(*thread);
    const Ticks now = state->clock.now();
    for (int id = 0; id < state->regionCount; ++id) restart(*state->regions[id], now);
    endInterval(*thread, now);
  }
  return true;
}

void recorder::switchOff() noexcept {
  const Guard guard;
  changeSwitches(-1);
  if (state->switches.get() == 0) endAllTiming(state->clock.now());
}

void endAllTiming(Ticks now) {
  for (int id = 0; id < state->regionCount; ++id) {
    forEachVisit(*state->regions[id], [now](Visit& visit) { endTiming(visit, now); });
  }
}

void recorder::pauseThread() noexcept {
  Thread* thread = currentThread();
  if (thread == nullptr) return;
  const Guard guard;
  ++thread->pauses;
  updateSlowPath(*thread);
  const Ticks now = transitionTime(*thread);
  forEachVisit(*thread, [now](Visit& visit) { endTiming(visit, now); });
  if (thread->enteredAt.get() == 0) endInterval(*thread, now);
}

void recorder::resumeThread() noexcept {
  Thread* thread = ownThread();
  if (thread == nullptr) return;
  const Guard guard;
  --thread->pauses;
  updateSlowPath(*thread);
  const Ticks now = transitionTime(*thread);
  forEachVisit(*thread, [now](Visit& visit) {
    if (shouldTime(visit)) beginTiming(visit, now);
  });
  if (thread->enteredAt.get() == 0) endInterval(*thread, now);
}

bool recorder::startRegion(int id) noexcept {
  Thread* thread = currentThread();
  if (thread == nullptr) return false;
  const Guard guard;
  Region& region = *state->regions[id];
  if (Visit* open = visitBy(region, thread)) {
    ++open->depth;
    return true;
  }
  Visit* visit = state->spareVisits;
  if (visit != nullptr) {
    state->spareVisits = visit->inThread.next;
  } else {
    visit = state->arena.allocate<Visit>();
    if (visit == nullptr) return false;
  }
  visit->region = &region;
  visit->thread = thread;
  visit->depth = 1;
  visit->sectionDepth = thread->depth;
  push<&Visit::inRegion>(region.visits, *visit);
  push<&Visit::inThread>(thread->visits, *visit);
  thread->innermostRegion.set(id);
  ++region.sums.measurements;
  if (shouldTime(*visit)) beginTiming(*visit, transitionTime(*thread));
  return true;
}

bool recorder::stopRegion(int id) noexcept {
  const Guard guard;
  Region& region = *state->regions[id];
  Visit* visit = visitBy(region, ownThread());
  // The region was started on another thread: work was handed over, or a virtual thread changed its
  // carrier.
  if (visit == nullptr) visit = region.visits.first;
  if (visit == nullptr) return false;
  if (--visit->depth > 0) return true;
  Thread& thread = *visit->thread;
  if (visit->timed) endTiming(*visit, transitionTime(thread));
  remove<&Visit::inRegion>(region.visits, *visit);
  remove<&Visit::inThread>(thread.visits, *visit);
  const Visit* outer = thread.visits.first;
  thread.innermostRegion.set(outer == nullptr ? kGlobalRegion : outer->region->id);
  visit->inThread.next = state->spareVisits;
  state->spareVisits = visit;
  return true;
}

void recorder::resetRegion(int id) noexcept {
  const Guard guard;
  forEachCallRow([id](CallRow& row) {
    if (row.key.region() == id) row.atLastReset = row.sums();
  });
  Thread* thread = ownThread();
  restart(*state->regions[id], thread != nullptr ? transitionTime(*thread) : state->clock.now());
  if (state->samples != nullptr) state->regions[id]->firstInstant = state->samples->nextInstant();
}

void recorder::addMovedBytes(int id, int64_t bytes) noexcept {
  const Guard guard;
  int64_t& moved = state->regions[id]->sums.bytesMoved;
  if (state->switches.get() > 0) moved += std::min(bytes, INT64_MAX - moved);
}

void widen(Thread& leader, int depth, int width) {
  const Guard guard;
  leader.widths[depth] = width;
  forEachVisit(leader, [&](Visit& visit) {
    if (!visit.timed || visit.sectionDepth > depth) return;
    visit.region->timedThreads += std::max(width - visit.width, 0);
    visit.width = std::max(visit.width, width);
    noteThreads(*visit.region, width);
  });
}

void recorder::readRegion(int id, RegionReading& reading) {
  if (id == kGlobalRegion && measuring) measureProcess();
  reading.numDevices = readDevices(id, reading.devices);
  const Guard guard;
  const Region& region = *state->regions[id];
  const Ticks now = state->clock.now();
  RegionSums sums = region.sums;
  if (region.timedVisits > 0) addElapsed(sums, region, now);
  forEachVisit(region, [&](const Visit& visit) {
    if (visit.timed) addGrowth(sums, visit, now);
  });
  if (id == kGlobalRegion) {
    sums.threads.mpiCalls = 0;
    forEachCallRow([&](const CallRow& row) { sums.threads.mpiCalls += row.count.get(); });
  }
  reading.rank = toRecord(sums, id == kGlobalRegion);
  reading.rank.numStillOpen = id != kGlobalRegion && region.visits.first != nullptr ? 1 : 0;
}

}  // namespace rankgauge
