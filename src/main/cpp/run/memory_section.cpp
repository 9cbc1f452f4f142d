#include "run/memory_section.h"

#include "recorder/interface.h"

namespace rankgauge {

void MemorySection::addRecording(int64_t rank) { ranks_[rank] = recorder::memoryGrowth(); }

void MemorySection::merge(JsonReader& json) {
  std::vector<int64_t> ranks;
  std::vector<int64_t> peaks;
  json.members([&](const std::string& key) {
    if (key == "rank") ranks = json.integers();
    if (key == "peaks") peaks = json.integers();
  });
  constexpr size_t kSteps = MemoryGrowth().size();
  for (size_t i = 0; i < peaks.size(); ++i) ranks_[ranks.at(i / kSteps)][i % kSteps] = peaks[i];
}

void MemorySection::write(JsonWriter& json, const Destination& /*destination*/) const {
  json.key("rank").open('[');
  for (const auto& [rank, peaks] : ranks_) json.value(rank);
  json.close(']');
  json.key("peaks").open('[');
  for (const auto& [rank, peaks] : ranks_) {
    for (const int64_t bytes : peaks) json.value(bytes);
  }
  json.close(']');
}

}  // namespace rankgauge
