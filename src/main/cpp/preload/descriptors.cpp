#include "preload/descriptors.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>

#include "base/text.h"
#include "recorder/interface.h"

namespace rankgauge::descriptors {
namespace {

constexpr unsigned kMostCached = 1U << 16U;
// An entry is the file's id plus this, or 0 while it is not known.
constexpr int kShift = 2;
// Also for a folder, which the C library closes unseen.
constexpr int kUnknown = -kShift;

std::atomic<int16_t> files[kMostCached];
pid_t process;

__attribute__((noinline)) int findFile(int descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || S_ISDIR(status.st_mode)) return kUnknown;
  if (!S_ISREG(status.st_mode)) return kNoFile;
  constexpr std::string_view kFolder = "/proc/self/fd/";
  char link[32] = {};
  std::to_chars(link + kFolder.copy(link, kFolder.size()), link + sizeof link - 1, descriptor);
  // A longer path is cut, since the thread's stack may be small.
  char path[1024];
  std::string_view name(path, std::max<ssize_t>(readlink(link, path, sizeof path), 0));
  constexpr std::string_view kDeleted = " (deleted)";
  if (endsWith(name, kDeleted)) name.remove_suffix(kDeleted.size());
  if (name.empty() || startsWith(name, "/proc/") || startsWith(name, "/sys/") ||
      startsWith(name, "/memfd:"))
    return kNoFile;
  return recorder::fileId(path, name.size());
}

int entryOf(int descriptor) {
  return static_cast<unsigned>(descriptor) < kMostCached
             ? files[descriptor].load(std::memory_order_relaxed)
             : 0;
}

}  // namespace

int fileOf(int descriptor) {
  if (const int entry = entryOf(descriptor); __builtin_expect(entry != 0, true))
    return entry - kShift;
  // The child of a vfork has this memory, and descriptors of its own.
  if (getpid() != process) return kNoFile;
  const int programsError = errno;
  const int file = findFile(descriptor);
  if (static_cast<unsigned>(descriptor) < kMostCached)
    files[descriptor] = static_cast<int16_t>(file + kShift);
  errno = programsError;
  return std::max(file, kNoFile);
}

int knownFileOf(int descriptor) { return std::max(entryOf(descriptor) - kShift, kNoFile); }

void forget(int descriptor) {
  if (entryOf(descriptor) != 0) files[descriptor] = 0;
}

void forgetAll() {
  for (unsigned descriptor = 0; descriptor < kMostCached; ++descriptor)
    forget(static_cast<int>(descriptor));
}

void belongToThisProcess() { process = getpid(); }

}  // namespace rankgauge::descriptors
