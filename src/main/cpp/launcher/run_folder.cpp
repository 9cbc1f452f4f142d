#include "launcher/run_folder.h"

#include <unistd.h>

#include <cstdlib>
#include <ctime>

#include "launcher/messages.h"

namespace rankgauge::launcher {
namespace {

namespace fs = std::filesystem;

fs::path makeNewFolder() {
  const time_t now = time(nullptr);
  tm parts{};
  char name[64] = {};
  strftime(name, sizeof name, "rankgauge-%Y%m%d-%H%M%S", localtime_r(&now, &parts));
  // Another run may have begun in the same second.
  for (int number = 1;; ++number) {
    fs::path path = name + (number == 1 ? "" : "-" + std::to_string(number));
    if (!fs::exists(path) && fs::create_directory(path)) return path;
  }
}

// Trying tells more than permissions do, as on a read-only mount.
void checkWritable(const fs::path& folder) {
  std::string name = folder / ".trial-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  rmdir(name.c_str());
}

}  // namespace

RunFolder::RunFolder(const std::optional<std::string>& wanted) {
  const std::string failure =
      "cannot write to " + wanted.value_or("this folder (choose one with -o)") + ": ";
  try {
    path_ = !wanted ? makeNewFolder() : wanted->empty() ? fs::path(".") : fs::path(*wanted);
    if (wanted) made_ = !fs::is_directory(path_) && fs::create_directories(path_);
    checkWritable(path_);
  } catch (const std::system_error& cause) {
    throw UsageError(failure + cause.code().message());
  }
  const fs::file_status run = fs::status(path_ / "run.json");
  if (fs::exists(run) && !fs::is_regular_file(run)) {
    throw UsageError(failure + "run.json in it is not a regular file");
  }
}

RunFolder::~RunFolder() {
  if (made_) rmdir(path_.c_str());
}

std::vector<fs::path> RunFolder::jobFolders(const std::string& launchId) const {
  std::error_code ignored;
  std::vector<fs::path> jobs;
  for (fs::directory_iterator entry(path_, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    if (entry->path().filename().string().rfind(".job-" + launchId, 0) == 0) {
      jobs.push_back(entry->path());
    }
  }
  return jobs;
}

void RunFolder::removeJobFolders(const std::string& launchId) const {
  std::error_code ignored;
  for (const fs::path& job : jobFolders(launchId)) fs::remove_all(job, ignored);
}

}  // namespace rankgauge::launcher
