// How the preloaded part of the probe hands over to the hooks of one MPI family.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>

// Every MPI argument is an integer or a pointer, and 64-bit Linux passes each in a word of its own.
using Word = uintptr_t;

namespace rankgauge {

// A Fortran call has the C function's arguments, each by address, then the error code and the
// lengths of its strings. Words beyond those are passed on unread.
struct FortranCall {
  using Arguments = std::array<Word, 16>;

  void* next;
  // Whether a buffer comes as an array descriptor, which begins with its address.
  bool describesBuffers;
  Arguments arguments;

  void passOn() const {
    std::apply(
        [this](auto... words) { reinterpret_cast<void (*)(decltype(words)...)>(next)(words...); },
        arguments);
  }
};

using FortranHook = void (*)(int function, FortranCall& call);

}  // namespace rankgauge

#pragma GCC visibility push(default)
extern "C" {

// Returns the hook for the named function, which will pass calls on to `next`; or null if it has
// none.
void* rankgauge_hook(const char* name, void* next);

// The same for the function's Fortran forms. The hook is to be called with `function`.
rankgauge::FortranHook rankgauge_fortran_hook(const char* name, int* function);

// For the hooks: whether an OpenMP runtime reports to the probe.
bool rankgauge_sees_openmp();
}
#pragma GCC visibility pop
