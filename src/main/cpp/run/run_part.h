// What some of a job's ranks have measured: a header and named sections. Parts travel and are
// stored as snapshots, merge in any grouping, and are the one source of a run file. The formats are
// in docs/files.md. Failures are exceptions.
#pragma once

#include "run/calls_section.h"
#include "run/environment_section.h"
#include "run/io_section.h"
#include "run/memory_section.h"
#include "run/regions_section.h"
#include "run/states_section.h"
#include "run/traffic_section.h"

namespace rankgauge {

class RunPart {
 public:
  JobHeader job;
  RegionsSection regions;
  CallsSection calls;
  EnvironmentSection environment;
  StatesSection states;
  TrafficSection traffic;
  IoSection io;
  MemorySection memory;

  // This process as a rank, with its facts and nothing recorded.
  static RunPart ofRank(int64_t rank, int64_t worldSize, const RankFacts& facts);

  // Adds what the recorder holds, as that rank's.
  void addRecording(int64_t rank);

  // The first snapshot names the program, and the first ones order the regions.
  void merge(std::string_view snapshot);

  std::string snapshot() const;
  void writeSnapshot(FILE* file) const;
  void writeRun(FILE* file);

 private:
  // A section has three methods. addRecording(rank) reads the recorder, in the rank or in its
  // watcher. write(json, destination) writes the members of the section's object. merge(json) adds
  // such an object.
  template <class Part, class Visit>
  static void forEachSection(Part& part, Visit visit) {
    visit("regions", part.regions);
    visit("calls", part.calls);
    visit("environment", part.environment);
    visit("traffic", part.traffic);
    visit("io", part.io);
    visit("memory", part.memory);
    visit("states", part.states);
  }

  void writeSections(JsonWriter& json, const Placement* ofRun) const;
};

// A spawned world often ends after its parent, whose run is the one that the user started.
inline std::string runFileIn(const std::string& folder, bool spawned) {
  return folder + (spawned ? "/spawned.json" : "/run.json");
}

// Renames a folder's run and its profile, so that a new run finds no profile but its own.
void renameEarlierRun(const std::string& folder);

}  // namespace rankgauge
