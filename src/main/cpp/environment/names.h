// What a run calls a node, its processor and its GPUs.
#pragma once

#include <string>

#include "recorder/records.h"

namespace rankgauge {

// Replaces non-ASCII bytes with '?'. The system's names may be in any encoding, and JSON needs
// UTF-8.
std::string ascii(std::string name);

std::string hostName();
// Tells nodes apart, also containers that have the same host name.
uint64_t nodeId();
// Empty where the kernel names none.
std::string processorName();
std::string uuidOf(const DeviceRecord& device);
void setUuid(DeviceRecord& device, std::string uuid);

}  // namespace rankgauge
