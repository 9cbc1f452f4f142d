// Rank r works for (r + 1) * 400 ms. With "leave" it then finalizes with no barrier, with "die"
// rank 1 exits without finalizing, and otherwise all meet in a barrier.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  const char* ending = argc > 1 ? argv[1] : "";
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double end = MPI_Wtime() + 0.4 * (rank + 1);
  while (MPI_Wtime() < end) {
  }
  if (strcmp(ending, "die") == 0 && rank == 1) exit(7);
  if (strcmp(ending, "leave") != 0) MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
