// Makes calls of every shape on two ranks, with counts and sizes that ProbeTest knows.
#include <mpi.h>
#include <pthread.h>
#include <stddef.h>

static double sent[1000];
static double received[1000];
static int rank;

static void pointToPoint(void) {
  const int other = 1 - rank;
  const int counts[] = {0, 1, 2, 3, 4, 4, 5};
  for (int i = 0; i < 7; ++i) {
    if (rank == 0) MPI_Send(sent, counts[i], MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(received, 1000, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Ssend(sent, 10, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);

  MPI_Datatype everyOther = MPI_DATATYPE_NULL;
  MPI_Type_vector(3, 1, 2, MPI_SHORT, &everyOther);
  MPI_Type_commit(&everyOther);
  MPI_Sendrecv(sent, 2, everyOther, other, 0, received, 2, everyOther, other, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Type_free(&everyOther);

  MPI_Request requests[2];
  MPI_Send_init(sent, 5, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Recv_init(received, 5, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[1]);
  for (int i = 0; i < 3; ++i) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

// What MPI ignores on a rank is null here, as programs are free to make it.
static void collectives(void) {
  const int counts[] = {1, 3};
  const int offsets[] = {0, 1};
  MPI_Allreduce(MPI_IN_PLACE, received, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, received, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
  MPI_Bcast(received, 3, MPI_FLOAT, 1, MPI_COMM_WORLD);
  MPI_Alltoall(sent, 2, MPI_INT, received, 2, MPI_INT, MPI_COMM_WORLD);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, counts, offsets, MPI_INT,
                 MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Gatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, counts, offsets, MPI_INT, 0,
                MPI_COMM_WORLD);
  } else {
    MPI_Gatherv(sent, 3, MPI_INT, NULL, NULL, NULL, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);
  }
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ireduce(sent, received, 4, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void windowsAndFiles(void) {
  MPI_Win window = MPI_WIN_NULL;
  double* memory = NULL;
  MPI_Win_allocate_shared(sizeof sent, sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &memory,
                          &window);
  MPI_Win_fence(0, window);
  MPI_Put(sent, 6, MPI_DOUBLE, 1 - rank, 0, 6, MPI_DOUBLE, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);

  MPI_File file = MPI_FILE_NULL;
  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, rank * 80L, sent, 10, MPI_DOUBLE, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

static int callMpiOnDelete(MPI_Comm comm, int key, void* value, void* state) {
  (void)comm, (void)key, (void)value, (void)state;
  return MPI_Barrier(MPI_COMM_SELF);
}

static void callWithinCall(void) {
  int key = 0;
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, callMpiOnDelete, &key, NULL);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_set_attr(copy, key, NULL);
  MPI_Comm_free(&copy);
}

static void* probeOften(void* unused) {
  int found = 0;
  for (int i = 0; i < 1000; ++i) MPI_Iprobe(0, 99, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  return unused;
}

int main(void) {
  int provided = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  pointToPoint();
  collectives();
  callWithinCall();
  pthread_t threads[3];
  for (int i = 0; i < 3; ++i) pthread_create(&threads[i], NULL, probeOften, NULL);
  for (int i = 0; i < 3; ++i) pthread_join(threads[i], NULL);
  windowsAndFiles();
  MPI_Finalize();
  return 0;
}
