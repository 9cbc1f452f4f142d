#include "sampling/stack_tree.h"

#include "base/packing.h"

namespace rankgauge {
namespace {

void putStrings(std::string& packed, const std::vector<std::string>& strings) {
  put(packed, static_cast<int32_t>(strings.size()));
  for (const std::string& text : strings) {
    put(packed, static_cast<int32_t>(text.size()));
    packed += text;
  }
}

}  // namespace

void StackTree::add(const std::vector<std::string>& stack, int64_t nanos) {
  int32_t node = 0;
  for (const std::string& frame : stack) {
    const auto [name, isNewName] = idOfName_.try_emplace(frame, names_.size());
    if (isNewName) names_.push_back(frame);
    const auto [child, isNew] = children_.try_emplace({node, name->second}, nodes_.size());
    if (isNew) nodes_.push_back({node, name->second, 0});
    node = child->second;
  }
  nodes_[node].nanos += nanos;
}

std::string StackTree::pack() const {
  std::string packed = "RGCT";
  put(packed, int32_t{1});
  putStrings(packed, {"nanoseconds"});
  putStrings(packed, names_);
  put(packed, static_cast<int32_t>(nodes_.size()));
  for (const Node& node : nodes_) put(packed, node);
  put(packed, checksumOf(packed));
  return packed;
}

}  // namespace rankgauge
