#include "mpi/convert.h"
#include "mpi/folds.h"
#include "mpi/gather_run.h"

namespace rankgauge::binding {

int createFolds(int64_t out) noexcept {
  MPI_Op node = MPI_OP_NULL;
  MPI_Op application = MPI_OP_NULL;
  int code = createNodeFold(&node);
  if (code == MPI_SUCCESS) code = createApplicationFold(&application);
  words(out)[0] = toLong(node);
  words(out)[1] = toLong(application);
  return code;
}

int writeRun(int64_t comm, const char* path, bool replace) noexcept {
  const Paused paused;
  settleGpus(false);
  OwnRecording own = OwnRecording::read();
  return rankgauge::writeRun(own, commOf(comm), path, replace);
}

}  // namespace rankgauge::binding
