// What a call's arguments tell of its bytes and its peers, once it has succeeded.
#pragma once

#include "intercept/call_arguments.h"
#include "intercept/communicators.h"
#include "intercept/mpi_files.h"
#include "intercept/payload.h"

namespace rankgauge {

// A window's data moves when it is synchronized, so those calls get the size of the last access.
inline std::atomic<bool> lastAccessWasLarge;

template <Function kFunction, class... Args>
class TrackedCall {
 public:
  using Arguments = CallArguments<kFunction, Args...>;

  explicit TrackedCall(Arguments& args) : args_(args) {}

  // Just before the call.
  __attribute__((always_inline)) void prepare() {
    if constexpr (kRole.frees) {
      noteFreeing(at<0>());
    } else if constexpr (kFunction == Function::File_close) {
      args_.scratch.file = at<0>() == nullptr ? MPI_FILE_NULL : *at<0>();
    } else if constexpr (kRole.completes()) {
      args_.saveRequests();
      if (__builtin_expect(wantsStatuses.load(std::memory_order_relaxed), false))
        args_.wantStatusesIfSafe();
    } else if constexpr (Arguments::kHasStatus && kRole.to != kAbsent) {
      // Filling a status costs MPI time, and an exchange has the size of what it sends.
      if (at<kRole.from>() == MPI_ANY_SOURCE) args_.wantStatus();
    } else if constexpr (Arguments::kHasStatus || kSignature.shape == Shape::kReceive) {
      args_.wantStatus();
    }
  }

  // Also counts the call's messages, and remembers its requests. `own` is null in a call that does
  // not count, which is tracked only if it makes a persistent request.
  __attribute__((always_inline)) Payload track(ThreadCounters* own) {
    Payload payload = payloadOf(own);
    if constexpr (kRole.accessesFile) countFileAccess(payload.bytes);
    if constexpr (kSignature.persistent) {
      persistentRequests.remember(toLong(*at<kLast>()), factsOf(payload, peerOf));
      payload.bytes = 0;
    } else if constexpr (kSignature.shape == Shape::kStart) {
      payload = start(*own, 1, at<0>());
    } else if constexpr (kSignature.shape == Shape::kStartAll) {
      payload = start(*own, at<0>(), at<1>());
    } else if constexpr (kRole.to != kAbsent && kRole.from == kAbsent) {
      const KnownPeer& to = knownPeer(*own, args_.object(), at<kRole.to>());
      count(*to.sent, payload.bytes);
      if constexpr (kRole.makesRequest) {
        const auto receiver = [&to](int64_t /*comm*/, int /*rank*/) { return to.peer; };
        startedRequests.remember(toLong(*at<kLast>()), factsOf(payload, receiver));
      }
    } else {
      if constexpr (kRole.to != kAbsent) {
        count(*knownPeer(*own, args_.object(), at<kRole.to>()).sent, payload.bytes);
      }
      if constexpr (kRole.makesRequest) {
        startedRequests.remember(toLong(*at<kLast>()), factsOf(payload, cached(*own)));
      } else if constexpr (kRole.awaits == Awaits::kMembers && kSignature.shape == Shape::kNone) {
        knownPeer(*own, args_.object(), kMembers);
      } else if constexpr (kRole.awaits == Awaits::kWindow && kSignature.shape != Shape::kNone) {
        lastAccessWasLarge.store(isLarge(payload), std::memory_order_relaxed);
      }
    }
    return payload;
  }

  __attribute__((always_inline)) CallOutcome outcome(const ThreadCounters& own) {
    if constexpr (kRole.isQuery) {
      return own.outcomeOfQuery();
    } else if constexpr (kRole.polls()) {
      if (args_.isFailedPoll()) return CallOutcome::kFailedPoll;
      if (hadNothingToComplete() && own.lastCallWasFailedPoll()) return CallOutcome::kIdlePoll;
    }
    return CallOutcome::kDone;
  }

  __attribute__((always_inline)) void findAwaited(ThreadCounters& own, Payload payload,
                                                  Awaited& awaited) {
    if (kRole.movesMessages) awaited.setSize(isLarge(payload) && !kOnlyPostsReceive);
    if constexpr (kRole.completes()) {
      awaited.add(args_.completion());
    } else if constexpr (kRole.makesRequest || kRole.awaits == Awaits::kNothing) {
      return;
    } else if constexpr (kRole.awaits == Awaits::kRanks) {
      findRanks(own, awaited);
    } else if constexpr (kRole.awaits == Awaits::kMembers) {
      awaited.add(knownPeer(own, args_.object(), kMembers).peer);
    } else if constexpr (kRole.awaits == Awaits::kAllRanks) {
      awaited.add(kAllRanks);
    } else {
      // A large access takes long for its copying, and leaves waiting to the synchronization.
      if (kRole.awaits == Awaits::kWindow && isLarge(payload)) return;
      if (kRole.awaits == Awaits::kWindow) awaited.setSize(lastAccessWasLarge);
      awaited.addLater(kRole.awaits, args_.object());
    }
  }

 private:
  static constexpr Signature kSignature = Arguments::kSignature;
  static constexpr Role kRole = Arguments::kRole;
  static constexpr bool kOnlyPostsReceive =
      kRole.makesRequest && kRole.from != kAbsent && kRole.to == kAbsent;

  template <int kIndex>
  auto& at() {
    return args_.template at<kIndex>();
  }

