// Tells the watcher what a call waits for before it is made, and keeps the match table. Unlike the
// measurement this sees every call, also of a paused thread, since the counts must be exact.
#pragma once

#include "intercept/call_arguments.h"
#include "intercept/match_entries.h"

namespace rankgauge {

// The calling thread's, while the rank has a match table; otherwise null.
__attribute__((always_inline)) inline ThreadCounters* publishingThread() {
  if (__builtin_expect(recorder::matchTable == nullptr, false)) return nullptr;
  ThreadCounters* own = recorder::ownCounters;
  if (__builtin_expect(own != nullptr, true)) return own;
  own = recorder::countersOfNewThread();
  if (own == nullptr) recorder::matchTable->isInexact = true;
  return own;
}

// A Fortran routine's caller stays, and so does that of a call whose callback makes others.
inline void publishCaller(const void* caller) {
  ThreadCounters* own = publishingThread();
  if (own != nullptr && own->enteredAt.get() == 0) own->pending.caller = caller;
}

// Around a collective that Rankgauge carries out itself.
class PublishedCollective {
 public:
  PublishedCollective(int function, int64_t comm, int root, int64_t bytes)
      : own_(publishingThread()) {
    if (own_ == nullptr) return;
    PendingCall& pending = own_->pending;
    pending.operations[0].set(Operation::kCollective, comm, root, function);
    pending.operations[0].setSize(bytes, toLong(MPI_BYTE));
    pending.begin(function, PendingCall::kOneOperation, false);
    const recorder::MatchTable::Guard guard(*recorder::matchTable);
    recorder::matchTable->countCollective(pending.operations[0]);
  }
  ~PublishedCollective() {
    if (own_ == nullptr) return;
    own_->pending.isInside = false;
    own_->pending.steps.add(1);
  }
  PublishedCollective(const PublishedCollective&) = delete;
  PublishedCollective& operator=(const PublishedCollective&) = delete;

 private:
  ThreadCounters* own_;
};

template <Function kFunction>
inline constexpr bool kMakesType =
    kFunction == Function::Type_commit || kFunction == Function::Type_dup;

// A watchdog that aborts a hung job must leave it as it was.
template <Function kFunction>
inline constexpr bool kIsPublished = kMakesType<kFunction> ||
                                     (!kRoleOf<kFunction>.isQuery && kFunction != Function::Abort);

template <Function kFunction, class... Args>
class PublishedCall {
 public:
  using Arguments = CallArguments<kFunction, Args...>;

  // Just before the call. With no thread it does nothing.
  __attribute__((always_inline)) PublishedCall(Arguments& args, ThreadCounters* own)
      : args_(args), own_(own) {
    if (__builtin_expect(own_ != nullptr, true)) begin();
  }
  PublishedCall(const PublishedCall&) = delete;
  PublishedCall& operator=(const PublishedCall&) = delete;

  // Also when a program's error handler throws through MPI.
  __attribute__((always_inline)) ~PublishedCall() {
    if (__builtin_expect(own_ != nullptr, false)) end(MPI_ERR_OTHER);
  }

  __attribute__((always_inline)) void end(int code) {
    if (__builtin_expect(own_ == nullptr, false)) return;
    const bool succeeded = __builtin_expect(code == MPI_SUCCESS, true);
    if (kBlocks) own_->pending.isInside = false;
    if (!succeeded || !args_.isFailedPoll()) {
      if (succeeded) updateTable();
      if constexpr (kIsMessage || kIsCollective) {
        if (!succeeded) markInexact(communicator());
      }
      if (!kRole.isQuery) own_->pending.steps.add(1);
    }
    own_ = nullptr;
  }

 private:
  using Guard = recorder::MatchTable::Guard;

  static constexpr Signature kSignature = Arguments::kSignature;
  static constexpr Role kRole = Arguments::kRole;
  static constexpr Shape kShape = kSignature.shape;

  static constexpr bool isOneOf(std::string_view names) {
    return isListed(
        withoutEnd(std::string_view(kFunctionNames[indexOf(kFunction)]).substr(4), "_c"), names);
  }

  static constexpr bool kIsMessage = kRole.awaits == Awaits::kRanks && kShape != Shape::kPartitions;
  static constexpr bool kSends = kIsMessage && kRole.to != kAbsent;
  static constexpr bool kReceives = kIsMessage && kRole.from != kAbsent;
  static constexpr bool kIsBuffered = isOneOf(" Bsend Ibsend Bsend_init ");
  static constexpr bool kLeavesMessage = isOneOf(" Probe Iprobe ");
  static constexpr bool kIsMadeByMembers = isOneOf(
      " Comm_create_group Intercomm_create Comm_create_from_group Intercomm_create_from_groups ");
  static constexpr bool kIsLateCopy = isOneOf(" Comm_idup Comm_idup_with_info ");
  static constexpr bool kIsCollective = kIsLateCopy || kRole.awaits == Awaits::kNeighbors ||
                                        (kRole.awaits == Awaits::kMembers && !kIsMadeByMembers);
  static constexpr bool kMakesCommunicator = isOneOf(
      " Comm_dup Comm_dup_with_info Comm_split Comm_split_type Comm_create Cart_create Cart_sub "
      "Graph_create Dist_graph_create Dist_graph_create_adjacent Intercomm_merge ");
  static constexpr bool kFreesCommunicator = isOneOf(" Comm_free Comm_disconnect ");
  // Whether it has operations, and waits for them or polls them.
  static constexpr bool kBlocks =
      kRole.completes() || ((kIsMessage || kIsCollective) && !kRole.makesRequest);

