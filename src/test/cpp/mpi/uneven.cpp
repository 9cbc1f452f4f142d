// As src/test/c/uneven.c, in a template that calls the standard library.
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace mesh {

template <class Value>
class Grid {
 public:
  __attribute__((noinline)) Value refine(double seconds) const {
    std::vector<Value> cells(2000);
    for (const double start = MPI_Wtime(); MPI_Wtime() - start < seconds;) {
      for (size_t i = 0; i < cells.size(); ++i) cells[i] = static_cast<Value>(i * 7919 % 1999);
      std::sort(cells.begin(), cells.end());  // uneven
    }
    return cells[0];
  }
};

}  // namespace mesh

int main() {
  int rank = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 20; ++step) {
    double least = mesh::Grid<double>().refine(rank == 1 ? 0.05 : 0.01);
    MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);  // waits
  }
  if (rank == 0) printf("%.3f\n", 20 * 0.04 / 2);
  MPI_Finalize();
}
