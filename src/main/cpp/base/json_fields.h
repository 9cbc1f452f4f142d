// Reads and writes a struct that lists its members: `fields(self, visit)` calls visit(key, member)
// for each. A member that is 0, false or empty is left out.
#pragma once

#include <type_traits>

#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/utf8.h"

namespace rankgauge {

template <class T>
inline constexpr bool kIsVector = false;
template <class T>
inline constexpr bool kIsVector<std::vector<T>> = true;

template <class T>
void readJson(JsonReader& json, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    value = json.boolean();
  } else if constexpr (std::is_same_v<T, int64_t>) {
    value = json.integer();
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = json.text();
  } else if constexpr (kIsVector<T>) {
    json.elements([&](size_t /*index*/) { readJson(json, value.emplace_back()); });
  } else {
    json.members([&](std::string_view key) {
      T::fields(value, [&](std::string_view name, auto& member) {
        if (key == name) readJson(json, member);
      });
    });
  }
}

template <class T>
bool isSet(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value != T{};
  } else {
    return !value.empty();
  }
}

template <class T>
void writeJson(JsonWriter& json, const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    json.boolean(value);
  } else if constexpr (std::is_same_v<T, int64_t>) {
    json.value(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    json.text(asValidUtf8(value));
  } else if constexpr (kIsVector<T>) {
    json.open('[');
    for (const auto& element : value) writeJson(json, element);
    json.close(']');
  } else {
    json.open('{');
    T::fields(value, [&](const char* name, const auto& member) {
      if (isSet(member)) writeJson(json.key(name), member);
    });
    json.close('}');
  }
}

}  // namespace rankgauge
