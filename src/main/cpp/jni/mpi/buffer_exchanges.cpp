// The w-forms. Each block may lie anywhere, so it gets a datatype that holds its address.
#include <algorithm>

#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

// The sending side's slots, and then the receiving side's. There may be more than there are blocks:
// on a communicator with a topology, Open MPI 4.1 reads a type for each neighbour in either form.
struct Tables {
  Tables(int slots, int64_t address)
      : count(2 * int64_t{slots}),
        zeros(static_cast<MPI_Aint*>(pointer(address))),
        types(reinterpret_cast<MPI_Datatype*>(zeros + count)),
        counts(reinterpret_cast<int*>(types + count)) {}

  int64_t count;
  MPI_Aint* zeros;
  MPI_Datatype* types;
  int* counts;
};

}  // namespace

int64_t tableBytes(int slots) noexcept {
  return 2 * int64_t{slots} * int64_t{sizeof(MPI_Aint) + sizeof(MPI_Datatype) + sizeof(int)};
}

int exchangeBuffers(bool withNeighbors, int destinations, int sources, const int64_t* blocks,
                    int slots, int64_t tables, int64_t comm, int64_t request) noexcept {
  const Tables all(slots, tables);
  std::fill_n(all.zeros, all.count, 0);
  std::fill_n(all.types, all.count, MPI_BYTE);
  std::fill_n(all.counts, all.count, 0);
  // They differ, since MPICH refuses a call whose two buffers are the same.
  void* const sendBase = all.zeros;
  void* const receiveBase = all.types;
  for (int64_t i = 0; i < destinations + sources; ++i) {
    const int64_t* block = blocks + 3 * i;
    const int64_t slot = i < destinations ? i : slots + i - destinations;
    if (block[1] == 0) continue;
    const Elements elements(block[1], block[2]);
    const MPI_Aint offset = block[0] - toLong(i < destinations ? sendBase : receiveBase);
    PMPI_Type_create_hindexed_block(1, elements.count(), &offset, elements.type(),
                                    &all.types[slot]);
    PMPI_Type_commit(&all.types[slot]);
    all.counts[slot] = 1;
  }
#define RANKGAUGE_SIDES(zeros)                                                    \
  sendBase, all.counts, zeros, all.types, receiveBase, all.counts + slots, zeros, \
      all.types + slots, commOf(comm)
  if (withNeighbors)
    return RANKGAUGE_COLLECTIVE(request, Neighbor_alltoallw, Ineighbor_alltoallw,
                                RANKGAUGE_SIDES(all.zeros));
  return RANKGAUGE_COLLECTIVE(request, Alltoallw, Ialltoallw,
                              RANKGAUGE_SIDES(reinterpret_cast<const int*>(all.zeros)));
}

void freeTables(int slots, int64_t tables) noexcept {
  const Tables all(slots, tables);
  for (int64_t i = 0; i < all.count; ++i) {
    if (all.counts[i] != 0) PMPI_Type_free(&all.types[i]);
  }
}

}  // namespace rankgauge::binding
