#include "watcher/thread_stacks.h"

#include <poll.h>

#include "base/errors.h"
#include "sampling/native_sites.h"
#include "stacks/cpu_samples.h"

namespace rankgauge::watcher {
namespace {

constexpr size_t kFramesShown = 12;
constexpr int64_t kSamplingPeriod = 500000;
constexpr int kLongestSamplingMillis = 20;

std::string siteAt(const CodeAddress& at) {
  return at.file == nullptr ? "" : nativeSite(at.file->path, at.address, at.file->buildId);
}

bool isOfSystem(const std::string& path) {
  return startsWith(path, "/usr/lib") || startsWith(path, "/lib") || !startsWith(path, "/") ||
         startsWith(fileNameOf(path), "libgfortran") || startsWith(fileNameOf(path), "libstdc++");
}

}  // namespace

ThreadStacks::ThreadStacks(const WatchedProcess& process, pid_t id, int memory, CodeMap& code)
    : process_(process), memory_(memory), code_(code) {
  code.turnTo(id);
}

Stack ThreadStacks::pythonStack(bool isMain, uint64_t stackPointer) {
  PythonStacks python(process_.python, memory_);
  Stack stack;
  if (!python.knowsVersion()) return stack;
  const auto frames = python.framesOf(isMain, stackPointer, monotonicNanos());
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const size_t tab = frame->place.find('\t');
    const std::string path = frame->place.substr(tab + 1);
    const std::string site = std::string(fileNameOf(path)) + ":" + std::to_string(frame->line);
    if (stack.site.empty() && !contains(path, "/mpi4py/")) stack.site = site;
    stack.frames.push_back(frame->place.substr(0, tab) + " (" + site + ")");
  }
  return stack;
}

Stack ThreadStacks::nativeStack(const ThreadState& state) {
  Stack stack;
  for (const NativeStack::Frame& frame : unwind(state, code_, memory_).frames) {
    const CodeFile* file = frame.at.file;
    if (file == nullptr || startsWith(fileNameOf(file->path), "librankgauge_")) continue;
    if (stack.site.empty() && !isOfSystem(file->path)) stack.site = siteAt(frame.at);
    stack.frames.push_back(siteAt(frame.at));
  }
  return stack;
}

std::string ThreadStacks::siteOfCall(const ThreadView& thread) {
  const auto caller = reinterpret_cast<uint64_t>(thread.pending().caller);
  // Less 1, since the next instruction may belong to the next line.
  std::string site = caller == 0 ? "" : siteAt(code_.find(caller - 1));
  if (!isInMpi4py(site)) return site;
  return pythonStack(thread.isMain, reinterpret_cast<uint64_t>(thread.identity.stack)).site;
}

Stack ThreadStacks::of(const KernelThread& thread, bool isMain) {
  Stack stack;
  const auto read = [&](const ThreadState& state, int64_t /*nanos*/) {
    stack = pythonStack(isMain, state.registers[kStackPointer]);
    if (stack.frames.empty()) stack = nativeStack(state);
  };
  if (const std::optional<SystemCall> call = thread.systemCall()) {
    read(call->where, 0);
  } else if (thread.state() == 'R') {
    errorOf([&] {
      CpuSamples samples(static_cast<pid_t>(thread.id), kSamplingPeriod, true);
      pollfd first{samples.descriptor(), POLLIN, 0};
      poll(&first, 1, kLongestSamplingMillis);
      samples.drain({read, [] {}, [] {}});
    });
  }
  if (stack.frames.empty() && isMain) stack = pythonStack(true, 0);
  stack.frames.resize(std::min(stack.frames.size(), kFramesShown));
  return stack;
}

std::vector<JavaThread> javaThreadsOf(const ArenaView& arena, const WatchedProcess& process,
                                      int64_t steps) {
  const auto isCurrent = [&] {
    return arena.at(reinterpret_cast<const int64_t*>(&process.java->steps)) == steps;
  };
  if (process.java == nullptr || !isCurrent()) return {};
  std::string text(sizeof process.java->text, '\0');
  arena.read(process.java->text, text.data(), text.size() - 1);
  if (!isCurrent()) return {};
  std::vector<JavaThread> threads;
  for (const std::string& line : split(text.substr(0, text.find('\0')), "\n")) {
    const std::vector<std::string> fields = split(line, "\t");
    if (fields.size() < 3) continue;
    threads.push_back({fields[0][0],
                       trimmed(fields[1], " "),
                       {trimmed(fields[2], " "), {fields.begin() + 3, fields.end()}}});
  }
  return threads;
}

}  // namespace rankgauge::watcher
