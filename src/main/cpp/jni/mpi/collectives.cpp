// Java's entry to Rankgauge's collectives: records each call as the MPI function that it replaces,
// and runs the chosen algorithm.
#include <cstring>
#include <memory>

#include "collectives/direct_reads.h"
#include "collectives/point_to_point.h"
#include "collectives/two_level.h"
#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

using namespace collectives;

constexpr int kRepackingTag = 2;

struct Engine {
  TwoLevel levels;
  DirectReads reads;
  int64_t comm;
  int rank;
  int size;
  AlgorithmParameters parameters;
  std::vector<int> narrowBlocks;
};

Engine& engineAt(int64_t address) { return *reinterpret_cast<Engine*>(address); }
char* bytesAt(int64_t address) { return reinterpret_cast<char*>(address); }

template <class Run>
inline int asOneCall(Engine& engine, Function function, int64_t bytes, int root, Run run) {
  SharedSegment& segment = engine.levels.segment();
  if (__builtin_expect(segment.isOutOfStep(), false)) return OUT_OF_STEP;
  const PublishedCollective published(functionIds[indexOf(function)], engine.comm, root, bytes);
  ThreadCounters* counters = recorder::measuring.load(std::memory_order_relaxed)
                                 ? enterCall(functionIds[indexOf(function)])
                                 : nullptr;
  const int code = run(segment);
  if (counters != nullptr) {
    const Ticks now = processorCounter();
    const Peer members = knownPeer(*counters, engine.comm, kMembers).peer;
    if (__builtin_expect(leaveCall(counters, now, bytes, engine.size), false)) {
      Awaited awaited;
      awaited.setSize(static_cast<uint64_t>(bytes) > kLargestSmallMessage);
      awaited.add(members);
      awaited.describe(nullptr);
    }
  }
  return segment.isOutOfStep() ? OUT_OF_STEP : code;
}

void placeOwnBlock(const Engine& engine, const char* own, const Layout& blocks) {
  if (own != blocks.at(engine.rank)) memcpy(blocks.at(engine.rank), own, blocks.bytes[engine.rank]);
}

int allGatherByLibrary(Engine& engine, const char* own, const Layout& blocks, bool equal) {
  const void* send = own == blocks.at(engine.rank) ? MPI_IN_PLACE : own;
  if (equal) {
    const Elements block(blocks.bytes[0], toLong(MPI_BYTE));
    return MPI_Allgather(send, block.count(), block.type(), blocks.base, block.count(),
                         block.type(), commOf(engine.comm));
  }
  int* counts = engine.narrowBlocks.data();
  int* offsets = counts + engine.size;
  for (int rank = 0; rank < engine.size; ++rank) {
    if (blocks.offsets[rank] + blocks.bytes[rank] > INT_MAX) {
      placeOwnBlock(engine, own, blocks);
      return allGatherLarge(toLong(blocks.base), blocks.bytes, toLong(MPI_BYTE), engine.comm);
    }
    counts[rank] = static_cast<int>(blocks.bytes[rank]);
    offsets[rank] = static_cast<int>(blocks.offsets[rank]);
  }
  const int64_t type = toLong(MPI_BYTE);
  return exchangeBlocks(ALL_GATHER, send == MPI_IN_PLACE ? int64_t{IN_PLACE} : toLong(own),
                        counts[engine.rank], 0, type, toLong(blocks.base), engine.size,
                        toLong(counts), type, 0, engine.comm, 0);
}

}  // namespace

int createEngine(int64_t comm, int64_t out) noexcept {
  auto engine = std::make_unique<Engine>();
  engine->comm = comm;
  engine->rank = commRank(comm);
  engine->size = commSize(comm);
  engine->narrowBlocks.resize(2 * size_t{1} * engine->size);
  const int code = engine->levels.open(commOf(comm));
  if (code != MPI_SUCCESS) return code;
  words(out)[1] = engine->levels.nodes();
  words(out)[2] = engine->levels.mostRanksOnNode();
  words(out)[3] = engine->levels.hasSegments() ? 1 : 0;
  words(out)[0] = toLong(engine.release());
  return MPI_SUCCESS;
}

void freeEngine(int64_t engine, bool mpiRuns) noexcept {
  if (mpiRuns) engineAt(engine).levels.freeCommunicators();
  delete &engineAt(engine);
}

void setEngineParameters(int64_t engine, int64_t segmentBytes, int treeFanout,
                         int chainFanout) noexcept {
  engineAt(engine).parameters = {segmentBytes, treeFanout, chainFanout};
}

int engineAllGather(int64_t engine, int algorithm, int64_t send, int64_t receive, int64_t blocks,
                    bool equal) noexcept {
  Engine& self = engineAt(engine);
  const Layout layout{bytesAt(receive), words(blocks), words(blocks) + self.size, self.size};
  const char* own = send == IN_PLACE ? layout.at(self.rank) : bytesAt(send);
  const Function function = equal ? Function::Allgather : Function::Allgatherv;
  return asOneCall(self, function, layout.bytes[self.rank], kAny,
                   [&](SharedSegment& segment) -> int {
                     if (algorithm == BY_SHARED) {
                       self.reads.allGather(segment, own, layout);
                       return MPI_SUCCESS;
                     }
                     if (algorithm == BY_TWO_LEVEL) return self.levels.allGather(own, layout);
                     if (algorithm == BY_LIBRARY)
                       return allGatherByLibrary(self, own, layout, equal);
                     placeOwnBlock(self, own, layout);
                     return allGatherByMessages(algorithm, layout, self.parameters, self.rank,
                                                commOf(self.comm));
                   });
}

