// The variables that make a job load the probe. docs/command.md lists them.
#pragma once

#include <filesystem>

#include "launcher/options.h"

namespace rankgauge::launcher {

class JobEnvironment {
 public:
  // Checks the options and the settings, before anything is written.
  explicit JobEnvironment(const Options& options);

  // As NAME=VALUE.
  Words assignments(const std::filesystem::path& runFolder,
                    const std::filesystem::path& probeFolder) const;

 private:
  Words ofOptions_;
  // The OpenMP runtime that is to stand in for GCC's.
  std::optional<std::string> libomp_;
};

}  // namespace rankgauge::launcher
