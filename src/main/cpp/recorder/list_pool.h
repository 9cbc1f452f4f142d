// A fixed pool that stores each distinct list once. It takes no lock and allocates nothing, so a
// thread can use it while it holds the recorder's lock.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/packing.h"

namespace rankgauge {

template <size_t kBytes>
class ListPool {
 public:
  // The list's id. 0 is the empty list, and also the result when there is no room.
  int32_t idOf(std::string_view list) {
    if (list.empty()) return 0;
    size_t slot = checksumOf(list) % kSlots;
    for (; ids_[slot] != 0; slot = (slot + 1) % kSlots) {
      if (at(ids_[slot]) == list) return ids_[slot];
    }
    const size_t words = 1 + (list.size() + sizeof(int32_t) - 1) / sizeof(int32_t);
    if (2 * lists_ >= kSlots || 1 + used_ + words > kWords) return 0;
    const auto id = static_cast<int32_t>(1 + used_);
    words_[id] = static_cast<int32_t>(list.size());
    memcpy(&words_[id + 1], list.data(), list.size());
    used_ += words;
    ++lists_;
    return ids_[slot] = id;
  }

  int32_t idOf(const int32_t* numbers, size_t count) {
    return idOf({reinterpret_cast<const char*>(numbers), count * sizeof(int32_t)});
  }

  std::string_view at(int32_t id) const {
    return {reinterpret_cast<const char*>(&words_[id + 1]), static_cast<size_t>(words_[id])};
  }

 private:
  static constexpr size_t kWords = kBytes / sizeof(int32_t);
  static constexpr size_t kSlots = kWords / 4;

  size_t used_;
  size_t lists_;
  int32_t ids_[kSlots];
  // Each list is its length in bytes, and then those bytes.
  int32_t words_[kWords];
};

}  // namespace rankgauge
