#include "collectives/places.h"

#include <cstdlib>
#include <optional>

#include "base/files.h"

namespace rankgauge::collectives {
namespace {

constexpr int32_t kSeveral = -1;

int32_t numberIn(const std::string& text) {
  return static_cast<int32_t>(strtol(text.c_str(), nullptr, 10));
}

// A CPU's folder has a link such as node3.
int32_t memoryOf(const std::string& cpu) {
  const std::vector<std::string> links = entriesOf(cpu, "node");
  return links.empty() ? kSeveral : numberIn(links[0].substr(4));
}

// A cache is named by its first CPU. The folders are numbered from the first level up.
int32_t cacheOf(const std::string& cpu) {
  const std::vector<std::string> caches = entriesOf(cpu + "/cache", "index");
  return caches.empty() ? kSeveral
                        : numberIn(lineOf(cpu + "/cache/" + caches.back() + "/shared_cpu_list"));
}

}  // namespace

Place placeOf(const cpu_set_t& cpus, const std::string& system) {
  std::optional<Place> common;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &cpus)) continue;
    const std::string folder = system + "/cpu/cpu" + std::to_string(cpu);
    const Place own{memoryOf(folder), cacheOf(folder)};
    if (!common) common = own;
    if (own.memory != common->memory) return {kSeveral, kSeveral};
    if (own.cache != common->cache) common->cache = kSeveral;
  }
  return common.value_or(Place{kSeveral, kSeveral});
}

}  // namespace rankgauge::collectives
