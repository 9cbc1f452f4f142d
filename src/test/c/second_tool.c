// Another PMPI tool, to preload or to link into a program.
#include <mpi.h>
#include <stdio.h>

static int seen;

int MPI_Barrier(MPI_Comm comm) {
  seen++;
  return PMPI_Barrier(comm);
}

int MPI_Finalize(void) {
  printf("the second tool counted %d\n", seen);
  return PMPI_Finalize();
}
