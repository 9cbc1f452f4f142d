#include "runfile/catalog.h"

#include <dlfcn.h>

#include <algorithm>

#include "environment/names.h"
#include "environment/sources.h"
#include "recorder/interface.h"
#include "runfile/packing.h"

namespace rankgauge {
namespace {

std::string_view nameOf(int64_t region) {
  size_t length = 0;
  const char* name = rankgauge_recorder.regionName(static_cast<int>(region), &length);
  return {name, length};
}

}  // namespace

int64_t Catalog::addRegion(std::string_view name) {
  const auto [entry, added] = regionIndex_.emplace(name, regions_.size());
  if (added) regions_.emplace_back(name);
  return entry->second;
}

void Catalog::addPlace(int64_t rank, int64_t node, int64_t ranksOnNode) {
  OwnFacts place;
  place.add("node", node);
  place.add("ranksOnNode", ranksOnNode);
  facts.add(place, rank);
}

std::string Catalog::pack() const {
  std::string packed;
  putText(packed, facts.pack());
  put(packed, regions_.size());
  for (const std::string& name : regions_) putText(packed, name);
  for (const auto& [key, sums] : calls_) {
    const auto& [function, region, maxBytes, commSize] = key;
    putText(packed, function);
    put(packed, region);
    put(packed, maxBytes);
    put(packed, commSize);
    put(packed, sums);
  }
  return packed;
}

void Catalog::merge(std::string_view packed) {
  facts.merge(takeText(packed));
  std::vector<int64_t> ownIndex(take<size_t>(packed));
  for (int64_t& index : ownIndex) index = addRegion(takeText(packed));
  while (!packed.empty()) {
    const CallKey key{takeText(packed), ownIndex.at(take<int64_t>(packed)), take<int64_t>(packed),
                      take<int64_t>(packed)};
    addCalls(key, take<CallSums>(packed));
  }
}

OwnRecording OwnRecording::read() {
  OwnRecording own;
  const int count = rankgauge_recorder.regionCount();
  for (int region = 0; region < count; ++region) {
    const RankRecord record = readRegion(region);
    if (record.numCpus == 0) continue;
    own.catalog.addRegion(nameOf(region));
    own.regions.emplace(nameOf(region), record);
    DeviceRecord devices[kMaxDevices];
    if (const int used = readDevicesOf(region, devices)) {
      own.devices.emplace(nameOf(region), std::vector<DeviceRecord>(devices, devices + used));
    }
  }
  std::vector<CallGroup> groups;
  rankgauge_recorder.readCalls(
      [](void* list, const CallGroup* group) {
        static_cast<std::vector<CallGroup>*>(list)->push_back(*group);
      },
      &groups);
  for (const CallGroup& group : groups) {
    const int64_t region = own.catalog.addRegion(nameOf(group.region));
    const bool hasPeer = group.commSize != kProcNull;
    const auto calls = static_cast<double>(group.count);
    own.catalog.addCalls({group.function, region, group.maxBytes, hasPeer ? group.commSize : 0},
                         {calls, static_cast<double>(group.time), static_cast<double>(group.bytes),
                          hasPeer ? 0 : calls});
  }
  if (rankgauge_recorder.overflowed()) {
    fputs("rankgauge: the recorder's memory was full, so some MPI calls are missing\n", stderr);
  }
  return own;
}

void OwnRecording::addFacts(OwnFacts facts, int rank) {
  const std::string global(nameOf(0));
  int64_t threads = std::max<int64_t>(regions[global].numOmpThreads, 1);
  // Asking an OpenMP runtime that has not run yet would start it.
  void* most =
      regions[global].numUnseenTeams > 0 ? dlsym(RTLD_DEFAULT, "omp_get_max_threads") : nullptr;
  if (most != nullptr) threads = reinterpret_cast<int (*)()>(most)();
  facts.add("threads", threads);
  std::string gpus;
  for (const DeviceRecord& device : devices[global]) extend(gpus, uuidOf(device));
  facts.addUnlessEmpty("gpusInUse", gpus);
  catalog.facts.add(facts, rank);
}

void OwnRecording::listDevices(const std::string& region, int64_t row,
                               std::vector<UseInRow>& uses) const {
  const auto found = devices.find(region);
  if (found == devices.end()) return;
  for (const DeviceRecord& device : found->second) uses.push_back({row, device});
}

std::string OwnRecording::pack() const {
  std::string packed;
  putText(packed, catalog.pack());
  for (const auto& [name, record] : regions) {
    putText(packed, name);
    put(packed, record);
    std::vector<UseInRow> uses;
    listDevices(name, 0, uses);
    put(packed, uses.size());
    for (const UseInRow& use : uses) put(packed, use.device);
  }
  return packed;
}

OwnRecording OwnRecording::unpack(std::string_view packed) {
  OwnRecording own;
  own.catalog.merge(takeText(packed));
  while (!packed.empty()) {
    const std::string name(takeText(packed));
    own.regions[name] = take<RankRecord>(packed);
    for (auto left = take<size_t>(packed); left > 0; --left) {
      own.devices[name].push_back(take<DeviceRecord>(packed));
    }
  }
  return own;
}

}  // namespace rankgauge
