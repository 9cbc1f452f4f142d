// A row of ranks with MPI_PROC_NULL past both ends. Every real message has 800 bytes.
#include <mpi.h>

int main(int count, char** arguments) {
  static double out[200];
  static double in[200];
  int size = 0;
  int periodic = 0;
  int peers[2];
  MPI_Comm row;
  MPI_Init(&count, &arguments);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &row);
  MPI_Cart_shift(row, 0, 1, &peers[0], &peers[1]);
  for (int step = 0; step < 20000; step++) {
    const int side = step % 2;
    MPI_Sendrecv(out, 100, MPI_DOUBLE, peers[side], 0, in, 100, MPI_DOUBLE, peers[1 - side], 0, row,
                 MPI_STATUS_IGNORE);
  }
  for (int side = 0; side < 2; side++) {
    MPI_Request request;
    MPI_Send_init(out, 100, MPI_DOUBLE, peers[side], 0, row, &request);
    MPI_Start(&request);
    MPI_Recv(in, 100, MPI_DOUBLE, peers[1 - side], 0, row, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
  }
  MPI_Neighbor_alltoall(out, 100, MPI_DOUBLE, in, 100, MPI_DOUBLE, row);
  MPI_Comm_free(&row);
  return MPI_Finalize();
}
