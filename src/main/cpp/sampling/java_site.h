#pragma once

#include <string>

namespace rankgauge {

// The line of the calling thread's innermost Java method outside the bindings; the class and the
// method if it has no lines; or nothing. For one thread at a time, within a native method.
std::string javaSite();

}  // namespace rankgauge
