// Turns a rank's match table and pending calls into the form of a places file.
#pragma once

#include <memory>

#include "base/distinct_values.h"
#include "status/places.h"
#include "watcher/arena_view.h"

namespace rankgauge::watcher {

class TableCopy {
 public:
  // Without `withCounts` it tells only of which communicators the rank is a member.
  TableCopy(const ArenaView& arena, const recorder::MatchTable* table, bool withCounts,
            DistinctValues<std::string>& signatures);

  bool isConcurrent() const { return copy_->isConcurrent; }
  // This comes first. A rank with more than `mostChannels` counts as having no counts.
  void fillCounts(status::Place& place, size_t mostChannels);
  void fillOperations(const PendingCall& pending, const ProcessMemory& memory,
                      status::HeldCall& call);

 private:
  int64_t signatureOf(int32_t function, int32_t root);
  void add(Operation operation, status::HeldCall& call);
  void addRequest(int64_t request, status::HeldCall& call);

  const ArenaView& arena_;
  const recorder::MatchTable* table_;
  bool withCounts_;
  DistinctValues<std::string>& signatures_;
  // Its pages are touched only as far as they are read.
  std::unique_ptr<recorder::MatchTable, void (*)(void*)> copy_;
  // Each communicator's index among the place's, by its entry; and the entries by handle.
  std::map<int, int64_t> indices_;
  std::map<int64_t, int> entries_;
};

}  // namespace rankgauge::watcher
