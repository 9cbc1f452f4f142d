// Preloaded, this ends a process that breaks MPI's rules for threads, and says when one finalizes.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_t starter;
static int level;

static void requireStarter(const char* call) {
  if (pthread_equal(starter, pthread_self())) return;
  fprintf(stderr, "%s on a thread that did not start MPI\n", call);
  _exit(1);
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  starter = pthread_self();
  level = required;
  return PMPI_Init_thread(argc, argv, required, provided);
}

int MPI_Barrier(MPI_Comm comm) {
  if (level <= MPI_THREAD_FUNNELED) requireStarter("MPI_Barrier");
  return PMPI_Barrier(comm);
}

int MPI_Finalize(void) {
  requireStarter("MPI_Finalize");
  const int code = PMPI_Finalize();
  fputs("finalized\n", stderr);
  return code;
}
