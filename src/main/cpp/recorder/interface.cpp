#include "recorder/interface.h"

#include "gpu/session.h"
#include "recorder/calls.h"
#include "recorder/devices.h"
#include "recorder/names.h"
#include "recorder/regions.h"
#include "recorder/sections.h"

namespace rankgauge {
namespace {

bool overflowed() {
  const Guard guard;
  return state->overflowed;
}

void setUnseenTeams(bool unseen) {
  if (prepare()) state->hasUnseenTeams = unseen;
}

SharedArena sharedArena() {
  if (!prepare()) return {-1, 0};
  return {state->arena.takeDescriptor(), reinterpret_cast<uint64_t>(state)};
}

constexpr RecorderInterface kInterface = {
    .revision = 2,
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
    .beginSection = beginSection,
    .joinSection = joinSection,
    .leaveSection = leaveSection,
    .endSection = endSection,
    .dismissTeam = dismissTeam,
    .beginWait = beginWait,
    .endWait = endWait,
    .countTask = countTask,
    .setUnseenTeams = setUnseenTeams,
    .sharedArena = sharedArena,
    .addMovedBytes = addMovedBytes,
    .injectGpus = gpu::inject,
    .watchGpus = gpu::watch,
    .unwatchGpus = gpu::unwatch,
    .settleGpus = gpu::settle,
    .readDevices = readDevices,
};

}  // namespace
}  // namespace rankgauge

const rankgauge::RecorderInterface rankgauge_recorder = rankgauge::kInterface;
