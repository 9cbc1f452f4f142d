#include "collectives/direct_reads.h"

#include <sys/uio.h>
#include <unistd.h>

#include "abi/predefined.h"
#include "collectives/reductions.h"
#include "collectives/steps.h"
#include "collectives/within_node.h"
#include "recorder/clock.h"

namespace rankgauge::collectives {
namespace {

using Kind = SharedSegment::Kind;

// Below this, the system call costs more than a second copy.
constexpr int64_t kLeastBytes = 16 << 10;
// Of so many calls the first few are trials, which take the two ways in turn.
constexpr int64_t kCallsPerDecision = 1024;
constexpr int64_t kTrials = 6;
// The kernel moves less than 2 GiB in one call.
constexpr int64_t kMostAtOnce = 1 << 30;

// What a rank offers. In another PID namespace its number may be another process's, so a reader
// also reads the offer from that process, and compares.
struct Offer {
  int64_t process;
  const Offer* self;
  const char* data;
  int64_t madeAt;
};

struct Part {
  int64_t from;
  char* to;
  int64_t bytes;
};

bool readFrom(const Offer& offer, const Part& part) {
  for (int64_t done = 0; done < part.bytes; done += kMostAtOnce) {
    Offer found{};
    const auto bytes = static_cast<size_t>(pieceOf(part.bytes, done, kMostAtOnce));
    const iovec own[] = {{&found, sizeof found}, {part.to + done, bytes}};
    const iovec other[] = {{const_cast<Offer*>(offer.self), sizeof found},
                           {const_cast<char*>(offer.data + part.from + done), bytes}};
    if (process_vm_readv(static_cast<pid_t>(offer.process), own, 2, other, 2, 0) !=
            static_cast<ssize_t>(sizeof found + bytes) ||
        memcmp(&found, &offer, sizeof found) != 0)
      return false;
  }
  return true;
}

// Returns whether every rank could read its parts, and only when none reads this rank's any more.
template <class PartOf>
bool readParts(SharedSegment& segment, const char* data, PartOf partOf) {
  static const int64_t process = getpid();
  Offer offer{process, nullptr, data, processorCounter()};
  offer.self = &offer;
  beginWith(segment, reinterpret_cast<const char*>(&offer), sizeof offer);
  const Part own = partOf(segment.rank());
  if (own.to != data + own.from) memcpy(own.to, data + own.from, own.bytes);
  int8_t succeeded = 1;
  forEachPeer(segment, [&](int rank) {
    Offer other{};
    copySlot(segment, rank, reinterpret_cast<char*>(&other), sizeof other);
    if (!segment.isOutOfStep() && !readFrom(other, partOf(rank))) succeeded = 0;
  });
  if (segment.isOutOfStep()) return true;
  char* flag = reinterpret_cast<char*>(&succeeded);
  allReduce(segment, flag, flag, 1, operatorOf(TYPE_BYTE, OP_MIN));
  return succeeded != 0 || segment.isOutOfStep();
}

size_t powerOf(int64_t bytes) { return 63 - __builtin_clzll(bytes); }

}  // namespace

template <class BySlots, class Directly>
void DirectReads::choose(SharedSegment& segment, Trials& trials, BySlots bySlots,
                         Directly directly) {
  const int64_t call = trials.calls++ % kCallsPerDecision;
  const bool isTrial = call < kTrials;
  const bool readsDirectly = isTrial ? call % 2 == 1 : trials.nanos[1] < trials.nanos[0];
  if (call == 0) trials.nanos = {INT64_MAX, INT64_MAX};
  // The wait for a late rank must not count.
  if (isTrial) barrier(segment);
  const int64_t start = isTrial ? monotonicNanos() : 0;
  if (readsDirectly && !segment.isOutOfStep()) refused_ = !directly();
  if ((!readsDirectly || refused_) && !segment.isOutOfStep()) bySlots();
  if (!isTrial || segment.isOutOfStep()) return;
  int64_t nanos = monotonicNanos() - start;
  char* slowest = reinterpret_cast<char*>(&nanos);
  allReduce(segment, slowest, slowest, sizeof nanos, operatorOf(TYPE_LONG, OP_MAX));
  trials.nanos[readsDirectly ? 1 : 0] = std::min(trials.nanos[readsDirectly ? 1 : 0], nanos);
}

void DirectReads::allGather(SharedSegment& segment, const char* own, const Layout& blocks) {
  const auto bySlots = [&] { collectives::allGather(segment, own, blocks); };
  // Among more ranks the copy into a slot is a small part, and readers would queue for one owner.
  if (refused_ || blocks.size == 1 || blocks.size > kMostFlatRanks ||
      blocks.largest() < kLeastBytes)
    return bySlots();
  choose(segment, ofAllGather_[powerOf(blocks.largest())], bySlots, [&] {
    segment.describeCall(Kind::kAllGather, blocks.digest(), 1);
    return readParts(segment, own, [&](int rank) {
      return Part{0, blocks.at(rank), blocks.bytes[rank]};
    });
  });
}

void DirectReads::allToAll(SharedSegment& segment, const char* send, char* receive, int64_t bytes) {
  const auto bySlots = [&] { collectives::allToAll(segment, send, receive, bytes); };
  if (refused_ || segment.size() == 1 || bytes < kLeastBytes) return bySlots();
  choose(segment, ofAllToAll_[powerOf(bytes)], bySlots, [&] {
    segment.describeCall(Kind::kAllToAll, bytes, 1);
    return readParts(segment, send, [&](int rank) {
      return Part{segment.rank() * bytes, receive + rank * bytes, bytes};
    });
  });
}

}  // namespace rankgauge::collectives
