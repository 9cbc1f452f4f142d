#include <memory>

#include "base/files.h"
#include "base/output_file.h"
#include "environment/names.h"
#include "environment/probe_variables.h"
#include "gpu/tracing_control.h"
#include "jni/mpi/convert.h"
#include "jni/run_text.h"
#include "run/mpi_gather.h"
#include "sampling/clock_alignment.h"

namespace rankgauge::binding {
namespace {

void foldEach(void* earlier, void* later, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i)
    fold(static_cast<const Totals*>(earlier)[i], static_cast<Totals*>(later)[i]);
}

std::atomic<bool> alignsClocks;

// A monitor's run numbers the ranks as its communicator does.
void addOwnRecording(RunPart& own, int rank, MPI_Comm comm) {
  own.addRecording(rank);
  const auto rankInRun = [comm](Peer worldRank) { return rankWithin(comm, worldRank); };
  own.states.renumberPeers(rankInRun);
  own.traffic.renumberPeers(rankInRun);
}

}  // namespace

int64_t alignClocks(int64_t comm) noexcept {
  const bool mayAlign = variable(kOutputVariable).empty() && !ClockAlignment::isSwitchedOff() &&
                        !alignsClocks.exchange(true);
  const uint64_t ownNode = nodeId();
  uint64_t firstNode = ownNode;
  PMPI_Bcast(&firstNode, 1, MPI_UINT64_T, 0, commOf(comm));
  int spansNodes = firstNode != ownNode ? 1 : 0;
  PMPI_Allreduce(MPI_IN_PLACE, &spansNodes, 1, MPI_INT, MPI_MAX, commOf(comm));
  std::unique_ptr<ClockAlignment> alignment;
  char server[1024] = {};
  if (mayAlign) errorOf([&] { alignment = std::make_unique<ClockAlignment>(); });
  if (alignment && spansNodes != 0 && commRank(comm) == 0)
    errorOf([&] { alignment->serve().copy(server, sizeof server - 1); });
  PMPI_Bcast(server, sizeof server, MPI_CHAR, 0, commOf(comm));
  if (!alignment) return 0;
  recorder::alignClock(ownNode == firstNode ? alignment->ofServer() : ClockMapping{});
  if (ownNode != firstNode && server[0] != '\0')
    errorOf([&] {
      alignment->follow([text = std::string(server)] { return text; }, recorder::alignClock);
    });
  return toLong(alignment.release());
}

void stopAligningClocks(int64_t alignment) noexcept {
  if (alignment == 0) return;
  delete fromLong<ClockAlignment*>(alignment);
  alignsClocks = false;
}

int createFold(int64_t out) noexcept { return PMPI_Op_create(foldEach, 1, HandleOut<MPI_Op>(out)); }

int writeRun(int64_t comm, const char* path, bool replace) noexcept {
  gpu::flushGpus(false);
  const auto fill = [=](RunPart& own, int rank) { addOwnRecording(own, rank, commOf(comm)); };
  return gatherThroughMpi(commOf(comm), fill, [=](RunPart& all) {
    OutputFile file(path);
    all.writeRun(file.stream());
    file.commit(replace);
  });
}

int gatherFacts(int64_t comm, const char* threads, const char* gpusInUse, int64_t* text) noexcept {
  const auto fill = [=](RunPart& own, int rank) {
    RankFacts facts;
    facts.add("threads", threads);
    facts.addUnlessEmpty("gpusInUse", gpusInUse);
    own.environment.add(facts, rank);
  };
  return gatherThroughMpi(commOf(comm), fill, [text](RunPart& all) { returnRun(all, text); });
}

}  // namespace rankgauge::binding
