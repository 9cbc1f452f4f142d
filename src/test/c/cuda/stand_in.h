/* What the stand-in driver tells the stand-in CUPTI. Times are CLOCK_MONOTONIC nanoseconds. */
#pragma once

#include <cuda.h>
#include <stdint.h>

struct stand_in_observer {
  /* Around each driver call, on the thread that makes it. The name has no version suffix. */
  void (*call)(const char* name, int entering);
  /* After a device's primary context is made. Its id is the device's ordinal plus 1. */
  void (*context)(CUcontext context, int device);
  /* After a kernel or copy has run, on any thread. */
  void (*work)(int is_kernel, int device, int stream, uint64_t start, uint64_t end);
};

void stand_in_observe(const struct stand_in_observer* observer);
