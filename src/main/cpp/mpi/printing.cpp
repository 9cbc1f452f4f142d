// The setting rankgauge.print. The statistics are gathered and printed here, within finalizing,
// because that may outlast the Java call which began it.
#include "mpi/printing.h"

#include <algorithm>
#include <cstdio>

#include "environment/sources.h"
#include "mpi/convert.h"
#include "mpi/gather_run.h"
#include "mpi/roll_call.h"

namespace rankgauge::binding {
namespace {

bool printsCalls;

void print(const Catalog& catalog, int ranks) {
  std::map<std::string, Catalog::CallSums> byName;
  for (const auto& [key, sums] : catalog.calls()) byName[std::get<0>(key)].add(sums);
  std::vector<std::pair<std::string, Catalog::CallSums>> rows(byName.begin(), byName.end());
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.second.time > b.second.time; });
  // Whole numbers, which no locale changes.
  fprintf(stderr, "MPI call statistics, summed over %d rank%s\n%-28s %14s %16s %18s\n", ranks,
          ranks == 1 ? "" : "s", "function", "calls", "microseconds", "bytes");
  for (const auto& [name, sums] : rows) {
    fprintf(stderr, "%-28s %14.0f %16.0f %18.0f\n", name.c_str(), sums.count, sums.time / 1e3,
            sums.bytes);
  }
}

}  // namespace

bool allRanksAnswer() noexcept { return rankgauge::allRanksAnswer(); }

int64_t ownFacts(int64_t out) noexcept {
  static thread_local OwnFacts facts;
  facts = rankFacts();
  words(out)[0] = static_cast<int64_t>(facts.lines().size());
  return reinterpret_cast<int64_t>(facts.lines().data());
}

void printCallsAtFinish() noexcept {
  printsCalls = true;
  rankgauge_recorder.switchOn();
}

void printCalls() {
  if (!printsCalls) return;
  const Paused paused;
  Catalog catalog = OwnRecording::read().catalog;
  MPI_Comm own = MPI_COMM_NULL;
  if (PMPI_Comm_split(MPI_COMM_WORLD, 0, 0, &own) != MPI_SUCCESS) return;
  if (mergeAtRoot(catalog, own)) print(catalog, commSize(toLong(own)));
  PMPI_Comm_free(&own);
}

}  // namespace rankgauge::binding
