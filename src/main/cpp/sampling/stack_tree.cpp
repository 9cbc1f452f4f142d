#include "sampling/stack_tree.h"

#include "stacks/packed_tree.h"

namespace rankgauge {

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

std::string StackTree::pack() const { return packTree("RGCT", {{"nanoseconds"}, names_}, nodes_); }

}  // namespace rankgauge
