// Lists of strings from Java's class Texts: a count in digits and then so many strings, in UTF-8
// and each ended by a zero byte.
#pragma once

#include <cstdlib>
#include <cstring>
#include <vector>

#include "abi/family.h"
#include "jni/run_text.h"

namespace rankgauge::binding {

class Texts {
 public:
  explicit Texts(const signed char* bytes) : rest_(reinterpret_cast<const char*>(bytes)) {}

  std::vector<const char*> list() {
    std::vector<const char*> all(strtol(next(), nullptr, 10));
    for (const char*& text : all) text = next();
    return all;
  }

 private:
  const char* next() {
    const char* text = rest_;
    rest_ += strlen(text) + 1;
    return text;
  }

  const char* rest_;
};

// From keys and values in turn, which Java has checked.
class Hints {
 public:
  explicit Hints(const std::vector<const char*>& pairs) {
    PMPI_Info_create(&info_);
    for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
      PMPI_Info_set(info_, pairs[i], pairs[i + 1]);
    }
  }
  ~Hints() { PMPI_Info_free(&info_); }
  Hints(const Hints&) = delete;
  Hints& operator=(const Hints&) = delete;

  MPI_Info get() const { return info_; }

 private:
  MPI_Info info_ = MPI_INFO_NULL;
};

inline int returnTextOrError(const std::string& bytes, int64_t* text) noexcept {
  try {
    returnText(bytes, text);
    return MPI_SUCCESS;
  } catch (...) {
    return MPI_ERR_NO_MEM;
  }
}

}  // namespace rankgauge::binding
