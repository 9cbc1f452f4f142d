// Legal uses of handles and statuses that a probe could spoil, by the argument's name.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int rank;
static int data[8];
static MPI_Comm comm;
static MPI_Datatype pair;

static void* exchange(void* unused) {
  MPI_Sendrecv(data, 1, pair, 1, 0, data + 2, 2, MPI_INT, MPI_ANY_SOURCE, 0, comm,
               MPI_STATUS_IGNORE);
  return unused;
}

// One thread frees the communicator and the datatype of a call that another is still in.
static void freed_in_use(void) {
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Comm copy = comm;
  MPI_Datatype type = pair;
  pthread_t thread;
  if (rank == 0) pthread_create(&thread, NULL, exchange, NULL);
  if (rank == 1) MPI_Recv(data, 2, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    usleep(100000);
    MPI_Send(data, 2, MPI_INT, 0, 0, comm);
  }
  MPI_Type_free(&type);
  MPI_Comm_free(&copy);
  if (rank == 0) pthread_join(thread, NULL);
}

// A persistent receive is too short for its message, after a wildcard receive.
static void truncated(void) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Request request;
  MPI_Irecv(data, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
  MPI_Send(data + 1, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(data, 4, MPI_INT, 0, 1, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv_init(data, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, &request);
  if (rank == 0) MPI_Start(&request);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Status* ignored = MPI_STATUSES_IGNORE;
    printf("fails: %d\n", MPI_Waitall(1, &request, ignored) != MPI_SUCCESS);
  }
}

static MPI_Request unseen;

static int start_send(MPI_Comm self, int key, void* value, void* state) {
  (void)self, (void)key, (void)value, (void)state;
  return MPI_Issend(data, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, &unseen);
}

// A send that starts within another call gets the handle of a wildcard receive, and fills no
// status.
static void stale_request(void) {
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, start_send, &key, NULL);
  for (int step = 0; step < 10; ++step) {
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(data, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
    MPI_Send(data + 1, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, &status);
    status.MPI_SOURCE = 12345;
    if (rank == 0) {
      MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
      MPI_Comm_delete_attr(MPI_COMM_SELF, key);
      // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not follow the callback.
      MPI_Wait(&unseen, &status);
    } else {
      usleep(3000);
      MPI_Recv(data, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &status);
    }
  }
  MPI_Comm_free_keyval(&key);
}

int main(int count, char** arguments) {
  const char* name = count == 2 ? arguments[1] : "";
  const int has_threads = strcmp(name, "freed-in-use") == 0;
  int level = 0;
  MPI_Init_thread(NULL, NULL, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (has_threads) freed_in_use();
  if (strcmp(name, "truncated") == 0) truncated();
  if (strcmp(name, "stale-request") == 0) stale_request();
  MPI_Finalize();
  return 0;
}
