// A name that the ranks of one world agree on without a message, and that no other world has.
#pragma once

#include <optional>
#include <string>

namespace rankgauge {

// From what the launcher tells its ranks; empty if it is none that is known.
std::optional<std::string> idFromLauncher();

// For a world of so many ranks that has no such id, or of one rank.
std::string idWithoutLauncher(int worldSize);

}  // namespace rankgauge
