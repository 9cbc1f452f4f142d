#include "run/run_part.h"

#include "base/output_file.h"
#include "environment/names.h"

namespace rankgauge {

RunPart RunPart::ofRank(int64_t rank, int64_t worldSize, const RankFacts& facts) {
  RunPart part;
  part.job.stamp();
  part.job.program = ascii(programName());
  part.job.worldSize = worldSize;
  part.job.ranks[rank].host = hostName();
  part.environment.add(facts, rank);
  return part;
}

void RunPart::addRecording(int64_t rank) {
  forEachSection(*this,
                 [rank](const char* /*name*/, auto& section) { section.addRecording(rank); });
}

void RunPart::merge(std::string_view snapshot) {
  JsonReader json(snapshot);
  JobHeader header;
  json.members([&](const std::string& key) {
    header.read(key, json);
    forEachSection(*this, [&](const char* name, auto& section) {
      if (key == name) section.merge(json);
    });
  });
  job.merge(std::move(header));
}

std::string RunPart::snapshot() const {
  return textOf([this](FILE* file) { writeSnapshot(file); });
}

void RunPart::writeSnapshot(FILE* file) const {
  JsonWriter json(file);
  json.open('{');
  job.writeAsSnapshot(json);
  writeSections(json, nullptr);
  json.close('}');
}

void RunPart::writeRun(FILE* file) {
  const Placement placement = job.placement();
  // A dead job has only the facts that its ranks knew at the start.
  if (job.reason.empty()) environment.addNodes(job, placement);
  JsonWriter json(file);
  json.open('{');
  job.writeAsRun(json, placement);
  writeSections(json, &placement);
  json.close('}');
}

void RunPart::writeSections(JsonWriter& json, const Placement* ofRun) const {
  forEachSection(*this, [&](const char* name, const auto& section) {
    json.key(name).open('{');
    section.write(json, Destination{job.worldSize, ofRun});
    json.close('}');
  });
}

void renameEarlierRun(const std::string& folder) {
  renameEarlier({folder + "/run.json", folder + "/profile.json", folder + "/stacks.bin"});
}

}  // namespace rankgauge
