// The interface between the preloaded probe and the hooks library of one MPI family.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>

// Every MPI argument is an integer or a pointer, and 64-bit Linux passes each in a word of its own.
using Word = uintptr_t;

namespace rankgauge {

// A Fortran call's arguments are passed on unread: their sizes depend on the compiler's options.
struct FortranCall {
  void* next;
  const void* caller;
  std::array<Word, 16> arguments;

  void passOn() const {
    std::apply(
        [this](auto... words) { reinterpret_cast<void (*)(decltype(words)...)>(next)(words...); },
        arguments);
  }
};

using FortranHook = void (*)(int function, const FortranCall& call);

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

// Looks at the libraries that were loaded since the last call. Only for constructors, which run
// under the dynamic loader's lock.
void rankgauge_redirect_new_libraries();
}
#pragma GCC visibility pop
