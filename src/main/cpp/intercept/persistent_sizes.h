// Remembers the bytes of each persistent request, so that MPI_Start can count them. Entries are
// never removed: MPI reuses a freed request's handle, and the new request overwrites its entry.
#pragma once

#include <atomic>
#include <cstdint>

namespace rankgauge {

class PersistentSizes {
 public:
  // The size of a request to or from MPI_PROC_NULL.
  static constexpr uint64_t kNoPeer = UINT64_MAX;

  void remember(int64_t request, uint64_t bytes) {
    for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
      Entry& entry = entries_[indexOf(request, attempt)];
      int64_t owner = 0;
      if (entry.request.compare_exchange_strong(owner, request) || owner == request) {
        entry.bytes.store(bytes, std::memory_order_relaxed);
        return;
      }
    }
  }

  // Returns 0 for a request that did not fit into the table.
  uint64_t find(int64_t request) const {
    for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
      const Entry& entry = entries_[indexOf(request, attempt)];
      if (entry.request.load(std::memory_order_relaxed) == request) {
        return entry.bytes.load(std::memory_order_relaxed);
      }
    }
    return 0;
  }

 private:
  static constexpr size_t kEntries = 1U << 16U;
  static constexpr size_t kAttempts = 64;

  struct Entry {
    std::atomic<int64_t> request;
    std::atomic<uint64_t> bytes;
  };

  static size_t indexOf(int64_t request, size_t attempt) {
    return ((static_cast<uint64_t>(request) * 0x9E3779B97F4A7C15 >> 48U) + attempt) % kEntries;
  }

  Entry entries_[kEntries];
};

inline PersistentSizes persistentSizes;

}  // namespace rankgauge
