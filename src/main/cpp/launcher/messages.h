#pragma once

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/file_size_guard.h"

namespace rankgauge::launcher {

using Words = std::vector<std::string>;

// Ends the command before a job has started, with the exit code 2.
using UsageError = std::runtime_error;

// Prints one line on standard error, with control characters replaced.
inline void tell(std::string message) {
  std::replace_if(
      message.begin(), message.end(), [](unsigned char letter) { return letter < ' '; }, '?');
  const FileSizeGuard guard;
  fprintf(stderr, "rankgauge: %s\n", message.c_str());
}

// As exec takes them; valid while the words are.
inline std::vector<char*> argvOf(const Words& words) {
  std::vector<char*> argv;
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

}  // namespace rankgauge::launcher
