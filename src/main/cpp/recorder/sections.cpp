#include "recorder/sections.h"

#include "recorder/regions.h"

namespace rankgauge {

struct alignas(128) Seat {
  // What the leader reads. The rest of a seat is stale unless `round` is the section's.
  uint32_t round;
  int width;       // With the threads of nested sections.
  Thread* member;  // Null while nobody works here.
  Ticks seated;
  Progress done;

  alignas(128) Thread* leader;
  Seat* outer;
  int depth;
  Ticks joinedAt;
  Progress start;
};

// A thread keeps one for each depth, and uses it for round after round. Its seats follow it.
struct alignas(128) Section {
  Thread* leader;
  Seat* leadersSeat;
  int depth;
  int capacity;
  int leastMembers;
  uint32_t round;
  Ticks begunAt;
  Progress leadersStart;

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

// The leader's calls are in its own progress, whether or not it made them in a seat.
inline Progress growthIn(const Seat& seat, const Thread& member, const Progress& progress) {
  Progress growth = progress.since(seat.start);
  if (&member == seat.leader) growth.mpiCalls = 0;
  return growth;
}

inline Progress settle(Section& section, Ticks now, int& width) {
  const Ticks length = now - section.begunAt;
  Progress team{};
  Ticks leastWait = length;
  int members = 0;
  int threads = 0;
  for (; members < section.capacity && section.seats()[members].round == section.round; ++members) {
    const Seat& seat = section.seats()[members];
    Progress work = seat.done;
    Ticks seated = seat.seated;
    int seatsWidth = seat.width;
    if (const Thread* member = seat.member) {
      work.add(growthIn(seat, *member, progressAt(*member, seat.depth, now, seatsWidth)));
      seated += now - seat.joinedAt;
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

  Progress own = section.leader->progress(now).since(section.leadersStart);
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
  if (++section->round == 0) section->round = 1;
  section->leastMembers = leastMembers;
  section->leadersSeat = leader->seat;
  section->begunAt = markChange(*leader);
  section->leadersStart = leader->progress(section->begunAt);
  std::atomic_thread_fence(std::memory_order_release);
  leader->depth = section->depth + 1;
  return Terms::ticketOf(*section);
}

void joinSection(Ticket ticket, int index) {
  const Terms terms = Terms::of(ticket);
  Thread* member = currentThread();
  if (member == nullptr || index >= terms.capacity) return;
  Seat& seat = terms.section->seats()[index];
  seat.joinedAt = markChange(*member);
  member->waiting.stop(seat.joinedAt);
  seat.start = member->progress(seat.joinedAt);
  seat.depth = member->depth;
  seat.outer = member->seat;
  member->seat = &seat;
  if (seat.round != terms.round) {
    seat.width = 1;
    seat.seated = 0;
    seat.done = {};
  }
  std::atomic_thread_fence(std::memory_order_release);
  seat.member = member;
  seat.round = terms.round;
}

void leaveSection(Ticket ticket, int index) {
  const Terms terms = Terms::of(ticket);
  if (index >= terms.capacity) return;
  Seat& seat = terms.section->seats()[index];
  Thread* member = seat.member;
  if (member == nullptr || seat.round != terms.round) return;
  const Ticks now = markChange(*member);
  seat.member = nullptr;
  seat.seated += now - seat.joinedAt;
  seat.done.add(growthIn(seat, *member, member->progress(now)));
  member->seat = seat.outer;
}

void endSection(Ticket ticket) {
  const Terms terms = Terms::of(ticket);
  Section& section = *terms.section;
  Thread& leader = *section.leader;
  // Virtual threads that share a carrier may end their sections out of order.
  if (section.round != terms.round || leader.depth <= section.depth) return;
  int width = 1;
  const Progress gain = settle(section, markChange(leader), width);
  leader.depth = section.depth;
  leader.credited.add(gain);
  leader.seat = section.leadersSeat;
  if (leader.seat != nullptr) leader.seat->width = std::max(leader.seat->width, width);
  if (width > leader.widths[section.depth]) widen(leader, section.depth, width);
}

void dismissTeam() {
  if (Thread* leader = ownThread()) leader->widths[leader->depth] = 0;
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
  if (Thread* thread = ownThread()) ++thread->credited.tasks;
}

}  // namespace rankgauge
