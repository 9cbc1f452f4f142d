/* What the stand-in driver tells the stand-in CUPTI. Times are CLOCK_MONOTONIC nanoseconds. */
#pragma once

#include <cuda.h>
#include <stdint.h>

enum stand_in_launch { BY_ITSELF, IN_HOST_GRAPH, IN_DEVICE_GRAPH };

struct stand_in_work {
  /* NULL for a copy. */
  const char* kernel;
  enum stand_in_launch launch;
  int device, stream;
};

struct stand_in_observer {
  /*
   * Around each driver call, on the thread that makes it. The name has no version suffix. Only
   * cuGraphInstantiateWithFlags has its parameters.
   */
  void (*call)(const char* name, const void* parameters, int entering);
  /* After a device's primary context is made. Its id is the device's ordinal plus 1. */
  void (*context)(CUcontext context, int device);
  /* As a kernel or copy is queued. Unless the result is NULL, it goes to `finished`. */
  void* (*queued)(struct stand_in_work work);
  void (*finished)(void* ticket, uint64_t start, uint64_t end);
};

void stand_in_observe(const struct stand_in_observer* observer);
