#include "jni/recording.h"

#include "base/elf_file.h"
#include "base/json_fields.h"
#include "base/mapped_file.h"
#include "base/output_file.h"
#include "base/packing.h"
#include "gpu/tracing_control.h"
#include "jni/run_text.h"
#include "recorder/interface.h"
#include "sampling/code_names.h"
#include "status/verdict.h"

namespace rankgauge::recording {
namespace {

RunPart merged(const signed char* snapshots, int length) {
  RunPart all;
  for (std::string_view rest(reinterpret_cast<const char*>(snapshots), length); !rest.empty();
       takeBytes(rest, 1)) {
    all.merge(takeBytes(rest, rest.find('\0')));
  }
  return all;
}

}  // namespace

int regionId(const signed char* utf8, int length) noexcept {
  return recorder::regionId({reinterpret_cast<const char*>(utf8), static_cast<size_t>(length)});
}

int readingLength() noexcept { return sizeof(RegionReading) / sizeof(int64_t); }

void readRegion(int region, int64_t* reading) noexcept {
  gpu::flushGpus(false);
  recorder::readRegion(region, *reinterpret_cast<RegionReading*>(reading));
}

void foldNode(const int64_t* readings, int count, int64_t elapsed, int64_t totals) noexcept {
  const auto* first = reinterpret_cast<const RegionReading*>(readings);
  std::vector<RankRow> ranks(count);
  std::transform(first, first + count, ranks.begin(), RankRow::of);
  *reinterpret_cast<Totals*>(totals) = rankgauge::foldNode(ranks, elapsed);
}

int64_t mpiTime() noexcept { return timeOfAllCalls(); }

int64_t leadersWorkTime() noexcept {
  RegionReading global{};
  recorder::readRegion(kGlobalRegion, global);
  return global.rank.elapsedTime - global.rank.mpiTime;
}

int64_t addressOfMeasuring() noexcept { return reinterpret_cast<int64_t>(&recorder::measuring); }

int writeRunAlone(const char* path, bool replace) noexcept {
  gpu::flushGpus(false);
  return errorOf([=] {
    RunPart own = RunPart::ofRank(0, 1, processFacts());
    own.addRecording(0);
    OutputFile file(path);
    own.writeRun(file.stream());
    file.commit(replace);
  });
}

int mergeSnapshots(const signed char* snapshots, int length, int64_t* text) noexcept {
  return errorOf([=] {
    RunPart all = merged(snapshots, length);
    returnRun(all, text);
  });
}

int writeRunOfSnapshots(const signed char* snapshots, int length, const char* folder,
                        bool isLatest) noexcept {
  return errorOf([=] {
    RunPart all = merged(snapshots, length);
    OutputFile file(runFileIn(folder, all.job.spawned));
    all.writeRun(file.stream());
    if (isLatest) {
      require(fflush(file.stream()) == 0);
      renameEarlierRun(folder);
      file.commit(false);
    } else {
      fprintf(stderr, "rankgauge: the run of another job, made from its snapshots, is %s\n",
              file.commitNumbered().c_str());
    }
  });
}

int judgeJobs(const char* folder, const char* idStart, int64_t* text) noexcept {
  return errorOf([=] {
    std::vector<status::Verdict> verdicts;
    std::string fault;
    std::string faultyFile;
    try {
      for (const auto& [job, files] : status::JobPlaces::filesIn(folder, idStart))
        verdicts.push_back(status::judge({files, nanosOf(CLOCK_REALTIME)}));
    } catch (const status::UnreadablePlaces& failure) {
      faultyFile = failure.file;
      fault = failure.what();
    }
    const auto write = [&](FILE* file) {
      JsonWriter json(file);
      json.open('{');
      writeJson(json.key("jobs"), verdicts);
      writeJson(json.key("fault"), fault);
      writeJson(json.key("faultyFile"), faultyFile);
      json.close('}');
    };
    returnText(textOf(write), text);
  });
}

int nameCode(const signed char* file, int length, const int64_t* addresses, int count,
             int64_t* text) noexcept {
  return errorOf([=] {
    const std::string both(reinterpret_cast<const char*>(file), length);
    const std::string path = both.substr(both.find('\t') + 1);
    SourceFrames frames;
    for (int i = 0; i < count; ++i) frames[addresses[i]];
    rankgauge::nameCode(path, both.substr(0, both.find('\t')), true, frames);
    std::string fields;
    const auto add = [&fields](const std::string& field) { fields.append(field) += '\0'; };
    add(ElfFile(MappedFile(path.c_str()).bytes()).isProgram() ? "true" : "false");
    for (int i = 0; i < count; ++i) {
      add(std::to_string(frames[addresses[i]].size()));
      for (const SourceFrame& frame : frames[addresses[i]]) {
        for (const std::string& field : {frame.function, frame.file, std::to_string(frame.line)})
          add(field);
      }
    }
    returnText(fields, text);
  });
}

void readClockTwice(int64_t repetitions) noexcept {
  for (int64_t i = 0; i < repetitions; ++i) {
    monotonicNanos();
    monotonicNanos();
  }
}

}  // namespace rankgauge::recording
