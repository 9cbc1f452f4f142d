// Counts the messages and collectives that a rank has begun. MPI matches both in order, so two
// ranks' counts prove that an operation has no partner yet, whenever each was read. The table holds
// indices and no pointers, so that the watcher can use a copy.
#pragma once

#include <sched.h>

#include <atomic>
#include <cstddef>
#include <utility>

#include "recorder/pending_call.h"

#pragma GCC visibility push(default)
namespace rankgauge::recorder {

struct Communicator {
  static constexpr int kRecent = 16;

  // All members agree on it.
  int64_t id;
  int32_t rank;
  int32_t size;
  // Of an intercommunicator: the other group's size, and which of the two groups this is.
  int32_t remoteSize;
  int32_t side;
  char name[32];

  int64_t handle;
  int64_t collectives;
  struct {
    int32_t function;
    int32_t root;
  } recent[kRecent];
  uint16_t next;
  uint16_t firstChannel;
  // A call has failed, or has found no room.
  bool isInexact;
};

// The sends to a rank, or the receives from it, whose tags leave the same remainder.
struct Channel {
  int64_t comm;  // 0 while the entry is free.
  uint64_t key;
  // Of a wildcard, only those that have no message yet. The others count for their senders.
  int64_t count;
  // How many came before the latest change of the tag; 0 if there was none.
  int64_t beforeLatestTag;
  int32_t cancelled;
  int32_t latestTag;
  // Of the tags before that change. Equal sums show that two ranks have used the same tags.
  uint32_t earlierChecksum;
  uint16_t next;
  uint16_t nextOfComm;
  uint16_t communicator;

  static constexpr int32_t kRemainders = 127;

  static uint64_t keyOf(bool isSend, int32_t rank, int32_t tag) {
    const uint32_t remainder = tag < 0 ? kRemainders : static_cast<uint32_t>(tag) % kRemainders;
    return uint64_t{static_cast<uint32_t>(rank)} << 8U | remainder << 1U | (isSend ? 1U : 0U);
  }
  static uint32_t checksumOf(int64_t tag, int64_t times) {
    const uint64_t mixed = (static_cast<uint64_t>(tag) + 1) * 0x9E3779B97F4A7C15;
    const auto ofOne = static_cast<uint32_t>((mixed ^ mixed >> 29U) * mixed >> 32U) | 1U;
    return ofOne * static_cast<uint32_t>(times);
  }
  uint32_t checksum() const {
    return earlierChecksum + checksumOf(latestTag, count - beforeLatestTag);
  }
  bool isSend() const { return (key & 1U) != 0; }
  int32_t rank() const { return static_cast<int32_t>(key >> 8U); }
};

struct StartedOperation {
  int64_t request;
  Operation operation;
  // A wildcard receive that has not been counted for its sender.
  bool lacksSender;
  bool isBuffered;
  bool isPersistent;
};

class MatchTable {
 public:
  static constexpr int kCommunicators = 1024;
  static constexpr int kChannels = 8192;

  // Held around every use, where several threads may be in MPI.
  class Guard {
   public:
    explicit Guard(MatchTable& table) : lock_(table.isConcurrent ? &table.lock_ : nullptr) {
      while (__builtin_expect(lock_ != nullptr, false) &&
             lock_->exchange(true, std::memory_order_acquire))
        sched_yield();
    }
    ~Guard() {
      if (__builtin_expect(lock_ != nullptr, false)) lock_->store(false, std::memory_order_release);
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

   private:
    std::atomic<bool>* lock_;
  };

  // Of `made`, only the members before `handle` count.
  void add(int64_t handle, const Communicator& made);
  // It stays readable for a while, since others may still wait for this rank in it.
  void retire(int64_t handle);

  // Entry 0, whose id is 0, stands for all that are not known.
  int indexOf(int64_t handle) const {
    int index = communicatorHeads_[hashOf(handle) % kCommunicators];
    while (index != 0 && communicators[index].handle != handle) index = communicators[index].next;
    return index;
  }
  Communicator& communicator(int64_t handle) { return communicators[indexOf(handle)]; }

  __attribute__((always_inline)) Channel& channelOf(const Operation& message) {
    const uint64_t key =
        Channel::keyOf(message.kind == Operation::kSend, message.rank, message.tag);
    Channel& first = channels[headOf(message.comm, key)];
    if (__builtin_expect(first.key == key && first.comm == message.comm, true)) return first;
    return findOrAddChannel(message, key);
  }

  // Both give the operation its ordinal.
  __attribute__((always_inline)) void countMessage(Operation& message) {
    Channel& channel = channelOf(message);
    if (__builtin_expect(channel.latestTag != message.tag, false)) {
      channel.earlierChecksum = channel.checksum();
      channel.latestTag = message.tag;
      channel.beforeLatestTag = std::max<int64_t>(channel.count, 1);
    }
    message.ordinal = ++channel.count;
  }
  __attribute__((always_inline)) void countCollective(Operation& collective) {
    Communicator& comm = communicator(collective.comm);
    collective.ordinal = ++comm.collectives;
    comm.recent[static_cast<uint64_t>(collective.ordinal) % Communicator::kRecent] = {
        collective.tag, collective.rank};
  }

