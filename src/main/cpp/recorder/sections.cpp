#include "recorder/sections.h"

#include "recorder/regions.h"

namespace rankgauge {

// Only its member writes it. All but `leader` is stale unless `round` is the section's.
struct alignas(128) Seat {
  uint32_t round;
  int width;       // With the threads of nested sections.
  Thread* member;  // Null while nobody works here.
  Ticks seated;
  // Whether `done` counts. If not, all the seated time was useful.
  bool eventful;
  int depth;
  Thread* leader;
  Seat* outer;
  Progress done;
  Mark start;
};

// A thread keeps one for each depth, and uses it for round after round. Its seats follow it.
struct alignas(128) Section {
  Thread* leader;
  Seat* leadersSeat;
  int depth;
  int capacity;
  int leastMembers;
  uint32_t round;
  Mark leadersStart;

  Seat* seats() { return reinterpret_cast<Seat*>(this + 1); }
};

namespace {

constexpr int kMostSeats = 1U << 14U;

// A ticket tells a member all that it needs, so that it reads no cache line of the leader's.
struct Terms {
  static constexpr unsigned kPlaceBits = 24;
  static_assert(Arena::kLargest / alignof(Section) < 1U << kPlaceBits);

  Section* section;
  uint32_t round;
  int capacity;

  static Terms of(Ticket ticket) {
    const auto bits = static_cast<uint64_t>(ticket);
    const uint64_t place = bits & ((1U << kPlaceBits) - 1);
    return {reinterpret_cast<Section*>(reinterpret_cast<char*>(state) + place * alignof(Section)),
            static_cast<uint32_t>(bits >> 32U), 1 << (bits >> kPlaceBits & 0xFFU)};
  }

