#include "stacks/stack_sampler.h"

#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>

#include <utility>

#include "base/errors.h"
#include "recorder/clock.h"
#include "stacks/kernel_thread.h"

namespace rankgauge {
namespace {

// A short job gets samples enough, and a long one pays little.
constexpr int64_t kShortestPeriod = 4000000;
constexpr int64_t kLongestPeriod = 10000000;
constexpr int64_t kTimeOverPeriod = 400;
constexpr int64_t kPeriodsBetweenTunings = 50;
constexpr int64_t kPeriodsInQuietTick = 3;
constexpr int64_t kSecond = 1000000000;
// A new thread may be brief, so it is found and first sampled soon.
constexpr int64_t kFirstPeriod = 1000000;
constexpr int64_t kTickAmongNewThreads = 2000000;

// From Linux 6.12 on, a thread that asks for short turns gets its CPU at once. Python's frames and
// the outer native ones are read after the sample, so the sooner the better.
void askForShortTurns() {
  struct {
    uint32_t size = 48;
    uint32_t policy = SCHED_OTHER;
    uint64_t flags = 0;
    int32_t niceness = nice(0);
    uint32_t priority = 0;
    uint64_t nanos[3] = {100000};
  } wanted;
  syscall(SYS_sched_setattr, 0, &wanted, 0);
}

}  // namespace

StackSampler::StackSampler(const SampledRank& rank, int memory)
    : rank_(rank.facts),
      memory_(memory),
      begun_(monotonicNanos()),
      cpuNanosAtStart_(cpuNanosOfProcess()),
      recorder_(rank, memory_),
      main_(rank_, memory_),
      tickedAt_(begun_),
      nextTick_(begun_),
      tunedAt_(begun_),
      random_(rank_.mainThread) {
  addThread(static_cast<pid_t>(rank_.mainThread));
  stopping_ = eventfd(0, EFD_CLOEXEC);
  require(stopping_ >= 0);
  thread_ = std::thread([this] { errorOf([this] { run(); }); });
}

void StackSampler::stop() {
  if (!thread_.joinable()) return;
  eventfd_write(stopping_, 1);
  thread_.join();
  close(stopping_);
  threads_.clear();
  const int64_t used = cpuNanosOfProcess() - cpuNanosAtStart_;
  if (used - sampledNanos_ > used / 20 + 4 * period())
    errorOf([&] {
      recorder_.addUnsampled("threads that were brief, or too many", used - sampledNanos_);
    });
}

std::string StackSampler::pack() {
  const std::lock_guard guard(lock_);
  return recorder_.pack();
}

int64_t StackSampler::cpuNanosOfProcess() const {
  clockid_t clock{};
  return clock_getcpuclockid(static_cast<pid_t>(rank_.process), &clock) == 0 ? nanosOf(clock) : 0;
}

int64_t StackSampler::period() const {
  return std::clamp((monotonicNanos() - begun_) / kTimeOverPeriod, kShortestPeriod, kLongestPeriod);
}

// So that a periodic program cannot hide between the samples.
int64_t StackSampler::jittered(int64_t nanos) {
  return std::uniform_int_distribution<int64_t>(nanos * 3 / 4, nanos * 5 / 4)(random_);
}

void StackSampler::run() {
  askForShortTurns();
  surviveTruncatedFiles();
  for (bool stops = false; !stops;) {
    if (std::exchange(hasNewThreads_, false)) findThreads();
    const std::vector<pid_t> ended = awaitEvents();
    const std::lock_guard guard(lock_);
    for (const auto& [thread, samples] : threads_) drain(thread, *samples);
    for (const pid_t thread : ended) {
      stops = stops || thread == 0;
      threads_.erase(thread);
    }
    if (const int64_t now = monotonicNanos(); now >= nextTick_ && !stops) tick(now);
  }
}

// Returns the threads that have ended, and 0 if sampling is to stop.
std::vector<pid_t> StackSampler::awaitEvents() {
  std::vector<pollfd> files{{stopping_, POLLIN, 0}};
  std::vector<pid_t> owners{0};
  for (const auto& [thread, samples] : threads_) {
    files.push_back({samples->descriptor(), POLLIN, 0});
    owners.push_back(thread);
  }
  const int64_t nanos = std::max<int64_t>(nextTick_ - monotonicNanos(), 0);
  const timespec wait{nanos / kSecond, nanos % kSecond};
  ppoll(files.data(), files.size(), &wait, nullptr);
  std::vector<pid_t> ended;
  for (size_t i = 0; i < files.size(); ++i) {
    if ((files[i].revents & (i == 0 ? POLLIN : POLLHUP)) != 0) ended.push_back(owners[i]);
  }
  return ended;
}

void StackSampler::drain(pid_t thread, CpuSamples& samples) {
  const auto onSample = [&](const ThreadState& state, int64_t nanos) {
    const bool isMain = thread == rank_.mainThread;
    const int64_t withoutCpu = isMain ? main_.takeNanosWithoutCpu() : 0;
    sampledNanos_ += nanos;
    if (nanos == samples.cpuNanos()) samples.setPeriod(jittered(period()));
    // The little that this thread takes is not shown.
    recorder_.add(&state, {isMain, nanos, withoutCpu > nanos / 8 ? withoutCpu : 0,
                           isMain && main_.isPolling(monotonicNanos())});
  };
  samples.drain({onSample, [this] { recorder_.noteNewCode(); },
                 [this] {
                   hasNewThreads_ = true;
                   threadStartedAt_ = monotonicNanos();
                 }});
}

// Waking costs the rank more than a sample does, so only Python's frames are worth it.
void StackSampler::addThread(pid_t thread) {
  threads_.emplace(
      thread, std::make_unique<CpuSamples>(thread, kFirstPeriod, rank_.python.minorVersion != 0));
}

void StackSampler::findThreads() {
  cpu_set_t all{};
  for (const KernelThread& listed : KernelThread::allOf(rank_.process)) {
    const auto thread = static_cast<pid_t>(listed.id);
    if (threads_.count(thread) == 0 && idle_.count(thread) == 0 &&
        errorOf([&] { addThread(thread); }) != 0)
      idle_[thread] = 0;
    cpu_set_t own{};
    sched_getaffinity(thread, sizeof own, &own);
    CPU_OR(&all, &all, &own);
  }
  sched_setaffinity(0, sizeof all, &all);
}

void StackSampler::tick(int64_t now) {
  const int64_t nanos = now - std::exchange(tickedAt_, now);

  std::optional<ThreadState> where;
  if (main_.sleeps(where)) {
    recorder_.add(where ? &*where : nullptr, {true, 0, nanos, main_.isPolling(now)});
    sleptAt_ = now;
  }
  nextTick_ = now + jittered(now - threadStartedAt_ < kSecond / 4 ? kTickAmongNewThreads
                             : now - sleptAt_ < kSecond           ? period()
                                                                  : kPeriodsInQuietTick * period());
  if (now - tunedAt_ < kPeriodsBetweenTunings * period()) return;
  tunedAt_ = now;
  // A thread may have been started by one that was not sampled yet, or have been bound since.
  hasNewThreads_ = true;
  for (const auto& [thread, samples] : threads_) samples->setPeriod(jittered(period()));
  if (!idle_.empty()) giveRingsToBusyThreads();
}

// A user may lock memory for only so many rings.
void StackSampler::giveRingsToBusyThreads() {
  const auto nanosOf = [this](pid_t thread) {
    return KernelThread(rank_.process, thread).cpuNanos();
  };
  std::map<pid_t, int64_t> idle;
  for (auto entry = threads_.begin(); entry != threads_.end();) {
    const bool isBusy = entry->first == rank_.mainThread || entry->second->cpuNanos() > 0;
    if (!isBusy) idle[entry->first] = nanosOf(entry->first);
    entry = isBusy ? std::next(entry) : threads_.erase(entry);
  }
  for (const std::pair<pid_t, int64_t> before : idle_) {
    const int64_t nanos = nanosOf(before.first);
    const bool isBusy = nanos - before.second > kFirstPeriod;
    if (nanos > 0 && !(isBusy && errorOf([&] { addThread(before.first); }) == 0))
      idle[before.first] = nanos;
  }
  idle_ = std::move(idle);
}

}  // namespace rankgauge
