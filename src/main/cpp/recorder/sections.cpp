#include "recorder/sections.h"

#include "recorder/regions.h"

namespace rankgauge {

// Only the slot's member writes it. All fields but `leader` are stale unless `round` equals the
// section's.
struct alignas(128) MemberSlot {
  uint32_t round;
  int width;       // With the threads of nested sections.
  Thread* member;  // Null while nobody works here.
  Ticks occupied;
  // Whether `done` is valid. If not, all of the occupied time was useful.
  bool hasBreakdown;
  int depth;
  Thread* leader;
  MemberSlot* outer;
  Progress done;
  ProgressMark start;
};

// A thread has one per nesting depth, and reuses it with a new `round`. Its slots follow it in
// memory.
struct alignas(128) Section {
  Thread* leader;
  MemberSlot* leadersSlot;
  int depth;
  int capacity;
  int leastMembers;
  uint32_t round;
  ProgressMark leadersStart;

  MemberSlot* slots() { return reinterpret_cast<MemberSlot*>(this + 1); }
};

namespace {

constexpr int kMaxSlots = 1U << 14U;

// A handle encodes all that a member needs, so that it reads none of the leader's cache lines.
struct SectionHandle {
  static constexpr unsigned kPlaceBits = 24;
  static_assert(Arena::kLargest / alignof(Section) < 1U << kPlaceBits);

  Section* section;
  uint32_t round;
  int capacity;

  static SectionHandle of(int64_t handle) {
    const auto bits = static_cast<uint64_t>(handle);
    const uint64_t place = bits & ((1U << kPlaceBits) - 1);
    return {reinterpret_cast<Section*>(reinterpret_cast<char*>(state) + place * alignof(Section)),
            static_cast<uint32_t>(bits >> 32U), 1 << (bits >> kPlaceBits & 0xFFU)};
  }

