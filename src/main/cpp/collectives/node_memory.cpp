#include "collectives/node_memory.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "collectives/places.h"

namespace rankgauge::collectives {
namespace {

constexpr int kSpinsOnOwnCore = 1000;
constexpr int kUnusedTag = 1;

bool onAllRanks(bool holds, MPI_Comm comm) {
  int all = holds ? 1 : 0;
  return PMPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, comm) == MPI_SUCCESS && all != 0;
}

int cpusOfAllRanks(cpu_set_t cpus, MPI_Comm comm) {
  PMPI_Allreduce(MPI_IN_PLACE, &cpus, sizeof cpus, MPI_UNSIGNED_CHAR, MPI_BOR, comm);
  return CPU_COUNT(&cpus);
}

// The awaited rank may need this core, or may be waiting for one of this rank's pending sends.
void letOthersGoOn(MPI_Comm node) {
  int found = 0;
  PMPI_Iprobe(MPI_ANY_SOURCE, kUnusedTag, node, &found, MPI_STATUS_IGNORE);
  sched_yield();
}

}  // namespace

// Not an MPI window: freeing one waits for all ranks, and some sites turn shared ones off.
bool NodeMemory::open(MPI_Comm node, SharedSegment& segment) {
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(node, &rank);
  PMPI_Comm_size(node, &size);
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  const int spins = size <= cpusOfAllRanks(cpus, node) ? kSpinsOnOwnCore : 0;
  std::vector<Place> places(size);
  places[rank] = placeOf(cpus, "/sys/devices/system");
  PMPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, places.data(), sizeof(Place), MPI_BYTE, node);

  char path[] = "/dev/shm/rankgauge-XXXXXX";
  int file = rank == 0 && size <= SharedSegment::kMostRanks ? mkostemp(path, O_CLOEXEC) : -1;
  PMPI_Bcast(path, sizeof path, MPI_CHAR, 0, node);
  if (rank != 0) file = ::open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
  // Each rank allocates its own part, so that the pages are on its NUMA node, and a full /dev/shm
  // fails here and not with a SIGBUS later.
  const int64_t part = SharedSegment::bytesOfRank();
  bytes_ = size * part;
  void* mapping = file >= 0 && fallocate(file, 0, rank * part, part) == 0
                      ? mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
  if (mapping != MAP_FAILED) memory_ = mapping;
  const bool mapped = onAllRanks(memory_ != nullptr, node);
  if (file >= 0 && rank == 0) unlink(path);
  if (file >= 0) close(file);
  segment.attach(memory_, rank, std::move(places), spins, [node] { letOthersGoOn(node); });
  return mapped;
}

NodeMemory::~NodeMemory() {
  if (memory_ != nullptr) munmap(memory_, bytes_);
}

}  // namespace rankgauge::collectives
