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
// lifecycle.cpp

// Whether MPI has been started, and whether finalized, by any code in this process.
bool hasStarted() noexcept;
bool hasFinished() noexcept;
// Thread levels count from 0 for MPI_THREAD_SINGLE.
int init(int level) noexcept;
// Out: the thread level, the largest tag, whether this is the main thread, and the address of an
// int that stops being 0 when anyone finalizes MPI.
int join(int64_t out) noexcept;
int finish() noexcept;
// Makes an exit with code 0 wait until another thread has returned from finish.
void awaitFinishAtExit() noexcept;
void abortJob(int code) noexcept;
const char* errorText(int code) noexcept;
const char* libraryVersion() noexcept;
const char* standardVersion() noexcept;
bool isCudaAware() noexcept;
const char* processorName() noexcept;
double wallTime() noexcept;
double wallTick() noexcept;

// datatypes.cpp

// The type of a value and an int, which the operators with a location take; 0 if there is none.
int64_t pairType(int valueType) noexcept;
// Field i is lengths[i] times types[i] at offsets[i], and all that is repeated at a stride.
// Offsets, stride and extent are bytes. Out: the committed datatype.
int createType(int fields, const int* lengths, const int64_t* offsets, const int64_t* types,
               int repeats, int64_t stride, int64_t extent, int64_t out) noexcept;
void freeType(int64_t type) noexcept;

// operators.cpp

// MPI gives an operator no context but the datatype, so each Java operator has a datatype of its
// own, and all share two MPI operators. Out: the commutative one, and the other.
typedef void (*Combiner)(int64_t type, int64_t earlier, int64_t later, int count);
int createUserOps(Combiner combiner, int64_t out) noexcept;

// communicators.cpp. A new communicator or other handle is the first word at `out`.

int64_t world() noexcept;
int64_t self() noexcept;
// With `own`, the call goes through PMPI, unseen by profilers. A negative color gives the handle 0.
int commSplit(int64_t comm, int color, int key, bool own, int64_t out) noexcept;
int commSplitByNode(int64_t comm, bool own, int64_t out) noexcept;
int commDuplicate(int64_t comm, int64_t out) noexcept;
int commFree(int64_t comm, bool own) noexcept;
int commRank(int64_t comm) noexcept;
int commSize(int64_t comm) noexcept;
bool isIntraComm(int64_t comm) noexcept;
// Replaces ranks in `comm` with ranks in the world, or with a negative number.
int toWorldRanks(int64_t comm, int count, int* ranks) noexcept;
int balanceDimensions(int ranks, int count, int* dimensions) noexcept;
int createCartesian(int64_t comm, int count, const int* dimensions, const int* periodic,
                    int64_t out) noexcept;
int cartesianPart(int64_t comm, const int* kept, int64_t out) noexcept;
int createGraph(int64_t comm, int inCount, const int* sources, int outCount,
                const int* destinations, int64_t out) noexcept;
// For Rankgauge's own use: no profiler sees these. `all` gets a value per rank.
int shareValue(int64_t comm, int64_t value, int64_t* all) noexcept;
int largestValue(int64_t comm, int64_t value, int64_t out) noexcept;

// point_to_point.cpp

int send(int64_t data, int64_t count, int64_t type, int to, int tag, int64_t comm) noexcept;
int sendSynchronous(int64_t data, int64_t count, int64_t type, int to, int tag,
                    int64_t comm) noexcept;
// These return an outcome: the message's bytes, or the negated error code. Out, unless `out` is 0:
// the source, the tag, and whether the receive was cancelled.
int64_t receive(int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                int64_t out) noexcept;
int64_t sendReceive(int64_t sent, int64_t sendCount, int64_t sendType, int to, int sendTag,
                    int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                    int64_t out) noexcept;
enum { START_SEND, START_SYNCHRONOUS_SEND, START_RECEIVE, PREPARE_SEND, PREPARE_RECEIVE };
// Out: the request.
int makeRequest(int how, int64_t data, int64_t count, int64_t type, int peer, int tag, int64_t comm,
                int64_t out) noexcept;
// Returns an outcome. Out also: whether there is a message, and its handle if it was matched.
int64_t probe(bool wait, bool match, int from, int tag, int64_t comm, int64_t out) noexcept;
int64_t receiveMessage(int64_t data, int64_t count, int64_t type, int64_t message,
                       int64_t out) noexcept;
int startReceiveMessage(int64_t data, int64_t count, int64_t type, int64_t message,
                        int64_t out) noexcept;

// requests.cpp

// Returns an outcome. Out also: the request's handle afterwards, which is 0 once MPI has freed it.
int64_t await(int64_t request, int64_t out) noexcept;
enum { AWAIT_ALL, AWAIT_ANY, AWAIT_SOME, TEST_ALL, TEST_ANY, TEST_SOME, TEST_ONE, TEST_UNSEEN };
// `rows` has ROW words for each request. The caller sets ROW_HANDLE. The call sets ROW_DONE, and
// for a completed request the other words, as await does.
enum { ROW_SOURCE, ROW_TAG, ROW_CANCELLED, ROW_HANDLE, ROW_OUTCOME, ROW_DONE, ROW };
int complete(int how, int count, int64_t rows) noexcept;
// Starts the persistent requests in the words at `handles`, where Open MPI may replace them.
int startRequests(int count, int64_t handles) noexcept;
int cancelRequest(int64_t request) noexcept;
int freeRequest(int64_t request) noexcept;

