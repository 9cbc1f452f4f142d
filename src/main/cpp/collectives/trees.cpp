#include "collectives/trees.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace rankgauge::collectives {
namespace {

using Ranks = std::vector<int>;

// Joins ranks in groups of kMostFlatRanks, then the groups' first ranks, and so on up to the first
// of all. It keeps the edges that touch `rank`.
void join(Ranks ranks, int rank, SpreadingTree& tree) {
  while (ranks.size() > 1) {
    Ranks leaders;
    for (size_t i = 0; i < ranks.size(); ++i) {
      if (i % kMostFlatRanks == 0) {
        leaders.push_back(ranks[i]);
      } else if (ranks[i] == rank) {
        tree.parent = leaders.back();
      } else if (leaders.back() == rank) {
        tree.children.push_back(ranks[i]);
      }
    }
    ranks = std::move(leaders);
  }
}

// Joins the ranks that have a key in common. Returns the first of each key, in their order.
template <class KeyOf>
Ranks joinEach(const Ranks& ranks, KeyOf keyOf, int rank, SpreadingTree& tree) {
  std::map<decltype(keyOf(0)), Ranks> groups;
  Ranks leaders;
  for (const int member : ranks) {
    Ranks& group = groups[keyOf(member)];
    if (group.empty()) leaders.push_back(member);
    group.push_back(member);
  }
  for (const auto& [key, group] : groups) join(group, rank, tree);
  return leaders;
}

}  // namespace

SpreadingTree::SpreadingTree(const std::vector<Place>& places, int root, int rank) {
  Ranks ranks(places.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::rotate(ranks.begin(), ranks.begin() + root, ranks.end());
  if (ranks.size() > kMostFlatRanks) {
    const auto cacheOf = [&](int any) { return std::pair(places[any].memory, places[any].cache); };
    const auto memoryOf = [&](int any) { return places[any].memory; };
    ranks = joinEach(joinEach(ranks, cacheOf, rank, *this), memoryOf, rank, *this);
  }
  join(ranks, rank, *this);
}

}  // namespace rankgauge::collectives
