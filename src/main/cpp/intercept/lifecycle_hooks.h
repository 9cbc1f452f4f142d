#pragma once

namespace rankgauge {

// The hook of a function that starts or ends MPI or a session; null for any other.
void* lifecycleHook(const char* name, void* next);

}  // namespace rankgauge
