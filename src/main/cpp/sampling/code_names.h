// Names addresses in a program or library that is not loaded, from its file and its debug files.
#pragma once

#include "sampling/source_lines.h"

namespace rankgauge {

// Gives each address at least one frame, with a demangled function. One that has no symbol is
// "module+0xOFFSET": with `withFunctions`, that of the function's start. The file is known by its
// build id, or else by its stamp.
void nameCode(const std::string& path, const std::string& idOrStamp, bool withFunctions,
              SourceFrames& frames);

}  // namespace rankgauge
