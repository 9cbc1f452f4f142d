// Queries to the CUDA driver. None initializes the driver, and none may be called from a CUPTI
// callback.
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
