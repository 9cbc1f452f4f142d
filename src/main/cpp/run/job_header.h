// The members of a run or a snapshot that belong to no section: which job it is, where its ranks
// ran, and how they ended.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json_reader.h"
#include "base/json_writer.h"

namespace rankgauge {

struct RankState {
  std::string host;
  // Tells nodes of the same name apart: the first rank of this one, if MPI was asked.
  std::optional<int64_t> leader;
  // The rest comes from the watcher.
  std::string lastCall;
  bool inLastCall = false;
  bool finalized = false;
  // The kernel has killed a process for lack of memory, just as this rank ended.
  bool lackedMemory = false;
  std::optional<int64_t> endedAt;
  std::optional<int64_t> exitCode;
  std::optional<int64_t> signal;
};

// A run's nodes, numbered in the order of their first ranks.
struct Placement {
  std::vector<std::string> hosts;
  std::vector<int64_t> nodeOfRank;
};

// What a section is written into.
struct Destination {
  // 0 if it is not known.
  int64_t worldSize;
  // Null for a snapshot.
  const Placement* run;
};

struct JobHeader {
  std::string version;
  std::string program;
  std::string cpu;
  // Empty unless the probe has measured the job.
  std::string id;
  std::string written;
  int64_t writtenAt = 0;
  int64_t worldSize = 0;
  bool spawned = false;
  // Whether stacks.bin is written beside the run.
  bool profiled = false;
  // Why the job did not end normally; empty if it did.
  std::string reason;
  std::optional<int64_t> killedForMemory;
  // The diagnosis of a job that hung when it ended, as JSON.
  std::string hang;
  // The first signal that has asked a node's processes to end, and its time on the wall clock.
  std::optional<int64_t> signal;
  std::optional<int64_t> signalledAt;
  std::map<int64_t, RankState> ranks;

  // Sets the version, the processor and the time to those of this process.
  void stamp();

  // Reads a member of a snapshot, if it is one of the header's.
  void read(const std::string& key, JsonReader& json);
  // The first header names the program, and the latest gives the time.
  void merge(JobHeader other);

  Placement placement() const;

  void writeAsSnapshot(JsonWriter& json) const;
  void writeAsRun(JsonWriter& json, const Placement& placement) const;

 private:
  void begin(JsonWriter& json, const char* format) const;

  // The host of the ranks that name none.
  std::string host_;
};

}  // namespace rankgauge