int engineAllReduce(int64_t engine, int algorithm, int64_t send, int64_t receive, int64_t count,
                    int type, int op) noexcept {
  Engine& self = engineAt(engine);
  const Operator combining = operatorOf(type, op);
  const int64_t bytes = count * combining.elementBytes;
  const char* own = bytesAt(send == IN_PLACE ? receive : send);
  return asOneCall(self, Function::Allreduce, bytes, kAny, [&](SharedSegment& segment) -> int {
    if (algorithm == BY_SHARED) {
      collectives::allReduce(segment, own, bytesAt(receive), bytes, combining);
      return MPI_SUCCESS;
    }
    if (algorithm == BY_TWO_LEVEL)
      return self.levels.allReduce(own, bytesAt(receive), count, type, op);
    const int64_t datatype = predefinedType(type);
    return allReduce(send, receive, count, datatype, predefinedOp(op, datatype), self.comm, 0);
  });
}

int engineReduce(int64_t engine, int algorithm, int64_t send, int64_t receive, int64_t count,
                 int type, int op, int root) noexcept {
  Engine& self = engineAt(engine);
  const Operator combining = operatorOf(type, op);
  const int64_t bytes = count * combining.elementBytes;
  return asOneCall(self, Function::Reduce, bytes, root, [&](SharedSegment& segment) -> int {
    if (algorithm == BY_SHARED) {
      collectives::reduce(segment, bytesAt(send), bytesAt(receive), bytes, combining, root);
      return MPI_SUCCESS;
    }
    const int64_t datatype = predefinedType(type);
    return reduce(REDUCE, send, receive, count, datatype, predefinedOp(op, datatype), root,
                  self.comm, 0);
  });
}

int engineReduceScatter(int64_t engine, int algorithm, int64_t send, int64_t receive, int64_t count,
                        int type, int op) noexcept {
  Engine& self = engineAt(engine);
  const Operator combining = operatorOf(type, op);
  const int64_t bytes = count * combining.elementBytes;
  return asOneCall(self, Function::Reduce_scatter_block, bytes * self.size, kAny,
                   [&](SharedSegment& segment) -> int {
                     if (algorithm == BY_SHARED) {
                       reduceScatter(segment, bytesAt(send), bytesAt(receive), bytes, combining);
                       return MPI_SUCCESS;
                     }
                     const int64_t datatype = predefinedType(type);
                     return reduce(REDUCE_SCATTER, send, receive, count, datatype,
                                   predefinedOp(op, datatype), 0, self.comm, 0);
                   });
}

int engineAllToAll(int64_t engine, int algorithm, int64_t send, int64_t receive,
                   int64_t bytes) noexcept {
  Engine& self = engineAt(engine);
  return asOneCall(
      self, Function::Alltoall, bytes * self.size, kAny, [&](SharedSegment& segment) -> int {
        if (algorithm == BY_SHARED) {
          self.reads.allToAll(segment, bytesAt(send), bytesAt(receive), bytes);
          return MPI_SUCCESS;
        }
        const int64_t type = toLong(MPI_BYTE);
        return exchange(ALL_TO_ALL, send, bytes, type, receive, bytes, type, 0, self.comm, 0);
      });
}

int engineBroadcast(int64_t engine, int algorithm, int64_t data, int64_t bytes, int root) noexcept {
  Engine& self = engineAt(engine);
  return asOneCall(self, Function::Bcast, bytes, root, [&](SharedSegment& segment) -> int {
    if (algorithm == BY_TWO_LEVEL) return self.levels.broadcast(bytesAt(data), bytes, root);
    if (algorithm == BY_LIBRARY)
      return broadcast(data, bytes, toLong(MPI_BYTE), root, self.comm, 0);
    collectives::broadcast(segment, bytesAt(data), bytes, root);
    return MPI_SUCCESS;
  });
}

int engineBarrier(int64_t engine, int algorithm) noexcept {
  Engine& self = engineAt(engine);
  return asOneCall(self, Function::Barrier, 0, kAny, [&](SharedSegment& segment) -> int {
    if (algorithm == BY_TWO_LEVEL) return self.levels.barrier();
    if (algorithm == BY_LIBRARY) return barrier(self.comm, 0);
    collectives::barrier(segment);
    return MPI_SUCCESS;
  });
}

// A message to oneself, since MPI_Pack counts its bytes in an int.
int repack(int64_t engine, bool packs, int64_t data, int64_t count, int64_t type, int64_t packed,
           int64_t bytes) noexcept {
  const Engine& self = engineAt(engine);
  const Elements unpacked(count, type);
  const Elements packedBytes(bytes, toLong(MPI_PACKED));
  const Elements& from = packs ? unpacked : packedBytes;
  const Elements& to = packs ? packedBytes : unpacked;
  return PMPI_Sendrecv(pointer(packs ? data : packed), from.count(), from.type(), self.rank,
                       kRepackingTag, pointer(packs ? packed : data), to.count(), to.type(),
                       self.rank, kRepackingTag, commOf(self.comm), MPI_STATUS_IGNORE);
}

}  // namespace rankgauge::binding
