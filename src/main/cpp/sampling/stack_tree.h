// A tree of call stacks, packed as the Java class CallTree reads it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace rankgauge {

class StackTree {
 public:
  // The outermost frame comes first.
  void add(const std::vector<std::string>& stack, int64_t nanos);
  std::string pack() const;

 private:
  struct Node {
    int32_t parent;
    int32_t name;
    int64_t nanos;
  };

  std::vector<Node> nodes_{{-1, 0, 0}};
  std::vector<std::string> names_;
  std::map<std::string, int32_t> idOfName_;
  std::map<std::pair<int32_t, int32_t>, int32_t> children_;
};

}  // namespace rankgauge
