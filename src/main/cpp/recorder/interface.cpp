#include "recorder/interface.h"

#include "recorder/calls.h"
#include "recorder/names.h"
#include "recorder/regions.h"

namespace rankgauge {
namespace {

bool overflowed() {
  const Guard guard;
  return state->overflowed;
}

constexpr RecorderInterface kInterface = {
    .revision = 1,
    .switchOn = switchOn,
    .switchOff = switchOff,
    .functionId = functionId,
    .enterCall = enterAnyCall,
    .leaveCall = leaveAnyCall,
    .pause = pauseThread,
    .resume = resumeThread,
    .regionId = regionId,
    .regionCount = regionCount,
    .regionName = regionName,
    .startRegion = startRegion,
    .stopRegion = stopRegion,
    .resetRegion = resetRegion,
    .readRegion = readRegionInto,
    .readCalls = readCalls,
    .overflowed = overflowed,
};

}  // namespace
}  // namespace rankgauge

const rankgauge::RecorderInterface rankgauge_recorder = rankgauge::kInterface;
