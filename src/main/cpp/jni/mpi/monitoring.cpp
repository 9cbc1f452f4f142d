#include "base/output_file.h"
#include "gpu/tracing_control.h"
#include "jni/mpi/convert.h"
#include "jni/run_text.h"
#include "run/mpi_gather.h"

namespace rankgauge::binding {
namespace {

void foldEach(void* earlier, void* later, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i)
    fold(static_cast<const Totals*>(earlier)[i], static_cast<Totals*>(later)[i]);
}

}  // namespace

int createFold(int64_t out) noexcept { return PMPI_Op_create(foldEach, 1, HandleOut<MPI_Op>(out)); }

int writeRun(int64_t comm, const char* path, bool replace) noexcept {
  gpu::flushGpus(false);
  return gatherThroughMpi(commOf(comm), &RunPart::addRecording, [=](RunPart& all) {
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
