#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace rankgauge::launcher {

// The folder that a job's probe writes into.
class RunFolder {
 public:
  // Makes the folder, by default a new one, and checks that it can be written.
  explicit RunFolder(const std::optional<std::string>& wanted);
  // Removes the folder if this object created it and it is still empty.
  ~RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  // As the user gave it.
  const std::filesystem::path& path() const { return path_; }

  // Removes what a launch's jobs have left of their unfinished runs.
  void removeJobFolders(const std::string& launchId) const;
  // Those of the jobs that have begun, and have not written their run.
  std::vector<std::filesystem::path> jobFolders(const std::string& launchId) const;

 private:
  std::filesystem::path path_;
  bool made_ = true;
};

}  // namespace rankgauge::launcher
