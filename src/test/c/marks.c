// Regions with odd names, and marks that are mistakes.
#include <mpi.h>

#include "../../../include/rankgauge.h"

int main(int argc, char** argv) {
  const char* names[] = {"", "a \"b\",\n=\\", "gr\303\266\303\237e \xF0\x9F\x98\x80", "caf\xE9",
                         "\xED\xA0\x80\xC3"};
  rankgauge_start("before MPI");
  MPI_Init(&argc, &argv);
  for (size_t i = 0; i < sizeof names / sizeof *names; ++i) {
    rankgauge_start(names[i]);
    MPI_Barrier(MPI_COMM_WORLD);
    rankgauge_stop(names[i]);
  }
  rankgauge_moved("before MPI", 5e9);
  rankgauge_stop("before MPI");
  rankgauge_stop("never started");
  rankgauge_stop("Global");
  rankgauge_moved("before MPI", -1);
  rankgauge_start(NULL);
  MPI_Finalize();
  return 0;
}
