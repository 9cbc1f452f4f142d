// Attributes GPU work to the regions that were open while it ran. The records arrive much later, so
// each region remembers when it was open. Devices are identified by CUDA ordinal.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

struct DeviceWork {
  int device;
  // A kernel that computes. The rest is communication.
  bool isUseful;
  Ticks start;
  Ticks end;
};

// From now on regions remember when they were open. Opening a device implies it.
void expectDeviceWork();

// From now on the device counts in every region, busy or not, once it has its UUID.
void openDevice(int device);
// -1 if there is none.
int deviceWithoutId();
void identifyDevice(int device, int64_t idHigh, int64_t idLow);

// The devices must be open. This holds the lock throughout, so keep the batches small.
void addDeviceWork(const DeviceWork* work, int count);
double ticksPerNanosecond();

void setGpuProblem(GpuProblem problem);

// Fills in all devices that the process has opened, and returns how many.
int readDevices(int region, DeviceRecord* devices);

// These need the lock.
void recordOpenInterval(Region& region, Ticks now);
void forgetDeviceTimes(Region& region);

}  // namespace rankgauge
