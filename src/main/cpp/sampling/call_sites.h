// Where the program has made an MPI call. A site is "file:line" in Java and Python. In native code
// it is an address, which sampling/native_sites.h names later, once for the whole job.
#pragma once

#include <string_view>

namespace rankgauge {

// For the sampled thread, within the call that returns to `caller`. Empty if it is not known. The
// result lasts until the next call.
std::string_view siteOf(const void* caller);

// Within the Java binding all callers are Java methods, whose addresses tell nothing.
void treatAllCallersAsJava();

}  // namespace rankgauge
