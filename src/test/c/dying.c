// All ranks work for 300 ms in a region that stays open, between two reductions. Then rank 0 waits
// in a receive, and rank 1 ends as the argument says, or makes the file "ready" and stays.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../../include/rankgauge.h"

// A child's marks and its exit are not the rank's.
static void forkAndMark(void) {
  if (fork() == 0) {
    rankgauge_start("child");
    rankgauge_stop("open");
    exit(3);
  }
  while (wait(NULL) > 0) {
  }
}

int main(int argc, char** argv) {
  const char* ending = argv[argc - 1];
  int rank = 0;
  int sum = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  rankgauge_start("open");
  if (strcmp(ending, "exit") == 0) forkAndMark();
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  usleep(300000);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(&sum, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank != 1) MPI_Finalize();
  usleep(200000);
  if (strcmp(ending, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 5);
  if (strcmp(ending, "exit") == 0) exit(7);
  if (strcmp(ending, "crash") == 0) raise(SIGSEGV);
  fclose(fopen("ready", "w"));
  pause();
  return 0;
}