  void countFileAccess(uint64_t bytes) {
    constexpr FileAccess kAccess = fileAccessOf(kFunctionNames[indexOf(kFunction)]);
    if constexpr (kFunction == Function::File_open) {
      mpiFiles.remember(*at<kLast>(), at<1>());
      mpiFiles.count(*at<kLast>(), kAccess, 0);
    } else if constexpr (kFunction == Function::File_close) {
      mpiFiles.count(args_.scratch.file, kAccess, 0);
    } else if constexpr (std::is_same_v<decltype(at<0>()), MPI_File&>) {
      mpiFiles.count(at<0>(), kAccess, bytes);
    }
  }

  // Of a poll that has succeeded: its requests were all null or inactive.
  bool hadNothingToComplete() {
    if constexpr (kRole.awaits == Awaits::kAny || kRole.awaits == Awaits::kSome) {
      return *at<2>() == MPI_UNDEFINED;
    } else if constexpr (kRole.completes()) {
      bool nothing = args_.requestCount() <= kMaxRequests;
      for (int i = 0; nothing && i < args_.requestCount(); ++i) {
        const MPI_Request request = args_.scratch.requests[i];
        nothing = request == MPI_REQUEST_NULL ||
                  (args_.requests()[i] == request && startedRequests.report(toLong(request)));
      }
      return nothing;
    }
    return false;
  }

  template <class Handle>
  static void noteFreeing(const Handle* handle) {
    if (handle == nullptr) return;
    freedHandles.note(toLong(*handle), [&]() -> uint64_t {
      if constexpr (kFunction == Function::Type_free) {
        if (*handle != MPI_DATATYPE_NULL) return sizeOfLiving(*handle);
      }
      return 0;
    });
  }

  // Asking for a communicator's members also makes this rank known as one of them.
  __attribute__((always_inline)) Payload payloadOf(ThreadCounters* own) {
    if constexpr (kSignature.shape >= Shape::kBarrier) {
      int size = 0;
      if (kSignature.persistent) {
        PMPI_Comm_size(commOf(args_.object()), &size);
      } else {
        size = knownPeer(*own, args_.object(), kMembers).commSize;
      }
      return collectivePayload<kSignature.shape, Arguments::kHasRoot, kSignature.neighbors>(
          args_.all, size);
    } else {
      return pointPayload<kSignature.shape>(args_.all);
    }
  }

  static auto cached(ThreadCounters& own) {
    return [&own](int64_t comm, int rank) { return knownPeer(own, comm, rank).peer; };
  }

  static void count(SentMessages& sent, uint64_t bytes) {
    sent.count.add(1);
    sent.bytes.add(static_cast<int64_t>(bytes));
  }

  // An all-to-all's bytes are those of all its blocks.
  static bool isLarge(Payload payload) {
    constexpr bool kHasBlocks = kSignature.shape >= Shape::kAllToAll && !kSignature.neighbors;
    return payload.bytes > kLargestSmallMessage * (kHasBlocks ? payload.commSize : 1);
  }

  template <class PeerOf>
  RequestFacts factsOf(Payload payload, PeerOf peerOf) {
    RequestFacts facts{0, payload.bytes, kNoPeer, RequestFacts::kOther, isLarge(payload)};
    if constexpr (kRole.from != kAbsent) {
      const bool isWildcard = at<kRole.from>() == MPI_ANY_SOURCE;
      facts.comm = args_.object();
      facts.peer = peerOf(args_.object(), at<kRole.from>());
      // MPICH 4.0 leaves the status of an exchange as it was.
      if (kRole.to != kAbsent) return facts;
      facts.kind = isWildcard ? RequestFacts::kWildcardReceive : RequestFacts::kReceive;
      if ((isWildcard || facts.isLarge) && !wantsStatuses.load(std::memory_order_relaxed))
        wantsStatuses = true;
    } else if constexpr (kRole.to != kAbsent) {
      facts.peer = peerOf(args_.object(), at<kRole.to>());
      facts.kind = RequestFacts::kSend;
    } else if constexpr (kRole.object != kAbsent) {
      facts.peer = peerOf(args_.object(), kMembers);
    } else if (kRole.awaits == Awaits::kAllRanks) {
      facts.peer = kAllRanks;
    }
    if (kSignature.persistent && payload.commSize == kProcNull)
      facts.kind = RequestFacts::kProcNull;
    return facts;
  }

  static Payload start(ThreadCounters& own, int requestCount, const MPI_Request* requests) {
    Payload payload{0, requestCount > 0 ? kProcNull : 0};
    for (int i = 0; i < requestCount; ++i) {
      const RequestFacts facts = persistentRequests.find(toLong(requests[i]));
      startedRequests.remember(toLong(requests[i]), facts);
      if (facts.kind != RequestFacts::kProcNull) payload = {payload.bytes + facts.bytes, 0};
      if (facts.kind == RequestFacts::kSend && facts.peer >= 0)
        count(*knownPeer(own, kWorldRanks, facts.peer).sent, facts.bytes);
    }
    return payload;
  }

  void findRanks(ThreadCounters& own, Awaited& awaited) {
    if constexpr (kRole.to != kAbsent)
      awaited.add(knownPeer(own, args_.object(), at<kRole.to>()).peer);
    if constexpr (kRole.from != kAbsent) {
      const bool hasCome = !args_.isFailedPoll() && at<kRole.from>() != MPI_PROC_NULL &&
                           at<kLast>() != MPI_STATUS_IGNORE;
      const MPI_Status* status = at<kLast>();
      awaited.add(
          knownPeer(own, args_.object(), hasCome ? status->MPI_SOURCE : at<kRole.from>()).peer);
      if (hasCome && static_cast<uint64_t>(receivedBytes(*status)) > kLargestSmallMessage)
        awaited.setSize(true);
    }
  }

  Arguments& args_;
};

}  // namespace rankgauge
