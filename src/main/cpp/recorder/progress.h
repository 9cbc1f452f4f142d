#pragma once

#include <cstdint>

namespace rankgauge {

// Times are ticks.
#define RANKGAUGE_PROGRESS_FIELDS(X)                                                      \
  X(all)                                                                                  \
  X(mpi)                                                                                  \
  X(mpiCalls)                                                                             \
  X(polling) /* The part of mpi that lay between polls. */                                \
  X(untimedPolls)                                                                         \
  X(probe)      /* Known costs of measuring, apart from those of MPI calls and visits. */ \
  X(ownWait)    /* In a parallel section that has not ended. */                           \
  X(teamWait)   /* Of all threads, in the sections that have. */                          \
  X(scheduling) /* The part of teamWait that every thread of a team had. */               \
  X(teamMpi)    /* The part of mpi that lay in those sections. */                         \
  X(gpu)        /* In CUDA calls that have ended. */                                      \
  X(gpuCalls)                                                                             \
  X(files)    /* In access to files outside MPI. */                                       \
  X(mpiFiles) /* The part of mpi that accessed files. */                                  \
  X(sections)                                                                             \
  X(tasks)                                                                                \
  X(descheduled)                                                                          \
  X(preempted) /* The part of descheduled without a sleep. */                             \
  X(cycles)                                                                               \
  X(instructions)

// The running totals of a thread and of the teams that it has led, or their growth.
struct Progress {
#define RANKGAUGE_DECLARE(name) int64_t name;
  RANKGAUGE_PROGRESS_FIELDS(RANKGAUGE_DECLARE)
#undef RANKGAUGE_DECLARE

  __attribute__((always_inline)) void add(const Progress& more, int64_t times = 1) {
#define RANKGAUGE_ADD(name) name += times * more.name;
    RANKGAUGE_PROGRESS_FIELDS(RANKGAUGE_ADD)
#undef RANKGAUGE_ADD
  }

  __attribute__((always_inline)) Progress since(const Progress& start) const {
    Progress growth = *this;
    growth.add(start, -1);
    return growth;
  }
};

}  // namespace rankgauge
