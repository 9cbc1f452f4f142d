// Reads single values of a rank's arena. The rank may be changing them, or may have written all
// over them, so nothing is followed in this process's own memory.
#pragma once

#include <vector>

#include "base/text.h"
#include "recorder/state.h"
#include "stacks/process_memory.h"

namespace rankgauge::watcher {

struct ThreadView {
  // In the rank.
  const Thread* address;
  ThreadIdentity identity;
  bool isMain;
  alignas(ThreadCounters) char first[offsetof(ThreadCounters, knownPeers)];

  // Only up to knownPeers.
  const ThreadCounters& counters() const { return *reinterpret_cast<const ThreadCounters*>(first); }
  const PendingCall& pending() const { return counters().pending; }
};

class ArenaView {
 public:
  ArenaView(int descriptor, uint64_t address) : file_(descriptor), address_(address) {}

  const State* root() const { return reinterpret_cast<const State*>(address_); }

  void read(const void* from, void* into, size_t size) const {
    file_.read(reinterpret_cast<uint64_t>(from) - address_, into, size);
  }

  template <class T>
  T at(const T* from) const {
    return file_.at<T>(reinterpret_cast<uint64_t>(from) - address_);
  }

  // Without the ending of a form with large counts.
  std::string functionName(int64_t id) const {
    if (id <= 0 || id >= ThreadCounters::kMaxFunctions) return "";
    char name[64] = {};
    read(at(&root()->functions[id]), name, sizeof name - 1);
    return std::string(withoutEnd(name, "_c"));
  }

  // Also those that have exited.
  std::vector<ThreadView> threads() const {
    constexpr size_t kMostThreads = 8192;
    const Thread* main = at(&root()->global.thread);
    std::vector<ThreadView> all;
    for (const Thread* thread = at(&root()->threads);
         thread != nullptr && all.size() < kMostThreads; thread = at(&thread->next)) {
      ThreadView& view =
          all.emplace_back(ThreadView{thread, at(&thread->identity), thread == main, {}});
      read(thread, view.first, sizeof view.first);
    }
    return all;
  }

 private:
  ProcessMemory file_;
  uint64_t address_;
};

}  // namespace rankgauge::watcher
