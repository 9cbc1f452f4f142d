// Two ranks with the fault that the argument names, or with none.
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../../../include/rankgauge.h"

enum { STEPS = 4, LARGE = 16 << 20 };

static int rank;

static double seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// By the thread's own clock, so that it takes longer on a core that is shared.
__attribute__((noinline)) void compute(double duration) {
  const double end = seconds(CLOCK_THREAD_CPUTIME_ID) + duration;
  while (seconds(CLOCK_THREAD_CPUTIME_ID) < end) {
    for (volatile int i = 0; i < 1000; i = i + 1) {
    }
  }
}

static void* hog(void* unused) {
  compute(60);
  return unused;
}

static void small_messages(void) {
  double value = 1;
  for (int i = 0; i < 200000; ++i)
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

static void small_blocks(void) {
  static char out[12 << 10];
  static char in[12 << 10];
  for (int i = 0; i < 20000; ++i)
    MPI_Alltoall(out, 6 << 10, MPI_BYTE, in, 6 << 10, MPI_BYTE, MPI_COMM_WORLD);
}

static void large_messages(void) {
  static char out[LARGE];
  static char in[LARGE];
  for (int i = 0; i < 60; ++i) {
    MPI_Request requests[2];
    MPI_Irecv(in, LARGE, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, LARGE, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
}

static void step(const char* fault, int number) {
  const double end = MPI_Wtime() + 0.4;
  if (strcmp(fault, "none") == 0) {
    while (MPI_Wtime() < end) compute(0.0001);
  } else if (strcmp(fault, "uneven") == 0) {
    compute(rank == 1 ? 0.2 : 0.05);
  } else if (strcmp(fault, "turns") == 0) {
    compute(rank == number % 2 ? 0.2 : 0.05);
  } else if (strcmp(fault, "alone") == 0 && rank == 0) {
    rankgauge_start("read input");
    compute(0.2);
    rankgauge_stop("read input");
  } else if (strcmp(fault, "small") == 0) {
    small_messages();
  } else if (strcmp(fault, "blocks") == 0) {
    small_blocks();
  } else if (strcmp(fault, "large") == 0) {
    large_messages();
  } else if (strcmp(fault, "crash") == 0 && rank == 1 && number == 2) {
    abort();
  } else if (strcmp(fault, "crash") == 0) {
    compute(1.2);
  } else if (strcmp(fault, "even") == 0 || strcmp(fault, "hog") == 0) {
    compute(0.15);
  }
}

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  pthread_t other;
  if (strcmp(argv[1], "hog") == 0 && rank == 1) pthread_create(&other, NULL, hog, NULL);
  for (int number = 0; number < STEPS; ++number) {
    rankgauge_start("step");
    step(argv[1], number);
    MPI_Barrier(MPI_COMM_WORLD);
    rankgauge_stop("step");
  }
  MPI_Finalize();
  return 0;
}
