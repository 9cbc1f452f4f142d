#pragma once

#include <cstdlib>

#include "base/errors.h"
#include "run/run_part.h"

namespace rankgauge {

// `text` gets the address and the length of a copy, which Java frees.
inline void returnText(const std::string& bytes, int64_t* text) {
  char* copy = static_cast<char*>(malloc(bytes.size() + 1));
  require(copy != nullptr);
  text[0] = reinterpret_cast<int64_t>(copy);
  text[1] = static_cast<int64_t>(bytes.copy(copy, bytes.size()));
}

// As JSON.
inline void returnRun(RunPart& all, int64_t* text) {
  returnText(textOf([&all](FILE* file) { all.writeRun(file); }), text);
}

}  // namespace rankgauge
