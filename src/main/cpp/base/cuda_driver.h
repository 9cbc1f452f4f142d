// The few questions that measurement has for the CUDA driver. None of them starts it, and none may
// be asked within a callback of CUPTI.
#pragma once

#include <cstdint>

namespace rankgauge::cuda_driver {

// Whether this machine has a driver.
bool load();

// 0 unless the process has started the driver.
int deviceCount();

bool hasPrimaryContext(int ordinal);

// The two halves, each in the order in which it is printed. With MIG, it is the instance's UUID.
bool readUuid(int ordinal, int64_t& high, int64_t& low);

}  // namespace rankgauge::cuda_driver