  template <int kIndex>
  auto& at() {
    return args_.template at<kIndex>();
  }

  static recorder::MatchTable& table() { return *recorder::matchTable; }

  __attribute__((noinline, cold)) static void markInexact(int64_t comm) {
    const Guard guard(table());
    table().communicator(comm).isInexact = true;
  }

  __attribute__((always_inline)) void begin() {
    PendingCall& pending = own_->pending;
    if (kRole.isQuery) return;
    if (__builtin_expect(pending.isInside, false)) return leaveToOuterCall();
    if constexpr (kBlocks) {
      constexpr PendingCall::Form kForm =
          kRole.awaits == Awaits::kAny || kRole.awaits == Awaits::kSome ? PendingCall::kAnyRequest
          : kRole.completes()                                           ? PendingCall::kAllRequests
          : kSends && kReceives ? PendingCall::kTwoOperations
                                : PendingCall::kOneOperation;
      pending.begin(functionIds[indexOf(kFunction)], kForm, kRole.polls());
      publishOperations(pending);
    } else if constexpr (kRole.makesRequest) {
      if constexpr (kIsMessage || kIsCollective) countStarted();
    } else if constexpr (!kRole.polls()) {
      pending.steps.add(1);
      if constexpr (kFreesCommunicator) freed_ = at<0>() == nullptr ? 0 : toLong(*at<0>());
    }
  }

  // MPI may carry out a call by others in its communicator, which its partners need not do. Any
  // other comes from a callback of the program's, and so does one that copying an attribute makes.
  __attribute__((always_inline)) void leaveToOuterCall() {
    if constexpr (kIsMessage || kIsCollective) {
      const PendingCall& outer = own_->pending;
      if (outer.form >= PendingCall::kAllRequests || outer.operations[0].comm != communicator() ||
          outer.function == functionIds[indexOf(Function::Comm_dup)] ||
          outer.function == functionIds[indexOf(Function::Comm_dup_with_info)])
        markInexact(communicator());
    }
    if (!kRole.polls()) own_->pending.steps.add(1);
    own_ = nullptr;
  }

  __attribute__((always_inline)) void publishOperations(PendingCall& pending) {
    if constexpr (kRole.completes()) {
      pending.requests = args_.requests();
      pending.requestCount = args_.requestCount();
      learnsSenders_ = table().openWildcards > 0;
      if (!learnsSenders_) return;
      args_.saveRequests();
      args_.wantStatusesIfSafe();
    } else if constexpr (kIsCollective) {
      const Guard guard(table());
      table().countCollective(setCollective(pending.operations[0]));
    } else if constexpr (kReceives && (kLeavesMessage || kRole.polls())) {
      setMessage<kRole.from>(pending.operations[0], Operation::kProbe).ordinal = 0;
      if (!kLeavesMessage) args_.wantStatus();
    } else {
      const Guard guard(table());
      if constexpr (kReceives) {
        count(setMessage<kRole.from>(pending.operations[0], Operation::kReceive));
        if (pending.operations[0].isWildcard()) args_.wantStatus();
      }
      if constexpr (kSends) {
        count(setMessage<kRole.to>(pending.operations[kReceives ? 1 : 0], Operation::kSend));
        if (kIsBuffered) pending.operations[0].kind = Operation::kUnknown;
      }
    }
  }

  __attribute__((always_inline)) void updateTable() {
    if constexpr (kRole.completes()) {
      if (learnsSenders_) countSenders(args_.completion());
    } else if constexpr (kRole.makesRequest) {
      rememberRequest();
    } else if constexpr (kReceives && !kLeavesMessage) {
      countOwnSender(own_->pending.operations[0]);
    } else if constexpr (kShape == Shape::kStart) {
      start(1, at<0>());
    } else if constexpr (kShape == Shape::kStartAll) {
      start(at<0>(), at<1>());
    } else if constexpr (kFunction == Function::Cancel) {
      const Guard guard(table());
      table().cancel(toLong(*at<0>()));
    } else if constexpr (kMakesCommunicator) {
      addMadeByCollective(*at<kLast>(), *at<kLast>(), own_->pending.operations[0]);
    } else if constexpr (kIsMadeByMembers) {
      addMadeByMembers(*at<kLast>(), tagOfMembers());
    } else if constexpr (kFreesCommunicator) {
      const Guard guard(table());
      table().retire(freed_);
    } else if constexpr (kFunction == Function::Comm_set_name) {
      noteName(at<0>(), at<1>());
    } else if constexpr (kMakesType<kFunction>) {
      noteSize(*at<kLast>());
    }
  }

