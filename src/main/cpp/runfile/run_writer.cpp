#include "runfile/run_writer.h"

#include <algorithm>
#include <ctime>

#include "environment/names.h"
#include "recorder/clock.h"

namespace rankgauge {
namespace {

std::string currentTime() {
  const time_t now = time(nullptr);
  tm parts{};
  char text[32] = {};
  strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
  return text;
}

template <class T>
void member(JsonWriter& json, std::string_view key, T value) {
  // Rounding a quotient would make a perfect balance differ from 1.
  if (key == "avgCpus" || key.find("Normd") != std::string_view::npos) {
    json.key(key).fraction(static_cast<double>(value));
  } else {
    json.key(key).value(value);
  }
}

void members(JsonWriter& json, const Catalog::CallSums& sums) {
  json.key("count").value(sums.count);
  json.key("time").value(sums.time);
  json.key("bytes").value(sums.bytes);
  if (sums.procNullCount > 0) json.key("procNullCount").value(sums.procNullCount);
}

// A column of zeros is left out.
void column(JsonWriter& json, const char* key, int64_t RankRecord::*field,
            const std::vector<RankRecord>& ranks) {
  const auto matters = [field](const RankRecord& rank) { return rank.*field != 0; };
  if (std::none_of(ranks.begin(), ranks.end(), matters)) return;
  json.key(key).open('[');
  for (const RankRecord& rank : ranks) {
    if (rank.numCpus > 0) json.value(rank.*field);
  }
  json.close(']');
}

}  // namespace

void beginFile(JsonWriter& json, const char* format, const FileHeader& header) {
  json.open('{');
  json.key("format").text(format);
  json.key("formatVersion").value(int64_t{1});
  json.key("rankgaugeVersion").text(RANKGAUGE_VERSION);
  json.key("program").text(ascii(header.program));
  json.key("cpu").text(header.processor);
  if (!header.job.empty()) json.key("job").text(header.job);
  json.key("written").text(currentTime());
  json.key("writtenAt").value(nanosOf(CLOCK_REALTIME));
}

void writeRanks(JsonWriter& json, const std::vector<RankRecord>& ranks,
                const std::function<int64_t(size_t row)>& numberOf) {
  json.key("ranks").open('{');
  json.key("rank").open('[');
  for (size_t row = 0; row < ranks.size(); ++row) {
    if (ranks[row].numCpus > 0) json.value(numberOf(row));
  }
  json.close(']');
#define RANKGAUGE_COLUMN(type, field) column(json, #field, &RankRecord::field, ranks);
  RANKGAUGE_RANK_FIELDS(RANKGAUGE_COLUMN)
#undef RANKGAUGE_COLUMN
  json.close('}');
}

void writeDevices(JsonWriter& json, const std::vector<UseInRow>& uses,
                  const std::function<int64_t(size_t row)>& numberOf) {
  if (uses.empty()) return;
  const auto list = [&](const char* key, const std::function<void(const UseInRow&)>& write) {
    json.key(key).open('[');
    std::for_each(uses.begin(), uses.end(), write);
    json.close(']');
  };
  json.key("devices").open('{');
  list("rank", [&](const UseInRow& use) { json.value(numberOf(use.row)); });
  list("uuid", [&](const UseInRow& use) { json.text(uuidOf(use.device)); });
  list("gpuUsefulTime", [&](const UseInRow& use) { json.value(use.device.gpuUsefulTime); });
  list("gpuCommunicationTime",
       [&](const UseInRow& use) { json.value(use.device.gpuCommunicationTime); });
  json.close('}');
}

RunWriter::RunWriter(FILE* file, const FileHeader& header, const std::vector<std::string>& hosts,
                     const std::vector<int>& nodeOfRank)
    : json_(file) {
  beginFile(json_, "rankgauge-run", header);
  json_.key("profiled").boolean(header.profiled);
  json_.key("complete").boolean(true);
  json_.key("hosts").open('[');
  for (const std::string& host : hosts) json_.text(host);
  json_.close(']');
  json_.key("nodeOfRank").open('[');
  for (const int node : nodeOfRank) json_.value(int64_t{node});
  json_.close(']');
  json_.key("regions").open('{');
}

void RunWriter::region(const std::string& name, const Totals& totals,
                       const std::vector<RankRecord>& ranks, const std::vector<UseInRow>& uses) {
  json_.key(name).open('{');
#define RANKGAUGE_MEMBER(type, field, fold) member(json_, #field, totals.field);
  RANKGAUGE_TOTALS_FIELDS(RANKGAUGE_MEMBER)
#undef RANKGAUGE_MEMBER
  const auto numberOf = [](size_t row) { return static_cast<int64_t>(row); };
  writeRanks(json_, ranks, numberOf);
  writeDevices(json_, uses, numberOf);
  json_.close('}');
}

void RunWriter::finish(const Catalog& catalog) {
  json_.close('}');
  writeCalls(json_, catalog);
  catalog.facts.write(json_);
  json_.close('}');
}

void writeCalls(JsonWriter& json, const Catalog& catalog) {
  json.key("calls").open('{');
  const auto& calls = catalog.calls();
  for (auto group = calls.begin(); group != calls.end();) {
    const std::string& function = std::get<0>(group->first);
    json.key(function).open('{');
    json.key("groups").open('[');
    Catalog::CallSums all{};
    for (; group != calls.end() && std::get<0>(group->first) == function; ++group) {
      const auto& [sameFunction, region, maxBytes, commSize] = group->first;
      json.open('{');
      json.key("region").text(catalog.regions().at(region));
      json.key("maxBytes").value(maxBytes);
      json.key("commSize").value(commSize);
      members(json, group->second);
      json.close('}');
      all.add(group->second);
    }
    json.close(']');
    members(json, all);
    json.close('}');
  }
  json.close('}');
}

}  // namespace rankgauge
