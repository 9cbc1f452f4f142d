#pragma once

#include <string>

namespace rankgauge {

// Gives a folder's run and its profile the same free number (run.json becomes run.1.json), with a
// warning. So a new run finds no profile but its own. Returns 0 or an errno.
int setEarlierRunAside(const std::string& folder);

}  // namespace rankgauge
