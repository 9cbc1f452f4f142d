#pragma once

#include <cstdio>
#include <optional>
#include <string>

namespace rankgauge {

// Empty if it cannot be read; errno then tells why.
inline std::optional<std::string> readWholeFile(const std::string& path) {
  FILE* file = fopen(path.c_str(), "rbe");
  if (file == nullptr) return std::nullopt;
  std::string bytes;
  char part[1U << 12U];
  while (const size_t length = fread(part, 1, sizeof part, file)) bytes.append(part, length);
  const bool failed = ferror(file) != 0;
  fclose(file);
  return failed ? std::nullopt : std::optional(std::move(bytes));
}

}  // namespace rankgauge