  int tagOfMembers() {
    if constexpr (kFunction == Function::Comm_create_group) return at<2>();
    if constexpr (kFunction == Function::Intercomm_create) return at<4>();
    return 0;
  }

  int64_t communicator() { return toLong(at < kIsLateCopy ? 0 : kRole.object > ()); }

  // The tag follows the rank, and the count and the type come before it unless it is a probe's.
  template <int kRank>
  __attribute__((always_inline)) Operation& setMessage(Operation& into, Operation::Kind kind) {
    const int rank = at<kRank>();
    static_assert(MPI_ANY_TAG == kAny);
    into.set(kind, communicator(), rank, at<kRank + 1>());
    if (__builtin_expect(rank < 0, false)) {
      into.rank = kAny;
      if (rank == MPI_PROC_NULL) into.kind = Operation::kNone;
    }
    if constexpr (kRank > 0) {
      constexpr int kCount = kRank == kReplaces.from ? 1 : kRank - 2;
      into.setSize(at<kCount>(), toLong(at<kCount + 1>()));
    } else {
      into.count = 0;
    }
    return into;
  }

  __attribute__((always_inline)) Operation& setCollective(Operation& into) {
    int root = kAny;
    if constexpr (Arguments::kHasRoot) root = at<kRole.object - 1>();
    into.set(Operation::kCollective, communicator(), root, functionIds[indexOf(kFunction)]);
    if constexpr (kShape == Shape::kBroadcast || kShape == Shape::kReduce) {
      constexpr int kCount = kShape == Shape::kBroadcast ? 1 : 2;
      into.setSize(at<kCount>(), toLong(at<kCount + 1>()));
    } else {
      into.count = kShape == Shape::kBarrier ? 0 : -1;
    }
    return into;
  }

  __attribute__((always_inline)) static void count(Operation& message) {
    if (__builtin_expect(message.kind != Operation::kNone, true)) table().countMessage(message);
  }

  // MPI_Improbe takes its message only if it succeeds.
  __attribute__((always_inline)) void countOwnSender(Operation& received) {
    if (!kRole.polls() && !received.isWildcard()) return;
    if (received.kind == Operation::kNone) return;
    const Guard guard(table());
    if (kRole.polls()) table().countMessage(received);
    const MPI_Status& status = *at<kLast>();
    if (received.isWildcard()) table().countSender(received, status.MPI_SOURCE, status.MPI_TAG);
  }

  // Before the call, where it overlaps with MPI's own work.
  __attribute__((always_inline)) void countStarted() {
    const Guard guard(table());
    if constexpr (kIsCollective) table().countCollective(setCollective(started_));
    if constexpr (kReceives)
      countUnlessPersistent(setMessage<kRole.from>(started_, Operation::kReceive));
    if constexpr (kSends) countUnlessPersistent(setMessage<kRole.to>(started_, Operation::kSend));
  }

  __attribute__((always_inline)) static void countUnlessPersistent(Operation& message) {
    message.ordinal = 0;
    if (!kSignature.persistent) count(message);
  }

  __attribute__((always_inline)) void rememberRequest() {
    // Persistent collectives may be started in any order, and an exchange has two operations.
    constexpr bool kIsKnown = kIsCollective ? !kSignature.persistent : kSends != kReceives;
    {
      const Guard guard(table());
      recorder::StartedOperation& entry =
          table().remember(toLong(*at<kLast>()), kIsBuffered, kSignature.persistent);
      if constexpr (kIsKnown) entry.operation = started_;
      if constexpr (kIsKnown && kReceives && !kSignature.persistent) table().noteReceive(entry);
    }
    if constexpr (kIsLateCopy) addMadeByCollective(*at<sizeof...(Args) - 2>(), at<0>(), started_);
  }

  static void start(int count, const MPI_Request* requests) {
    const Guard guard(table());
    for (int i = 0; i < count; ++i) {
      recorder::StartedOperation& entry = table().entryOf(toLong(requests[i]));
      if (entry.request == toLong(requests[i]) && entry.isPersistent) {
        table().start(entry);
      } else {
        table().isInexact = true;
      }
    }
  }

  static void countSenders(const Completion& done) {
    if (done.statuses == nullptr) return;
    const Guard guard(table());
    for (int i = 0; i < done.count; ++i) {
      const int index = done.indices == nullptr ? i : done.indices[i];
      if (index < 0 || index >= std::min(done.requestCount, kMaxRequests)) continue;
      const MPI_Status& status = done.statuses[i];
      table().complete(toLong(done.requests[index]), wasCancelled(status) ? -1 : status.MPI_SOURCE,
                       status.MPI_TAG);
    }
  }

  Arguments& args_;
  // Null if nothing is published.
  ThreadCounters* own_;
  bool learnsSenders_ = false;
  int64_t freed_ = 0;
  // Of a call that makes a request.
  Operation started_{};
};

}  // namespace rankgauge
