// A native call site travels as "/PATH+0xOFFSET@BUILD-ID". Reading symbols and debug information is
// left to the one process that writes the run.
#pragma once

#include <map>
#include <string>

namespace rankgauge {

// Of a return address in this process; empty if it lies in no file.
std::string nativeSiteOf(const void* address);

// Gives each such site its "file:line", or else its function, or else "module+0xOFFSET". Any other
// site is its own name.
void nameSites(std::map<std::string, std::string>& names);

}  // namespace rankgauge
