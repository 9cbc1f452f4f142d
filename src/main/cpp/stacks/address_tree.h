// A rank's stacks before their addresses have names. The Java class AddressTree reads what it
// packs.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/distinct_values.h"

namespace rankgauge {

class AddressTree {
 public:
  enum Kind : int32_t {
    // The text is the frame's name.
    kNamed,
    // The text is a file's build id, a tab and its path; the place is an address in it.
    kNative,
    // The text is a function, a tab and its file; the place is a line.
    kPython,
  };

  static constexpr int32_t kRoot = 0;

  // When the tree is full, a new frame's time stays with its caller.
  int32_t child(int32_t parent, Kind kind, const std::string& text, int64_t place = 0);
  void add(int32_t node, int64_t nanos, bool onMainThread);
  std::string pack() const;

 private:
  struct Node {
    int32_t parent;
    Kind kind;
    int64_t text;
    int64_t place;
    int64_t nanos;
    int64_t nanosOnMainThread;
  };

  std::vector<Node> nodes_{Node{}};
  DistinctValues<std::string> texts_;
  std::map<std::tuple<int32_t, int64_t, int64_t>, int32_t> children_;
};

}  // namespace rankgauge