  static Ticket ticketOf(const Section& section) {
    const uint64_t place =
        (reinterpret_cast<uintptr_t>(&section) - reinterpret_cast<uintptr_t>(state)) /
        alignof(Section);
    const uint64_t logCapacity = __builtin_ctz(section.capacity);
    return static_cast<Ticket>(place | logCapacity << kPlaceBits | uint64_t{section.round} << 32U);
  }
};

__attribute__((noinline, cold)) Section* addSection(Thread& leader, int seats) {
  int capacity = 1;
  while (capacity < seats) capacity *= 2;
  const Guard guard;
  // The arena aligns to one line, and processors fetch lines in pairs.
  const size_t bytes = sizeof(Section) + capacity * sizeof(Seat);
  const auto memory =
      reinterpret_cast<uintptr_t>(state->arena.allocate<char>(bytes + Arena::kLine));
  if (memory == 0) {
    state->overflowed = true;
    return nullptr;
  }
  auto* section = reinterpret_cast<Section*>(memory + memory % alignof(Section));
  section->leader = &leader;
  section->depth = leader.depth;
  section->capacity = capacity;
  for (int seat = 0; seat < capacity; ++seat) section->seats()[seat].leader = &leader;
  leader.sections[leader.depth] = section;
  return section;
}

inline Progress doneIn(const Seat& seat) {
  Progress plain{};
  plain.all = seat.seated;
  return seat.eventful ? seat.done : plain;
}

// The leader's calls are in its own progress, whether or not it made them in a seat.
inline void addStay(const Seat& seat, const Thread& member, Ticks now, Progress& sums) {
  const int64_t calls = sums.mpiCalls;
  seat.start.addGrowth(member, now, sums);
  if (&member == seat.leader) sums.mpiCalls = calls;
}

inline void addPlainTeam(const Section& section, Ticks length, Ticks allWork, Ticks mostWork,
                         Progress& sums) {
  const int members = section.leastMembers;
  sums.all += length * (members - 1);
  sums.teamWait += length * members - allWork;
  sums.scheduling += std::max<Ticks>(length - mostWork, 0) * members;
  ++sums.sections;
}

// What the team has done, less what the leader has by itself.
Progress settle(Section& section, Ticks now, int& width) {
  const Ticks length = now - section.leadersStart.at();
  Progress team{};
  Ticks leastWait = length;
  int members = 0;
  int threads = 0;
  for (; members < section.capacity && section.seats()[members].round == section.round; ++members) {
    const Seat& seat = section.seats()[members];
    Progress work = doneIn(seat);
    Ticks seated = seat.seated;
    int seatsWidth = seat.width;
    if (const Thread* member = seat.member) {
      addStay(seat, *member, now, work);
      if (member->depth > seat.depth) work.add(outlookOf(*member, seat.depth, now, seatsWidth));
      seated += now - seat.start.at();
    }
    const Ticks away = std::max<Ticks>(length - seated, 0);
    work.all += away;
    work.ownWait += away;
    leastWait = std::min(leastWait, work.ownWait);
    team.add(work);
    threads += seatsWidth;
  }
  const int absent = std::max(section.leastMembers - members, 0);
  team.all += absent * length;
  team.teamWait += team.ownWait + absent * length;
  team.ownWait = 0;
  team.scheduling += leastWait * (members + absent);
  team.teamMpi = team.mpi;
  ++team.sections;
  width = std::max(width, threads + absent);

  Progress own{};
  section.leadersStart.addGrowth(*section.leader, now, own);
  own.mpiCalls = 0;
  return team.since(own);
}

}  // namespace

Progress outlookOf(const Thread& leader, int depth, Ticks now, int& width) {
  return settle(*leader.sections[depth], now, width);
}

Ticket beginSection(int seats, int leastMembers) {
  if (!rankgauge_measuring || seats > kMostSeats) return 0;
  Thread* leader = currentThread();
  if (leader == nullptr || leader->depth == Thread::kMaxNesting) return 0;
  Section* section = leader->sections[leader->depth];
  if (section == nullptr || section->capacity < seats) section = addSection(*leader, seats);
  if (section == nullptr) return 0;
  // A seat that was never used has the round 0.
  section->round = section->round == INT32_MAX ? 1 : section->round + 1;
  section->leastMembers = leastMembers;
  section->leadersSeat = leader->seat;
  section->leadersStart.set(*leader, markChange(*leader));
  std::atomic_thread_fence(std::memory_order_release);
  leader->depth = section->depth + 1;
  return Terms::ticketOf(*section);
}

void joinSection(Ticket ticket, int index) {
  const Terms terms = Terms::of(ticket);
  Thread* member = currentThread();
  if (member == nullptr || index >= terms.capacity) return;
  Seat& seat = terms.section->seats()[index];
  const Ticks now = markChange(*member);
  member->waiting.stop(now);
  seat.start.set(*member, now);
  seat.depth = member->depth;
  seat.outer = member->seat;
  member->seat = &seat;
  if (seat.round != terms.round) {
    seat.width = 1;
    seat.seated = 0;
    seat.eventful = false;
  }
  std::atomic_thread_fence(std::memory_order_release);
  seat.member = member;
  seat.round = terms.round;
}

Ticks leaveSection(Ticket ticket, int index) {
  const Terms terms = Terms::of(ticket);
  if (index >= terms.capacity) return 0;
  Seat& seat = terms.section->seats()[index];
  Thread* member = seat.member;
  if (member == nullptr || seat.round != terms.round) return 0;
  const Ticks now = markChange(*member);
  seat.member = nullptr;
  member->seat = seat.outer;
  if (seat.eventful || !seat.start.isOnlyOlder(*member, now)) {
    seat.done = doneIn(seat);
    seat.eventful = true;
    addStay(seat, *member, now, seat.done);
  }
  seat.seated += now - seat.start.at();
  return seat.eventful ? 0 : std::max<Ticks>(seat.seated, 0);
}

void endSection(Ticket ticket, Ticks allWork, Ticks mostWork) {
  const Terms terms = Terms::of(ticket);
  Section& section = *terms.section;
  Thread& leader = *section.leader;
  // Virtual threads that share a carrier may end their sections out of order.
  if (section.round != terms.round || leader.depth <= section.depth) return;
  int width = std::max(section.leastMembers, 1);
  const Ticks now = markChange(leader);
  if (allWork > 0 && section.leadersStart.isOnlyOlder(leader, now)) {
    leader.depth = section.depth;
    addPlainTeam(section, now - section.leadersStart.at(), allWork, mostWork, leader.credit());
  } else {
    const Progress gain = settle(section, now, width);
    leader.depth = section.depth;
    leader.credit().add(gain);
  }
  leader.seat = section.leadersSeat;
  if (leader.seat != nullptr) leader.seat->width = std::max(leader.seat->width, width);
  if (width > leader.widths[section.depth]) widen(leader, section.depth, width);
}

void dismissTeam(Ticket anyOfIts, int othersWidth) {
  const Section& section = *Terms::of(anyOfIts).section;
  const Guard guard;
  int& width = section.leader->widths[section.depth];
  width = std::min(width, othersWidth);
}

void beginWait() {
  Thread* thread = ownThread();
  if (thread != nullptr && !thread->waiting.runs() && rankgauge_measuring) {
    thread->waiting.start(markChange(*thread));
  }
}

void endWait() {
  Thread* thread = ownThread();
  if (thread != nullptr && thread->waiting.runs()) thread->waiting.stop(markChange(*thread));
}

void countTask() {
  if (Thread* thread = ownThread()) ++thread->credit().tasks;
}

}  // namespace rankgauge
