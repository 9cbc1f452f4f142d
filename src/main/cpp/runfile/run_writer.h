// Writes a run file, in the order of these calls. The format is described in docs/files.md.
#pragma once

#include <functional>

#include "runfile/catalog.h"
#include "runfile/json_writer.h"

namespace rankgauge {

struct FileHeader {
  std::string program;
  std::string processor;
  // Empty unless the probe has measured the job.
  std::string job;
  // Whether a profile is written beside the run.
  bool profiled = false;
};

class RunWriter {
 public:
  // `hosts` has each node's name, `nodeOfRank` each rank's index into it.
  RunWriter(FILE* file, const FileHeader& header, const std::vector<std::string>& hosts,
            const std::vector<int>& nodeOfRank);

  // `ranks` is indexed by rank.
  void region(const std::string& name, const Totals& totals, const std::vector<RankRecord>& ranks,
              const std::vector<UseInRow>& uses);

  void finish(const Catalog& catalog);

 private:
  JsonWriter json_;
};

// The parts that a snapshot shares with a run.
void beginFile(JsonWriter& json, const char* format, const FileHeader& header);
void writeRanks(JsonWriter& json, const std::vector<RankRecord>& ranks,
                const std::function<int64_t(size_t row)>& numberOf);
void writeDevices(JsonWriter& json, const std::vector<UseInRow>& uses,
                  const std::function<int64_t(size_t row)>& numberOf);
void writeCalls(JsonWriter& json, const Catalog& catalog);

}  // namespace rankgauge
