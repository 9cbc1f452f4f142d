// What some of a job's ranks have recorded. Parts merge into a node's, and those into the job's.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runfile/catalog.h"
#include "runfile/run_writer.h"

namespace rankgauge {

class RunPart {
 public:
  RunPart() = default;
  // This process's, as that rank.
  RunPart(const OwnRecording& own, int64_t rank);

  std::string pack() const;
  // In the order of the parts' first ranks, since the first names the program and orders the
  // regions.
  void merge(std::string_view packed);

  // In rising order.
  std::vector<int64_t> ranks() const;

  // Writes the run of a job of so many ranks. Those that are missing have an unknown node.
  void write(FILE* file, FileHeader header, int64_t worldSize);

 private:
  struct Row {
    int64_t rank;
    RankRecord record;
  };

  struct Region {
    std::vector<Row> rows;
    // Their `row` is the rank.
    std::vector<UseInRow> uses;
  };

  void locate(std::vector<std::string>& hosts, std::vector<int>& nodeOfRank);

  std::string program_;
  std::string processor_;
  Catalog catalog_;
  std::map<std::string, std::vector<int64_t>> ranksOfHost_;
  std::map<std::string, Region> regions_;
};

// Writes this process's recording as a run of one rank. Returns 0 or an errno.
int writeRunAlone(const std::string& path, bool replace);

}  // namespace rankgauge
