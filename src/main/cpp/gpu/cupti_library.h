// CUPTI, found at run time, so that nothing links to it.
#pragma once

#include <cupti.h>

#include "recorder/records.h"

namespace rankgauge::gpu {

#define RANKGAUGE_CUPTI_FUNCTIONS(X) \
  X(ActivityDisable)                 \
  X(ActivityEnable)                  \
  X(ActivityFlushAll)                \
  X(ActivityGetNextRecord)           \
  X(ActivityGetNumDroppedRecords)    \
  X(ActivityRegisterCallbacks)       \
  X(EnableCallback)                  \
  X(EnableDomain)                    \
  X(GetDeviceId)                     \
  X(GetTimestamp)                    \
  X(GetVersion)                      \
  X(Subscribe)                       \
  X(Unsubscribe)

struct CuptiLibrary {
#define RANKGAUGE_DECLARE(name) decltype(&cupti##name) name;
  RANKGAUGE_CUPTI_FUNCTIONS(RANKGAUGE_DECLARE)
#undef RANKGAUGE_DECLARE

  // Refuses a version whose records may differ from those that activity.cpp reads.
  GpuProblem load();
};

inline CuptiLibrary cupti;

}  // namespace rankgauge::gpu