  static int64_t encode(const Section& section) {
    const uint64_t place =
        (reinterpret_cast<uintptr_t>(&section) - reinterpret_cast<uintptr_t>(state)) /
        alignof(Section);
    const uint64_t logCapacity = __builtin_ctz(section.capacity);
    return static_cast<int64_t>(place | logCapacity << kPlaceBits | uint64_t{section.round} << 32U);
  }
};

__attribute__((noinline, cold)) Section* addSection(Thread& leader, int slots) {
  int capacity = 1;
  while (capacity < slots) capacity *= 2;
  const Guard guard;
  // The arena aligns to one line, and processors fetch lines in pairs.
  const size_t bytes = sizeof(Section) + capacity * sizeof(MemberSlot);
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
  for (int slot = 0; slot < capacity; ++slot) section->slots()[slot].leader = &leader;
  leader.sections[leader.depth] = section;
  return section;
}

inline Progress doneIn(const MemberSlot& slot) {
  Progress plain{};
  plain.all = slot.occupied;
  return slot.hasBreakdown ? slot.done : plain;
}

// The leader's calls are in its own progress, whether or not it made them in a slot.
inline void addMemberProgress(const MemberSlot& slot, const Thread& member, Ticks now,
                              Progress& sums) {
  const int64_t calls = sums.mpiCalls;
  slot.start.addGrowth(member, now, sums);
  if (&member == slot.leader) sums.mpiCalls = calls;
}

inline void addPlainTeam(const Section& section, Ticks length, Ticks allWork, Ticks mostWork,
                         Progress& sums) {
  const int members = section.leastMembers;
  sums.all += length * (members - 1);
  sums.teamWait += length * members - allWork;
  sums.scheduling += std::max<Ticks>(length - mostWork, 0) * members;
  ++sums.sections;
}

// The team's progress in the section, minus what the leader has already counted for itself.
Progress sumSlots(Section& section, Ticks now, int& width) {
  const Ticks length = now - section.leadersStart.at();
  Progress team{};
  Ticks leastWait = length;
  int members = 0;
  int threads = 0;
  for (; members < section.capacity && section.slots()[members].round == section.round; ++members) {
    const MemberSlot& slot = section.slots()[members];
    Progress work = doneIn(slot);
    Ticks occupied = slot.occupied;
    int slotWidth = slot.width;
    if (const Thread* member = slot.member) {
      addMemberProgress(slot, *member, now, work);
      if (member->depth > slot.depth)
        work.add(progressIfEnded(*member, slot.depth, now, slotWidth));
      occupied += now - slot.start.at();
    }
    const Ticks away = std::max<Ticks>(length - occupied, 0);
    work.all += away;
    work.ownWait += away;
    leastWait = std::min(leastWait, work.ownWait);
    team.add(work);
    threads += slotWidth;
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

Progress progressIfEnded(const Thread& leader, int depth, Ticks now, int& width) {
  return sumSlots(*leader.sections[depth], now, width);
}

int64_t recorder::beginSection(int slots, int leastMembers) noexcept {
  if (!recorder::measuring || slots > kMaxSlots) return 0;
  Thread* leader = currentThread();
  if (leader == nullptr || leader->depth == Thread::kMaxNesting) return 0;
  Section* section = leader->sections[leader->depth];
  if (section == nullptr || section->capacity < slots) section = addSection(*leader, slots);
  if (section == nullptr) return 0;
  // A slot that was never used has the round 0.
  section->round = section->round == INT32_MAX ? 1 : section->round + 1;
  section->leastMembers = leastMembers;
  section->leadersSlot = leader->slot;
  section->leadersStart.set(*leader, transitionTime(*leader));
  std::atomic_thread_fence(std::memory_order_release);
  leader->depth = section->depth + 1;
  return SectionHandle::encode(*section);
}

void recorder::joinSection(int64_t handle, int index) noexcept {
  const SectionHandle decoded = SectionHandle::of(handle);
  Thread* member = currentThread();
  if (member == nullptr || index >= decoded.capacity) return;
  MemberSlot& slot = decoded.section->slots()[index];
  const Ticks now = transitionTime(*member);
  member->waiting.stop(now);
  slot.start.set(*member, now);
  slot.depth = member->depth;
  slot.outer = member->slot;
  member->slot = &slot;
  if (slot.round != decoded.round) {
    slot.width = 1;
    slot.occupied = 0;
    slot.hasBreakdown = false;
  }
  std::atomic_thread_fence(std::memory_order_release);
  slot.member = member;
  slot.round = decoded.round;
}

Ticks recorder::leaveSection(int64_t handle, int index) noexcept {
  const SectionHandle decoded = SectionHandle::of(handle);
  if (index >= decoded.capacity) return 0;
  MemberSlot& slot = decoded.section->slots()[index];
  Thread* member = slot.member;
  if (member == nullptr || slot.round != decoded.round) return 0;
  const Ticks now = transitionTime(*member);
  slot.member = nullptr;
  member->slot = slot.outer;
  if (slot.hasBreakdown || !slot.start.onlyTimePassed(*member, now)) {
    slot.done = doneIn(slot);
    slot.hasBreakdown = true;
    addMemberProgress(slot, *member, now, slot.done);
  }
  slot.occupied += now - slot.start.at();
  return slot.hasBreakdown ? 0 : std::max<Ticks>(slot.occupied, 0);
}

void recorder::endSection(int64_t handle, Ticks allWork, Ticks mostWork) noexcept {
  const SectionHandle decoded = SectionHandle::of(handle);
  Section& section = *decoded.section;
  Thread& leader = *section.leader;
  // Virtual threads that share a carrier may end their sections out of order.
  if (section.round != decoded.round || leader.depth <= section.depth) return;
  int width = std::max(section.leastMembers, 1);
  const Ticks now = transitionTime(leader);
  if (allWork > 0 && section.leadersStart.onlyTimePassed(leader, now)) {
    leader.depth = section.depth;
    addPlainTeam(section, now - section.leadersStart.at(), allWork, mostWork, leader.changeExtra());
  } else {
    const Progress gain = sumSlots(section, now, width);
    leader.depth = section.depth;
    leader.changeExtra().add(gain);
  }
  leader.slot = section.leadersSlot;
  if (leader.slot != nullptr) leader.slot->width = std::max(leader.slot->width, width);
  if (width > leader.widths[section.depth]) widen(leader, section.depth, width);
}

void recorder::dismissTeam(int64_t handle, int othersWidth) noexcept {
  const Section& section = *SectionHandle::of(handle).section;
  const Guard guard;
  int& width = section.leader->widths[section.depth];
  width = std::min(width, othersWidth);
}

void recorder::beginWait() noexcept {
  Thread* thread = ownThread();
  if (thread != nullptr && !thread->waiting.runs() && recorder::measuring) {
    thread->waiting.start(transitionTime(*thread));
  }
}

void recorder::endWait() noexcept {
  Thread* thread = ownThread();
  if (thread != nullptr && thread->waiting.runs()) thread->waiting.stop(transitionTime(*thread));
}

void recorder::countTask() {
  if (Thread* thread = ownThread()) ++thread->changeExtra().tasks;
}

}  // namespace rankgauge
