// Open MPI's ob1 receives a large message by having a transport "get" all of it, even into a buffer
// that is too small. This puts a check before the get of the transports within a node. ob1 still
// counts the whole message as received, and so reports the truncation.
#include <algorithm>
#include <cstddef>
#include <vector>

#include "jni/mpi/convert.h"
#include "jni/mpi/open_mpi_internals.h"

namespace rankgauge::binding {
namespace {

struct Transport;

using Callback = void (*)(Transport*, void* peer, void* to, void* toHandle, void* context,
                          void* fragment, int status);
using Get = int (*)(Transport*, void* peer, void* to, uint64_t from, void* toHandle,
                    void* fromHandle, size_t bytes, int flags, int order, Callback done,
                    void* context, void* fragment);

// The start of mca_btl_base_module_t, which is the same in all of 4.1 and 5.0.
struct Transport {
  enum { kCanPut = 2, kCanGet = 4 };

  void* component;
  size_t eagerLimit;
  size_t otherSizes[4];
  size_t putsAbove;
  uint32_t ranking[3];
  uint32_t flags;
  uint32_t atomicFlags;
  size_t limits[7];
  void* otherFunctions[10];
  Get get;
};

// Where ob1 keeps a receive's sizes, in words. That varies with how it was built, so a trial
// message finds out.
struct Places {
  // What tells its gets from those of one-sided calls.
  Callback done;
  int requestInFragment;
  int lengthInRequest;
  int roomInRequest;
};

struct Trial {
  void* buffer;
  uintptr_t request;
  size_t length;
  size_t room;
};

enum { kSelf, kShared };

Get originals[2];
Places places;
Trial trial;

// The first word from `start` on that has a value, or -1. All that is looked for lies in a KiB.
int find(const uintptr_t* fields, int start, uintptr_t value) {
  for (int i = start; i >= 0 && i < 128; ++i) {
    if (fields[i] == value) return i;
  }
  return -1;
}

void learnPlaces(Callback done, const void* fragment) {
  const auto* request = reinterpret_cast<const uintptr_t*>(trial.request);
  const int inFragment = find(static_cast<const uintptr_t*>(fragment), 0, trial.request);
  const int length = find(request, 0, trial.length);
  const int room = find(request, length, trial.room);
  if (inFragment >= 0 && room >= 0) places = {done, inFragment, length, room};
}

template <int kWhich>
int checkedGet(Transport* transport, void* peer, void* to, uint64_t from, void* toHandle,
               void* fromHandle, size_t bytes, int flags, int order, Callback done, void* context,
               void* fragment) {
  if (trial.buffer != nullptr && to == trial.buffer) learnPlaces(done, fragment);
  if (done == places.done) {
    const size_t* request = static_cast<const size_t**>(fragment)[places.requestInFragment];
    const size_t length = request[places.lengthInRequest];
    const size_t room = request[places.roomInRequest];
    // A message that comes in several gets is dropped, since their offsets are not known.
    if (length > room) bytes = bytes == length ? room : 0;
    if (bytes == 0) {
      done(transport, peer, to, toHandle, context, fragment, MPI_SUCCESS);
      return MPI_SUCCESS;
    }
  }
  return originals[kWhich](transport, peer, to, from, toHandle, fromHandle, bytes, flags, order,
                           done, context, fragment);
}

// Returns whether the transport is now safe, or is not in use.
template <int kWhich>
bool addCheck(const std::string& name) {
  auto* eagerLimit = parameterOfOpenMpi<char>("btl_" + name + "_eager_limit");
  if (eagerLimit == nullptr) return true;
  auto* transport = reinterpret_cast<Transport*>(eagerLimit - offsetof(Transport, eagerLimit));
  if (parameterOfOpenMpi<uint32_t>("btl_" + name + "_flags") != &transport->flags) return false;
  if ((transport->flags & Transport::kCanGet) == 0)
    return (transport->flags & Transport::kCanPut) == 0;
  originals[kWhich] = transport->get;
  __atomic_store_n(&transport->get, checkedGet<kWhich>, __ATOMIC_RELEASE);
  // A put has no such check.
  transport->putsAbove = SIZE_MAX;
  return true;
}

// Sends this rank a message, and returns how many of its bytes have arrived.
size_t sendTrial(MPI_Comm alone, size_t length, size_t room) {
  const std::vector<char> ones(length, 1);
  std::vector<char> buffer(std::max(length, room));
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Irecv(buffer.data(), static_cast<int>(room), MPI_BYTE, 0, 0, alone, &request);
  if (length < room) trial = {buffer.data(), static_cast<uintptr_t>(toLong(request)), length, room};
  PMPI_Send(ones.data(), static_cast<int>(length), MPI_BYTE, 0, 0, alone);
  PMPI_Wait(&request, MPI_STATUS_IGNORE);
  trial = {};
  return std::count(buffer.begin(), buffer.end(), 1);
}

bool checkWorks() {
  const size_t* eagerLimit = parameterOfOpenMpi<size_t>("btl_self_eager_limit");
  MPI_Comm alone = MPI_COMM_NULL;
  if (eagerLimit == nullptr || *eagerLimit > 1 << 24 ||
      PMPI_Comm_split(MPI_COMM_SELF, 0, 0, &alone) != MPI_SUCCESS)
    return false;
  PMPI_Comm_set_errhandler(alone, MPI_ERRORS_RETURN);
  // Sizes that no other field is likely to hold.
  const size_t length = *eagerLimit + 7919;
  const bool works = sendTrial(alone, length, length + 613) == length && places.done != nullptr &&
                     sendTrial(alone, length, length - 211) == length - 211;
  PMPI_Comm_free(&alone);
  return works;
}

}  // namespace

void guardDirectCopies() noexcept {
  int* limit = parameterOfOpenMpi<int>("pml_ob1_max_rdma_per_request");
  if (limit == nullptr) return;
  const bool isSeries4 = isOpenMpiOf("4.1");
  const bool isSafe = (isSeries4 || isOpenMpiOf("5.0")) && addCheck<kSelf>("self") &&
                      checkWorks() && addCheck<kShared>(isSeries4 ? "vader" : "sm");
  if (!isSafe) *limit = 0;
}

}  // namespace rankgauge::binding
