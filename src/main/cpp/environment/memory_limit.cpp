#include <unistd.h>

#include <cstdlib>

#include "base/files.h"
#include "base/text.h"
#include "environment/facts.h"

namespace rankgauge {
namespace {

// cgroup v2 writes "max" for no limit, and v1 a huge number.
void lowerTo(MemoryLimit& limit, const std::string& text, const std::string& group) {
  const int64_t bytes = strtoll(text.c_str(), nullptr, 10);
  // Of equal limits the ancestor's counts, since all its groups share it.
  if (bytes > 0 && bytes <= limit.bytes) limit = {bytes, group.empty() ? "/" : group};
}

// In a container the mount may start at the process's own cgroup, so the full path may not exist.
void walkUp(MemoryLimit& limit, const std::string& mount, std::string group, bool isVersion1) {
  for (;; group.erase(group.rfind('/'))) {
    const std::string folder = mount + group;
    lowerTo(limit, lineOf(folder + (isVersion1 ? "/memory.limit_in_bytes" : "/memory.max")), group);
    if (group.find('/') == std::string::npos) break;
  }
  // hierarchical_memory_limit also covers the ancestors above the mount.
  if (isVersion1) lowerTo(limit, lineOf(mount + "/memory.stat", "hierarchical_memory_limit "), "");
}

}  // namespace

MemoryLimit memoryLimit() {
  MemoryLimit limit{sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), ""};
  // A line is NUMBER:CONTROLLERS:PATH, and cgroup v2 names no controllers.
  for (std::string line : split(readWholeFile("/proc/self/cgroup").value_or(""), "\n")) {
    line.erase(0, line.find(':') + 1);
    const std::string controllers = line.substr(0, line.find(':'));
    const std::string group = line.substr(line.find(':') + 1);
    if (controllers.empty()) {
      walkUp(limit, "/sys/fs/cgroup", group, false);
    } else if (("," + controllers + ",").find(",memory,") != std::string::npos) {
      walkUp(limit, "/sys/fs/cgroup/memory", group, true);
    }
  }
  return limit;
}

}  // namespace rankgauge
