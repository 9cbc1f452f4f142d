#include "stacks/main_thread.h"

#include <utility>

#include "base/text.h"
#include "recorder/thread_counters.h"

namespace rankgauge {
namespace {

// A little more than the longest sleep in a loop of polls.
constexpr int64_t kPollingNanos = 30000000;

int openFileOf(const SampledRank::Facts& rank, const char* name) {
  const std::string folder =
      "/proc/" + std::to_string(rank.process) + "/task/" + std::to_string(rank.mainThread);
  return open((folder + "/" + name).c_str(), O_RDONLY | O_CLOEXEC);
}

std::vector<std::string> wordsIn(int file) {
  char text[256];
  const ssize_t size = pread(file, text, sizeof text, 0);
  return split(std::string(text, std::max<ssize_t>(size, 0)), " \n");
}

}  // namespace

MainThread::MainThread(const SampledRank::Facts& rank, const ProcessMemory& memory)
    : memory_(memory),
      counters_(rank.counters),
      systemCall_(openFileOf(rank, "syscall")),
      status_(openFileOf(rank, "stat")),
      delays_(openFileOf(rank, "schedstat")) {
  takeNanosWithoutCpu();
}

MainThread::~MainThread() {
  for (const int file : {systemCall_, status_, delays_}) close(file);
}

bool MainThread::sleeps(std::optional<ThreadState>& where) const {
  // The file says "running", or ends with the stack pointer and the instruction. Reading it takes
  // the right to trace the rank.
  std::vector<std::string> words = wordsIn(systemCall_);
  if (words.size() >= 3) {
    where.emplace();
    where->instruction = strtoull(words.back().c_str(), nullptr, 16);
    where->registers[kStackPointer] = strtoull(words[words.size() - 2].c_str(), nullptr, 16);
    where->known.set(kStackPointer);
    return where->instruction != 0;
  }
  if (!words.empty()) return false;
  words = wordsIn(status_);
  const auto name = std::find_if(words.rbegin(), words.rend(),
                                 [](const std::string& word) { return endsWith(word, ")"); });
  return name != words.rbegin() && name != words.rend() && contains("SDTt", *name.base());
}

int64_t MainThread::takeNanosWithoutCpu() {
  const std::vector<std::string> words = wordsIn(delays_);
  const int64_t delayed = words.size() < 2 ? delayed_ : strtoll(words[1].c_str(), nullptr, 10);
  return delayed - std::exchange(delayed_, delayed);
}

bool MainThread::isPolling(int64_t now) {
  alignas(ThreadCounters) char first[offsetof(ThreadCounters, knownPeers)] = {};
  memory_.read(counters_, first, sizeof first);
  const auto& counters = *reinterpret_cast<const ThreadCounters*>(first);
  const int64_t ticks = counters.pollingTicks.get();
  // A loop that works between its tests adds little to that time.
  if (ticks - std::exchange(pollingTicks_, ticks) > 8 * kLongestBusyGap) polledAt_ = now;
  return counters.followsFailedPoll() && now - polledAt_ < kPollingNanos;
}

}  // namespace rankgauge
