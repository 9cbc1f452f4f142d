// The two trees over a node's ranks, each as one rank sees it.
#pragma once

#include <cstdint>
#include <vector>

namespace rankgauge::collectives {

// Up to so many ranks read each other's slots in one step, which is quicker than a tree's two.
constexpr int kMostFlatRanks = 8;
constexpr int kNoRank = -1;

// The NUMA node and the last cache of a rank's CPUs; each -1 if they have several.
struct Place {
  int32_t memory;
  int32_t cache;
};

// The tree along which data spreads from a root. It enters each NUMA node and each cache once.
struct SpreadingTree {
  SpreadingTree(const std::vector<Place>& places, int root, int rank);

  int parent = kNoRank;
  std::vector<int> children;
};

// The tree along which data is combined. It joins runs of 1, 4, 16, ... ranks in fours, so the
// order of combining follows from the ranks' numbers alone. A run's first rank does its work, or
// the root if that is in it.
struct CombiningTree {
  static constexpr int kRadix = 4;

  // Who has the result for a run that begins at `first`.
  int leaderOf(int first, int span) const {
    return root >= first && root - first < span ? root : first;
  }

  // The length of the longest run that a rank leads.
  int spanOf(int rank) const {
    int span = 1;
    while (span < size && leaderOf(startOf(rank, span * kRadix), span * kRadix) == rank)
      span *= kRadix;
    return span;
  }

  int parentOf(int rank) const {
    const int span = spanOf(rank) * kRadix;
    return rank == root ? kNoRank : leaderOf(startOf(rank, span), span);
  }

  // For a span that is a power of the radix.
  static int startOf(int rank, int span) { return rank & -span; }

  int size;
  int root;
};

}  // namespace rankgauge::collectives
