// Rank 1 spends longer in one function. It prints what balancing that would save, in seconds.
// With the argument "dies", rank 1 is killed at the end; with "refused", perf_event_open fails.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static volatile double sink;

static inline double series(int terms) {
  double sum = 0;
  for (int i = 0; i < terms; ++i) sum += pow(1.5 + i, sink);  // uneven
  return sum;
}

// Its frame is larger than the part of the stack that the kernel copies.
__attribute__((noinline)) static void assemble(double seconds) {
  volatile double sums[8192] = {0};
  for (const double start = MPI_Wtime(); MPI_Wtime() - start < seconds;) sums[1] = series(2000);
  sink = sums[1] > 0 ? 0.3 : 0.4;
}

__attribute__((noinline)) static void smooth(double seconds) {
  for (const double start = MPI_Wtime(); MPI_Wtime() - start < seconds;) {
    for (int i = 0; i < 2000; ++i) sink = sink * 0.5 + 0.15;
  }
}

// It needs a frame pointer, which the kernel does not tell of a thread that sleeps.
__attribute__((noinline)) static void rest(int micros) {
  volatile char unknown_size[micros % 100 + 1];
  unknown_size[0] = (char)usleep(micros);
  sink += unknown_size[0];
}

static void refuse_perf(void) {
  struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

int main(int count, char** arguments) {
  const char* mode = count > 1 ? arguments[1] : "";
  int rank = 0;
  if (strcmp(mode, "refused") == 0) refuse_perf();
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sink = 0.3;
  for (int step = 0; step < 20; ++step) {
    assemble(rank == 1 ? 0.05 : 0.01);
    smooth(0.01);
    MPI_Barrier(MPI_COMM_WORLD);  // waits
    rest(10000 + count);
  }
  if (rank == 0) printf("%.3f\n", 20 * 0.04 / 2);
  (void)fflush(stdout);
  if (strcmp(mode, "dies") == 0 && rank == 1) (void)raise(SIGKILL);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
