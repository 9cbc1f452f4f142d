// Converts between errno values and std::system_error.
#pragma once

#include <cerrno>
#include <new>
#include <system_error>

namespace rankgauge {

inline void check(int error) {
  if (error != 0) throw std::system_error(error, std::generic_category());
}

inline void require(bool succeeded) { check(succeeded ? 0 : errno); }

// Returns 0, or the errno for what the step throws.
template <class Step>
int errorOf(Step step) noexcept {
  try {
    step();
    return 0;
  } catch (const std::system_error& failure) {
    return failure.code().value();
  } catch (const std::bad_alloc&) {
    return ENOMEM;
  } catch (const std::exception&) {
    return EINVAL;
  }
}

}  // namespace rankgauge
