#include "launcher/probe_files.h"

#define RANKGAUGE_FILE(id, name, path)                                                         \
  asm(".pushsection .rodata\n" #id "_begin: .incbin \"" path "\"\n" #id "_end:\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const char id##_begin[], id##_end[];
#include "probe_files.inc"
#undef RANKGAUGE_FILE

namespace rankgauge::launcher {

std::vector<ProbeFile> probeFiles() {
  return {
#define RANKGAUGE_FILE(id, name, path) {name, id##_begin, id##_end},
#include "probe_files.inc"
#undef RANKGAUGE_FILE
  };
}

}  // namespace rankgauge::launcher
