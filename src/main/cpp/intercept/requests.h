// Remembers what each request is for. Entries are never removed: MPI reuses a freed request's
// handle, and the new request overwrites its entry.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "recorder/records.h"

namespace rankgauge {

struct RequestFacts {
  enum Kind : uint8_t { kOther, kSend, kReceive, kWildcardReceive, kProcNull };

  // For a wildcard receive, whose source is known only at its end.
  int64_t comm;
  uint64_t bytes;
  Peer peer;
  Kind kind;
  bool isLarge;
  // A poll has found it complete, and its handle has stayed.
  bool isReported = false;
};

inline size_t hashOfRequest(int64_t request) {
  return static_cast<uint64_t>(request) * 0x9E3779B97F4A7C15 >> 48U;
}

// The requests that have been started. A request may lose its place to another, which only makes a
// sample less exact. So does a race between threads.
class StartedRequests {
 public:
  void remember(int64_t request, const RequestFacts& facts) {
    entries_[indexOf(request)] = {request, facts};
  }

  RequestFacts find(int64_t request) const {
    const Entry& entry = entries_[indexOf(request)];
    return entry.request == request ? entry.facts
                                    : RequestFacts{0, 0, kAllRanks, RequestFacts::kOther, false};
  }

  // Whether a poll has found it complete before.
  bool report(int64_t request) {
    Entry& entry = entries_[indexOf(request)];
    return entry.request != request || std::exchange(entry.facts.isReported, true);
  }

 private:
  struct Entry {
    int64_t request;
    RequestFacts facts;
  };

  static size_t indexOf(int64_t request) { return hashOfRequest(request) >> 5U; }

  alignas(64) Entry entries_[1U << 11U];
};

// These must be exact, since MPI_Start counts their bytes.
class PersistentRequests {
 public:
  void remember(int64_t request, const RequestFacts& facts) {
    exist_.store(true, std::memory_order_relaxed);
    for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
      Entry& entry = entries_[indexOf(request, attempt)];
      int64_t owner = 0;
      if (entry.request.compare_exchange_strong(owner, request) || owner == request) {
        entry.facts = facts;
        return;
      }
    }
  }

  bool exist() const { return exist_.load(std::memory_order_relaxed); }

  // A request that did not fit into the table has no bytes.
  RequestFacts find(int64_t request) const {
    for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
      const Entry& entry = entries_[indexOf(request, attempt)];
      if (entry.request.load(std::memory_order_relaxed) == request) return entry.facts;
    }
    return {0, 0, kAllRanks, RequestFacts::kOther, false};
  }

 private:
  static constexpr size_t kEntries = 1U << 16U;
  static constexpr size_t kAttempts = 64;

  struct Entry {
    std::atomic<int64_t> request;
    RequestFacts facts;
  };

  static size_t indexOf(int64_t request, size_t attempt) {
    return (hashOfRequest(request) + attempt) % kEntries;
  }

  std::atomic<bool> exist_;
  Entry entries_[kEntries];
};

inline StartedRequests startedRequests;
inline PersistentRequests persistentRequests;

// Whether a receive has been started whose status tells more than its arguments: its source, or
// that its message is smaller than its buffer.
inline std::atomic<bool> wantsStatuses;

}  // namespace rankgauge
