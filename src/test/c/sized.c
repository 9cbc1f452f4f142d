// Makes one collective call for each pair of arguments: its name, and the ints in a block.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 8, MOST_INTS = 1000 };

static int send[MOST_RANKS * MOST_INTS];
static int receive[MOST_RANKS * MOST_INTS];

static void call(const char* name, int count) {
  MPI_Comm world = MPI_COMM_WORLD;
  int counts[MOST_RANKS];
  int at[MOST_RANKS];
  for (int i = 0; i < MOST_RANKS; ++i) {
    counts[i] = count;
    at[i] = i * count;
  }
  if (strcmp(name, "allgather") == 0) {
    MPI_Allgather(send, count, MPI_INT, receive, count, MPI_INT, world);
  } else if (strcmp(name, "allgatherv") == 0) {
    MPI_Allgatherv(send, count, MPI_INT, receive, counts, at, MPI_INT, world);
  } else if (strcmp(name, "allreduce") == 0) {
    MPI_Allreduce(send, receive, count, MPI_INT, MPI_SUM, world);
  } else if (strcmp(name, "alltoallv") == 0) {
    MPI_Alltoallv(send, counts, at, MPI_INT, receive, counts, at, MPI_INT, world);
  } else if (strcmp(name, "reduce_scatter") == 0) {
    MPI_Reduce_scatter(send, receive, counts, MPI_INT, MPI_SUM, world);
  } else {
    MPI_Scan(send, receive, count, MPI_INT, MPI_SUM, world);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  for (int i = 1; i + 1 < argc; i += 2) call(argv[i], (int)strtol(argv[i + 1], NULL, 10));
  MPI_Finalize();
  return 0;
}
