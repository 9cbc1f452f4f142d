// One call's arguments, by what they mean.
#pragma once

#include <cstring>
#include <tuple>
#include <utility>

#include "intercept/awaited.h"
#include "intercept/functions.h"
#include "intercept/requests.h"

namespace rankgauge {

template <Function kFunction>
inline constexpr Signature kSignatureOf = signatureOf(kFunctionNames[indexOf(kFunction)]);
template <Function kFunction>
inline constexpr Role kRoleOf = roleOf(kFunctionNames[indexOf(kFunction)]);

// What must outlast a call, apart from the arguments so that those can stay in registers. It is
// not initialized, which would cost as much as the rest of the hook.
template <Function kFunction>
struct CallScratch {
  static constexpr int kSize = kRoleOf<kFunction>.awaits > Awaits::kOne ? kMaxRequests : 1;

  MPI_File file;
  MPI_Request requests[kSize];
  MPI_Status statuses[kRoleOf<kFunction>.awaits > Awaits::kAny ? kSize : 1];
};

template <Function kFunction, class... Args>
class CallArguments {
 public:
  static constexpr Signature kSignature = kSignatureOf<kFunction>;
  static constexpr Role kRole = kRoleOf<kFunction>;
  static constexpr bool kHasRoot = hasRoot(kFunctionNames[indexOf(kFunction)], kSignature.shape);
  static constexpr bool kHasStatus = kRole.from != kAbsent && !kRole.makesRequest;

  CallScratch<kFunction>& scratch;
  std::tuple<Args...> all;
  bool hasSavedRequests = false;

  template <int kIndex>
  auto& at() {
    return std::get < kIndex == kLast ? sizeof...(Args) - 1 : kIndex > (all);
  }

  int64_t object() { return toLong(at<kRole.object>()); }

  bool isFailedPoll() {
    if constexpr (kRole.polls()) return *at<kRole.flag>() == 0;
    return false;
  }

  // MPI_STATUS_IGNORE and MPI_STATUSES_IGNORE are the same in both families.
  void wantStatus() {
    if (at<kLast>() == MPI_STATUS_IGNORE) at<kLast>() = scratch.statuses;
  }

  // Given statuses, Open MPI's MPI_Waitall and MPI_Testall overlook a persistent request's error.
  void wantStatusesIfSafe() {
    if (requestCount() <= kMaxRequests &&
        !(kIsOpenMpi && kRole.awaits == Awaits::kAll && persistentRequests.exist()))
      wantStatus();
  }

  int requestCount() {
    if constexpr (kRole.awaits != Awaits::kOne) return at<0>();
    return 1;
  }

  const MPI_Request* requests() {
    if constexpr (kFunction == Function::Request_get_status) {
      return &at<0>();
    } else {
      return at < kRole.awaits == Awaits::kOne ? 0 : 1 > ();
    }
  }

  // MPI overwrites the handles of those that it completes.
  void saveRequests() {
    const MPI_Request* given = requests();
    if (given == nullptr || std::exchange(hasSavedRequests, true)) return;
    if constexpr (CallScratch<kFunction>::kSize > 1) {
      // A loop of polls mostly has a few, which two overlapping copies cover.
      const int last = requestCount() - 2;
      if (last >= 0 && last <= 2) {
        memcpy(scratch.requests, given, sizeof(MPI_Request[2]));
        memcpy(scratch.requests + last, given + last, sizeof(MPI_Request[2]));
        return;
      }
    }
    for (int i = 0; i < requestCount() && i < kMaxRequests; ++i) {
      scratch.requests[i] = given[i];
      // Otherwise the loop becomes a block copy, which is slow to start.
      asm("");
    }
  }

  // After saveRequests and the call.
  Completion completion() {
    Completion done{scratch.requests, requestCount(), requestCount(), nullptr, nullptr};
    if (isFailedPoll()) return done;
    if (at<kLast>() != MPI_STATUS_IGNORE) done.statuses = at<kLast>();
    if constexpr (kRole.awaits == Awaits::kAny) {
      done.count = 1;
      done.indices = at<2>();
    } else if constexpr (kRole.awaits == Awaits::kSome) {
      done.count = *at<2>();
      done.indices = at<3>();
    }
    return done;
  }
};

}  // namespace rankgauge
