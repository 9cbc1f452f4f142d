// Preloaded into Open MPI 4, this says which of some algorithms runs, whenever that changes. The
// one that SPY_SLOW names is slowed.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j
typedef int (*Algorithm)(PARAMETERS);

static void note(const char* name) {
  static const char* last;
  const char* slow = getenv("SPY_SLOW");
  const char* rank = getenv("OMPI_COMM_WORLD_RANK");
  if (name != last && rank != NULL && strcmp(rank, "0") == 0) fprintf(stderr, "spy %s\n", name);
  last = name;
  if (slow != NULL && strcmp(slow, name) == 0) nanosleep(&(struct timespec){0, 200000}, NULL);
}

#define SPY(collective, name)                                                     \
  int ompi_coll_base_##collective##_intra_##name(PARAMETERS) {                    \
    note(#collective " " #name);                                                  \
    return ((Algorithm)dlsym(RTLD_NEXT, __func__))(a, b, c, d, e, f, g, h, i, j); \
  }

SPY(allgather, bruck)
SPY(allgather, ring)
SPY(allgatherv, basic_default)
SPY(allgatherv, bruck)
SPY(allgatherv, ring)
SPY(allgatherv, neighborexchange)
SPY(allgatherv, two_procs)
SPY(allreduce, basic_linear)
SPY(allreduce, recursivedoubling)
SPY(allreduce, ring)
SPY(alltoallv, basic_linear)
SPY(alltoallv, pairwise)
SPY(reduce_scatter, ring)
SPY(reduce_scatter, butterfly)
SPY(scan, linear)
SPY(scan, recursivedoubling)
