// What a thread publishes before an MPI call, so that its watcher can tell what it waits for.
#pragma once

#include <cstdint>

#include "recorder/counter.h"

namespace rankgauge {

// As a rank, a tag or a root.
constexpr int32_t kAny = -1;

// A message or a collective, in the program's own arguments: nothing has checked them yet.
struct Operation {
  enum Kind : int32_t {
    kNone,  // It waits for no other rank.
    kUnknown,
    kSend,
    kReceive,
    kProbe,
    kCollective,
  };

  Kind kind;
  // Of a collective: its root, and its function's id.
  int32_t rank;
  int32_t tag;
  int32_t count;
  int64_t comm;
  int64_t type;
  // Which of its channel's messages or its communicator's collectives it is, from 1.
  // A request has 0 while it is inactive, and -1 once it has been cancelled.
  int64_t ordinal;

  // In place, since copying a new one as a whole would wait for its stores.
  void set(Kind what, int64_t handle, int32_t peer, int32_t label) {
    kind = what;
    comm = handle;
    rank = peer;
    tag = label;
  }
  void setSize(int64_t elements, int64_t handle) {
    count = static_cast<int32_t>(std::min<int64_t>(elements, INT32_MAX));
    type = handle;
  }

  bool isMessage() const { return kind == kSend || kind == kReceive; }
  // For a message.
  bool isWildcard() const { return (rank | tag) < 0; }
};

struct PendingCall {
  enum Form : uint8_t { kOneOperation, kTwoOperations, kAllRequests, kAnyRequest };

  // Changes whenever the thread gets on: not for a query, or a poll that fails.
  Counter steps;
  // The program's latest call, whether or not it has operations.
  const void* caller;
  // The rest is of the latest call that has operations, and stays after it.
  int32_t function;
  bool isInside;
  bool isPoll;
  Form form;
  const void* requests;
  int32_t requestCount;
  Operation operations[2];

  void begin(int32_t id, Form operandsForm, bool polls) {
    function = id;
    isInside = true;
    isPoll = polls;
    form = operandsForm;
  }

  // Also changes when a call begins that blocks.
  int64_t progress() const { return 2 * steps.get() + (isInside && !isPoll ? 1 : 0); }
};

}  // namespace rankgauge
