// Rank r touches r * 100 MiB and gives them back. With "die", rank 1 is then killed, and no rank
// makes another MPI call.
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const size_t bytes = (size_t)rank * (100U << 20U);
  if (bytes > 0) {
    void* memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(memory, 1, bytes);
    munmap(memory, bytes);
  }
  if (argc > 1 && strcmp(argv[1], "die") == 0) {
    sleep(rank == 1 ? 4 : 60);
    raise(SIGKILL);
  }
  MPI_Finalize();
  return 0;
}
