// The options of `run` and `probe`. Their help and their usage errors are Java's: see RunCommand.
#pragma once

#include <optional>

#include "launcher/messages.h"

namespace rankgauge::launcher {

struct Options {
  std::optional<std::string> output;
  std::optional<std::string> machine;
  bool libomp = false;
  bool counters = false;
  bool profile = false;
  bool stopsOnDeadlock = false;
  Words command;
};

// Empty unless the words are a valid `run` or `probe`.
std::optional<Options> parseOptions(const Words& words);

}  // namespace rankgauge::launcher
