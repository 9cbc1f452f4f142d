#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace rankgauge::launcher {

// The probe's libraries on disk, for one `run` or `probe`. See environment/probe_folder.h.
class StagedProbe {
 public:
  // In the run's folder, which the other nodes see; failing that, on this node alone.
  explicit StagedProbe(const std::filesystem::path& runFolder);
  // Removes them, unless they are to be kept.
  ~StagedProbe();
  StagedProbe(const StagedProbe&) = delete;
  StagedProbe& operator=(const StagedProbe&) = delete;

  // Whether `ulimit -f` lets this process write the probe's files.
  static bool fitsFileSizeLimit();

  const std::filesystem::path& folder() const { return folder_; }
  const std::string& launchId() const { return launchId_; }
  void keep() { kept_ = true; }

  // Whether a process of this node still has the probe in its environment.
  bool isInUse() const;

  // The text of a mark that a process of the job has left.
  std::optional<std::string> mark(const char* name) const;

 private:
  void unpack() const;

  std::filesystem::path folder_;
  std::string launchId_;
  bool kept_ = false;
};

}  // namespace rankgauge::launcher
