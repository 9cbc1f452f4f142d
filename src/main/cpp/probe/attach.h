// How the preloaded part of the probe hands over to the hooks of one MPI family.
#pragma once

// Returns the hook for the named function, which will pass calls on to `next`; or null if it has
// none.
extern "C" __attribute__((visibility("default"))) void* rankgauge_hook(const char* name,
                                                                       void* next);
