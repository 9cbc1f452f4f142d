// MPI for Java. JavaCPP parses this header, since it cannot digest mpi.h; one implementation is
// built per MPI family. Handles and addresses are 64-bit integers, and counts are 64 bits wide on
// every MPI. A function that returns int returns MPI's error code, and leaves its results in the
// 64-bit words at the address `out`.
#pragma once

#include <cstdint>

namespace rankgauge::binding {

enum { ANY = -1, NO_RANK = -2 };
// The address of a send buffer that is the receive buffer.
enum { IN_PLACE = -1 };
enum {
  TYPE_BYTE,
  TYPE_SHORT,
  TYPE_CHAR,
  TYPE_INT,
  TYPE_LONG,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_BOOLEAN
};
enum {
  OP_SUM,
  OP_PRODUCT,
  OP_MIN,
  OP_MAX,
  OP_LOGICAL_AND,
  OP_LOGICAL_OR,
  OP_LOGICAL_XOR,
  OP_BITWISE_AND,
  OP_BITWISE_OR,
  OP_BITWISE_XOR
};

// Thread levels count from 0 for MPI_THREAD_SINGLE. Out: the level provided, the largest tag.
int init(int level, int64_t out) noexcept;
int finish() noexcept;
// Finalizes on another thread, and waits for it only so long. If that is not enough, the process
// waits for the rest when it exits with code 0.
int finishWithin(int milliseconds) noexcept;
void abortJob(int code) noexcept;
const char* errorText(int code) noexcept;

int64_t world() noexcept;
int64_t predefinedType(int type) noexcept;
// `type` matters only when it is an integer of 8 or 16 bits.
int64_t predefinedOp(int op, int64_t type) noexcept;

// These three give the new communicator. `own` keeps the call from every profiler.
int commSplit(int64_t comm, int color, int key, bool own, int64_t out) noexcept;
int commSplitByNode(int64_t comm, bool own, int64_t out) noexcept;
int commDuplicate(int64_t comm, int64_t out) noexcept;
int commFree(int64_t comm, bool own) noexcept;
int commRank(int64_t comm) noexcept;
int commSize(int64_t comm) noexcept;

// Field i is lengths[i] times types[i] at offsets[i]. Out: the committed datatype.
int structType(int fields, const int* lengths, const int64_t* offsets, const int64_t* types,
               int64_t extent, int64_t out) noexcept;

int send(int64_t data, int64_t count, int64_t type, int to, int tag, int64_t comm) noexcept;
// Returns the message's bytes, or minus the error code. Out, unless 0: its source and its tag.
int64_t receive(int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                int64_t out) noexcept;
// Out: the request.
int startSend(int64_t data, int64_t count, int64_t type, int to, int tag, int64_t comm,
              int64_t out) noexcept;
int startReceive(int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                 int64_t out) noexcept;
// The results are as for receive.
int64_t await(int64_t request, int64_t out) noexcept;

int barrier(int64_t comm) noexcept;
int broadcast(int64_t data, int64_t count, int64_t type, int root, int64_t comm) noexcept;
int allReduce(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op,
              int64_t comm) noexcept;
int reduce(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op, int root,
           int64_t comm) noexcept;
// `blocks` is the address of one count per rank and then one offset per rank.
int allGatherV(int64_t send, int64_t receive, int64_t blocks, int64_t type, int64_t comm) noexcept;

// Out: the operators of the node fold and of the application fold.
int createFolds(int64_t out) noexcept;
// Returns 0 or an errno; see gather_run.h.
int writeRun(int64_t comm, const char* path, bool replace) noexcept;

// The benchmarks' yardsticks: loops as a C program would write them, on ranks 0 and 1 of `comm`.
void pingPongInC(int64_t data, int bytes, int64_t comm, int64_t repetitions) noexcept;
void allReduceInC(int64_t send, int64_t receive, int doubles, int64_t comm,
                  int64_t repetitions) noexcept;
// Sends a message to oneself and receives it, through MPI_ or, past any probe, through PMPI_.
void selfMessagesInC(bool throughProbe, int64_t repetitions) noexcept;

}  // namespace rankgauge::binding
