#pragma once

#include <cstdint>
#include <string_view>

namespace rankgauge {

// The line of the instruction at a byte of a code object, from its table of lines. Each of CPython
// 3.9, 3.10 and the later ones has its own format.
int pythonLineAt(int minorVersion, std::string_view table, int firstLine, int64_t offset);

}  // namespace rankgauge
