#include "stacks/code_map.h"

#include <sys/auxv.h>

#include <cinttypes>
#include <utility>

#include "base/files.h"
#include "base/signals.h"
#include "base/text.h"

namespace rankgauge {
namespace {

constexpr size_t kMostCachedRules = 8192;
constexpr size_t kMostFiles = 8192;
constexpr const char* kKernelsLibrary = "[vdso]";

// It is the same in every process, and its section headers come last.
std::string_view kernelsLibrary() {
  const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(getauxval(AT_SYSINFO_EHDR));
  if (header == nullptr) return {};
  return {reinterpret_cast<const char*>(header),
          header->e_shoff + header->e_shnum * sizeof(ElfW(Shdr))};
}

}  // namespace

CodeFile::CodeFile(std::string pathInProcess, const std::string& reachable)
    : path(std::move(pathInProcess)),
      mapped(reachable.c_str()),
      elf(path == kKernelsLibrary ? kernelsLibrary() : mapped.bytes()),
      buildId(elf.buildId().empty() ? mapped.stamp() : elf.buildId()) {}

void surviveTruncatedFiles() {
  struct sigaction action {};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int /*signal*/, siginfo_t* fault, void* /*context*/) {
    // Another process has sent it.
    if (fault->si_code <= 0) return;
    const auto address = reinterpret_cast<uintptr_t>(fault->si_addr);
    void* page = reinterpret_cast<void*>(address - address % getpagesize());
    if (mmap(page, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != page) _exit(1);
  };
  sigaction(SIGBUS, &action, nullptr);
  const sigset_t faults = signalSet({SIGBUS});
  pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
}

const FrameRules* CodeFile::rulesAt(uint64_t address) {
  if (rules_.size() > kMostCachedRules) rules_.clear();
  const auto [known, isNew] = rules_.try_emplace(address);
  std::optional<FrameRules>& rules = known->second;
  if (isNew) rules = frameRulesAt(elf, address);
  return rules ? &*rules : nullptr;
}

CodeAddress CodeMap::find(uint64_t loaded) {
  if (!isCurrent_) read();
  const auto found = mappings_.upper_bound(loaded);
  if (found == mappings_.end() || found->second.start > loaded) return {nullptr, 0, loaded};
  return {found->second.file, loaded - found->second.start + found->second.addressInFile, loaded};
}

void CodeMap::read() {
  isCurrent_ = true;
  const std::string maps = readWholeFile(folder_ + "/maps").value_or("");
  // A process that has died has none, and its last samples still need them.
  if (maps.empty()) return;
  const std::map<uint64_t, Mapping> earlier = std::exchange(mappings_, {});
  for (const std::string& line : split(maps, "\n")) {
    uint64_t start = 0;
    uint64_t end = 0;
    uint64_t offset = 0;
    uint64_t inode = 0;
    int pathAt = 0;
    // NOLINTNEXTLINE(cert-err34-c): the kernel has written the numbers.
    sscanf(line.c_str(), "%" SCNx64 "-%" SCNx64 " %*c%*cx%*c %" SCNx64 " %*s %" SCNu64 " %n",
           &start, &end, &offset, &inode, &pathAt);
    std::string path = line.substr(pathAt);
    if (pathAt == 0 || (inode == 0 && path != kKernelsLibrary)) continue;
    const std::string reachable = folder_ + "/root" + path;
    constexpr std::string_view kDeleted = " (deleted)";
    const bool isRemoved = endsWith(path, kDeleted);
    if (isRemoved) path.resize(path.size() - kDeleted.size());
    // A file that has been removed, as by a new build, cannot be opened again.
    const auto known = earlier.find(end);
    if (isRemoved && known != earlier.end() && known->second.file->path == path) {
      mappings_.insert(*known);
      continue;
    }
    struct stat status {};
    stat(reachable.c_str(), &status);
    const std::tuple key(inode, stampOf(status), path);
    if (files_.size() >= kMostFiles && files_.count(key) == 0) continue;
    std::unique_ptr<CodeFile>& file = files_[key];
    if (file == nullptr) file = std::make_unique<CodeFile>(path, reachable);
    mappings_[end] = {start, file->elf.addressOfCodeAt(offset), file.get()};
  }
}

}  // namespace rankgauge
