// Finds what the probe's entries stand in front of, and the hooks for the process's MPI library.
#pragma once

namespace rankgauge {

// The definition that the dynamic loader would have taken without the probe; null if there is none.
void* otherDefinitionOf(const char* symbol);

// A symbol of the hooks. The first call loads them, or warns that this MPI cannot be measured; then
// the result is null.
void* symbolOfHooks(const char* symbol);

// As the dynamic loader would have done without the probe.
[[noreturn]] void missingFunction();

}  // namespace rankgauge
