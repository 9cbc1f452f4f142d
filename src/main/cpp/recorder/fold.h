// The one fold. A region's totals are made in four steps: seed each rank, fold the ranks of a node,
// close the node, fold the nodes.
#pragma once

#include "recorder/records.h"

namespace rankgauge {

// A rank's own contribution. `elapsed` is the largest elapsed time of all ranks: a rank that was in
// the region for less counts as having waited in MPI for the difference.
Totals seed(const RankRecord& rank, int64_t elapsed);

// Like an MPI operator, these leave `earlier` folded with `later` in `later`. The node fold is not
// commutative, because devices stay in the order of their first rank.
void fold(const Totals& earlier, Totals& later);
void fold(const NodeRecord& earlier, NodeRecord& later);

// Adds what only a whole node knows: its normalised times, its cores and its devices.
Totals closeNode(const NodeRecord& node);

// Adds a rank's use of a device to those of its node.
void addDevice(NodeRecord& node, const DeviceRecord& device);

// All four steps in one process. The ranks of a node must follow each other, and the uses of
// devices be in the order of their rows.
Totals foldRanks(const RankRecord* ranks, const int64_t* nodes, int64_t count, const UseInRow* uses,
                 int64_t useCount);

}  // namespace rankgauge
