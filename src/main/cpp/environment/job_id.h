// A job id that all ranks of one MPI_COMM_WORLD compute alike without communicating, and that no
// other world has.
#pragma once

#include <optional>
#include <string>

namespace rankgauge {

// Derived from the launcher's variables; empty for an unknown launcher.
std::optional<std::string> idFromLauncher();

// The fallback for an unknown launcher, and for a world of one rank.
std::string idWithoutLauncher(int worldSize);

}  // namespace rankgauge
