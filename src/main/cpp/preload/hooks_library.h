// The library of hooks for the process's MPI family.
#pragma once

namespace rankgauge {

// `inMpi` is any address in the MPI library. A failure is explained to the user.
void loadHooks(const char* family, const void* inMpi);

// Null unless they are loaded.
void* symbolOfHooks(const char* symbol);

}  // namespace rankgauge
