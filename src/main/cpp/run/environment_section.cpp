#include "run/environment_section.h"

#include <dlfcn.h>

#include "environment/names.h"
#include "recorder/interface.h"

namespace rankgauge {

void EnvironmentSection::add(const RankFacts& facts, int64_t rank) {
  for (const auto& [name, value] : facts.values) facts_[name][value].add(rank);
}

void EnvironmentSection::addRecording(int64_t rank) {
  RegionReading global{};
  recorder::readRegion(kGlobalRegion, global);
  // Asking an OpenMP runtime that has not run yet would start it.
  void* most =
      global.rank.numUnseenTeams > 0 ? dlsym(RTLD_DEFAULT, "omp_get_max_threads") : nullptr;
  RankFacts facts;
  if (most != nullptr) {
    facts.add("threads", reinterpret_cast<int (*)()>(most)());
  } else if (global.rank.numUnseenTeams == 0) {
    facts.add("threads", std::max<int64_t>(global.rank.numOmpThreads, 1));
  }
  std::string gpus;
  for (int64_t i = 0; i < global.numDevices; ++i) appendToList(gpus, uuidOf(global.devices[i]));
  facts.addUnlessEmpty("gpusInUse", gpus);
  add(facts, rank);
}

void EnvironmentSection::addNodes(const JobHeader& job, const Placement& placement) {
  facts_.erase("node");
  facts_.erase("ranksOnNode");
  std::vector<int64_t> ranksOnNode(placement.hosts.size());
  for (const int64_t node : placement.nodeOfRank) ++ranksOnNode[node];
  for (const auto& [rank, state] : job.ranks) {
    const int64_t node = placement.nodeOfRank.at(rank);
    facts_["node"][std::to_string(node)].add(rank);
    facts_["ranksOnNode"][std::to_string(ranksOnNode[node])].add(rank);
  }
}

void EnvironmentSection::merge(JsonReader& json) {
  const auto readValue = [&json](std::map<std::string, Ranges>& values) {
    std::string ranks;
    std::optional<std::string> value;
    json.members([&](const std::string& key) {
      if (key == "ranks") ranks = json.text();
      if (key == "value") value = json.text();
    });
    if (value) values[*value].add(ranks);
  };
  json.members([&](const std::string& key) {
    if (key != "facts") return;
    json.members([&](const std::string& name) {
      json.elements([&](size_t /*index*/) { readValue(facts_[name]); });
    });
  });
}

void EnvironmentSection::write(JsonWriter& json, const Destination& /*destination*/) const {
  json.key("facts").open('{');
  for (const auto& [name, values] : facts_) {
    json.key(name).open('[');
    for (const auto& [value, ranks] : values) {
      json.open('{');
      json.key("ranks").text(ranks.text());
      json.key("value").text(value);
      json.close('}');
    }
    json.close(']');
  }
  json.close('}');
}

}  // namespace rankgauge
