#include "watcher/snapshot.h"

#include <sys/stat.h>
#include <unistd.h>

#include "environment/names.h"
#include "runfile/output_file.h"
#include "runfile/run_writer.h"

namespace rankgauge::watcher {
namespace {

void writeState(JsonWriter& json, const Rank& rank) {
  json.open('{');
  json.key("rank").value(int64_t{rank.number});
  json.key("lastCall").text(rank.finalizing ? "MPI_Finalize" : rank.reading.lastCall);
  json.key("inLastCall").boolean(rank.finalizing || rank.reading.inLastCall);
  if (rank.finalized) json.key("finalized").boolean(true);
  if (rank.end) json.key("endedAt").value(rank.end->wallNanos);
  if (rank.exitCode) json.key("exitCode").value(int64_t{*rank.exitCode});
  if (rank.signal) json.key("signal").value(int64_t{*rank.signal});
  json.close('}');
}

void writeRegion(JsonWriter& json, const std::string& name, const std::vector<const Rank*>& ranks) {
  std::vector<RankRecord> records;
  std::vector<UseInRow> uses;
  for (const Rank* rank : ranks) {
    rank->reading.recording.listDevices(name, static_cast<int64_t>(records.size()), uses);
    const auto& own = rank->reading.recording.regions;
    const auto found = own.find(name);
    records.push_back(found == own.end() ? RankRecord{} : found->second);
  }
  json.key(name).open('{');
  const auto numberOf = [&](size_t row) { return ranks[row]->number; };
  writeRanks(json, records, numberOf);
  writeDevices(json, uses, numberOf);
  json.close('}');
}

}  // namespace

void SnapshotFile::write(const Job& job, const std::vector<Rank>& ranks) {
  std::vector<const Rank*> known;
  Catalog catalog;
  for (const Rank& rank : ranks) {
    if (rank.number < 0) continue;
    known.push_back(&rank);
    catalog.merge(rank.reading.recording.catalog.pack());
    catalog.facts.add(rank.facts, rank.number);
  }
  if (known.empty()) return;
  if (path_.empty()) {
    path_ = job.folder + "/snapshot-" + job.id + "-" + std::to_string(known[0]->number) + ".json";
  }
  // The user may have removed it.
  mkdir(job.folder.c_str(), 0777);
  OutputFile file(path_);
  if (file.error() != 0) return;
  JsonWriter json(file.stream());
  beginFile(json, "rankgauge-snapshot", {job.program, processor_, job.id});
  json.key("host").text(hostName());
  json.key("worldSize").value(job.worldSize);
  if (job.spawned) json.key("spawned").boolean(true);
  if (job.signal != 0) {
    json.key("signal").value(int64_t{job.signal});
    json.key("signalledAt").value(job.signalledAt);
  }
  json.key("ranks").open('[');
  for (const Rank* rank : known) writeState(json, *rank);
  json.close(']');
  json.key("regions").open('{');
  for (const std::string& name : catalog.regions()) writeRegion(json, name, known);
  json.close('}');
  writeCalls(json, catalog);
  catalog.facts.write(json);
  json.close('}');
  file.commit(true);
}

void SnapshotFile::remove() const { unlink(path_.c_str()); }

}  // namespace rankgauge::watcher
