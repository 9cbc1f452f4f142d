#include "intercept/awaited.h"

#include <algorithm>

#include "base/errors.h"
#include "intercept/communicators.h"
#include "intercept/requests.h"
#include "sampling/call_sites.h"

namespace rankgauge {

bool areSmallMessages(const Completion& polled) {
  constexpr uint64_t kCopiedInMicroseconds = 64 << 10;
  return polled.requestCount <= kMaxRequests &&
         std::all_of(polled.requests, polled.requests + polled.requestCount, [](auto request) {
           if (request == MPI_REQUEST_NULL) return true;
           const RequestFacts facts = startedRequests.find(toLong(request));
           return facts.kind != RequestFacts::kOther && facts.bytes <= kCopiedInMicroseconds;
         });
}

void Awaited::add(const Completion& completion) {
  setSize(false);
  onlySendsLarge_ = completion.requestCount <= kMaxRequests;
  if (completion.requestCount > kMaxRequests) add(kAllRanks);
  for (int i = 0; i < completion.count; ++i) {
    const int index = completion.indices == nullptr ? i : completion.indices[i];
    if (index < 0 || index >= std::min(completion.requestCount, kMaxRequests)) continue;
    if (completion.requests[index] == MPI_REQUEST_NULL) continue;
    RequestFacts facts = startedRequests.find(toLong(completion.requests[index]));
    const bool isWildcard = facts.kind == RequestFacts::kWildcardReceive;
    if (completion.statuses != nullptr && (isWildcard || facts.kind == RequestFacts::kReceive)) {
      const MPI_Status& status = completion.statuses[i];
      facts.isLarge = static_cast<uint64_t>(receivedBytes(status)) > kLargestSmallMessage;
      const Peer source = isWildcard && status.MPI_SOURCE >= 0
                              ? peerIfAlive(facts.comm, status.MPI_SOURCE)
                              : kNoPeer;
      if (source != kNoPeer) facts.peer = source;
    }
    if (facts.isLarge) setSize(true);
    onlySendsLarge_ = onlySendsLarge_ && facts.isLarge && facts.kind == RequestFacts::kSend;
    if (completion.requestCount <= kMaxRequests) add(facts.peer);
  }
}

void Awaited::describe(const void* caller) {
  const int programsError = errno;
  const int error = errorOf([&] {
    std::vector<Peer> peers;
    if (laterKind_ == Awaits::kNeighbors) peers = neighborsOf(commOf(laterObject_));
    if (laterKind_ == Awaits::kWindow) add(membersOfWindow(windowOf(laterObject_)));
    if (laterKind_ == Awaits::kFile) add(membersOfFile(fromLong<MPI_File>(laterObject_)));
    peers.insert(peers.end(), peers_, peers_ + count_);
    peers.erase(std::remove(peers.begin(), peers.end(), kNoPeer), peers.end());
    std::sort(peers.begin(), peers.end());
    peers.erase(std::unique(peers.begin(), peers.end()), peers.end());
    recorder::describeCall(
        {activity_, siteOf(caller), peers.data(), peers.size(), onlySendsLarge_});
  });
  if (error != 0) recorder::describeCall({activity_, "", &kAllRanks, 1, false});
  errno = programsError;
}

}  // namespace rankgauge
