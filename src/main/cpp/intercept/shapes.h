// Tells from a function's name where its message is among its arguments. MPI fixes their order, and
// the non-blocking (I), persistent (_init) and large-count (_c) forms keep it.
#pragma once

#include <string_view>

#include "base/text.h"

namespace rankgauge {

enum class Shape {
  kNone,
  kSend,        // count and type at 1 and 2, the peer at 3
  kReceive,     // the bytes are in the last argument, a status
  kBuffer,      // count and type at 1 and 2
  kBufferAt2,   // count and type at 2 and 3
  kBufferAt3,   // count and type at 3 and 4
  kBufferAt4,   // count and type at 4 and 5
  kPartitions,  // their number, count and type at 1 to 3, the peer at 4
  kFetchAndOp,
  kCompareAndSwap,
  kStart,
  kStartAll,
  // Collectives from here on.
  kBarrier,
  kBroadcast,
  kReduce,
  kReduceScatter,
  kReduceScatterBlock,
  kGather,
  kScatter,
  kAllGather,
  kAllGatherV,
  kGatherV,
  kScatterV,
  kAllToAll,
  kAllToAllV,
  kAllToAllW,
};

struct NamedShape {
  std::string_view name;
  Shape shape;
};

inline constexpr NamedShape kShapes[] = {
    {"Send", Shape::kSend},
    {"Bsend", Shape::kSend},
    {"Ssend", Shape::kSend},
    {"Rsend", Shape::kSend},
    {"Recv", Shape::kSend},
    {"Sendrecv", Shape::kSend},
    {"Sendrecv_replace", Shape::kSend},
    {"Put", Shape::kSend},
    {"Rput", Shape::kSend},
    {"Get", Shape::kSend},
    {"Rget", Shape::kSend},
    {"Accumulate", Shape::kSend},
    {"Raccumulate", Shape::kSend},
    {"Get_accumulate", Shape::kBufferAt4},
    {"Rget_accumulate", Shape::kBufferAt4},
    {"Psend", Shape::kPartitions},
    {"Precv", Shape::kPartitions},
    {"Mrecv", Shape::kBuffer},
    {"Fetch_and_op", Shape::kFetchAndOp},
    {"Compare_and_swap", Shape::kCompareAndSwap},
    {"Start", Shape::kStart},
    {"Startall", Shape::kStartAll},
    {"Barrier", Shape::kBarrier},
    {"Bcast", Shape::kBroadcast},
    {"Reduce", Shape::kReduce},
    {"Allreduce", Shape::kReduce},
    {"Scan", Shape::kReduce},
    {"Exscan", Shape::kReduce},
    {"Reduce_scatter", Shape::kReduceScatter},
    {"Reduce_scatter_block", Shape::kReduceScatterBlock},
    {"Gather", Shape::kGather},
    {"Gatherv", Shape::kGatherV},
    {"Scatter", Shape::kScatter},
    {"Scatterv", Shape::kScatterV},
    {"Allgather", Shape::kAllGather},
    {"Allgatherv", Shape::kAllGatherV},
    {"Alltoall", Shape::kAllToAll},
    {"Alltoallv", Shape::kAllToAllV},
    {"Alltoallw", Shape::kAllToAllW},
};

// A function's name, taken apart.
struct Signature {
  Shape shape = Shape::kNone;
  bool persistent = false;
  bool neighbors = false;
};

constexpr Shape shapeOfFileAccess(std::string_view name) {
  if (endsWith(name, "_end") || !(contains(name, "read") || contains(name, "write"))) {
    return Shape::kNone;
  }
  return contains(name, "_at") ? Shape::kBufferAt3 : Shape::kBufferAt2;
}

constexpr Signature signatureOf(std::string_view function) {
  std::string_view name = withoutEnd(function.substr(std::string_view("MPI_").size()), "_c");
  if (name == "Recv" || name == "Mrecv") return {Shape::kReceive};
  if (startsWith(name, "File_")) return {shapeOfFileAccess(name)};
  const bool persistent = endsWith(name, "_init") && name != "Session_init";
  Signature signature{Shape::kNone, persistent, contains(name, "eighbor_")};
  name = withoutEnd(name, "_init");
  if (signature.neighbors) {
    name.remove_prefix(name.find('_') + 1);
  } else if (startsWith(name, "I")) {
    name.remove_prefix(1);
  }
  constexpr char kLowerCase = 0x20;
  for (const NamedShape& known : kShapes) {
    if ((known.name[0] | kLowerCase) == (name[0] | kLowerCase) &&
        known.name.substr(1) == name.substr(1)) {
      signature.shape = known.shape;
    }
  }
  return signature;
}

constexpr bool hasRoot(std::string_view name, Shape shape) {
  const bool reducesToOne =
      shape == Shape::kReduce && contains(name, "educe") && !contains(name, "llreduce");
  return reducesToOne || shape == Shape::kBroadcast || shape == Shape::kGather ||
         shape == Shape::kGatherV || shape == Shape::kScatter || shape == Shape::kScatterV;
}

// The position of a collective's communicator. Its root, if it has one, comes just before.
constexpr size_t commIndex(Shape shape, bool rooted) {
  switch (shape) {
    case Shape::kBarrier:
      return 0;
    case Shape::kBroadcast:
      return 4;
    case Shape::kReduce:
      return rooted ? 6 : 5;
    case Shape::kReduceScatter:
    case Shape::kReduceScatterBlock:
      return 5;
    case Shape::kAllGather:
    case Shape::kAllToAll:
      return 6;
    case Shape::kGather:
    case Shape::kScatter:
    case Shape::kAllGatherV:
      return 7;
    default:
      return 8;
  }
}

}  // namespace rankgauge
