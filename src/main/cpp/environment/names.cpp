#include "environment/names.h"

#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <climits>
#include <cstdio>

#include "base/files.h"
#include "base/packing.h"

namespace rankgauge {

std::string ascii(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char letter) { return (letter & 0x80) != 0; }, '?');
  return name;
}

uint64_t nodeId() {
  return checksumOf(hostName() + readWholeFile("/proc/sys/kernel/random/boot_id").value_or(""));
}

std::string processorName() {
  FILE* file = fopen("/proc/cpuinfo", "re");
  if (file == nullptr) return "";
  char line[256];
  char name[sizeof line] = {};
  while (fgets(line, sizeof line, file) != nullptr && line[0] != '\n') {
    if (sscanf(line, "model name : %255[^\n]", name) == 1) break;
  }
  fclose(file);
  return ascii(name);
}

std::string hostName() {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, HOST_NAME_MAX);
  return ascii(name);
}

std::string uuidOf(const DeviceRecord& device) {
  char digits[33];
  snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64,
           static_cast<uint64_t>(device.uuidHigh), static_cast<uint64_t>(device.uuidLow));
  std::string uuid = digits;
  for (const size_t dash : {8, 13, 18, 23}) uuid.insert(dash, "-");
  return uuid;
}

void setUuid(DeviceRecord& device, std::string uuid) {
  uuid.erase(std::remove(uuid.begin(), uuid.end(), '-'), uuid.end());
  device.uuidHigh = static_cast<int64_t>(std::stoull(uuid.substr(0, 16), nullptr, 16));
  device.uuidLow = static_cast<int64_t>(std::stoull(uuid.substr(16), nullptr, 16));
}

}  // namespace rankgauge
