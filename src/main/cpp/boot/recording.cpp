#include "boot/recording.h"

#include <cerrno>
#include <string>

#include "recorder/clock.h"
#include "recorder/fold.h"
#include "recorder/interface.h"
#include "runfile/earlier_run.h"
#include "runfile/run_part.h"

namespace rankgauge::recording {
namespace {

template <class Record>
Record& at(int64_t address) {
  return *reinterpret_cast<Record*>(address);
}

std::string describeAll() {
  std::string text;
#define RANKGAUGE_FIELD(type, name, ...) \
  text += " " #name ":" #type "@" + std::to_string(offsetof(Record, name));
#define RANKGAUGE_RECORD(type, fields)                       \
  {                                                          \
    using Record = type;                                     \
    text += "\n" #type " " + std::to_string(sizeof(Record)); \
    fields                                                   \
  }
  RANKGAUGE_RECORD(RankRecord, RANKGAUGE_RANK_FIELDS(RANKGAUGE_FIELD))
  RANKGAUGE_RECORD(Totals, RANKGAUGE_TOTALS_FIELDS(RANKGAUGE_FIELD))
  RANKGAUGE_RECORD(DeviceRecord, RANKGAUGE_DEVICE_FIELDS(RANKGAUGE_FIELD))
  RANKGAUGE_RECORD(NodeRecord, RANKGAUGE_FIELD(Totals, totals) RANKGAUGE_FIELD(int64_t, numDevices)
                                   RANKGAUGE_FIELD(DeviceRecord, devices))
  RANKGAUGE_RECORD(UseInRow, RANKGAUGE_FIELD(int64_t, row) RANKGAUGE_FIELD(DeviceRecord, device))
#undef RANKGAUGE_FIELD
#undef RANKGAUGE_RECORD
  return text.substr(1);
}

}  // namespace

bool switchOn() noexcept { return rankgauge_recorder.switchOn(); }
void switchOff() noexcept { rankgauge_recorder.switchOff(); }
void pauseThread() noexcept { rankgauge_recorder.pause(); }
void resumeThread() noexcept { rankgauge_recorder.resume(); }
bool startRegion(int region) noexcept { return rankgauge_recorder.startRegion(region); }
bool stopRegion(int region) noexcept { return rankgauge_recorder.stopRegion(region); }
void resetRegion(int region) noexcept { rankgauge_recorder.resetRegion(region); }

int64_t mpiTime() noexcept { return timeOfAllCalls(); }

int64_t leadersWorkTime() noexcept {
  const RankRecord global = rankgauge::readRegion(kGlobalRegion);
  return global.elapsedTime - global.mpiTime;
}

void addMovedBytes(int region, int64_t bytes) noexcept {
  rankgauge_recorder.addMovedBytes(region, bytes);
}

int64_t beginSection(int seats, int leastMembers) noexcept {
  return rankgauge_recorder.beginSection(seats, leastMembers);
}

void joinSection(int64_t section, int seat) noexcept {
  rankgauge_recorder.joinSection(section, seat);
}

int64_t leaveSection(int64_t section, int seat) noexcept {
  return rankgauge_recorder.leaveSection(section, seat);
}

void endSection(int64_t section, int64_t allWork, int64_t mostWork) noexcept {
  rankgauge_recorder.endSection(section, allWork, mostWork);
}

void dismissTeam(int64_t anyOfIts, int othersWidth) noexcept {
  rankgauge_recorder.dismissTeam(anyOfIts, othersWidth);
}
void beginWait() noexcept { rankgauge_recorder.beginWait(); }
void endWait() noexcept { rankgauge_recorder.endWait(); }

int64_t addressOfMeasuring() noexcept { return reinterpret_cast<int64_t>(&rankgauge_measuring); }

int regionId(const signed char* utf8, int length) noexcept {
  return rankgauge_recorder.regionId(reinterpret_cast<const char*>(utf8), length);
}

void readRegion(int region, int64_t rankRecord) noexcept {
  at<RankRecord>(rankRecord) = rankgauge::readRegion(region);
}

void watchGpus() noexcept {
  if (recorderKnowsGpus()) rankgauge_recorder.watchGpus();
}

void unwatchGpus() noexcept {
  if (recorderKnowsGpus()) rankgauge_recorder.unwatchGpus();
}

void settleGpus() noexcept { rankgauge::settleGpus(false); }

int readDevices(int region, int64_t deviceRecords) noexcept {
  return readDevicesOf(region, &at<DeviceRecord>(deviceRecords));
}

void seed(int64_t rankRecord, int64_t elapsed, int64_t totals) noexcept {
  at<Totals>(totals) = rankgauge::seed(at<RankRecord>(rankRecord), elapsed);
}

void closeNode(int64_t nodeRecord, int64_t totals) noexcept {
  at<Totals>(totals) = rankgauge::closeNode(at<NodeRecord>(nodeRecord));
}

void foldRanks(int64_t rankRecords, int64_t nodes, int64_t count, int64_t deviceUses,
               int64_t useCount, int64_t totals) noexcept {
  at<Totals>(totals) =
      rankgauge::foldRanks(&at<RankRecord>(rankRecords), &at<int64_t>(nodes), count,
                           reinterpret_cast<const UseInRow*>(deviceUses), useCount);
}

int writeRunAlone(const char* path, bool replace) noexcept {
  try {
    return rankgauge::writeRunAlone(path, replace);
  } catch (const std::exception&) {
    return ENOMEM;
  }
}

int setEarlierRunAside(const char* folder) noexcept {
  return rankgauge::setEarlierRunAside(folder);
}

const char* describeRecords() noexcept {
  static const std::string text = describeAll();
  return text.c_str();
}

void readClockTwice(int64_t repetitions) noexcept {
  for (int64_t i = 0; i < repetitions; ++i) {
    monotonicNanos();
    monotonicNanos();
  }
}

}  // namespace rankgauge::recording