  // A wildcard receive has got its message. A negative source means that it was cancelled.
  void countSender(Operation wildcard, int32_t source, int32_t tag);

  // The request's entry, or else the one that it would take. Entries are never removed: MPI reuses
  // the handles.
  __attribute__((always_inline)) StartedOperation& entryOf(int64_t request) {
    const size_t home = hashOf(request);
    for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
      StartedOperation& entry = requests[(home + attempt) % kRequests];
      if (__builtin_expect(entry.request == request, true) || entry.request == 0) return entry;
    }
    return requests[home % kRequests];
  }

  // Its operation is not known yet.
  __attribute__((always_inline)) StartedOperation& remember(int64_t request, bool isBuffered,
                                                            bool isPersistent) {
    StartedOperation& entry = entryOf(request);
    if (__builtin_expect(entry.lacksSender, false)) --openWildcards;
    entry.request = request;
    entry.operation.kind = Operation::kUnknown;
    entry.lacksSender = false;
    entry.isBuffered = isBuffered;
    entry.isPersistent = isPersistent;
    return entry;
  }

  __attribute__((always_inline)) void noteReceive(StartedOperation& receive) {
    if (__builtin_expect(!receive.operation.isWildcard(), true)) {
      hasReceiveBehindWildcard = openWildcards > 0;
    } else if (receive.operation.isMessage() && !std::exchange(receive.lacksSender, true)) {
      if (openWildcards++ == 0) hasReceiveBehindWildcard = false;
    }
  }

  // Of a persistent request.
  __attribute__((always_inline)) void start(StartedOperation& entry) {
    if (!entry.operation.isMessage()) return;
    countMessage(entry.operation);
    if (entry.operation.kind == Operation::kReceive) noteReceive(entry);
  }

  // Needed only while there are open wildcards. The source is as for countSender.
  void complete(int64_t request, int32_t source, int32_t tag);
  void cancel(int64_t request);

  // A program may make any number of types, so a new one can displace an older one of its own.
  void noteSize(int64_t type, int64_t bytes, bool isPredefined) {
    TypeSize* chosen = nullptr;
    for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
      TypeSize& entry = types_[(hashOf(type) + attempt) % kTypes];
      const bool fits = entry.type == type || entry.type == 0;
      if (fits || (chosen == nullptr && !entry.isPredefined)) chosen = &entry;
      if (fits) break;
    }
    if (chosen == nullptr) return;
    *chosen = {type, bytes, isPredefined || (chosen->type == type && chosen->isPredefined)};
  }
  // -1 if it is not known.
  int64_t bytesOf(const Operation& operation) const {
    if (operation.count == 0) return 0;
    for (size_t attempt = 0; attempt < kAttempts && operation.count > 0; ++attempt) {
      const TypeSize& entry = types_[(hashOf(operation.type) + attempt) % kTypes];
      if (entry.type == operation.type) return entry.type == 0 ? -1 : entry.bytes * operation.count;
    }
    return -1;
  }

 private:
  struct TypeSize {
    int64_t type;
    int64_t bytes;
    bool isPredefined;
  };

  static constexpr size_t kRequests = 8192;
  static constexpr size_t kAttempts = 16;
  static constexpr size_t kTypes = 512;
  static constexpr size_t kChannelHeads = 4096;
  static constexpr int kRetired = 16;

  static size_t hashOf(uint64_t value) { return value * 0x9E3779B97F4A7C15 >> 44U; }
  uint16_t& headOf(int64_t comm, uint64_t key) {
    return channelHeads_[hashOf(comm + key) % kChannelHeads];
  }

  Channel& findOrAddChannel(const Operation& message, uint64_t key);
  void release(int index);

  std::atomic<bool> lock_;
  uint16_t freeCommunicator_;
  uint16_t freeChannel_;
  uint16_t nextRetired_;
  uint16_t retired_[kRetired];
  uint16_t communicatorHeads_[kCommunicators];
  uint16_t channelHeads_[kChannelHeads];
  TypeSize types_[kTypes];

 public:
  bool isConcurrent;
  // A request was started or cancelled that had lost its entry.
  bool isInexact;
  // Such a receive is credited with a message that the wildcard may have taken.
  bool hasReceiveBehindWildcard;
  // The requests that lack their senders.
  int32_t openWildcards;
  int64_t nullRequest;
  int32_t requestBytes;
  // The last entries that have ever been in use.
  int32_t lastCommunicator;
  int32_t lastChannel;
  Communicator communicators[kCommunicators];
  Channel channels[kChannels];
  StartedOperation requests[kRequests];
};

// Null unless the rank has a watcher.
extern MatchTable* matchTable;

}  // namespace rankgauge::recorder
#pragma GCC visibility pop
