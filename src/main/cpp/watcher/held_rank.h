// Describes a rank that gets no further: its calls, and what its other threads do.
#pragma once

#include "watcher/rank.h"
#include "watcher/table_copy.h"
#include "watcher/thread_stacks.h"

namespace rankgauge::watcher {

// Whether a signal, a debugger or a freezer keeps it from running.
bool isStopped(const Rank& rank);

// Fills the part of its place that only a held rank has. Without `withStack` an earlier stack
// stays.
void describeHeld(Rank& rank, TableCopy& table, CodeMap& code, bool withStack);

}  // namespace rankgauge::watcher
