// MPI for Java. JavaCPP parses this header, since it cannot digest mpi.h; one implementation is
// built per MPI family. Handles and addresses are 64-bit integers, and counts are 64 bits wide on
// every MPI. A function that returns int returns MPI's error code, and leaves its results in the
// 64-bit words at the address `out`. `texts` are as in jni/mpi/texts.h, and a result `text` as in
// jni/run_text.h.
#pragma once

#include <cstdint>

namespace rankgauge::binding {

enum { ANY = -1, NO_RANK = -2, ROOT = -3 };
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
int join(bool onAnyThread, int64_t out) noexcept;
// Keeps Open MPI's direct copies within a node from overrunning a buffer, or else turns all off.
void guardDirectCopies() noexcept;
int finish() noexcept;
// Makes an exit with code 0 wait until another thread has returned from finish.
void awaitFinishAtExit() noexcept;
void abortJob(int code) noexcept;
const char* errorText(int code) noexcept;
// Without MPI_ERR_.
const char* errorClass(int code) noexcept;
enum { UNIVERSE_SIZE, APPLICATION_NUMBER };
// -1 if the launcher has not set it.
int worldAttribute(int which) noexcept;
const char* libraryVersion() noexcept;
const char* libraryFile() noexcept;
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
// 0 for an intracommunicator.
int commRemoteSize(int64_t comm) noexcept;
// Gives each rank its process's number: its rank in the world, or for another world's a higher one.
int processesOf(int64_t comm, bool remote, int count, int* processes) noexcept;
int createAmong(int64_t comm, int count, const int* ranks, int tag, int64_t out) noexcept;
// Out: the request. Once that has ended, finishDuplicate gives what MPI has left at `made`.
int startDuplicate(int64_t comm, int64_t made, int64_t out) noexcept;
int64_t finishDuplicate(int64_t made) noexcept;
int createInterComm(int64_t comm, int leader, int64_t bridge, int remoteLeader, int tag,
                    int64_t out) noexcept;
int mergeInterComm(int64_t comm, bool high, int64_t out) noexcept;
int balanceDimensions(int ranks, int count, int* dimensions) noexcept;
int createCartesian(int64_t comm, int count, const int* dimensions, const int* periodic,
                    int64_t out) noexcept;
int cartesianPart(int64_t comm, const int* kept, int64_t out) noexcept;
int createGraph(int64_t comm, int inCount, const int* sources, int outCount,
                const int* destinations, int64_t out) noexcept;
// For Rankgauge's own use: no profiler sees these. `all` gets a value per rank.
int shareValue(int64_t comm, int64_t value, int64_t* all) noexcept;
int largestValue(int64_t comm, int64_t value, int64_t out) noexcept;

// processes.cpp

// `texts` has two lists for each program: its command, and its hints.
int spawn(int64_t comm, int root, int programs, const int* ranks, const signed char* texts,
          int64_t out) noexcept;
// 0 if there is none.
int64_t parentComm() noexcept;
enum { OPEN_PORT, CLOSE_PORT, PUBLISH_NAME, UNPUBLISH_NAME, LOOK_UP_NAME };
// `texts` has a list of the port and the service.
int usePort(int how, const signed char* texts, int64_t* text) noexcept;
int connect(int64_t comm, bool accepts, const signed char* texts, int root, int64_t out) noexcept;
int disconnect(int64_t comm) noexcept;

// labels.cpp: names and hints.

enum { OF_COMM, OF_WINDOW, OF_FILE };
int setName(int kind, int64_t handle, const signed char* texts) noexcept;
int nameOf(int kind, int64_t handle, int64_t* text) noexcept;
// In bytes.
int longestHint(bool ofKey) noexcept;
int setHints(int kind, int64_t handle, const signed char* texts) noexcept;
// Keys and values in turn, each ended by a zero byte.
int hintsOf(int kind, int64_t handle, int64_t* text) noexcept;

// packing.cpp. Out: the bytes, or the position afterwards.

int packedSize(int count, int64_t type, int64_t comm, int64_t out) noexcept;
int pack(bool packs, int64_t data, int count, int64_t type, int64_t packed, int bytes, int64_t comm,
         int64_t out) noexcept;

// point_to_point.cpp

int send(int64_t data, int64_t count, int64_t type, int to, int tag, int64_t comm) noexcept;
enum { STANDARD, SYNCHRONOUS, BUFFERED, READY, RECEIVING };
int sendInMode(int mode, int64_t data, int64_t count, int64_t type, int to, int tag,
               int64_t comm) noexcept;
int attachBuffer(int64_t data, int bytes) noexcept;
int detachBuffer() noexcept;
// These return an outcome: the message's bytes, or the negated error code. Out, unless `out` is 0:
// the source, the tag, and whether the receive was cancelled.
int64_t receive(int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                int64_t out) noexcept;
int64_t sendReceive(int64_t sent, int64_t sendCount, int64_t sendType, int to, int sendTag,
                    int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                    int64_t out) noexcept;
// Out: the request.
int makeRequest(int mode, bool persistent, int64_t data, int64_t count, int64_t type, int peer,
                int tag, int64_t comm, int64_t out) noexcept;
// The usual two, which return the request: 0 for a send that has ended already, or NOT_STARTED with
// the error at `out`.
enum { NOT_STARTED = -1 };
int64_t startSend(int64_t data, int64_t count, int64_t type, int to, int tag, int64_t comm,
                  int64_t out) noexcept;
int64_t startReceive(int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                     int64_t out) noexcept;
// The count is a partition's.
int preparePartitioned(bool sends, int64_t data, int partitions, int64_t count, int64_t type,
                       int peer, int tag, int64_t comm, int64_t out) noexcept;
int markReady(int first, int last, int64_t request) noexcept;
int hasArrived(int64_t request, int partition, int64_t out) noexcept;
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
// request at that address; with PERSISTENT added to it, a persistent one. A table is the address of
// ints: a count for each block, and then an offset.

enum { PERSISTENT = 1 };
// What a call returns that needs MPI 4, in a library that lacks it.
enum { NEEDS_MPI_4 = -2 };
int allReduce(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op, int64_t comm,
              int64_t request) noexcept;
enum { REDUCE, SCAN, EXCLUSIVE_SCAN, REDUCE_SCATTER, REDUCE_SCATTER_V, REDUCE_LOCALLY };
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
// The w-forms. `blocks` has an address, a count and a type for each destination and then each
// source. MPI uses `tables`, of tableBytes, until the operation has ended. Then freeTables must
// follow.
int64_t tableBytes(int slots) noexcept;
int exchangeBuffers(bool withNeighbors, int destinations, int sources, const int64_t* blocks,
                    int slots, int64_t tables, int64_t comm, int64_t request) noexcept;
void freeTables(int slots, int64_t tables) noexcept;
// An allgatherv in place, whose counts and then offsets do not all fit an int.
int allGatherLarge(int64_t data, const int64_t* blocks, int64_t type, int64_t comm) noexcept;

// call_statistics.cpp

// Whether every rank of the world calls this within a timeout. Ranks that do not are unaffected,
// and all that do get the same answer. Call it right after MPI_Init.
bool allRanksAnswer() noexcept;
void printCallsAtFinish() noexcept;

// windows.cpp

// Out: the window. With a unit of 0 it is dynamic.
int createWindow(int64_t data, int64_t bytes, int unit, const signed char* texts, int64_t comm,
                 int64_t out) noexcept;
int attachToWindow(bool attaches, int64_t data, int64_t bytes, int64_t window) noexcept;
// Out: the window, and the address of rank 0's memory.
int createSharedWindow(int64_t bytes, int64_t comm, int64_t out) noexcept;
int freeWindow(int64_t window) noexcept;
enum { FENCE, LOCK, LOCK_SHARED, LOCK_ALL, UNLOCK, UNLOCK_ALL, FLUSH, FLUSH_ALL };
enum { FLUSH_LOCAL = 8, FLUSH_LOCAL_ALL, SYNC, COMPLETE, WAIT };
int synchronize(int how, int target, int64_t window) noexcept;
// MPI_Win_post, or else MPI_Win_start.
int beginEpoch(bool exposes, int count, const int* ranks, int64_t window) noexcept;
// Out: whether the exposure has ended.
int testExposure(int64_t window, int64_t out) noexcept;
enum { PUT, GET, ACCUMULATE, GET_ACCUMULATE };
// `result` gets `count` of `type` too.
int access(int how, int64_t data, int64_t count, int64_t type, int64_t result, int target,
           int64_t index, int64_t targetCount, int64_t targetType, int64_t op, int64_t window,
           int64_t request) noexcept;
// `operands` has three words: the result, the value, and, if `op` is 0, what to compare with.
int fetchAndUpdate(int64_t operands, int64_t type, int target, int64_t index, int64_t op,
                   int64_t window) noexcept;

// files.cpp

enum { READS = 1, WRITES = 2, CREATES = 4, CREATES_NEW = 8, APPENDS = 16, DELETES = 32 };
// `texts` has a list of the path, and the hints. Out: the file.
int openFile(int64_t comm, int mode, const signed char* texts, int64_t out) noexcept;
int closeFile(int64_t file) noexcept;
enum { GET_SIZE, SET_SIZE, PREALLOCATE, SYNC_FILE, GET_ATOMIC, SET_ATOMIC };
enum { GET_POSITION = 6, SEEK, GET_SHARED_POSITION, SEEK_SHARED, GET_BYTE_OFFSET };
// Out: what is asked for.
int controlFile(int how, int64_t value, int64_t file, int64_t out) noexcept;
int setView(int64_t start, int64_t element, int64_t pattern, int64_t file) noexcept;
enum { OWN_POINTER, AT_OFFSET, SHARED_POINTER };
// Returns an outcome. With `all` it is collective, and at the shared pointer in the ranks' order.
int64_t accessFile(bool writes, int where, bool all, int64_t offset, int64_t data, int64_t count,
                   int64_t type, int64_t file, int64_t request) noexcept;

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
// Only the root has `receive`.
int engineReduce(int64_t engine, int algorithm, int64_t send, int64_t receive, int64_t count,
                 int type, int op, int root) noexcept;
// For these two the count or the bytes are a block's, and the buffers do not overlap.
int engineReduceScatter(int64_t engine, int algorithm, int64_t send, int64_t receive, int64_t count,
                        int type, int op) noexcept;
int engineAllToAll(int64_t engine, int algorithm, int64_t send, int64_t receive,
                   int64_t bytes) noexcept;
int engineBroadcast(int64_t engine, int algorithm, int64_t data, int64_t bytes, int root) noexcept;
int engineBarrier(int64_t engine, int algorithm) noexcept;
// Copies elements to packed bytes, or back.
int repack(int64_t engine, bool packs, int64_t data, int64_t count, int64_t type, int64_t packed,
           int64_t bytes) noexcept;

}  // namespace rankgauge::binding
