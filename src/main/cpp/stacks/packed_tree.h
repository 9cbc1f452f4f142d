// The form of every tree that Java reads; see its class Packed.
#pragma once

#include <vector>

#include "base/packing.h"

namespace rankgauge {

template <class Node>
std::string packTree(const char* kind, const std::vector<std::vector<std::string>>& tables,
                     const std::vector<Node>& nodes) {
  std::string packed = kind;
  put(packed, int32_t{1});
  for (const std::vector<std::string>& table : tables) {
    put(packed, static_cast<int32_t>(table.size()));
    for (const std::string& text : table) {
      put(packed, static_cast<int32_t>(text.size()));
      packed += text;
    }
  }
  put(packed, static_cast<int32_t>(nodes.size()));
  for (const Node& node : nodes) put(packed, node);
  put(packed, checksumOf(packed));
  return packed;
}

inline bool isWholeTree(std::string_view packed) {
  if (packed.size() <= sizeof(uint64_t)) return false;
  const uint64_t checksum = checksumOf(takeBytes(packed, packed.size() - sizeof(uint64_t)));
  return checksum == take<uint64_t>(packed);
}

}  // namespace rankgauge
