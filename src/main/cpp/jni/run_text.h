#pragma once

#include <cstring>

#include "base/errors.h"
#include "run/run_part.h"

namespace rankgauge {

// Gives Java a run as JSON: `text` gets its address and its length, and Java frees it.
inline void returnRun(RunPart& all, int64_t* text) {
  const std::string json = textOf([&all](FILE* file) { all.writeRun(file); });
  char* copy = strdup(json.c_str());
  require(copy != nullptr);
  text[0] = reinterpret_cast<int64_t>(copy);
  text[1] = static_cast<int64_t>(json.size());
}

}  // namespace rankgauge
