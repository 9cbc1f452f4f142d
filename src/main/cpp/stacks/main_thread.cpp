#include "stacks/main_thread.h"

#include <utility>

#include "base/text.h"
#include "recorder/thread_counters.h"
#include "stacks/kernel_thread.h"

namespace rankgauge {
namespace {

// A little more than the longest sleep in a loop of polls.
constexpr int64_t kPollingNanos = 30000000;

int openFileOf(const SampledRank::Facts& rank, const char* name) {
  const std::string path = folderOfThread(rank.process, rank.mainThread) + "/" + name;
  return open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

std::string textIn(int file) {
  char text[256];
  const ssize_t size = pread(file, text, sizeof text, 0);
  return {text, static_cast<size_t>(std::max<ssize_t>(size, 0))};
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
  const std::string text = textIn(systemCall_);
  if (const std::optional<SystemCall> call = SystemCall::parse(text)) {
    where = call->where;
    return where->instruction != 0;
  }
  return text.empty() &&
         std::string_view("SDTt").find(stateInStat(textIn(status_))) != std::string_view::npos;
}

int64_t MainThread::takeNanosWithoutCpu() {
  const std::vector<std::string> words = split(textIn(delays_), " \n");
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
