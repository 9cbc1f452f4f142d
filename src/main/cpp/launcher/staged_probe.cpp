#include "launcher/staged_probe.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "base/files.h"
#include "environment/probe_folder.h"
#include "launcher/messages.h"
#include "launcher/probe_files.h"

namespace rankgauge::launcher {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxScans = 15;

std::string newLaunchId() {
  std::random_device random;
  char digits[17];
  snprintf(digits, sizeof digits, "%08x%08x", random(), random());
  return {digits, kLaunchIdLength};
}

// The dynamic loader splits or expands a path at these characters, or a launcher a setting.
bool canHoldProbe(const std::string& folder) {
  struct statvfs mount {};
  return folder.find_first_of(" \t\n\r\f\v:;,$") == std::string::npos &&
         access(folder.c_str(), W_OK) == 0 && statvfs(folder.c_str(), &mount) == 0 &&
         (mount.f_flag & ST_NOEXEC) == 0;
}

void write(const fs::path& path, const ProbeFile& content) {
  const FileSizeGuard guard;
  FILE* file = fopen(path.c_str(), "wxe");
  bool written =
      file != nullptr && fwrite(content.begin, content.end - content.begin, 1, file) == 1;
  if (file != nullptr) written &= fclose(file) == 0;
  if (!written) throw std::system_error(errno, std::generic_category());
  fs::permissions(path, fs::perms::owner_all);
}

}  // namespace

StagedProbe::StagedProbe(const fs::path& runFolder) : launchId_(newLaunchId()) {
  const std::string failure = "cannot put the probe into " + runFolder.string() + ": ";
  const Words places = {fs::canonical(runFolder), variable("TMPDIR"), "/tmp", "/dev/shm",
                        variable("HOME")};
  const auto place = std::find_if(places.begin(), places.end(), canHoldProbe);
  if (place == places.end()) throw UsageError(failure + "neither it nor TMPDIR allows programs");
  if (place != places.begin()) {
    tell("only ranks on this node can be measured: the path of " + runFolder.string() +
         " has a space or one of :;,$ or allows no programs");
  }
  folder_ = fs::absolute(*place + kProbeFolderPrefix + launchId_);
  try {
    unpack();
  } catch (const std::system_error& cause) {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
    throw UsageError(failure + cause.code().message());
  }
}

StagedProbe::~StagedProbe() {
  std::error_code ignored;
  if (!kept_) fs::remove_all(folder_, ignored);
}

bool StagedProbe::fitsFileSizeLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const std::vector<ProbeFile> files = probeFiles();
  return std::all_of(files.begin(), files.end(), [&limit](const ProbeFile& file) {
    return static_cast<rlim_t>(file.end - file.begin) <= limit.rlim_cur;
  });
}

void StagedProbe::unpack() const {
  if (mkdir(folder_.c_str(), 0700) != 0) throw std::system_error(errno, std::generic_category());
  for (const ProbeFile& file : probeFiles()) write(folder_ / file.name, file);
  std::error_code noLinks;
  fs::create_symlink("librankgauge_probe.so", preloadPath(folder_), noLinks);
  if (noLinks) fs::rename(folder_ / "librankgauge_probe.so", preloadPath(folder_));
}

bool StagedProbe::isInUse() const {
  const auto hasProbe = [this](const std::string& process) {
    return readWholeFile("/proc/" + process + "/environ").value_or("").find(preloadPath(folder_)) !=
           std::string::npos;
  };
  // A launcher's helpers exit shortly after it, and a process that is just starting shows no
  // variables. So this polls until two scans in a row find nothing.
  for (int scans = 0, misses = 0; scans < kMaxScans; ++scans, usleep(misses > 0 ? 2000 : 20000)) {
    const std::vector<std::string> processes = entriesOf("/proc");
    misses = std::any_of(processes.begin(), processes.end(), hasProbe) ? 0 : misses + 1;
    if (misses == 2) return false;
  }
  return true;
}

std::optional<std::string> StagedProbe::mark(const char* name) const {
  return readWholeFile(folder_ / name);
}

}  // namespace rankgauge::launcher
