#include "probe/job.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "mpi/gather_run.h"
#include "probe/roll_call.h"
#include "probe/stacks.h"
#include "probe/unseen_teams.h"
#include "probe/watch.h"
#include "recorder/interface.h"

namespace rankgauge {
namespace {

// Never freed: a program may finalize MPI from an exit handler, after static destructors.
const char* folder;
int rank;
bool measuring;

// While this file exists, a job has started MPI and has not yet written its run.
std::string startMarker() { return std::string(folder) + "/started"; }

// Global begins after this, and so at the same moment on all ranks.
void watchRank() {
  int size = 0;
  auto job = static_cast<uint64_t>(nanosOf(CLOCK_REALTIME));
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  PMPI_Bcast(&job, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  if (measuring) beginWatch(folder, job, rank, size);
  removeOwnProbe();
  PMPI_Barrier(MPI_COMM_WORLD);
}

int writeRunFile(OwnRecording& recording, const std::string& path) {
  MPI_Comm own = MPI_COMM_NULL;
  // Unlike MPI_Comm_dup, this does not run the copy callbacks of the program's attributes.
  if (PMPI_Comm_split(MPI_COMM_WORLD, 0, rank, &own) != MPI_SUCCESS) return ECOMM;
  PMPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
  const int error = writeRun(recording, own, path, false);
  if (const int failure = writeStacks(own, std::string(folder) + "/stacks.bin")) {
    fprintf(stderr, "rankgauge: cannot write %s/stacks.bin: %s\n", folder, strerror(failure));
  }
  PMPI_Comm_free(&own);
  return error;
}

}  // namespace

void beginJob() {
  const char* output = getenv("RANKGAUGE_OUTPUT");
  // A Fortran call may pass through the C hook too.
  static bool begun;
  if (output == nullptr || std::exchange(begun, true)) return;
  folder = strdup(output);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) close(open(startMarker().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (!allRanksAnswer()) {
    fprintf(stderr,
            "rankgauge: rank %d: some ranks run without the probe, so nothing is recorded. Every "
            "node must see %s, and every program must link MPI dynamically.\n",
            rank, folder);
    folder = nullptr;
    return;
  }
  suspectUnseenTeams();
  const char* profile = getenv("RANKGAUGE_PROFILE");
  samplesStacks = profile != nullptr && strcmp(profile, "1") == 0;
  const Paused paused;
  measuring = rankgauge_recorder.switchOn();
  watchRank();
  if (!measuring) fprintf(stderr, "rankgauge: rank %d has no memory to record in\n", rank);
}

void endJob() {
  if (folder == nullptr) return;
  const Paused paused;
  confirmUnseenTeams();
  settleGpus(true);
  announceFinalizing();
  // Before any waiting: the thread that finalizes need not be the one that Global follows.
  OwnRecording recording = OwnRecording::read();
  if (const int error = writeRunFile(recording, std::string(folder) + "/run.json")) {
    if (rank == 0)
      fprintf(stderr, "rankgauge: cannot write %s/run.json: %s\n", folder, strerror(error));
  } else {
    if (rank == 0) unlink(startMarker().c_str());
    endWatch();
  }
  if (measuring) rankgauge_recorder.switchOff();
  folder = nullptr;
}

}  // namespace rankgauge
