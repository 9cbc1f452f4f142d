// Values as bytes, in the machine's own order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rankgauge {

template <class T>
void put(std::string& packed, const T& value) {
  packed.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline void putText(std::string& packed, std::string_view text) {
  put(packed, text.size());
  packed += text;
}

// FNV-1a.
inline uint64_t checksumOf(std::string_view bytes) {
  uint64_t checksum = 0xCBF29CE484222325;
  for (const char byte : bytes) {
    checksum = (checksum ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }
  return checksum;
}

inline std::string_view takeBytes(std::string_view& packed, size_t length) {
  const std::string_view bytes = packed.substr(0, length);
  packed.remove_prefix(bytes.size());
  return bytes;
}

template <class T>
T take(std::string_view& packed) {
  T value{};
  takeBytes(packed, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

inline std::string_view takeText(std::string_view& packed) {
  return takeBytes(packed, take<size_t>(packed));
}

}  // namespace rankgauge
