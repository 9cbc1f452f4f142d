// A thread may free a communicator or a datatype while another is in a call that uses it. When that
// call ends, MPI must not be asked about the handle.
#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "base/errors.h"
#include "recorder/interface.h"

namespace rankgauge {

class FreedHandles {
 public:
  // In the call that frees it, before MPI does. `size` gives what the other calls would have asked.
  template <class Size>
  void note(int64_t handle, Size size) {
    if (!recorder::hasOtherThreads()) return;
    const Freed freed{recorder::ownCounters->enteredAt.get(), size()};
    errorOf([&] {
      const std::lock_guard guard(lock_);
      if (handles_ == nullptr) handles_ = new Handles();
      Handles& handles = *handles_;
      if (handles.size() >= kMostHandles) handles.clear();
      handles[handle] = freed;
    });
  }

  // What `ask` gives, or the noted size if the handle was freed during this thread's call.
  template <class Ask>
  uint64_t unlessFreed(int64_t handle, Ask ask) {
    const ThreadCounters* own = recorder::ownCounters;
    if (__builtin_expect(handles_ == nullptr || own == nullptr, true)) return ask();
    const std::lock_guard guard(lock_);
    const Handles& handles = *handles_;
    const auto freed = handles.find(handle);
    return freed != handles.end() && freed->second.at >= own->latestCallAt() ? freed->second.size
                                                                             : ask();
  }

 private:
  static constexpr size_t kMostHandles = 1U << 14U;

  struct Freed {
    Ticks at;
    uint64_t size;
  };
  using Handles = std::unordered_map<int64_t, Freed>;

  std::mutex lock_;
  // Never destroyed: MPI may be finalized while the process exits.
  std::atomic<Handles*> handles_;
};

inline FreedHandles freedHandles;

}  // namespace rankgauge
