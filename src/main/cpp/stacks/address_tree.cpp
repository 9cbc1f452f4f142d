#include "stacks/address_tree.h"

#include "stacks/packed_tree.h"

namespace rankgauge {
namespace {

constexpr size_t kMostNodes = 100000;
// Names such as MPI's still find room, so that their time is not taken for their caller's.
constexpr size_t kMostNamedNodes = 2 * kMostNodes;

}  // namespace

int32_t AddressTree::child(int32_t parent, Kind kind, const std::string& text, int64_t place) {
  const bool isFull = nodes_.size() >= (kind == kNamed ? kMostNamedNodes : kMostNodes);
  if (isFull && !texts_.contains(text)) return parent;
  const std::tuple key(parent, texts_.numberOf(text), place);
  if (const auto found = children_.find(key); found != children_.end()) return found->second;
  if (isFull) return parent;
  nodes_.push_back({parent, kind, std::get<1>(key), place, 0, 0});
  return children_[key] = static_cast<int32_t>(nodes_.size() - 1);
}

void AddressTree::add(int32_t node, int64_t nanos, bool onMainThread) {
  nodes_[node].nanos += nanos;
  nodes_[node].nanosOnMainThread += onMainThread ? nanos : 0;
}

std::string AddressTree::pack() const { return packTree("RGAT", {texts_.values()}, nodes_); }

}  // namespace rankgauge
