#include "run/regions_section.h"

#include <algorithm>

#include "environment/names.h"
#include "recorder/interface.h"

namespace rankgauge {
namespace {

using Rows = std::map<int64_t, RankRow>;

constexpr std::pair<const char*, int64_t RankRecord::*> kColumns[] = {
#define OF_RANK(key, ...) {#key, &RankRecord::key},
#define OF_BOTH OF_RANK
#define OF_TOTALS(...)
#include "recorder/quantities.inc"
};

void readRanks(JsonReader& json, Rows& rows) {
  std::vector<std::pair<int64_t, RankRecord>> table;
  json.members([&](const std::string& key) {
    if (key == "rank") json.column(table, [&](auto& row) { row.first = json.integer(); });
    for (const auto& column : kColumns) {
      if (key != column.first) continue;
      json.column(table, [&](auto& row) { row.second.*column.second = json.integer(); });
    }
  });
  for (const auto& [rank, record] : table) rows[rank].record = record;
}

void readDevices(JsonReader& json, Rows& rows) {
  std::vector<std::pair<int64_t, DeviceRecord>> table;
  json.members([&](const std::string& key) {
    const auto column = [&](const char* name, auto readCell) {
      if (key == name) json.column(table, readCell);
    };
    column("rank", [&](auto& row) { row.first = json.integer(); });
    column("uuid", [&](auto& row) { setUuid(row.second, json.text()); });
    column("gpuUsefulTime", [&](auto& row) { row.second.gpuUsefulTime = json.integer(); });
    column("gpuCommunicationTime",
           [&](auto& row) { row.second.gpuCommunicationTime = json.integer(); });
  });
  for (const auto& [rank, device] : table) rows[rank].devices.push_back(device);
}

void writeTotals(JsonWriter& json, const Rows& rows, const Placement& placement) {
  int64_t elapsed = 0;
  std::map<int64_t, std::vector<RankRow>> nodes;
  for (const auto& [rank, row] : rows) {
    elapsed = std::max(elapsed, row.record.elapsedTime);
    nodes[placement.nodeOfRank.at(rank)].push_back(row);
  }
  Totals totals{};
  for (const auto& [node, ranks] : nodes) fold(foldNode(ranks, elapsed), totals);
#define OF_RANK(...)
#define OF_BOTH(name, ...) json.key(#name).value(totals.name);
#define OF_TOTALS OF_BOTH
#include "recorder/quantities.inc"
}

// A column of zeros is left out.
void writeRanks(JsonWriter& json, const Rows& rows) {
  json.key("ranks").open('{');
  json.key("rank").open('[');
  for (const auto& [rank, row] : rows) json.value(rank);
  json.close(']');
  for (const auto& column : kColumns) {
    const auto isSet = [&](const auto& row) { return row.second.record.*column.second != 0; };
    if (std::none_of(rows.begin(), rows.end(), isSet)) continue;
    json.key(column.first).open('[');
    for (const auto& [rank, row] : rows) json.value(row.record.*column.second);
    json.close(']');
  }
  json.close('}');
}

void writeDevices(JsonWriter& json, const Rows& rows) {
  if (std::all_of(rows.begin(), rows.end(), [](auto& row) { return row.second.devices.empty(); }))
    return;
  const auto column = [&](const char* key, auto writeCell) {
    json.key(key).open('[');
    for (const auto& [rank, row] : rows) {
      for (const DeviceRecord& device : row.devices) writeCell(rank, device);
    }
    json.close(']');
  };
  json.key("devices").open('{');
  column("rank", [&](int64_t rank, auto& /*device*/) { json.value(rank); });
  column("uuid", [&](int64_t /*rank*/, auto& device) { json.text(uuidOf(device)); });
  column("gpuUsefulTime",
         [&](int64_t /*rank*/, auto& device) { json.value(device.gpuUsefulTime); });
  column("gpuCommunicationTime",
         [&](int64_t /*rank*/, auto& device) { json.value(device.gpuCommunicationTime); });
  json.close('}');
}

}  // namespace

Rows& RegionsSection::rowsOf(const std::string& region) {
  const auto [entry, isNew] = regions_.try_emplace(region);
  if (isNew) names_.push_back(region);
  return entry->second;
}

void RegionsSection::addRecording(int64_t rank) {
  RegionReading reading{};
  for (int id = 0, count = recorder::regionCount(); id < count; ++id) {
    recorder::readRegion(id, reading);
    if (reading.rank.numCpus > 0)
      rowsOf(std::string(recorder::regionName(id)))[rank] = RankRow::of(reading);
  }
}

void RegionsSection::merge(JsonReader& json) {
  // Every run has it, even if no rank could be read.
  rowsOf("Global");
  json.members([&](const std::string& region) {
    Rows& rows = rowsOf(region);
    json.members([&](const std::string& key) {
      if (key == "ranks") readRanks(json, rows);
      if (key == "devices") readDevices(json, rows);
    });
  });
}

void RegionsSection::write(JsonWriter& json, const Destination& destination) const {
  for (const std::string& name : names_) {
    const Rows& rows = regions_.at(name);
    json.key(name).open('{');
    if (destination.run != nullptr) writeTotals(json, rows, *destination.run);
    writeRanks(json, rows);
    writeDevices(json, rows);
    json.close('}');
  }
}

}  // namespace rankgauge
