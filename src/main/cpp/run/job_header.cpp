#include "run/job_header.h"

#include <algorithm>
#include <ctime>

#include "environment/names.h"
#include "recorder/clock.h"

namespace rankgauge {
namespace {

void writeIfKnown(JsonWriter& json, const char* key, std::optional<int64_t> value) {
  if (value) json.key(key).value(*value);
}

// Only Java reads how a rank ended, to find the job's `reason`.
void readRank(JsonReader& json, std::map<int64_t, RankState>& ranks) {
  int64_t number = 0;
  RankState rank;
  json.members([&](const std::string& key) {
    if (key == "rank") number = json.integer();
    if (key == "host") rank.host = json.text();
    if (key == "leader") rank.leader = json.integer();
    if (key == "lastCall") rank.lastCall = json.text();
    if (key == "inLastCall") rank.inLastCall = json.boolean();
  });
  ranks[number] = rank;
}

}  // namespace

void JobHeader::stamp() {
  version = RANKGAUGE_VERSION;
  if (cpu.empty()) cpu = processorName();
  writtenAt = nanosOf(CLOCK_REALTIME);
  const time_t now = writtenAt / 1000000000;
  tm parts{};
  char text[32] = {};
  strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
  written = text;
}

void JobHeader::read(const std::string& key, JsonReader& json) {
  if (key == "rankgaugeVersion") version = json.text();
  if (key == "program") program = json.text();
  if (key == "cpu") cpu = json.text();
  if (key == "job") id = json.text();
  if (key == "written") written = json.text();
  if (key == "writtenAt") writtenAt = json.integer();
  if (key == "worldSize") worldSize = json.integer();
  if (key == "spawned") spawned = json.boolean();
  if (key == "reason") reason = json.text();
  if (key == "killedForMemory") killedForMemory = json.integer();
  if (key == "hang") hang = json.raw();
  if (key == "host") host_ = json.text();
  if (key == "ranks") json.elements([&](size_t /*index*/) { readRank(json, ranks); });
}

void JobHeader::merge(JobHeader other) {
  for (auto& [number, rank] : other.ranks) {
    if (rank.host.empty()) rank.host = other.host_;
  }
  if (worldSize == 0) *this = other;
  ranks.merge(other.ranks);
  written = std::max(written, other.written);
  writtenAt = std::max(writtenAt, other.writtenAt);
  if (reason.empty()) reason = other.reason;
  if (hang.empty()) hang = other.hang;
  if (!killedForMemory) killedForMemory = other.killedForMemory;
}

Placement JobHeader::placement() const {
  Placement placement;
  std::map<std::pair<std::string, std::optional<int64_t>>, int64_t> nodes;
  for (int64_t number = 0; number < worldSize; ++number) {
    const auto rank = ranks.find(number);
    const auto key = rank == ranks.end() ? decltype(nodes)::key_type("unknown", std::nullopt)
                                         : std::pair(rank->second.host, rank->second.leader);
    const auto [node, isNew] = nodes.emplace(key, nodes.size());
    if (isNew) placement.hosts.push_back(key.first);
    placement.nodeOfRank.push_back(node->second);
  }
  return placement;
}

void JobHeader::begin(JsonWriter& json, const char* format) const {
  json.key("format").text(format);
  json.key("formatVersion").value(int64_t{1});
  json.key("rankgaugeVersion").text(version);
  json.key("program").text(program);
  json.key("cpu").text(cpu);
  if (!id.empty()) json.key("job").text(id);
  json.key("written").text(written);
  if (writtenAt > 0) json.key("writtenAt").value(writtenAt);
}

void JobHeader::writeAsSnapshot(JsonWriter& json) const {
  begin(json, "rankgauge-snapshot");
  const std::string host = hostName();
  json.key("host").text(host);
  json.key("worldSize").value(worldSize);
  if (spawned) json.key("spawned").boolean(true);
  writeIfKnown(json, "signal", signal);
  writeIfKnown(json, "signalledAt", signalledAt);
  json.key("ranks").open('[');
  for (const auto& [number, rank] : ranks) {
    json.open('{');
    json.key("rank").value(number);
    if (rank.host != host) json.key("host").text(rank.host);
    writeIfKnown(json, "leader", rank.leader);
    json.key("lastCall").text(rank.lastCall);
    json.key("inLastCall").boolean(rank.inLastCall);
    if (rank.finalized) json.key("finalized").boolean(true);
    if (rank.lackedMemory) json.key("lackedMemory").boolean(true);
    writeIfKnown(json, "endedAt", rank.endedAt);
    writeIfKnown(json, "exitCode", rank.exitCode);
    writeIfKnown(json, "signal", rank.signal);
    json.close('}');
  }
  json.close(']');
}

void JobHeader::writeAsRun(JsonWriter& json, const Placement& placement) const {
  begin(json, "rankgauge-run");
  json.key("profiled").boolean(profiled);
  json.key("complete").boolean(reason.empty());
  json.key("hosts").open('[');
  for (const std::string& host : placement.hosts) json.text(host);
  json.close(']');
  json.key("nodeOfRank").open('[');
  for (const int64_t node : placement.nodeOfRank) json.value(node);
  json.close(']');
  if (reason.empty()) return;
  json.key("reason").text(reason);
  writeIfKnown(json, "killedForMemory", killedForMemory);
  if (!hang.empty()) json.key("hang").raw(hang);
  json.key("lastCall").open('[');
  for (int64_t rank = 0; rank < worldSize; ++rank) {
    const bool isKnown = ranks.count(rank) > 0 && !ranks.at(rank).lastCall.empty();
    isKnown ? json.text(ranks.at(rank).lastCall) : json.null();
  }
  json.close(']');
  json.key("inLastCall").open('[');
  for (int64_t rank = 0; rank < worldSize; ++rank)
    json.boolean(ranks.count(rank) > 0 && ranks.at(rank).inLastCall);
  json.close(']');
}

}  // namespace rankgauge
