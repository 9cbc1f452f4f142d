// CUPTI, found at run time, so that nothing links to it.
#pragma once

#include <cupti.h>

#include "recorder/records.h"

// The headers of CUDA 12.9 have the record of a graph that the device launches.
#if CUPTI_API_VERSION >= 27
#define RANKGAUGE_DEVICE_GRAPHS
#endif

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
  // Null if the library, or this build, is too old for it.
  CUptiResult (*ActivityEnableDeviceGraph)(uint8_t enable);

  // Refuses a version whose records may differ from those that activity.cpp reads.
  GpuProblem load();
};

inline CuptiLibrary cupti;

}  // namespace rankgauge::gpu
