#include "recorder/regions.h"

#include <unistd.h>

#include <cstring>

#include "recorder/calls.h"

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

inline void beginTiming(Visit& visit, Ticks now) {
  Region& region = *visit.region;
  visit.timed = true;
  visit.start = visit.thread->progress(now);
  if (region.timedVisits++ == 0) region.timedSince = now;
  region.sums.mostThreads = std::max<int64_t>(region.sums.mostThreads, region.timedVisits);
}

inline void addGrowth(Progress& sums, const Visit& visit, Ticks now) {
  const Progress end = visit.thread->progress(now);
  sums.all += end.all - visit.start.all;
  sums.mpi += end.mpi - visit.start.mpi;
  sums.mpiCalls += end.mpiCalls - visit.start.mpiCalls;
}

inline void endTiming(Visit& visit, Ticks now) {
  if (!visit.timed) return;
  Region& region = *visit.region;
  visit.timed = false;
  addGrowth(region.sums.threads, visit, now);
  if (--region.timedVisits == 0) region.sums.elapsed += now - region.timedSince;
}

// Forgets the region's past. Its open visits count afresh from now.
void restart(Region& region, Ticks now) {
  forEachVisit(region, [now](Visit& visit) { endTiming(visit, now); });
  region.sums = {};
  forEachVisit(region, [&](Visit& visit) {
    ++region.sums.measurements;
    if (shouldTime(visit)) beginTiming(visit, now);
  });
}

void changeSwitches(int change) {
  state->switches.add(change);
  rankgauge_measuring = state->switches.get() > 0;
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    updateDetour(*thread);
  }
}

RankRecord toRecord(const RegionSums& sums) {
  Clock& clock = state->clock;
  RankRecord record{};
  record.numCpus = sums.mostThreads;
  record.numMeasurements = sums.measurements;
  record.numMpiCalls = sums.threads.mpiCalls;
  record.elapsedTime = clock.nanos(std::max<Ticks>(sums.elapsed, 0));
  // Reading another thread's counters as they change can be off by a call; the clamps absorb that.
  const int64_t available = record.numCpus * record.elapsedTime;
  const int64_t inside = std::clamp<int64_t>(clock.nanos(sums.threads.all), 0, available);
  record.mpiTime = std::clamp<int64_t>(clock.nanos(sums.threads.mpi), 0, inside);
  record.usefulTime = inside - record.mpiTime;
  record.ompOutsideParallelTime = available - inside;
  return record;
}

}  // namespace

bool switchOn() {
  Thread* thread = currentThread();
  if (thread == nullptr) return false;
  const Guard guard;
  if (state->switches.get() == 0) {
    forEachCallRow([](CallRow& row) {
      row.set({});
      row.disowned = {};
    });
    state->global.region = state->regions[kGlobalRegion];
    state->global.thread = thread;
    state->global.region->visits.first = &state->global;
  }
  changeSwitches(1);
  if (state->switches.get() == 1) {
    const Ticks now = state->clock.now();
    for (int id = 0; id < state->regionCount; ++id) restart(*state->regions[id], now);
  }
  return true;
}

void switchOff() {
  const Guard guard;
  changeSwitches(-1);
  if (state->switches.get() > 0) return;
  const Ticks now = state->clock.now();
  for (int id = 0; id < state->regionCount; ++id) {
    forEachVisit(*state->regions[id], [now](Visit& visit) { endTiming(visit, now); });
  }
}

void pauseThread() {
  Thread* thread = currentThread();
  if (thread == nullptr) return;
  const Guard guard;
  ++thread->pauses;
  updateDetour(*thread);
  const Ticks now = state->clock.now();
  forEachVisit(*thread, [now](Visit& visit) { endTiming(visit, now); });
}

void resumeThread() {
  Thread* thread = ownThread();
  if (thread == nullptr) return;
  const Guard guard;
  --thread->pauses;
  updateDetour(*thread);
  const Ticks now = state->clock.now();
  forEachVisit(*thread, [now](Visit& visit) {
    if (shouldTime(visit)) beginTiming(visit, now);
  });
}

bool startRegion(int id) {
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
  push<&Visit::inRegion>(region.visits, *visit);
  push<&Visit::inThread>(thread->visits, *visit);
  thread->innermostRegion.set(id);
  ++region.sums.measurements;
  if (shouldTime(*visit)) beginTiming(*visit, state->clock.now());
  return true;
}

bool stopRegion(int id) {
  const Guard guard;
  Region& region = *state->regions[id];
  Visit* visit = visitBy(region, ownThread());
  // Work that was handed to this thread, or a virtual thread that has changed its carrier.
  if (visit == nullptr) visit = region.visits.first;
  if (visit == nullptr) return false;
  if (--visit->depth > 0) return true;
  if (visit->timed) endTiming(*visit, state->clock.now());
  Thread& thread = *visit->thread;
  remove<&Visit::inRegion>(region.visits, *visit);
  remove<&Visit::inThread>(thread.visits, *visit);
  const Visit* outer = thread.visits.first;
  thread.innermostRegion.set(outer == nullptr ? kGlobalRegion : outer->region->id);
  visit->inThread.next = state->spareVisits;
  state->spareVisits = visit;
  return true;
}

void resetRegion(int id) {
  const Guard guard;
  forEachCallRow([id](CallRow& row) {
    if (row.key.region() == id) row.disowned = row.sums();
  });
  restart(*state->regions[id], state->clock.now());
}

void readRegionInto(int id, RankRecord* record, size_t size) {
  static const int64_t cores = sysconf(_SC_NPROCESSORS_ONLN);
  const Guard guard;
  const Region& region = *state->regions[id];
  const Ticks now = state->clock.now();
  RegionSums sums = region.sums;
  if (region.timedVisits > 0) sums.elapsed += now - region.timedSince;
  forEachVisit(region, [&](const Visit& visit) {
    if (visit.timed) addGrowth(sums.threads, visit, now);
  });
  if (id == kGlobalRegion) {
    sums.threads.mpiCalls = 0;
    forEachCallRow([&](const CallRow& row) { sums.threads.mpiCalls += row.count.get(); });
  }
  RankRecord whole = toRecord(sums);
  whole.numAvailableCpus = cores;
  whole.numStillOpen = id != kGlobalRegion && region.visits.first != nullptr ? 1 : 0;
  memcpy(record, &whole, std::min(size, sizeof whole));
}

}  // namespace rankgauge
