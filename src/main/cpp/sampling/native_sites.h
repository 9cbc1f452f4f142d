// A native call site travels as "/PATH+0xOFFSET@BUILD-ID". Reading symbols and debug information is
// left to the one process that writes the run.
#pragma once

#include <map>
#include <string>

namespace rankgauge {

// Of a return address in this process; empty if it lies in no file.
std::string nativeSiteOf(const void* address);

std::string nativeSite(const std::string& path, uint64_t offset, const std::string& buildId);
bool isInMpi4py(const std::string& site);

// The innermost return address on this thread's stack that is neither Rankgauge's nor MPI's, as
// a Fortran routine is. Null if there is none.
const void* callerOutsideMpi();

// Gives each such site its "file:line", or else its function, or else "module+0xOFFSET". Any other
// site is its own name. With `withFunctions` a line is "function (file:line)".
void nameSites(std::map<std::string, std::string>& names, bool withFunctions = false);

}  // namespace rankgauge
