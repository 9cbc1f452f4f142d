// Writes a run file, in the order of these calls. The format is described in docs/files.md.
#pragma once

#include <functional>

#include "runfile/catalog.h"
#include "runfile/json_writer.h"

namespace rankgauge {

class RunWriter {
 public:
  // `hosts` has each node's name, `nodeOfRank` each rank's index into it.
  RunWriter(FILE* file, const std::vector<std::string>& hosts, const std::vector<int>& nodeOfRank);

  // `ranks` is indexed by rank.
  void region(const std::string& name, const Totals& totals, const std::vector<RankRecord>& ranks,
              const std::vector<UseInRow>& uses);

  void finish(const Catalog& catalog);

 private:
  JsonWriter json_;
};

// The parts that a snapshot shares with a run.
void beginFile(JsonWriter& json, const char* format, const std::string& program);
void writeRanks(JsonWriter& json, const std::vector<RankRecord>& ranks,
                const std::function<int64_t(size_t row)>& numberOf);
void writeDevices(JsonWriter& json, const std::vector<UseInRow>& uses,
                  const std::function<int64_t(size_t row)>& numberOf);
void writeCalls(JsonWriter& json, const Catalog& catalog);

// Writes this process's recording as a run of one rank. Returns 0 or an errno.
int writeRunAlone(const std::string& path, bool replace);

}  // namespace rankgauge
