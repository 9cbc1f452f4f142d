// A second opinion on call counts: preloaded before the probe, it counts some functions, passes
// each call on, and prints the counts when the process exits.
#define _GNU_SOURCE  // NOLINT: glibc's name for it.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

// No MPI function has more than 13 arguments, and each fits a word.
typedef uintptr_t Word;
#define PARAMETERS                                                                                \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, \
      Word m

#define COUNT(name)                                                                      \
  static long name##Calls;                                                               \
  int name(PARAMETERS) {                                                                 \
    static int (*next)(PARAMETERS);                                                      \
    if (next == NULL) next = (int (*)(PARAMETERS))dlsym(RTLD_NEXT, #name);               \
    ++name##Calls;                                                                       \
    return next(a, b, c, d, e, f, g, h, i, j, k, l, m);                                  \
  }                                                                                      \
  __attribute__((destructor)) static void print##name(void) {                            \
    if (name##Calls > 0) dprintf(STDERR_FILENO, "counted %s %ld\n", #name, name##Calls); \
  }

COUNT(MPI_Send)
COUNT(MPI_Recv)
COUNT(MPI_Isend)
COUNT(MPI_Irecv)
COUNT(MPI_Sendrecv)
COUNT(MPI_Wait)
COUNT(MPI_Waitall)
COUNT(MPI_Waitany)
COUNT(MPI_Testany)
COUNT(MPI_Iprobe)
COUNT(MPI_Barrier)
COUNT(MPI_Bcast)
COUNT(MPI_Allreduce)
COUNT(MPI_Alltoall)