// reductions.cpp and exchanges.cpp. A call blocks if `request` is 0, and otherwise leaves its
// request at that address. A table is the address of ints: a count for each block, and then an
// offset.

int allReduce(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op, int64_t comm,
              int64_t request) noexcept;
enum { REDUCE, SCAN, EXCLUSIVE_SCAN, REDUCE_SCATTER, REDUCE_SCATTER_V };
// For REDUCE_SCATTER the count is a block's, and for REDUCE_SCATTER_V it is a table.
int reduce(int how, int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op,
           int root, int64_t comm, int64_t request) noexcept;

int barrier(int64_t comm, int64_t request) noexcept;
int broadcast(int64_t data, int64_t count, int64_t type, int root, int64_t comm,
              int64_t request) noexcept;
enum { GATHER, SCATTER, ALL_GATHER, ALL_TO_ALL, NEIGHBOR_ALL_GATHER, NEIGHBOR_ALL_TO_ALL };
// The counts are a block's.
int exchange(int how, int64_t send, int64_t sendCount, int64_t sendType, int64_t receive,
             int64_t receiveCount, int64_t receiveType, int root, int64_t comm,
             int64_t request) noexcept;
// The v-forms. On a side with a table, the count is the number of its blocks.
int exchangeBlocks(int how, int64_t send, int sendCount, int64_t sendTable, int64_t sendType,
                   int64_t receive, int receiveCount, int64_t receiveTable, int64_t receiveType,
                   int root, int64_t comm, int64_t request) noexcept;
// An allgatherv in place, whose counts and then offsets do not all fit an int.
int allGatherLarge(int64_t data, const int64_t* blocks, int64_t type, int64_t comm) noexcept;

// call_statistics.cpp

// Whether every rank of the world calls this within a timeout. Ranks that do not are unaffected,
// and all that do get the same answer. Call it right after MPI_Init.
bool allRanksAnswer() noexcept;
void printCallsAtFinish() noexcept;

// windows.cpp

// Out: the window.
int createWindow(int64_t data, int64_t bytes, int unit, int64_t comm, int64_t out) noexcept;
// Out: the window, and the address of rank 0's memory.
int createSharedWindow(int64_t bytes, int64_t comm, int64_t out) noexcept;
int freeWindow(int64_t window) noexcept;
enum { FENCE, LOCK, LOCK_SHARED, LOCK_ALL, UNLOCK, UNLOCK_ALL, FLUSH, FLUSH_ALL };
int synchronize(int how, int target, int64_t window) noexcept;
enum { PUT, GET, ACCUMULATE };
int access(int how, int64_t data, int64_t count, int64_t type, int target, int64_t index,
           int64_t targetCount, int64_t targetType, int64_t op, int64_t window) noexcept;
// `operands` has three words: the result, the value, and, if `op` is 0, what to compare with.
int fetchAndUpdate(int64_t operands, int64_t type, int target, int64_t index, int64_t op,
                   int64_t window) noexcept;

// monitoring.cpp

// Out: the operator that folds Totals.
int createFold(int64_t out) noexcept;
// Collective. Gives the ranks a common clock, unless the probe or an earlier call has. Returns what
// stopAligningClocks needs, or 0.
int64_t alignClocks(int64_t comm) noexcept;
void stopAligningClocks(int64_t alignment) noexcept;
// These two are collective, and return 0 or an errno; see run/mpi_gather.h. The second gives rank 0
// a run with no measurements, as in jni/run_text.h.
int writeRun(int64_t comm, const char* path, bool replace) noexcept;
int gatherFacts(int64_t comm, const char* threads, const char* gpusInUse, int64_t* text) noexcept;

// control_variables.cpp: control variables whose values are ints.

// A line for each value that it may take: the number, a space, and its name.
const char* variableChoices(const char* name) noexcept;
// -1 if there is no such variable.
int readVariable(const char* name) noexcept;
bool writeVariable(const char* name, int value) noexcept;

// collectives.cpp: Rankgauge's own collectives, on bytes. An engine has exclusive use of one
// communicator.

// Returned by a call that has found another rank in a different call, and by all later calls.
enum { OUT_OF_STEP = -1 };
// Collective. Out: the engine, its nodes, the most ranks on one, and whether they share memory.
int createEngine(int64_t comm, int64_t out) noexcept;
void freeEngine(int64_t engine, bool mpiRuns) noexcept;
// `blocks` has each block's bytes, and then each one's offset. `equal` makes it an allgather.
int engineAllGather(int64_t engine, int algorithm, int64_t send, int64_t receive, int64_t blocks,
                    bool equal) noexcept;
// The parameters of the next allgatherv; 0 leaves one to the algorithm.
void setEngineParameters(int64_t engine, int64_t segmentBytes, int treeFanout,
                         int chainFanout) noexcept;
// `type` is one of TYPE_ and `op` one of OP_, with no location.
int engineAllReduce(int64_t engine, int algorithm, int64_t send, int64_t receive, int64_t count,
                    int type, int op) noexcept;
int engineBroadcast(int64_t engine, int algorithm, int64_t data, int64_t bytes, int root) noexcept;
int engineBarrier(int64_t engine, int algorithm) noexcept;
// Copies elements to packed bytes, or back.
int repack(int64_t engine, bool packs, int64_t data, int64_t count, int64_t type, int64_t packed,
           int64_t bytes) noexcept;

}  // namespace rankgauge::binding
