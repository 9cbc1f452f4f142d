// Implements the setting rankgauge.print. The statistics are gathered and printed in native code,
// during finalization, because that may outlast the Java call that started it.

#include <algorithm>
#include <cstdio>

#include "jni/mpi/convert.h"
#include "jni/mpi/finalization.h"
#include "run/mpi_gather.h"

namespace rankgauge::binding {
namespace {

bool printsCalls;

void print(RunPart& all) {
  const auto byName = all.calls.byFunction();
  const auto ranks = static_cast<int>(all.job.worldSize);
  std::vector<std::pair<std::string, CallsSection::Sums>> rows(byName.begin(), byName.end());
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

void printCallsAtFinish() noexcept {
  printsCalls = true;
  recorder::switchOn();
}

void printCalls() {
  if (!printsCalls) return;
  const Paused paused;
  MPI_Comm own = MPI_COMM_NULL;
  if (PMPI_Comm_split(MPI_COMM_WORLD, 0, 0, &own) != MPI_SUCCESS) return;
  gatherThroughMpi(
      own, [](RunPart& part, int rank) { part.calls.addRecording(rank); }, print);
  PMPI_Comm_free(&own);
}

}  // namespace rankgauge::binding
