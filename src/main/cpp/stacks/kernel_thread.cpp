#include "stacks/kernel_thread.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include <climits>
#include <csignal>

#include "base/files.h"
#include "base/text.h"

namespace rankgauge {

std::string folderOfThread(int64_t process, int64_t thread) {
  return "/proc/" + std::to_string(process) + "/task/" + std::to_string(thread);
}

// The text is "running", or the call, its arguments, the stack pointer and the instruction.
std::optional<SystemCall> SystemCall::parse(const std::string& text) {
  const std::vector<std::string> words = split(text, " \n");
  if (words.size() < 3) return std::nullopt;
  const auto wordAt = [&words](size_t index) {
    return strtoull(words[index].c_str(), nullptr, 16);
  };
  SystemCall call{strtoll(words[0].c_str(), nullptr, 10), {}, {}};
  for (size_t i = 0; i < call.arguments.size() && i + 3 < words.size(); ++i)
    call.arguments[i] = wordAt(i + 1);
  call.where.instruction = wordAt(words.size() - 1);
  call.where.registers[kStackPointer] = wordAt(words.size() - 2);
  call.where.known.set(kStackPointer);
  return call;
}

// It follows the name, which is in brackets and may hold any letter.
char stateInStat(std::string_view text) {
  const size_t end = text.rfind(") ");
  return end == std::string_view::npos || end + 2 >= text.size() ? '\0' : text[end + 2];
}

std::vector<KernelThread> KernelThread::allOf(int64_t process) {
  std::vector<KernelThread> all;
  for (const std::string& name : entriesOf("/proc/" + std::to_string(process) + "/task"))
    all.emplace_back(process, strtoll(name.c_str(), nullptr, 10));
  return all;
}

std::string KernelThread::name() const { return lineOf(folder_ + "/comm"); }

char KernelThread::state() const {
  return stateInStat(readWholeFile(folder_ + "/stat").value_or(""));
}

int64_t KernelThread::cpuNanos() const {
  return strtoll(lineOf(folder_ + "/schedstat").c_str(), nullptr, 10);
}

std::optional<SystemCall> KernelThread::systemCall() const {
  return SystemCall::parse(lineOf(folder_ + "/syscall"));
}

std::string KernelThread::fileOf(const SystemCall& call) const {
  constexpr int64_t kOnFiles[] = {SYS_read,    SYS_write,     SYS_readv,  SYS_writev,
                                  SYS_pread64, SYS_pwrite64,  SYS_preadv, SYS_pwritev,
                                  SYS_fsync,   SYS_fdatasync, SYS_flock,  SYS_fcntl,
                                  SYS_close,   SYS_recvfrom,  SYS_sendto};
  if (std::count(std::begin(kOnFiles), std::end(kOnFiles), call.number) == 0) return "";
  const std::string link = folder_ + "/fd/" + std::to_string(static_cast<int>(call.arguments[0]));
  char path[PATH_MAX];
  return {path,
          static_cast<size_t>(std::max<ssize_t>(readlink(link.c_str(), path, sizeof path), 0))};
}

bool KernelThread::handlesOwnEvents() const {
  constexpr std::string_view kKey = "\nSigCgt:";
  const std::string text = readWholeFile(folder_ + "/status").value_or("");
  const size_t at = text.find(kKey);
  const auto bitOf = [](unsigned signal) { return uint64_t{1} << (signal - 1); };
  return at == std::string::npos ||
         (strtoull(text.c_str() + at + kKey.size(), nullptr, 16) &
          (bitOf(SIGALRM) | bitOf(SIGVTALRM) | bitOf(SIGCHLD) | bitOf(SIGIO))) != 0;
}

// pthread_join's futex is not private, since the kernel wakes it. It holds the other thread's id.
bool KernelThread::waitsForOwnThreads(const SystemCall& call) const {
  const auto operation = static_cast<int>(call.arguments[1]);
  const int command = operation & FUTEX_CMD_MASK;
  const std::string joined = folder_ + "/../" + std::to_string(static_cast<int>(call.arguments[2]));
  return call.number == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) &&
         call.arguments[3] == 0 &&
         ((operation & FUTEX_PRIVATE_FLAG) != 0 || access(joined.c_str(), F_OK) == 0);
}

}  // namespace rankgauge
