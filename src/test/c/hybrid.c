// Two OpenMP threads with known times, in a region for each kind of construct. A unit is 200 ms.
#include <mpi.h>
#include <time.h>

#include "../../../include/rankgauge.h"

// GCC's omp.h does not parse in clang-tidy.
int omp_get_thread_num(void);
void omp_set_max_active_levels(int levels);

// Sleeping keeps the times right when threads outnumber cores.
static void work(int units) {
  const struct timespec time = {units / 5, units % 5 * 200000000L};
  nanosleep(&time, NULL);
}

static void loop(void) {
  work(2);
#pragma omp parallel for num_threads(2) schedule(static)
  for (int i = 0; i < 2; ++i) work(1 + 2 * i);
}

// Each thread waits a unit for the other.
static void turns(void) {
#pragma omp parallel num_threads(2)
  {
    work(omp_get_thread_num() == 0 ? 2 : 1);
#pragma omp barrier
#pragma omp critical
    work(0);
    work(omp_get_thread_num() == 0 ? 1 : 2);
  }
}

static void tasks(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < 3; ++i) {
#pragma omp task
    work(2);
  }
}

// One thread runs the task, and the other waits for it.
static void dependence(void) {
  int result = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : result) shared(result)
    {
      work(3);
      ++result;
    }
    work(1);
#pragma omp taskwait depend(in : result)
    work(result);
  }
}

static void nested(void) {
#pragma omp parallel num_threads(2)
  {
    work(1);
#pragma omp parallel num_threads(2)
    work(1 + omp_get_thread_num());
  }
}

static void measure(const char* name, void (*part)(void)) {
  rankgauge_start(name);
  part();
  rankgauge_stop(name);
}

int main(int argc, char** argv) {
  int level = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  omp_set_max_active_levels(2);
  measure("loop", loop);
  if (argc == 1) {
    measure("turns", turns);
    measure("tasks", tasks);
    measure("dependence", dependence);
    rankgauge_start("mpi");
    work(rank == 0 ? 1 : 3);
    MPI_Barrier(MPI_COMM_WORLD);
    rankgauge_stop("mpi");
    measure("nested", nested);
  }
  MPI_Finalize();
  return 0;
}
