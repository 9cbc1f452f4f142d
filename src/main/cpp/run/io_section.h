// The section `io`: the accesses to each file, summed over the ranks.
#pragma once

#include "recorder/records.h"
#include "run/job_header.h"

namespace rankgauge {

class IoSection {
 public:
  void addRecording(int64_t rank);
  void merge(JsonReader& json);
  void write(JsonWriter& json, const Destination& destination) const;

 private:
  struct File {
    std::string ranks;
    FileSums sums{};
  };

  void add(const std::string& path, const File& more);
  // Removes all but so many of the costliest files.
  std::map<std::string, File> takeCheapest(size_t kept);
  void bound();

  std::map<std::string, File> files_;
};

}  // namespace rankgauge
