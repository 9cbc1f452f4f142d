// The probe's libraries and its watcher, which the build puts into the launcher's own file.
#pragma once

#include <vector>

namespace rankgauge::launcher {

struct ProbeFile {
  const char* name;
  const char* begin;
  const char* end;
};

std::vector<ProbeFile> probeFiles();

}  // namespace rankgauge::launcher
