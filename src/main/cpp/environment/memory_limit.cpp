#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/files.h"
#include "environment/facts.h"

namespace rankgauge {
namespace {

// Version 2 writes "max" for no limit, and version 1 a huge number.
void lowerTo(MemoryLimit& limit, const std::string& text, const std::string& group) {
  const int64_t bytes = strtoll(text.c_str(), nullptr, 10);
  // Of equal limits the ancestor's counts, since all its groups share it.
  if (bytes > 0 && bytes <= limit.bytes) limit = {bytes, group.empty() ? "/" : group};
}

// In a container the mount may begin at the process's own group, whose path is then not there.
void walkUp(MemoryLimit& limit, const std::string& mount, std::string group, bool isVersion1) {
  for (;; group.erase(group.rfind('/'))) {
    const std::string folder = mount + group;
    lowerTo(limit, lineOf(folder + (isVersion1 ? "/memory.limit_in_bytes" : "/memory.max")), group);
    if (group.find('/') == std::string::npos) break;
  }
  // It covers the ancestors above the mount too.
  if (isVersion1) lowerTo(limit, lineOf(mount + "/memory.stat", "hierarchical_memory_limit "), "");
}

}  // namespace

MemoryLimit memoryLimit() {
  MemoryLimit limit{sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), ""};
  FILE* groups = fopen("/proc/self/cgroup", "re");
  if (groups == nullptr) return limit;
  // A line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers.
  for (char text[4096]; fgets(text, sizeof text, groups) != nullptr;) {
    std::string line = text;
    line = line.substr(0, line.find('\n')).substr(line.find(':') + 1);
    const std::string controllers = line.substr(0, line.find(':'));
    const std::string group = line.substr(line.find(':') + 1);
    if (controllers.empty()) {
      walkUp(limit, "/sys/fs/cgroup", group, false);
    } else if (("," + controllers + ",").find(",memory,") != std::string::npos) {
      walkUp(limit, "/sys/fs/cgroup/memory", group, true);
    }
  }
  fclose(groups);
  return limit;
}

}  // namespace rankgauge
